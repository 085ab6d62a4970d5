import type { Catalog } from "../translator.ts";

/** Faults and warnings of the command line itself. */
export const USAGE: Catalog = {
  "--signature excludes --key and --passphrase":
    "--signature não combina com --key nem --passphrase",
  "Give a signature, or a key to make one with.":
    "Informe uma assinatura, ou uma chave para gerá-la.",
  "--unsigned excludes --key and --passphrase": "--unsigned não combina com --key nem --passphrase",
  "Leave out one or the other.": "Omita uma das opções.",
  "no operator is enrolled": "nenhum operador está inscrito",
  "A person enrols at a terminal, with `ssh-cli operator init NAME`.":
    "Uma pessoa se inscreve em um terminal, com `ssh-cli operator init NAME`.",
  "Ask the person who is responsible for these servers.":
    "Peça à pessoa responsável por estes servidores.",
  "it is not clear which operator's key should sign":
    "não está claro qual chave de operador deve assinar",
  "If you are an operator, name your key with --key. See `ssh-cli operator list`.":
    "Se você é operador, indique sua chave com --key. Veja `ssh-cli operator list`.",
  "request {} was not signed": "a solicitação {} não foi assinada",
  "It still waits. `ssh-cli reject {}` turns it down.":
    "Ela continua em espera. `ssh-cli reject {}` a rejeita.",
  "the note comes either as an argument or with --stdin":
    "a nota vem como argumento ou por --stdin",
  "Give one of them.": "Use uma das duas formas.",
  "the question's text is required": "o texto da pergunta é obrigatório",
  "ID is required": "é preciso informar ID",
  "See `ssh-cli ask`.": "Veja `ssh-cli ask`.",
  "question {}: {}": "pergunta {}: {*}",
  "Answer it again with `ssh-cli answer {} VALUE`.":
    "Responda de novo com `ssh-cli answer {} VALUE`.",
  "unknown schema: {}": "esquema desconhecido: {}",
  "`ssh-cli schema` lists them.": "`ssh-cli schema` lista os esquemas.",
  "this set-up is not fit for unattended work":
    "esta configuração não serve para trabalho sem supervisão",
  "Deal with each check or login that failed.": "Resolva cada verificação ou login que falhou.",
  "--group needs --all, --hosts or --tags": "--group exige --all, --hosts ou --tags",
  "the command failed on {}: {}": "o comando falhou em {}: {*}",
  "Its output is in the result.": "A saída dele está no resultado.",
  "expected a number, or none": "esperava-se um número, ou none",
  "{} names no known language, and is ignored": "{} não indica um idioma conhecido, e é ignorado",
  "the stored language is ignored: {}": "o idioma guardado é ignorado: {*}",
  "the first operator has to be enrolled by a person":
    "o primeiro operador tem de ser inscrito por uma pessoa",
  "the two passphrases differ": "as duas frases-senha são diferentes",
  "Try again.": "Tente de novo.",
  "--markdown and --json exclude each other": "--markdown e --json não podem ser usadas juntas",
  "name a path, or give --text, --command or --host":
    "indique um caminho, ou use --text, --command ou --host",
  "--prompt prints text, not JSON": "--prompt imprime texto, não JSON",
  "a rule cannot be used: {}": "uma regra não pode ser usada: {*}",
  "Mend that line.": "Corrija essa linha.",
  "the gate of task {} did not pass": "o critério da tarefa {} não passou",
  "Mend the cause and run this again, or run `ssh-cli task park {}`.":
    "Corrija a causa e tente de novo, ou execute `ssh-cli task park {}`.",
  "connections that could not be forwarded: {}": "conexões que não puderam ser encaminhadas: {}",
  "connections cut as the tunnel ended: {}": "conexões cortadas no fim do túnel: {}",
  "Take away: {}": "Remove: {}",
  "a flag and its opposite exclude each other":
    "uma opção e sua oposta não podem ser usadas juntas",
  "--include-secrets would write secrets into a pipe":
    "--include-secrets escreveria segredos em um pipe",
  "Add --output FILE, or --i-understand-secrets-on-stdout.":
    "Acrescente --output FILE, ou --i-understand-secrets-on-stdout.",
  "say what kind of file {} is": "diga que tipo de arquivo é {}",
  "Put --file, --ssh-config or --ansible in front of it.":
    "Ponha --file, --ssh-config ou --ansible antes dele.",
  "nothing is imported while local paths are pinned":
    "nada é importado enquanto os caminhos locais estiverem fixados",
  "a command is required": "é preciso informar um comando",
  "--no-input excludes {}": "--no-input não combina com {}",
  "{} would share standard input": "{} dividiriam a entrada padrão",
  "Store one of them with `vps edit` first.": "Guarde antes um dos segredos com `vps edit`.",
  "--{} and --{}-stdin exclude each other": "--{} e --{}-stdin não podem ser usadas juntas",
  "--{} shows the secret in the process list; prefer --{}-stdin":
    "--{} expõe o segredo na lista de processos; prefira --{}-stdin",
  "no result": "sem resultado",
  "Read --{} from standard input": "Lê --{} da entrada padrão",
  "standard input can be read only once": "a entrada padrão só pode ser lida uma vez",
  "standard input is larger than the limit of {} bytes":
    "a entrada padrão passa do limite de {} bytes",
  "Send large data with `ssh-cli scp upload`.": "Envie dados grandes com `ssh-cli scp upload`.",
  "standard input is not UTF-8 text": "a entrada padrão não é texto UTF-8",
  "this needs input, and none may or can be read":
    "isto precisa de uma entrada, e não é permitido ou possível lê-la",
  "Leave out --no-input, or run it in a terminal.": "Omita --no-input, ou execute em um terminal.",
  "unknown language: {}": "idioma desconhecido: {}",
  "Use en or pt-BR.": "Use en ou pt-BR.",
  "stopped by {}": "interrompido por {}",
  "{} must come after the command's name": "{} deve vir depois do nome do comando",
  "unknown command: {}": "comando desconhecido: {}",
  "It would have no effect here: leave it out of this call.":
    "Ela não teria efeito aqui: omita-a nesta chamada.",
  "{} does not take {}": "{} não aceita {}",
  "--verbose and --quiet exclude each other": "--verbose e --quiet não podem ser usadas juntas",
  "{} is required": "é preciso informar {}",
  "See `{} --help`.": "Veja `{} --help`.",
  "--{} takes no value": "--{} não recebe valor",
  "--{} needs a value": "--{} precisa de um valor",
  "--{} is given twice": "--{} aparece duas vezes",
  "too many arguments": "argumentos demais",
  "Quote the command as one argument.": "Ponha o comando entre aspas, como um único argumento.",
  "wave {}": "onda {}",
  "standard output was closed": "a saída padrão foi fechada",
  "--{} shapes only JSON": "--{} só se aplica a JSON",
  "Leave out --output-format text.": "Omita --output-format text.",
  "This output is printed as it is: leave the flag out.":
    "Esta saída é impressa como está: omita a opção.",
};
