import type { Catalog } from "../translator.ts";

/** Rollouts and jobs. */
export const CHANGES: Catalog = {
  "there is no `verify` to prove the change": "não há `verify` para comprovar a mudança",
  "there is no `files` to list what the steps change":
    "não há `files` listando o que os passos alteram",
  "with no file to restore, only `rollback` commands can undo it":
    "sem arquivo a restaurar, só comandos de `rollback` podem desfazê-la",
  "there is no `rollback`; write [] if restoring the files is enough":
    "não há `rollback`; escreva [] se restaurar os arquivos bastar",
  "{} is a pattern, and only named files are backed up":
    "{} é um padrão, e só arquivos citados pelo nome têm backup",
  "step {} changes all below {}, and only files are backed up":
    "o passo {} altera tudo abaixo de {}, e só arquivos têm backup",
  "step {} changes {}, which is not in `files`": "o passo {} altera {}, que não está em `files`",
  "the change could not be proved or undone": "a mudança não poderia ser comprovada ou desfeita",
  "Add what is missing; `ssh-cli schema change-file` describes each field.":
    "Acrescente o que falta; `ssh-cli schema change-file` descreve cada campo.",
  "the change": "a mudança",
  "{}: invalid YAML: {}": "{}: YAML inválido: {}",
  "Mend that line. A command with `: ` or ` #` in it needs quotes.":
    "Corrija essa linha. Um comando com `: ` ou ` #` precisa de aspas.",
  "this plan was begun as {}, which goes on":
    "este plano já foi iniciado como {}, que será retomada",
  "the change {} is being undone, and cannot go on":
    "a mudança {} está sendo desfeita e não pode prosseguir",
  "Finish that with `ssh-cli change rollback {}`, and apply it anew.":
    "Termine com `ssh-cli change rollback {}` e aplique-a de novo.",
  "the uploads exceed {} bytes together": "juntos, os arquivos enviados passam de {} bytes",
  "Send large files first with `ssh-cli scp upload`.":
    "Envie antes os arquivos grandes com `ssh-cli scp upload`.",
  "keeps a backup on the host": "guarda um backup no host",
  "step {}": "o passo {}",
  "the timebox ran out during {}": "o prazo acabou durante {*}",
  "{} was cut short, and is never repeated":
    "houve uma interrupção durante {*}, que nunca se repete",
  "a fresh login failed after the change": "um novo login falhou após a mudança",
  "no fresh login confirmed the change in time": "nenhum novo login confirmou a mudança a tempo",
  "{} exited with {}": "{*} saiu com o código {}",
  "not restored: {}": "não foi restaurado: {}",
  "It changed since, or cannot be written. The backup is in ~/.ssh-cli-state/changes on the host.":
    "O arquivo mudou desde então, ou não pode ser gravado. O backup está em ~/.ssh-cli-state/changes no host.",
  "rollback command {} exited with {}": "o comando de reversão {} saiu com o código {}",
  "Mend the cause, and run `ssh-cli change rollback` again.":
    "Corrija a causa e execute `ssh-cli change rollback` de novo.",
  "a rollback command was cut short, and is never repeated":
    "um comando de reversão foi interrompido, e nunca é repetido",
  "Look at the host, and finish by hand.": "Examine o host e termine manualmente.",
  "change not found: {}": "mudança não encontrada: {}",
  "`ssh-cli change list` shows the changes.": "`ssh-cli change list` mostra as mudanças.",
  "the hosts or the uploads are not those that {} began with":
    "os hosts ou os arquivos enviados não são aqueles com que {} começou",
  "Put them back as they were, or roll the change back and apply it anew.":
    "Deixe-os como estavam, ou reverta a mudança e aplique-a de novo.",
  "wave {} of {}": "onda {} de {}",
  "not attempted in this call": "não tentado nesta chamada",
  "not attempted: another host failed": "não tentado: outro host falhou",
  "two changes in a row failed: {}, {}": "duas mudanças seguidas falharam: {}, {}",
  "not halted: {}": "as mudanças não foram suspensas: {*}",
  "cannot write in {}": "não foi possível gravar em {}",
  "Free some space on the host.": "Libere espaço no host.",
  "To try again, run `ssh-cli change rollback {}`.":
    "Para tentar de novo, execute `ssh-cli change rollback {}`.",
  "This is the second failure in a row, so all changes are halted. Tell the operator.":
    "Esta é a segunda falha seguida, então todas as mudanças estão suspensas. Avise o operador.",
  "To go on, run `ssh-cli change resume {}`.":
    "Para prosseguir, execute `ssh-cli change resume {}`.",
  "The verified hosts stay changed; `ssh-cli change rollback {}` undoes them.":
    "Os hosts verificados continuam alterados; `ssh-cli change rollback {}` os reverte.",
  "Mend the change, and apply it again.": "Corrija a mudança e aplique-a de novo.",
  "{} no longer has the backup of this change": "{} já não tem o backup desta mudança",
  "Undo it with a new change.": "Desfaça-a com uma nova mudança.",
  "the timebox ran out": "o prazo acabou",
  "a fresh login failed after the change: {}": "um novo login falhou após a mudança: {*}",
  "The host's timer undoes the change. See `ssh-cli change status` then.":
    "O temporizador do host desfaz a mudança. Depois, veja `ssh-cli change status`.",
  "{} has another plan under this change's id": "{} tem outro plano com o id desta mudança",
  "Use a new idempotency key. If the change's record was edited, put it back.":
    "Use uma nova chave de idempotência. Se o registro da mudança foi editado, restaure-o.",
  "{} is short of room: {}": "{} está com poucos recursos: {}",
  "Free some, or wait; `ssh-cli health-check --resources` shows the figures.":
    "Libere recursos, ou espere; `ssh-cli health-check --resources` mostra os números.",
  "port must be from 1 to 65535": "port deve estar entre 1 e 65535",
  "stops a job": "encerra um job",
  "the job began on {}@{}, where {} no longer leads":
    "o job começou em {}@{}, para onde {} já não aponta",
  "Put the host's address and user back, or stop the job by hand.":
    "Restaure o endereço e o usuário do host, ou pare o job manualmente.",
  "leaves a process running": "deixa um processo em execução",
  "these processes of the job did not stop: {}": "estes processos do job não pararam: {}",
  "They may belong to another account, or wait for a disk. Look at the host.":
    "Eles podem ser de outra conta, ou estar esperando um disco. Examine o host.",
  "not recorded: {}": "não registrado: {*}",
  "port {} of {} is leased to the job {}": "a porta {} de {} está reservada para o job {}",
  "Choose another port, or run `ssh-cli job stop {}`.":
    "Escolha outra porta, ou execute `ssh-cli job stop {}`.",
  "a program already listens on port {} of {}": "um programa já escuta na porta {} de {}",
  "Choose another port, or stop that program.": "Escolha outra porta, ou pare esse programa.",
  "the job did not start": "o job não iniciou",
  "It may be running already, or {} is not writable.":
    "Talvez ele já esteja em execução, ou {} não seja gravável.",
  "{} must be a whole number from {} to {}": "{} deve ser um número inteiro de {} a {}",
  "must not hold a NUL": "não pode conter NUL",
  "must not be blank": "não pode ficar em branco",
  "must be a file's path that starts with / or ~/, without . or .. in it":
    "deve ser o caminho de um arquivo, começando com / ou ~/, sem . nem ..",
  "must have either a list of names or a list of tags":
    "deve ter uma lista de nomes ou uma lista de tags",
  "must have either exec, a command in quotes, or upload, with from and to":
    "deve ter exec, um comando entre aspas, ou upload, com from e to",
};
