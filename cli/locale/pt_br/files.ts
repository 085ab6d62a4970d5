import type { Catalog } from "../translator.ts";

/** Transfers and remote files. */
export const FILES: Catalog = {
  "--offset counts from 0, and --max-bytes from 1 to {}":
    "--offset conta a partir de 0, e --max-bytes vai de 1 a {}",
  "Fetch a large file with `ssh-cli scp download`.":
    "Baixe um arquivo grande com `ssh-cli scp download`.",
  "file not found: {}": "arquivo não encontrado: {}",
  "may not read {}": "sem permissão para ler {}",
  "Add --sudo, or check its owner and mode.": "Acrescente --sudo, ou confira o dono e o modo.",
  "{} is not a regular file": "{} não é um arquivo comum",
  "--lines takes FIRST-LAST, counted from 1, and no --offset":
    "--lines recebe FIRST-LAST, contando a partir de 1, e não combina com --offset",
  "a remote path must not be empty, or hold a control character":
    "um caminho remoto não pode ser vazio nem conter um caractere de controle",
  "cannot hash {}": "não foi possível calcular o hash de {}",
  "The host needs sha256sum, shasum or openssl.": "O host precisa de sha256sum, shasum ou openssl.",
  "--if-match takes a SHA-256 of 64 hex digits":
    "--if-match recebe um SHA-256 de 64 dígitos hexadecimais",
  "`ssh-cli file read` gives it. To create a file, leave it out.":
    "`ssh-cli file read` o informa. Para criar um arquivo, omita a opção.",
  "Read it with ssh-cli file read, and pass its sha256 to --if-match.":
    "Leia-o com ssh-cli file read, e passe seu sha256 a --if-match.",
  "{} exists already": "{} já existe",
  "To create it, leave out --if-match.": "Para criá-lo, omita --if-match.",
  "{} has changed since it was read": "{} mudou desde que foi lido",
  "Create the folder first.": "Crie a pasta antes.",
  "may not replace {}": "sem permissão para substituir {}",
  "Use sudo, or check its owner and mode.": "Use sudo, ou confira o dono e o modo.",
  "Free some space.": "Libere espaço.",
  "replacing {} would change its owner": "substituir {} mudaria seu dono",
  "Use sudo.": "Use sudo.",
  "cannot write all of {}": "não foi possível gravar {} por inteiro",
  "Check the free space. The old file is whole.":
    "Confira o espaço livre. O arquivo antigo está intacto.",
  "cannot replace {}": "não foi possível substituir {}",
  "--resume and --skip-unchanged need SFTP, which {} lacks":
    "--resume e --skip-unchanged exigem SFTP, que {} não tem",
  "Leave them out.": "Omita essas opções.",
  "not attempted: an earlier file failed": "não tentado: um arquivo anterior falhou",
  "{} sent a malformed SFTP message": "{} enviou uma mensagem SFTP malformada",
  "the SFTP session with {} ended early": "a sessão SFTP com {} terminou antes da hora",
  "{} has no SFTP, or its shell prints text at login":
    "{} não tem SFTP, ou seu shell imprime texto no login",
  "Enable the sftp subsystem there, or copy single files with `ssh-cli scp`.":
    "Ative o subsistema sftp lá, ou copie arquivos avulsos com `ssh-cli scp`.",
  "the server failed on {}: {}": "o servidor falhou em {}: {}",
  "Look at that path on the server.": "Examine esse caminho no servidor.",
  "the server could not write {}: {}": "o servidor não conseguiu gravar {}: {}",
  "Check its free space and quota, and that the disk is not read-only.":
    "Confira o espaço livre e a cota, e se o disco não é somente leitura.",
  "permission denied on the server: {}": "permissão negada no servidor: {}",
  "Check the owner and mode of the path and of its folder.":
    "Confira o dono e o modo do caminho e de sua pasta.",
  "only {} of the {} bytes of {} arrived": "só chegaram {} dos {} bytes de {}",
  "Try again once nothing is changing the file.":
    "Tente de novo quando nada estiver alterando o arquivo.",
  "{} has more than {} entries": "{} tem mais de {} entradas",
  "Pack it into an archive on the server, and copy that.":
    "Empacote a pasta em um arquivo no servidor, e copie o pacote.",
  "{} already exists": "{} já existe",
  "Choose another name.": "Escolha outro nome.",
  "{} is a folder": "{} é uma pasta",
  "Remove an empty one with `ssh-cli sftp rmdir`.":
    "Remova uma pasta vazia com `ssh-cli sftp rmdir`.",
  "{} is not empty, or is in use": "a pasta {} não está vazia, ou está em uso",
  "Empty it first.": "Esvazie-a antes.",
  "the server could not rename {} to {}": "o servidor não conseguiu renomear {} para {}",
  "Both must be on one file system, and a folder cannot be replaced.":
    "Os dois devem estar no mesmo sistema de arquivos, e uma pasta não pode ser substituída.",
  "the symlink {} cannot be followed": "o link simbólico {} não pode ser seguido",
  "Name the file that it should lead to.": "Indique o arquivo ao qual ele deveria levar.",
  "replacing {} was cut off": "a substituição de {} foi interrompida",
  "If it is missing, its old content is in {}.":
    "Se ele tiver sumido, o conteúdo antigo está em {}.",
  "{} cannot check {}, so all of it is copied":
    "{} não consegue conferir {}, então o arquivo é copiado por inteiro",
  "{} has neither SFTP nor scp": "{} não tem SFTP nem scp",
  "Install one of them there, or use `ssh-cli file`.":
    "Instale um deles lá, ou use `ssh-cli file`.",
  "it ended early": "terminou antes da hora",
  "scp failed on {}: {}": "o scp falhou em {}: {*}",
  "Check that the account has a POSIX shell, or enable SFTP on the server.":
    "Confira se a conta tem um shell POSIX, ou ative o SFTP no servidor.",
  "{} sent a line with no end": "{} enviou uma linha sem fim",
  "{} sent nothing for {} ms": "{} não enviou nada por {} ms",
  "Check the network and the server, or raise --timeout.":
    "Confira a rede e o servidor, ou aumente --timeout.",
  "the host name {} cannot be part of a file name":
    "o nome de host {} não pode fazer parte de um nome de arquivo",
  "{} is kept on {} for --resume": "{} fica guardado em {} para --resume",
  "temporary files may be left on {}, such as {}":
    "podem ter ficado arquivos temporários em {}, como {}",
  "Name a file, or copy a tree with `sftp` and --recursive.":
    "Indique um arquivo, ou copie uma árvore de pastas com `sftp` e --recursive.",
  "{} is a symlink": "{} é um link simbólico",
  "Name what it leads to; `ssh-cli scp` follows links to files.":
    "Indique o destino dele; `ssh-cli scp` segue links para arquivos.",
  "Devices, pipes and sockets are never copied.":
    "Dispositivos, pipes e sockets nunca são copiados.",
  "{} is not a folder": "{} não é uma pasta",
  "{} is more than {} folders deep": "{} tem mais de {} níveis de pastas",
  "Pack it into an archive, and copy that.": "Empacote a pasta em um arquivo, e copie o pacote.",
  "{} changed while it was being copied": "{} mudou enquanto era copiado",
  "Copy it again once nothing is writing to it.":
    "Copie-o de novo quando nada estiver gravando nele.",
  "{} cannot be replaced without changing its owner or group":
    "{} não pode ser substituído sem mudar de dono ou de grupo",
  "Copy it as its owner or as root, or remove the old file first.":
    "Copie-o como seu dono ou como root, ou remova antes o arquivo antigo.",
  "there is nothing to copy": "não há nada a copiar",
  "Name a source.": "Indique uma origem.",
  "scp copies regular files only": "o scp só copia arquivos comuns",
  "Copy a tree with `sftp` and --recursive.":
    "Copie uma árvore de pastas com `sftp` e --recursive.",
  "--recursive takes one source": "--recursive aceita uma única origem",
  "Copy each folder in a call of its own.": "Copie cada pasta em uma chamada separada.",
  "scp_file_concurrency must be from 1 to 64": "scp_file_concurrency deve estar entre 1 e 64",
  "Leave it out to have it chosen.":
    "Omita a opção para que o valor seja escolhido automaticamente.",
  "a local path is empty": "um caminho local está vazio",
  "sftp {} takes one host": "sftp {} aceita um único host",
  "Name one.": "Indique um.",
  "a remote path is empty or has a control character":
    "um caminho remoto está vazio ou tem um caractere de controle",
  "{} has no name that a file could take": "{} não tem um nome que sirva para um arquivo",
  "{} and {} have the same name": "{} e {} têm o mesmo nome",
  "Copy them in separate calls, or to different folders.":
    "Copie-os em chamadas separadas, ou para pastas diferentes.",
  "Wildcards are not expanded: name each file, or copy the folder with --recursive.":
    "Curingas não são expandidos: indique cada arquivo, ou copie a pasta com --recursive.",
  "the file {} cannot take a folder's name": "o arquivo {} não pode assumir o nome de uma pasta",
  "Give its whole new path, with the file's name at the end.":
    "Informe o novo caminho completo, com o nome do arquivo no fim.",
  "--include-secrets needs --recursive": "--include-secrets exige --recursive",
  "Leave it out: a file that is named is judged by itself.":
    "Omita a opção: um arquivo indicado pelo nome é avaliado por si só.",
  "Name the new file, or use `ssh-cli sftp download`, which puts it inside.":
    "Indique o novo arquivo, ou use `ssh-cli sftp download`, que o coloca dentro da pasta.",
  "{} is a host, and a path is missing after it": "{} é um host, e falta um caminho depois dele",
  "Give a source and a destination. For a file of that name, name the host first.":
    "Informe uma origem e um destino. Para um arquivo com esse nome, indique antes o host.",
  "{} joins a host and a path": "{} junta um host e um caminho",
  "Name the host first, as a word of its own. For a file of that name, start with ./":
    "Indique antes o host, como argumento separado. Para um arquivo com esse nome, comece com ./",
  "a transfer cannot use standard input or output":
    "uma transferência não pode usar a entrada nem a saída padrão",
  "Use `ssh-cli file`, or write ./- for a file of that name.":
    "Use `ssh-cli file`, ou escreva ./- para um arquivo com esse nome.",
  "protected files were skipped: name each itself, or add --include-secrets":
    "arquivos protegidos foram pulados: indique cada um pelo nome, ou acrescente --include-secrets",
};
