import type { Catalog } from "../translator.ts";

/** The policy, the gate and its refusals. */
export const POLICY: Catalog = {
  "may replace the pinned host key of {}": "pode substituir a chave de host fixada de {}",
  "the system policy allows only the store {}":
    "a política do sistema só permite o armazenamento {}",
  "{} is outside the local paths that the system policy allows":
    "{} está fora dos caminhos locais que a política do sistema permite",
  "Use the store and the folders that `ssh-cli policy show` lists.":
    "Use o armazenamento e as pastas que `ssh-cli policy show` lista.",
  "is not kept in the journal": "não é guardado no diário",
  "{} has the host key of a protected host": "{} tem a chave de host de um host protegido",
  "changes the registry's entry for {}": "altera o cadastro de {}",
  "changes the registry's entries for {} hosts": "altera o cadastro de {} hosts",
  "no reason was given": "nenhum motivo foi informado",
  "lets changes go on after a halt": "libera as mudanças após uma suspensão",
  "Ask the operator to mend that file. Reads still work.":
    "Peça ao operador que corrija esse arquivo. As leituras continuam funcionando.",
  "Read the rule, then repeat the call with --ack {}.":
    "Leia a regra e repita a chamada com --ack {}.",
  "an idempotency key has from 1 to 256 characters":
    "uma chave de idempotência tem de 1 a 256 caracteres",
  "this idempotency key was used for another action":
    "esta chave de idempotência foi usada para outra ação",
  "Give each action a key of its own.": "Dê a cada ação sua própria chave.",
  "an earlier call with this key left no outcome for {}":
    "uma chamada anterior com esta chave não deixou resultado para {}",
  "It may have taken effect: look at the host, and use a new key to run it again.":
    "Ela pode ter surtido efeito: examine o host, e use uma nova chave para executar de novo.",
  "sends the local secrets in {}": "envia os segredos locais de {}",
  "changes the protected local path {}": "altera o caminho local protegido {}",
  "this needs a person's approval": "isto precisa da aprovação de uma pessoa",
  "Ask the operator to look at request {}, then repeat the same command.":
    "Peça ao operador que examine a solicitação {} e depois repita o mesmo comando.",
  "the policy forbids this": "a política proíbe isto",
  "Ask the operator whether it should be done, and how.":
    "Pergunte ao operador se isto deve ser feito, e como.",
  "this would break a budget": "isto estouraria uma cota",
  "Do less, wait, or ask the operator for a larger budget.":
    "Faça menos, espere, ou peça ao operador uma cota maior.",
  "all changes are halted": "todas as mudanças estão suspensas",
  "Ask the operator whether work may go on. Reads still work.":
    "Pergunte ao operador se o trabalho pode prosseguir. As leituras continuam funcionando.",
  "a rule has to be read first": "é preciso ler uma regra antes",
  "halted at {}: {}": "suspensão em {}: {}",
  "a budget counts changes by task, and this one names no --task":
    "uma cota conta as mudanças por tarefa, e esta não indica --task",
  "this makes {} changed hosts in {}, and the budget is {}":
    "com isto, são {} hosts alterados em {}, e a cota é {}",
  "this makes {} changes in {}, and the budget is {}":
    "com isto, são {} mudanças em {}, e a cota é {}",
  "the task {} has used up its {}": "a tarefa {} esgotou seu tempo de {}",
  "a change needs an --agent that the policy knows":
    "uma mudança exige um --agent que a política conheça",
  "a rule of the policy forbids this on {}": "uma regra da política proíbe isto em {}",
  "a rule of the policy wants an approval for this on {}":
    "uma regra da política exige aprovação para isto em {}",
  "an action of class {} needs an approval": "uma ação da classe {} precisa de aprovação",
  "{} is a protected host": "{} é um host protegido",
  "{} already holds a policy": "{} já contém uma política",
  "Edit a copy, and use `ssh-cli policy apply`.": "Edite uma cópia e use `ssh-cli policy apply`.",
  "replaces the store's policy": "substitui a política do armazenamento",
  "{} is not a length of time": "{} não é uma duração",
  "Give a number and a unit, such as 90s, 15m, 8h or 7d.":
    "Informe um número e uma unidade, como 90s, 15m, 8h ou 7d.",
  "{} has no effect: this layer can only tighten":
    "{} não tem efeito: esta camada só pode restringir",
  "{} has no effect outside the system policy": "{} não tem efeito fora da política do sistema",
  "{}rules.{}: {} fits no operation": "{}rules.{}: {} não corresponde a nenhuma operação",
  "{}{} fits no registered host": "{}{} não corresponde a nenhum host cadastrado",
  "{}: the key of {}": "{}: a chave de {}",
  "{}: programs.{}: {} is {}, not {}": "{}: programs.{}: {} é {}, não {}",
  "Mend the rule or its example.": "Corrija a regra ou seu exemplo.",
  "{} is missing, but its workspace is registered":
    "{} não existe, mas seu espaço de trabalho está registrado",
  "Restore it, or take the folder out of the baseline's workspaces.":
    "Restaure-o, ou tire a pasta de workspaces na política de base.",
  "For the default policy, write the one line format_version = 1.":
    "Para a política padrão, escreva só a linha format_version = 1.",
  "give either a command or --file": "informe um comando ou --file",
  '{}:{}: expected a JSON object with a "command"':
    '{}:{}: esperava-se um objeto JSON com "command"',
  'Write one on each line, such as {"command": "uptime"}.':
    'Escreva um por linha, como {"command": "uptime"}.',
  "the operators in {} are not plain [[operators]] tables":
    "os operadores em {} não são tabelas [[operators]] simples",
  "Write each as an [[operators]] table with only its name and key lines.":
    "Escreva cada um como uma tabela [[operators]], só com as linhas name e key.",
  "there is no such setting here": "essa configuração não existe aqui",
  "an empty list would match nothing": "uma lista vazia não corresponderia a nada",
  "expected an absolute path": "esperava-se um caminho absoluto",
  "an allow rule needs a class": "uma regra allow precisa de uma classe",
  "a rule cannot be looser on protected hosts than on others":
    "uma regra não pode ser mais branda em hosts protegidos do que nos demais",
  "expected a time such as 30m, 8h or 7d": "esperava-se uma duração como 30m, 8h ou 7d",
  "needs hosts, changes or time": "precisa de hosts, changes ou time",
  "time needs per_task = true": "time exige per_task = true",
  "expected a path from / or ~": "esperava-se um caminho a partir de / ou ~",
  "expected letters, digits and . @ _ -": "esperavam-se letras, dígitos e . @ _ -",
  "expected the line of a .pub file": "esperava-se a linha de um arquivo .pub",
  "The roles are {}.": "Os papéis são {}.",
  'expected options such as "-q -n|--lines= -o=write". {}':
    'esperavam-se opções como "-q -n|--lines= -o=write". {*}',
  'expected roles such as "read... write". {}': 'esperavam-se papéis como "read... write". {*}',
};
