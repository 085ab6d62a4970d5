import type { Catalog } from "../translator.ts";

/** Tasks, questions, handoffs and `doctor`. */
export const BOARD: Catalog = {
  "The gate of task {} failed: {}": "O critério da tarefa {} falhou: {}",
  "Mend the cause and run `ssh-cli task done {}`, or park the task.":
    "Corrija a causa e execute `ssh-cli task done {}`, ou adie a tarefa.",
  "Request {} waits for the operator.": "A solicitação {} aguarda o operador.",
  "Wait for the operator's decision, or park the task that needs it.":
    "Aguarde a decisão do operador, ou adie a tarefa que depende dela.",
  "Task {} is started, and its scope is protected.":
    "A tarefa {} foi iniciada, e seu escopo é protegido.",
  "Go on only with the operator, or run `ssh-cli task park {}`.":
    "Só prossiga com o operador, ou execute `ssh-cli task park {}`.",
  "The outcome of {} on {} is not known (call {}).":
    "O resultado de {} em {} é desconhecido (chamada {}).",
  "Look at the host; then close the task with `ssh-cli task done`, or park it.":
    "Examine o host; depois conclua a tarefa com `ssh-cli task done`, ou adie-a.",
  "Change {} failed.": "A mudança {} falhou.",
  "Change {} stopped before its end.": "A mudança {} parou antes do fim.",
  "See `ssh-cli change status {}`; then mend it, or park the task.":
    "Veja `ssh-cli change status {}`; depois corrija-a, ou adie a tarefa.",
  "task not found: {}": "tarefa não encontrada: {}",
  "See `ssh-cli task list`.": "Veja `ssh-cli task list`.",
  "question not found: {}": "pergunta não encontrada: {}",
  "two tasks have the id {}": "duas tarefas têm o id {}",
  "task {} has both hosts and tags": "a tarefa {} tem hosts e tags ao mesmo tempo",
  "task {} has a gate, but no hosts or tags to run it on":
    "a tarefa {} tem um critério, mas não tem hosts nem tags onde executá-lo",
  "task {} has sudo, but no gate to use it for":
    "a tarefa {} tem sudo, mas não tem um critério em que usá-lo",
  "task {} names {}, which is not on the board": "a tarefa {} cita {}, que não está no quadro",
  "task {} ends up waiting for itself": "a tarefa {} acaba esperando por si mesma",
  "two questions have the id {}": "duas perguntas têm o id {}",
  "question {} names {}, which is not on the board":
    "a pergunta {} cita {}, que não está no quadro",
  "question {} has options, but is not a choice":
    "a pergunta {} tem alternativas, mas não é de escolha",
  "question {} needs two or more options": "a pergunta {} precisa de duas ou mais alternativas",
  "the default of question {} does not fit: {}": "a resposta padrão da pergunta {} não serve: {*}",
  "it failed": "falhou",
  "Write a handoff with `ssh-cli handoff write`, then ask again.":
    "Escreva um repasse com `ssh-cli handoff write` e pergunte de novo.",
  "The context is full, and progress is saved.": "O contexto está cheio, e o progresso está salvo.",
  "Compact the context, then read `ssh-cli handoff show`.":
    "Compacte o contexto e depois leia `ssh-cli handoff show`.",
  "The context is full, and there is no up-to-date handoff.":
    "O contexto está cheio, e não há repasse atualizado.",
  "Question {} waits for the operator.": "A pergunta {} aguarda o operador.",
  "Wait for the answer. If only one task needs it, park that task.":
    "Aguarde a resposta. Se só uma tarefa depende dela, adie essa tarefa.",
  "No task can be worked on without the operator.": "Nenhuma tarefa pode avançar sem o operador.",
  "Write a handoff and stop; `ssh-cli task list` says what each task waits for.":
    "Escreva um repasse e pare; `ssh-cli task list` diz o que cada tarefa aguarda.",
  "There is progress that no handoff records.": "Há progresso que nenhum repasse registra.",
  "The context is filling, with no fresh handoff.":
    "O contexto está enchendo, e não há repasse recente.",
  "Task {} can be worked on.": "A tarefa {} está disponível.",
  "Do the work with --task {}, then run `ssh-cli task done {}`.":
    "Faça o trabalho com --task {} e depois execute `ssh-cli task done {}`.",
  "expected [[{}]] tables": "esperavam-se tabelas [[{}]]",
  "number {}": "número {}",
  "{}: expected one JSON object on the line": "{}: esperava-se um único objeto JSON na linha",
  "Mend or delete that line.": "Corrija ou apague essa linha.",
  "the gate of task {} was changed after the task was started":
    "o critério da tarefa {} foi alterado depois que ela começou",
  "Put the gate back, or park the task with the reason and start it again.":
    "Restaure o critério, ou adie a tarefa com o motivo e inicie-a de novo.",
  "the gate of task {}": "o critério da tarefa {}",
  "the handoff is empty, or is not text": "o repasse está vazio, ou não é texto",
  "Say what is done, what comes next, and what is in the way.":
    "Diga o que foi feito, o que vem a seguir e o que está atrapalhando.",
  "the handoff has {} characters, and the limit is {}":
    "o repasse tem {} caracteres, e o limite é {}",
  "Keep what is done, what comes next, and what is in the way.":
    "Mantenha o que foi feito, o que vem a seguir e o que está atrapalhando.",
  "there is no handoff": "não há repasse",
  "Begin with `ssh-cli next`, and write one with `ssh-cli handoff write`.":
    "Comece com `ssh-cli next`, e escreva um com `ssh-cli handoff write`.",
  "expected some text": "esperava-se algum texto",
  "expected yes or no": "esperava-se sim ou não",
  "expected a number such as 12 or 0.5": "esperava-se um número como 12 ou 0.5",
  "expected one of: {}": "esperava-se um destes: {}",
  "expected exactly one of a value, skip and unknown":
    "esperava-se exatamente um entre um valor, skip e unknown",
  "this question cannot be skipped": "esta pergunta não pode ser pulada",
  "this question does not take unknown": "esta pergunta não aceita unknown",
  "context_used must be from 0 to 100": "context_used deve estar entre 0 e 100",
  "See `ssh-cli doctor`.": "Veja `ssh-cli doctor`.",
  "All changes are halted: {}": "Todas as mudanças estão suspensas: {}",
  "Write a handoff and stop. Ask the operator to lift the halt.":
    "Escreva um repasse e pare. Peça ao operador que retire a suspensão.",
  "See `ssh-cli ask --help`.": "Veja `ssh-cli ask --help`.",
  "See `ssh-cli task add --help`.": "Veja `ssh-cli task add --help`.",
  "the board's history knows an earlier task {}": "o histórico do quadro já tem uma tarefa {}",
  "Choose another id.": "Escolha outro id.",
  "task {} was already started at {}": "a tarefa {} já foi iniciada em {}",
  "Carry on with it if it is yours, or take another.": "Continue-a se for sua, ou pegue outra.",
  "task {} is broad, and has no subtasks": "a tarefa {} é ampla e não tem subtarefas",
  "Split it with `ssh-cli task add TITLE --parent {}`.":
    "Divida-a com `ssh-cli task add TITLE --parent {}`.",
  "task {} waits for {}": "a tarefa {} aguarda {}",
  "Take another task; `ssh-cli task next` picks one.":
    "Pegue outra tarefa; `ssh-cli task next` escolhe uma.",
  "task {} has no gate, so nothing could prove it done":
    "a tarefa {} não tem critério, então nada provaria sua conclusão",
  "Give it a gate and hosts in .ssh-cli/board/tasks.toml.":
    "Dê a ela um critério (gate) e hosts em .ssh-cli/board/tasks.toml.",
  "task {} is already done": "a tarefa {} já está concluída",
  "Add a new task for further work.": "Adicione uma nova tarefa para o trabalho que resta.",
  "cooperative: stops mistakes, but an agent with this account can get round it":
    "cooperative: evita enganos, mas um agente com esta conta pode contorná-la",
  "anchored: approvals cannot be forged, but the tool can be sidestepped":
    "anchored: as aprovações não podem ser forjadas, mas a ferramenta pode ser contornada",
  "isolated: the store and the keys belong to another account":
    "isolated: o armazenamento e as chaves pertencem a outra conta",
  "read from {}": "lida de {}",
  "no file, so the defaults apply": "sem arquivo, então valem os padrões",
  "protected hosts: {}": "hosts protegidos: {}",
  "no host is protected": "nenhum host é protegido",
  "may approve: {}": "podem aprovar: {}",
  "nobody is enrolled, so nothing can be approved and the policy is unguarded":
    "ninguém está inscrito, então nada pode ser aprovado e a política está desprotegida",
  "Ask the person in charge of these hosts to enrol as an operator.":
    "Peça à pessoa responsável por estes hosts que se inscreva como operador.",
  "changes are not halted": "as mudanças não estão suspensas",
  "all changes are halted: {}": "todas as mudanças estão suspensas: {}",
  "Ask the operator to lift the halt.": "Peça ao operador que retire a suspensão.",
  "writable; newest lines verified: {}": "gravável; linhas recentes verificadas: {}",
  "writable, and empty": "gravável, e vazio",
  "path rules in force: {}": "regras de caminho em vigor: {}",
  "Mend that rule.": "Corrija essa regra.",
  "tasks: {}": "tarefas: {}",
  "tasks that can be worked on: {}": "tarefas disponíveis: {}",
  "Add small tasks, each with a gate, with `ssh-cli task add`.":
    "Adicione tarefas pequenas, cada uma com um critério, com `ssh-cli task add`.",
  "--hosts, --timeout and --max-concurrency need --probe-ssh":
    "--hosts, --timeout e --max-concurrency exigem --probe-ssh",
  "Add --probe-ssh.": "Acrescente --probe-ssh.",
  "no host is registered": "nenhum host está cadastrado",
  "Register one with `ssh-cli vps add`.": "Cadastre um com `ssh-cli vps add`.",
  "hosts registered: {}": "hosts cadastrados: {}",
  "the active host {} is not registered": "o host ativo {} não está cadastrado",
  "Choose one with `ssh-cli connect`.": "Escolha um com `ssh-cli connect`.",
  "secrets that cannot be opened: {}": "segredos que não podem ser abertos: {}",
  "Restore the secrets key, or set them again with `ssh-cli vps edit`.":
    "Restaure a chave de segredos, ou defina-os de novo com `ssh-cli vps edit`.",
  "secrets stored in the clear: {}": "segredos guardados em texto claro: {}",
  "Seal them with `ssh-cli secrets reencrypt`.": "Cifre-os com `ssh-cli secrets reencrypt`.",
  "secrets sealed and readable: {}": "segredos cifrados e legíveis: {}",
  "no secret is stored": "nenhum segredo está guardado",
  "host keys pinned: {}": "chaves de host fixadas: {}",
  "hosts whose key is not pinned yet: {}": "hosts cuja chave ainda não foi fixada: {}",
  "Meet them while you watch, with `ssh-cli doctor --probe-ssh`.":
    "Faça o primeiro contato sob sua supervisão, com `ssh-cli doctor --probe-ssh`.",
  "the key {} needs a passphrase, and none is stored":
    "a chave {} precisa de uma frase-senha, e nenhuma está guardada",
  "Store it with `ssh-cli vps edit NAME --key-passphrase-stdin`, or use an agent.":
    "Guarde-a com `ssh-cli vps edit NAME --key-passphrase-stdin`, ou use um agente.",
  "every host has a usable credential": "todos os hosts têm uma credencial utilizável",
  "{} is open to other users": "{} está acessível a outros usuários",
  "Give it the mode 600.": "Mude o modo para 600.",
  "no outcome was recorded: the call was killed, or is still running":
    "nenhum resultado foi registrado: a chamada foi encerrada à força, ou ainda está em execução",
  "{} is in the future": "{} está no futuro",
  "Give an earlier time, or a span such as 12h.":
    "Informe um horário anterior, ou uma duração como 12h.",
  "expected at most 64 letters, digits, dots, dashes and underscores":
    "esperavam-se no máximo 64 letras, dígitos, pontos, hifens e sublinhados",
  "expected a date and time": "esperava-se data e hora",
};
