import type { Catalog } from "../translator.ts";

/** Local files, parsing and shaping. */
export const STORE: Catalog = {
  "Use a path inside the sandbox, or the installed command.":
    "Use um caminho dentro da sandbox, ou o comando instalado.",
  "Check the path.": "Confira o caminho.",
  "Check the file's owner and mode.": "Confira o dono e o modo do arquivo.",
  "Free some space, or choose a writable folder.": "Libere espaço, ou escolha uma pasta gravável.",
  "{}:{}:{}: invalid TOML: {}": "{}:{}:{}: TOML inválido: {}",
  "Correct that value.": "Corrija esse valor.",
  "{} has format version {}, and this ssh-cli reads up to {}":
    "{*} tem a versão de formato {}, e este ssh-cli lê até a {}",
  "Upgrade ssh-cli.": "Atualize o ssh-cli.",
  "{}: {} is not the path of a field": "{}: {} não é o caminho de um campo",
  "Write keys with dots between them, such as host_key.status.":
    "Escreva as chaves separadas por pontos, como host_key.status.",
  "--filter: cannot read {}": "--filter: não foi possível entender {}",
  "Write PATH=VALUE, PATH!=VALUE or PATH~TEXT.": "Escreva PATH=VALUE, PATH!=VALUE ou PATH~TEXT.",
  "--select names no field": "--select não cita nenhum campo",
  "--max-output-bytes must be at least {}": "--max-output-bytes deve ser pelo menos {}",
  "no row has the field {}": "nenhuma linha tem o campo {}",
  "only {} of {} rows are shown": "só {} de {} linhas são exibidas",
  "texts are cut to {} characters": "os textos foram cortados em {} caracteres",
  "{} is not valid JSON": "{} não é JSON válido",
  "Restore it from a backup, or delete it.": "Restaure-o de um backup, ou apague-o.",
  "{} is a symbolic link, and the board follows none":
    "{} é um link simbólico, e o quadro não segue links",
  "Put the file or folder itself there.": "Ponha lá o próprio arquivo ou pasta.",
  "Mend that entry.": "Corrija essa entrada.",
  "{} would pass {} bytes": "{} passaria de {} bytes",
  "Move the board's folder aside, and start a new board.":
    "Mova a pasta do quadro para outro lugar e comece um novo.",
  "another process is at work on the change {}": "outro processo está trabalhando na mudança {}",
  "Wait for it to end, or stop it with `ssh-cli halt`.":
    "Espere-o terminar, ou pare-o com `ssh-cli halt`.",
  "{} is held by the change {}": "{} está reservado pela mudança {}",
  "Wait for it to end. If it was cut short, resume it or roll it back: see `ssh-cli change status {}`.":
    "Espere-a terminar. Se ela foi interrompida, retome-a ou reverta-a: veja `ssh-cli change status {}`.",
  "the key {} can be read by other users": "a chave {} pode ser lida por outros usuários",
  "Run: chmod 600 {}": "Execute: chmod 600 {}",
  "the server named a file outside the folder: {}":
    "o servidor indicou um arquivo fora da pasta: {}",
  "Name a file.": "Indique um arquivo.",
  "{} is larger than the limit of {} bytes": "{} passa do limite de {} bytes",
  "Check that this is the right file, or split it.":
    "Confira se este é o arquivo certo, ou divida-o.",
  "{} is not UTF-8 text": "{} não é texto UTF-8",
  "Save it as UTF-8.": "Salve-o em UTF-8.",
  "cannot write {}: {}": "não foi possível gravar {}: {*}",
  "Check the folder's permissions and free space.":
    "Confira as permissões da pasta e o espaço livre.",
  "only {} of {} bytes were stored": "só {} de {} bytes foram guardados",
  "job not found: {}": "job não encontrado: {}",
  "See `ssh-cli job list`.": "Veja `ssh-cli job list`.",
  "this ssh-cli may not or cannot load the keyring's addon":
    "este ssh-cli não tem permissão ou não consegue carregar o módulo do chaveiro",
  "Install it with `deno task install --keyring`, or give Deno --allow-ffi.":
    "Instale-o com `deno task install --keyring`, ou dê --allow-ffi ao Deno.",
  "it did not keep the key": "ele não guardou a chave",
  "the keyring cannot be used: {}": "o chaveiro não pode ser usado: {*}",
  "Start and unlock the system keyring, or keep the key in a file.":
    "Inicie e desbloqueie o chaveiro do sistema, ou guarde a chave em um arquivo.",
  '{}:{}: expected one "host:port SHA256:…" per host':
    '{}:{}: esperava-se um "host:port SHA256:…" por host',
  "the configuration folder is empty": "o nome da pasta de configuração está vazio",
  "a path cannot hold a NUL byte": "um caminho não pode conter um byte NUL",
  "the home folder is unknown": "a pasta pessoal é desconhecida",
  "Set HOME, or pass --config-dir.": "Defina HOME, ou use --config-dir.",
  "{} is a link that leads nowhere": "{} é um link que não leva a lugar nenhum",
  "Restore the file that it leads to, or remove the link.":
    "Restaure o arquivo ao qual ele leva, ou remova o link.",
  "{} can be changed by an account other than root":
    "{} pode ser alterado por uma conta que não é a do root",
  "As root, run: chown root {} && chmod go-w {}":
    "Como root, execute: chown root {} && chmod go-w {}",
  "{} is damaged": "{} está danificado",
  "Restore it from a backup, or move it away.":
    "Restaure-o de um backup, ou mova-o para outro lugar.",
  "Split the fleet over several stores with --config-dir.":
    "Divida a frota em vários armazenamentos com --config-dir.",
  "{} is larger than the 4 MiB that the Rust ssh-cli can read":
    "{} passa dos 4 MiB que o ssh-cli em Rust consegue ler",
  "there is no request {}": "a solicitação {} não existe",
  "See `ssh-cli approvals list`.": "Veja `ssh-cli approvals list`.",
  "it is a link that leads to no folder": "é um link que não leva a nenhuma pasta",
  "no such folder of rules: {}": "pasta de regras inexistente: {}",
  "Check --rules-dir.": "Confira --rules-dir.",
  "it holds more than {} files": "contém mais de {} arquivos",
  "it is not a file, or a link to one": "não é um arquivo, nem um link para um",
  "the file": "o arquivo",
  "{} is set, but keys are not taken from the environment":
    "{} está definida, mas chaves não são lidas do ambiente",
  "Unset it, and pass --secrets-key-file if the key is elsewhere.":
    "Remova a variável, e use --secrets-key-file se a chave estiver em outro lugar.",
  "the keyring's {}": "a entrada {} do chaveiro",
  "{} is not a key of 64 hex digits": "{*} não é uma chave de 64 dígitos hexadecimais",
  "Restore it from a backup.": "Restaure-a de um backup.",
  "Ask a person to look at it, and to remove it.": "Peça a uma pessoa que o examine e o remova.",
  "{} would pass its size limit": "{} passaria do seu limite de tamanho",
  "Split the work into smaller parts.": "Divida o trabalho em partes menores.",
  "there is no TLS identity named {}": "não há identidade TLS chamada {}",
  "See `ssh-cli tls mtls list`.": "Veja `ssh-cli tls mtls list`.",
  "Did you mean {}?": "Você quis dizer {}?",
};
