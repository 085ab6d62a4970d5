import type { Catalog } from "../language.ts";

/** What each flag and argument means, for help. */
export const FLAGS: Catalog = {
  "Print JSON; the default when standard output is not a terminal":
    "Imprime JSON; é o padrão quando a saída padrão não é um terminal",
  "Choose the output format": "Escolhe o formato da saída",
  "The store's folder, or its .toml file": "A pasta do armazenamento, ou seu arquivo .toml",
  "Who is calling, for the policy and the journal":
    "Quem está chamando, para a política e o diário",
  "Another folder of path rules": "Mais uma pasta de regras de caminho",
  "The language of text for people: en or pt-BR": "O idioma do texto para pessoas: en ou pt-BR",
  "Log what happens to standard error": "Registra o que acontece na saída de erro",
  "Print no success text and no progress": "Não imprime texto de sucesso nem progresso",
  "Use no colour": "Não usa cores",
  "Never read standard input or ask a question": "Nunca lê a entrada padrão nem faz perguntas",
  "Read the secrets key from this file": "Lê a chave de segredos deste arquivo",
  "Look for the secrets key in the system keyring":
    "Procura a chave de segredos no chaveiro do sistema",
  "With no key, store secrets in the clear": "Sem chave, guarda os segredos em texto claro",
  "Keep only these fields of each row": "Mantém só estes campos de cada linha",
  "Keep the rows where PATH=VALUE, PATH!=VALUE or PATH~TEXT":
    "Mantém as linhas em que PATH=VALUE, PATH!=VALUE ou PATH~TEXT",
  "Sort the rows by this field": "Ordena as linhas por este campo",
  "Keep the first row for each value of this field":
    "Mantém a primeira linha de cada valor deste campo",
  "Keep at most this many rows": "Mantém no máximo esta quantidade de linhas",
  "Print the number of rows instead of the rows": "Imprime o número de linhas em vez das linhas",
  "Cut each text in a row to this length": "Corta cada texto de uma linha neste comprimento",
  "Print at most this many bytes": "Imprime no máximo esta quantidade de bytes",
  "Show help": "Mostra a ajuda",
  "Show the version": "Mostra a versão",
  "A further command on the same connection; may be repeated":
    "Mais um comando na mesma conexão; pode ser repetida",
  "Skip the remaining steps after a failure": "Pula os passos restantes após uma falha",
  "Send standard input to the first command": "Envia a entrada padrão ao primeiro comando",
  "Stream all output to HOST.stdout and HOST.stderr in this folder":
    "Grava toda a saída em HOST.stdout e HOST.stderr nesta pasta",
  "Why, for the journal and for whoever approves": "O motivo, para o diário e para quem aprova",
  "Every host": "Todos os hosts",
  "These hosts, separated by commas": "Estes hosts, separados por vírgulas",
  "The hosts with any of these tags": "Os hosts com alguma destas tags",
  "How many hosts at once": "Quantos hosts por vez",
  "Start no more hosts after a failure": "Não inicia mais hosts após uma falha",
  "Fold hosts with equal results, outliers first":
    "Agrupa hosts com resultados iguais, começando pelos que destoam",
  "The login password": "A senha de login",
  "Read --password from standard input": "Lê --password da entrada padrão",
  "A private key": "Uma chave privada",
  "The key's passphrase": "A frase-senha da chave",
  "Read --key-passphrase from standard input": "Lê --key-passphrase da entrada padrão",
  "Log in through the SSH agent": "Faz login pelo agente SSH",
  "The agent's socket, instead of SSH_AUTH_SOCK": "O socket do agente, em vez de SSH_AUTH_SOCK",
  "The limit for logging in, and then for each command":
    "O tempo limite para o login e, depois, para cada comando",
  "Refuse sudo and su": "Recusa sudo e su",
  "Accept and store a changed host key": "Aceita e guarda uma chave de host que mudou",
  "Refuse a server whose key is not pinned": "Recusa um servidor cuja chave não está fixada",
  "Make a repeat return the first outcome instead of running again":
    "Faz uma repetição devolver o primeiro resultado em vez de executar de novo",
  "Confirm that a path rule was read": "Confirma que uma regra de caminho foi lida",
  "The board task that this is part of": "A tarefa do quadro da qual isto faz parte",
  "Print the plan and the verdict, and dial nothing":
    "Imprime o plano e o veredito, sem se conectar a nada",
  "The host's name; left out for a fleet or the active host":
    "O nome do host; omita para uma frota ou para o host ativo",
  "A shell line, as one argument": "Uma linha de shell, em um único argumento",
  "The password for sudo": "A senha do sudo",
  "Read --sudo-password from standard input": "Lê --sudo-password da entrada padrão",
  "The password for su": "A senha do su",
  "Read --su-password from standard input": "Lê --su-password da entrada padrão",
  "Also judge memory, disks, inodes and load": "Avalia também memória, discos, inodes e carga",
  "Keep what a failure leaves of a large file, and continue from it":
    "Guarda o que uma falha deixa de um arquivo grande, e continua dali",
  "Leave alone files whose size, time and mode are the same":
    "Ignora arquivos com o mesmo tamanho, horário e modo",
  "How many files at once on a host": "Quantos arquivos por vez em um host",
  "The limit for logging in, and then for the server's silence":
    "O tempo limite para o login e, depois, para o silêncio do servidor",
  "What to send": "O que enviar",
  "Where it goes on the server; a folder for several files":
    "O destino no servidor; uma pasta, se forem vários arquivos",
  "What to fetch": "O que baixar",
  "Where it goes; a folder for several files": "O destino; uma pasta, se forem vários arquivos",
  "Copy a folder; the destination becomes its copy":
    "Copia uma pasta; o destino passa a ser a cópia dela",
  "Skip no secrets in the tree; the download is then protected":
    "Não pula os segredos da árvore; o download passa a ser protegido",
  "The host's name": "O nome do host",
  "A path on the server": "Um caminho no servidor",
  "What to rename": "O que renomear",
  "The first byte, from 0": "O primeiro byte, a partir de 0",
  "These lines, from 1": "Estas linhas, a partir de 1",
  "The most to return; 65536 by default": "O máximo a devolver; 65536 por padrão",
  "Act as root, through sudo": "Age como root, via sudo",
  "The remote file": "O arquivo remoto",
  "The hash that the file must still have; left out to create a file":
    "O hash que o arquivo ainda deve ter; omita para criar um arquivo",
  "How long the tunnel lasts, connecting included": "Quanto dura o túnel, incluindo a conexão",
  "The IP address to listen on, instead of 127.0.0.1":
    "O endereço IP em que escutar, em vez de 127.0.0.1",
  "Serve SOCKS5, so that each client names its target":
    "Serve SOCKS5, para que cada cliente indique seu destino",
  "Deliver to this Unix socket on the server": "Entrega a este socket Unix no servidor",
  "Have the server listen, and deliver to this machine":
    "Faz o servidor escutar e entregar a esta máquina",
  "Allow a listener that other machines can reach": "Permite escutar onde outras máquinas alcançam",
  "How many connections at once; others wait": "Quantas conexões por vez; as demais esperam",
  "The port to listen on, or 0; with --reverse, the one to deliver to":
    "A porta em que escutar, ou 0; com --reverse, a porta de entrega",
  "The target; with --reverse, where the server listens":
    "O destino; com --reverse, onde o servidor escuta",
  "The target's port; with --reverse, the server's, or 0":
    "A porta do destino; com --reverse, a do servidor, ou 0",
  "The limit for logging in": "O tempo limite para o login",
  "The change, as YAML or TOML": "A mudança, em YAML ou TOML",
  "The change's id; left out for a list": "O id da mudança; omita para listar",
  "The change's id": "O id da mudança",
  "Run it as root": "Executa como root",
  "Lease this TCP port, or do not start": "Reserva esta porta TCP, ou não inicia",
  "What it is for": "Para que serve",
  "A command for sh": "Um comando para o sh",
  "Only the jobs in this state": "Só os jobs neste estado",
  "Only this host's": "Só os deste host",
  "The job's id": "O id do job",
  "Read on from this cursor, instead of the end":
    "Continua a leitura deste cursor, em vez de ler o fim",
  "The most bytes to return; default 16384": "O máximo de bytes a devolver; 16384 por padrão",
  "The most lines to return": "O máximo de linhas a devolver",
  "The name that commands will use": "O nome que os comandos usarão",
  "A DNS name or an address": "Um nome DNS ou um endereço",
  "The account to log in as": "A conta usada no login",
  "The SSH port; 22 for a new host": "A porta SSH; 22 para um host novo",
  "Keep both a key and a password, for a server that wants both":
    "Guarda chave e senha, para um servidor que exige as duas",
  "A user certificate; KEY-cert.pub is found by itself":
    "Um certificado de usuário; KEY-cert.pub é encontrado automaticamente",
  "Refuse sudo and su on this host": "Recusa sudo e su neste host",
  "A tag; may be repeated": "Uma tag; pode ser repetida",
  "Registered hosts to pass through, in order": "Hosts cadastrados pelos quais passar, em ordem",
  "Pin this host key before the first contact": "Fixa esta chave de host antes do primeiro contato",
  "Never pin this host's key on first use": "Nunca fixa a chave deste host no primeiro uso",
  "Also offer SHA-1 and CBC algorithms to this host":
    "Oferece também algoritmos SHA-1 e CBC a este host",
  "The longest command; 0 or none for no limit":
    "O tamanho máximo de um comando; 0 ou none para não limitar",
  "How much of each output stream to keep": "Quanto guardar de cada fluxo de saída",
  "Run SSH inside TLS": "Usa SSH dentro de TLS",
  "The TLS server name, when it is not the address":
    "O nome do servidor TLS, quando não é o endereço",
  "Trust this authority instead of the public ones": "Confia nesta autoridade em vez das públicas",
  "A client identity from `tls mtls import`": "Uma identidade de cliente de `tls mtls import`",
  "A TLS client certificate": "Um certificado de cliente TLS",
  "The TLS client certificate's key": "A chave do certificado de cliente TLS",
  "Log in once it is stored": "Faz login depois de guardá-lo",
  "Add a tag": "Adiciona uma tag",
  "Take a tag away": "Remove uma tag",
  "Allow sudo and su again": "Volta a permitir sudo e su",
  "Stop running SSH inside TLS": "Deixa de usar SSH dentro de TLS",
  "Only the hosts with any of these tags": "Só os hosts com alguma destas tags",
  "Say what would be removed": "Diz o que seria removido",
  "Write secrets in the clear instead of ***": "Escreve os segredos em texto claro em vez de ***",
  "Write to this file, with mode 0600": "Grava neste arquivo, com modo 0600",
  "Allow --include-secrets into a pipe": "Permite --include-secrets em um pipe",
  "A file that `vps export` wrote, in TOML or JSON":
    "Um arquivo gerado por `vps export`, em TOML ou JSON",
  "OpenSSH's configuration, with the keys in its known_hosts":
    "A configuração do OpenSSH, com as chaves do seu known_hosts",
  "An Ansible inventory; its groups become tags":
    "Um inventário do Ansible; seus grupos viram tags",
  "Also store hosts that lack a credential or a masked secret":
    "Guarda também hosts sem credencial ou com um segredo mascarado",
  "Say what would be stored": "Diz o que seria guardado",
  "The file for --ssh-config, when it is not ~/.ssh/config":
    "O arquivo para --ssh-config, quando não é ~/.ssh/config",
  "Say go or no-go for unattended work; no-go exits 1":
    "Diz se o trabalho sem supervisão está liberado; se não, sai com 1",
  "Also log in to the hosts": "Também faz login nos hosts",
  "Probe only these hosts, separated by commas": "Testa só estes hosts, separados por vírgulas",
  "Say what would be forgotten": "Diz o que seria esquecido",
  "A host's name, or ADDRESS:PORT": "O nome de um host, ou ADDRESS:PORT",
  "Keep the key in the system keyring": "Guarda a chave no chaveiro do sistema",
  "Replace the key, and seal every secret under the new one":
    "Substitui a chave e cifra todos os segredos com a nova",
  "Make every check, and change nothing": "Faz todas as verificações, sem alterar nada",
  "The identity's name": "O nome da identidade",
  "The certificate, in PEM, with any chain after it":
    "O certificado, em PEM, seguido da cadeia, se houver",
  "Its private key, in PEM": "Sua chave privada, em PEM",
  "A mailto: address; may be repeated": "Um endereço mailto:; pode ser repetida",
  "Use Let's Encrypt's staging service": "Usa o serviço de homologação do Let's Encrypt",
  "Use this authority instead of Let's Encrypt": "Usa esta autoridade em vez do Let's Encrypt",
  "Also trust this root for the authority's own HTTPS":
    "Confia também nesta raiz para o HTTPS da própria autoridade",
  "Replace the account that the store has": "Substitui a conta que está no armazenamento",
  "The limit for the whole call; two minutes by default":
    "O tempo limite da chamada inteira; dois minutos por padrão",
  "A DNS name, or a wildcard": "Um nome DNS, ou um curinga",
  "Confirm that you will publish the record yourself":
    "Confirma que você mesmo publicará o registro",
  "Refuse unless the account is a staging one": "Recusa, a menos que a conta seja de homologação",
  "Only this domain": "Só este domínio",
  "JSON Lines, each with a command": "JSON Lines, cada linha com um comando",
  "A shell command": "Um comando de shell",
  "Decide it as sudo-exec": "Decide como se fosse sudo-exec",
  "A draft of the store's policy": "Um rascunho da política do armazenamento",
  "A policy file": "Um arquivo de política",
  "How far back: a time such as 8h, or a date; 7d by default":
    "Desde quando: um período como 8h, ou uma data; 7d por padrão",
  "Their .pub file": "O arquivo .pub da pessoa",
  "The operator's name": "O nome do operador",
  "The new key's passphrase; asked for if left out":
    "A frase-senha da nova chave; é pedida se for omitida",
  "Read --passphrase from standard input": "Lê --passphrase da entrada padrão",
  "Also those that are spent, rejected or expired": "Inclui as usadas, rejeitadas ou expiradas",
  "Print only the bytes to sign": "Imprime só os bytes a assinar",
  "The id of a request or a grant": "O id de uma solicitação ou concessão",
  "What `ssh-keygen -Y sign` made of the payload; - for standard input":
    "O que `ssh-keygen -Y sign` gerou do conteúdo; - para a entrada padrão",
  "The operator's private key; by default the one that `operator init` made":
    "A chave privada do operador; por padrão, a criada por `operator init`",
  "That key's passphrase": "A frase-senha dessa chave",
  "The strictest class that it covers": "A classe mais restrita que ela cobre",
  "Cover only the rollout whose plan has this hash":
    "Cobre só a implantação cujo plano tem este hash",
  "How many actions it covers": "Quantas ações ela cobre",
  "How long it lasts: 8h by default, 12h at most": "Quanto dura: 8h por padrão, 12h no máximo",
  "Only file it, to be signed later as a request is":
    "Só a registra, para ser assinada depois como uma solicitação",
  "Why, for whoever is refused": "O motivo, para quem for recusado",
  "How far back: a time such as 8h, or a date": "Desde quando: um período como 8h, ou uma data",
  "At most this many; 50 by default": "No máximo esta quantidade; 50 por padrão",
  "Only what was aimed at this host": "Só o que foi dirigido a este host",
  "Only what was part of this task": "Só o que fez parte desta tarefa",
  "Only what was done under this --agent": "Só o que foi feito com este --agent",
  "Leave out the calls that only read": "Omite as chamadas que só leram",
  "The head of an earlier check, which must still be there":
    "O hash final de uma verificação anterior, que ainda deve estar lá",
  "Check only the newest two files": "Confere só os dois arquivos mais recentes",
  "Count everything below the paths too": "Conta também tudo o que está abaixo dos caminhos",
  "A shell command, whose paths and programs count":
    "Um comando de shell, cujos caminhos e programas contam",
  "The host, for rules that name hosts or tags": "O host, para regras que citam hosts ou tags",
  "read, write, delete, or an operation such as upload":
    "read, write, delete, ou uma operação como upload",
  "Pick paths from a conversation or a tool call on standard input":
    "Extrai caminhos de uma conversa ou chamada de ferramenta na entrada padrão",
  "Print the block to put into a model's prompt": "Imprime o bloco a pôr no prompt de um modelo",
  "Leave out, and name, the rules beyond this size":
    "Omite as regras que passam deste tamanho, e diz quais são",
  "Paths: on a server, or from the working directory":
    "Caminhos: em um servidor, ou a partir da pasta de trabalho",
  "The rule's name": "O nome da regra",
  "Write them to the store, for every workspace":
    "Grava no armazenamento, para todos os espaços de trabalho",
  "The starter rules to write; left out, all of them":
    "As regras iniciais a gravar; se omitido, todas",
  "Its id, instead of the next of T1, T2, …": "Seu id, em vez do próximo de T1, T2, …",
  "From 1, the most urgent, to 5; default 3": "De 1, a mais urgente, a 5; 3 por padrão",
  "The round of work that it belongs to": "A rodada de trabalho a que ela pertence",
  "The tasks that must be done first": "As tarefas que devem ser concluídas antes",
  "The task that it is a part of": "A tarefa da qual ela faz parte",
  "The hosts that it is about": "Os hosts a que ela se refere",
  "Instead of --hosts: the hosts with any of these tags":
    "Em vez de --hosts: os hosts com alguma destas tags",
  "The command that proves it done, by exiting 0 on each host":
    "O critério: o comando que prova a conclusão, saindo com 0 em cada host",
  "Run the gate as this account, through sudo": "Executa o critério como esta conta, via sudo",
  "Also import a name that only a pattern of the ssh_config matches":
    "Importa também um nome que só um padrão do ssh_config abrange",
  "Probe the shell even where that runs a forced command":
    "Sonda o shell mesmo onde isso executa um comando forçado",
  "Run the gate through sudo": "Executa o critério via sudo",
  "Never pick it, whatever its hosts": "Nunca a escolhe, sejam quais forem seus hosts",
  "It is too large to work on without subtasks":
    "Ela é grande demais para ser feita sem subtarefas",
  "Anything else that its reader should know": "O que mais o leitor deva saber",
  "What is to be done, in a line": "O que deve ser feito, em uma linha",
  "Only the tasks of this milestone": "Só as tarefas deste marco",
  "Only the tasks with this status": "Só as tarefas com este status",
  "The task's id": "O id da tarefa",
  "Why it cannot go on; the report shows this":
    "Por que ela não pode prosseguir; aparece no relatório",
  "Read the note from standard input": "Lê a nota da entrada padrão",
  "The note, of at most 2,700 characters": "A nota, com até 2.700 caracteres",
  "Its id, instead of the next of Q1, Q2, …": "Seu id, em vez do próximo de Q1, Q2, …",
  "The kind of answer; default text, or choice": "O tipo de resposta; por padrão text, ou choice",
  "One of the answers of a choice": "Uma das respostas de uma escolha",
  "The answer that holds until another is given": "A resposta que vale até que outra seja dada",
  "Let the operator pass over it": "Permite que o operador a pule",
  "Let the operator say that they do not know": "Permite que o operador diga que não sabe",
  "The one task that waits for it; without this, all work does":
    "A única tarefa que espera por ela; sem isto, todo o trabalho espera",
  "The question; left out to list them all": "A pergunta; omita para listar todas",
  "Pass over the question, if it allows that": "Pula a pergunta, se ela permitir",
  "Say that you do not know, if the question allows that":
    "Diz que você não sabe, se a pergunta permitir",
  "The question's id": "O id da pergunta",
  "The answer": "A resposta",
  "How full your context is; 55 asks for a handoff, and 65 for compaction":
    "Quanto do seu contexto está ocupado; 55 pede um repasse, e 65, compactação",
  "The period's start: a span such as 12h, or a date and time; default 24h":
    "O início do período: uma duração como 12h, ou data e hora; 24h por padrão",
  "Print Markdown, to paste into a ticket or a mail":
    "Imprime Markdown, para colar em um chamado ou e-mail",
  "Add each command's flags and examples": "Inclui as opções e os exemplos de cada comando",
  "A document's name, from the list": "O nome de um documento da lista",
  "Complete the command line on standard input, as the scripts do":
    "Completa a linha de comando da entrada padrão, como fazem os scripts",
  "bash, elvish, fish, powershell or zsh": "bash, elvish, fish, powershell ou zsh",
  "en or pt-BR": "en ou pt-BR",
  "If this needs an approval, wait so long for it, and then run":
    "Se precisar de aprovação, espera por ela até este tempo e então executa",
  "Leave out the fields at their default, and fold equal hosts":
    "Omite os campos com o valor padrão e agrupa os hosts iguais",
  "Run this local file instead of a command; - is standard input":
    "Executa este arquivo local em vez de um comando; - é a entrada padrão",
  "Show secrets in place of their masks; this makes the action protected":
    "Mostra os segredos no lugar das máscaras; isso torna a ação protected",
  "A one-time code, for a server that asks for one":
    "Um código de uso único, para um servidor que o peça",
  "Read --otp from standard input": "Lê --otp da entrada padrão",
  "Act as this account, through sudo": "Age como esta conta, via sudo",
  "Neither copy nor delete what this names in the tree":
    "Não copia nem apaga o que isto indica na árvore",
  "Remove from the destination what the source lacks; this is destructive":
    "Remove do destino o que não há na origem; isso é destructive",
  "Replace a file that has the new path": "Substitui um arquivo que já tenha o novo caminho",
  "Its new path": "O novo caminho",
  "The exact text to replace, which must occur once":
    "O texto exato a substituir, que deve ocorrer uma só vez",
  "The text to put in its place": "O texto a pôr no lugar",
  "Replace every occurrence": "Substitui todas as ocorrências",
  "Check the new file with this, and put the old one back if it fails":
    "Verifica o novo arquivo com isto e, se falhar, restaura o antigo",
  "Print the diff, and change nothing": "Imprime o diff e não altera nada",
  "Let empty input replace what the file holds":
    "Permite que uma entrada vazia substitua o conteúdo do arquivo",
  "Only on these of its hosts, separated by commas":
    "Só nestes hosts da chamada, separados por vírgulas",
  "Restore what was backed up, although the call may have changed more":
    "Restaura o que tem backup, embora a chamada possa ter alterado mais",
  "The call_id of its result": "O call_id do resultado da chamada",
  "How long to wait": "Quanto tempo esperar",
  "Log in with no credential, as Tailscale SSH allows":
    "Faz login sem credencial, como o Tailscale SSH permite",
  "A variable for templates, never a secret; may be repeated":
    "Uma variável para templates, nunca um segredo; pode ser repetida",
  "A proxy to pass through: socks5://[USER@]HOST:PORT or http://…":
    "Um proxy por onde passar: socks5://[USER@]HOST:PORT ou http://…",
  "The proxy's password": "A senha do proxy",
  "Read --proxy-password from standard input": "Lê --proxy-password da entrada padrão",
  "A program that carries the connection; %h, %p and %r are filled in":
    "Um programa que transporta a conexão; %h, %p e %r são preenchidos",
  "Accept host certificates from the authorities in this file":
    "Aceita certificados de host das autoridades deste arquivo",
  "Pin and certify the host under this name, not its address":
    "Fixa e certifica o host por este nome, e não pelo endereço",
  "Take a variable away": "Remove uma variável",
  "Take away: key_passphrase, sudo_password, su_password, agent_socket, certificate, fallback_keys, host_ca, host_key_alias, identities_only, jump, legacy_algorithms, proxy, proxy_command, proxy_password, revoked_keys, strict_host_keys, tags, tls_sni, tls_ca, tls_client_cert, tls_client_key, vars, sources":
    "Remove: key_passphrase, sudo_password, su_password, agent_socket, certificate, fallback_keys, host_ca, host_key_alias, identities_only, jump, legacy_algorithms, proxy, proxy_command, proxy_password, revoked_keys, strict_host_keys, tags, tls_sni, tls_ca, tls_client_cert, tls_client_key, vars, sources",
  "Where the playbooks' group_vars and host_vars are; default here":
    "Onde estão group_vars e host_vars dos playbooks; por padrão, aqui",
  "Keep the hosts of that source as they are, and stop following it":
    "Mantém os hosts dessa origem como estão e deixa de acompanhá-la",
  "Also add new hosts that lack a credential":
    "Adiciona também os hosts novos que não têm credencial",
  "Show the differences, and store nothing": "Mostra as diferenças e não guarda nada",
  "Only the hosts that were imported from here": "Só os hosts que foram importados daqui",
  "Drop the secrets that no key opens, when theirs is lost for good":
    "Descarta os segredos que nenhuma chave abre, quando a deles se perdeu de vez",
  "For all of your work; the default": "Para todo o seu trabalho; é o padrão",
  "For this project only": "Só para este projeto",
  "Take the skill and the hook out again": "Remove a skill e o hook",
  "Call ssh-cli through sudo as this account, in the isolated tier":
    "Chama o ssh-cli via sudo como esta conta, no nível isolado",
  "Say what would change": "Diz o que mudaria",
  "The coding agent: claude, codex, cursor or gemini":
    "O agente de programação: claude, codex, cursor ou gemini",
  "The Unix account that the agent runs as": "A conta Unix com que o agente é executado",
  "The coding agents to wire there; default all":
    "Os agentes de programação a configurar nela; por padrão, todos",
  "How far back: a time such as 8h, or a date; 30d by default":
    "Desde quando: um tempo como 8h, ou uma data; por padrão, 30d",
  "How many approvals on one host it takes; 3 by default":
    "Quantas aprovações em um host são necessárias; por padrão, 3",
  "Where the approval page is; by default, where other phones use it":
    "Onde está a página de aprovação; por padrão, onde os outros celulares a usam",
  "The HTML file to write": "O arquivo HTML a gravar",
  "End the approval sooner than its request expires. It is signed too":
    "Encerra a aprovação antes de a solicitação expirar. Também é assinado",
  "Why; the caller is told": "O motivo; quem chamou é informado",
  "Cover only changes inside these server paths, and reads":
    "Cobre só mudanças dentro destes caminhos do servidor, e leituras",
  "Cover only this command, whose words may be globs, and reads":
    "Cobre só este comando, cujas palavras podem ser globs, e leituras",
  "Also send a summary to the policy's [[notify]] endpoints":
    "Envia também um resumo aos destinos [[notify]] da política",
};
