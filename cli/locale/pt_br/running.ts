import type { Catalog } from "../translator.ts";

/** Running commands. */
export const RUNNING: Catalog = {
  "give a command or --script, and not both": "informe um comando ou --script, mas não os dois",
  "empty command": "comando vazio",
  "Give a command to run.": "Informe um comando a executar.",
  "a command cannot hold a NUL byte": "um comando não pode conter um byte NUL",
  "Send binary data with --stdin.": "Envie dados binários com --stdin.",
  "the command has {} characters, and {} allows {}": "o comando tem {} caracteres, e {} permite {}",
  "Send it with --script, or raise --max-command-chars with `ssh-cli vps edit`.":
    "Envie-o com --script, ou aumente --max-command-chars com `ssh-cli vps edit`.",
  "{} reads the script from standard input": "{} lê o script da entrada padrão",
  "Leave out --stdin, or upload the script and run it.":
    "Omita --stdin, ou envie o script e execute-o.",
  "{} is a host, and no command follows it": "{} é um host, e nenhum comando vem depois dele",
  "Add the command. To run a program of that name, name the host before it.":
    "Acrescente o comando. Para executar um programa com esse nome, indique o host antes.",
  "{} has no password for su": "{} não tem senha para o su",
  "Pass --su-password-stdin, or store one with `ssh-cli vps edit`.":
    "Use --su-password-stdin, ou guarde uma com `ssh-cli vps edit`.",
  "the password for {} has more than one line": "a senha do {} tem mais de uma linha",
  "killed by {}": "encerrado por {}",
  "exit {}": "código {}",
  "a helper script failed on {}: {}": "um script auxiliar falhou em {}: {}",
  "The host needs a POSIX shell and its usual tools.":
    "O host precisa de um shell POSIX e de suas ferramentas usuais.",
  "a helper script gave no usable answer on {}":
    "um script auxiliar não deu resposta utilizável em {}",
  "Check that the account has a shell, and no forced command.":
    "Confira se a conta tem um shell, e nenhum comando forçado.",
  "{} of {} failed": "falha em {} de {}",
  "Read each failed row's error; repeat only the rows that are retryable.":
    "Leia o erro de cada linha que falhou; repita só as marcadas como retryable.",
  "this call reaches no server, so it has no plan":
    "esta chamada não acessa nenhum servidor, então não tem plano",
  "{} showed another key to another call just now":
    "{} acabou de mostrar outra chave a outra chamada",
  "Ask a person to check the server's key.": "Peça a uma pessoa que confira a chave do servidor.",
  "not attempted: an earlier host failed": "não tentado: um host anterior falhou",
  "It may have taken effect in part: look at the host before you repeat it.":
    "Pode ter surtido efeito em parte: examine o host antes de repetir.",
  "max_concurrency must be from 1 to 64": "max_concurrency deve estar entre 1 e 64",
  "timeout must be from 1 to 3600000 milliseconds":
    "timeout deve estar entre 1 e 3600000 milissegundos",
  "sudo and su are disabled for {}": "sudo e su estão desativados para {}",
  "Do it without elevation, or ask the operator.": "Faça sem elevação, ou fale com o operador.",
  "--replace-host-key takes one host at a time": "--replace-host-key aceita um host por vez",
  "Confirm each new key with a person, and name that host.":
    "Confirme cada nova chave com uma pessoa, e indique esse host.",
  "{} has no valid address: {}": "{} não tem endereço válido: {}",
  "Mend it with `ssh-cli vps edit {} --host ADDRESS`.":
    "Corrija-o com `ssh-cli vps edit {} --host ADDRESS`.",
  "{} logs in by agent, and SSH_AUTH_SOCK is not set":
    "{} faz login por agente, e SSH_AUTH_SOCK não está definida",
  "Start an agent, or pass --agent-socket.": "Inicie um agente, ou use --agent-socket.",
  "Give it one with `ssh-cli vps edit {}`.": "Defina uma credencial com `ssh-cli vps edit {}`.",
  "the network thread failed: {}": "a thread de rede falhou: {}",
  "this process may not reach {}": "este processo não tem permissão para acessar {}",
  "Use `deno task ssh` or the installed command.": "Use `deno task ssh` ou o comando instalado.",
  "Cannot quote a NUL byte": "Não é possível passar um byte NUL ao shell",
  "{} refused to open a session": "{} recusou abrir uma sessão",
  "Check MaxSessions on the server.": "Confira MaxSessions no servidor.",
  "{} takes commands of at most {} bytes": "{} aceita comandos de no máximo {} bytes",
  "Send it as a file with --script.": "Envie-o como arquivo com --script.",
  "{} rejected the password on {}": "{} rejeitou a senha em {}",
  "{} refused on {}: {}": "{} recusou em {}: {*}",
  "the command is not allowed": "o comando não é permitido",
  "If sudo needs a password, pass --sudo-password-stdin; else check the sudoers rules.":
    "Se o sudo exige senha, use --sudo-password-stdin; senão, confira as regras do sudoers.",
  "Check the password, and what the account is allowed. Do not retry: it may get locked.":
    "Confira a senha e as permissões da conta. Não repita: ela pode ser bloqueada.",
  "{} closed the session and gave no exit status":
    "{} fechou a sessão sem informar o código de saída",
  "the command timed out on {} after {} ms": "o comando esgotou o tempo em {} após {} ms",
  "Allow more time with --timeout, or run it with `ssh-cli job start`.":
    "Dê mais tempo com --timeout, ou execute-o com `ssh-cli job start`.",
  "{} refused to run a command, or to give it a terminal":
    "{} recusou executar um comando, ou dar a ele um terminal",
  "Check what the server allows this account.": "Confira o que o servidor permite a esta conta.",
  "the connection is closed": "a conexão está fechada",
};
