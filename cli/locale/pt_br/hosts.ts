import type { Catalog } from "../translator.ts";

/** The registry, its secrets, and imports into it. */
export const HOSTS: Catalog = {
  "{}: {} is not a DNS name or an address": "{}: {} não é um nome DNS nem um endereço",
  "Give the name or the address alone; the port and the user have flags of their own.":
    "Informe só o nome ou o endereço; a porta e o usuário têm opções próprias.",
  "{}: a TLS client certificate needs its key":
    "{}: um certificado de cliente TLS precisa de sua chave",
  "Give --tls-client-cert and --tls-client-key together.":
    "Informe --tls-client-cert e --tls-client-key juntas.",
  "exports every stored secret in the clear": "exporta todos os segredos guardados em texto claro",
  "expected a table": "esperava-se uma tabela",
  "{}: {} and {} are the same setting": "{}: {} e {} são a mesma configuração",
  "Keep one of them.": "Mantenha só uma delas.",
  "a host named {} already exists": "já existe um host chamado {}",
  "Change it with `ssh-cli vps edit {}`, or choose another name.":
    "Altere-o com `ssh-cli vps edit {}`, ou escolha outro nome.",
  "{} is the jump host of {}": "{} é o host de salto de {}",
  "Edit or remove {} first.": "Altere ou remova {} antes.",
  "{} needs a password, a key or the agent": "{} precisa de uma senha, de uma chave ou do agente",
  "Give --key FILE, --password-stdin or --use-agent.":
    "Informe --key FILE, --password-stdin ou --use-agent.",
  "the timeout is {} milliseconds, which is less than a second":
    "o tempo limite é de {} milissegundos, menos de um segundo",
  "--host-key must be a SHA256:… fingerprint": "--host-key deve ser uma impressão digital SHA256:…",
  "On the server, `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` prints it.":
    "No servidor, `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` a imprime.",
  "{} is pinned to another key": "{} está fixado em outra chave",
  "If a person has confirmed the new key, run `ssh-cli known-hosts forget {}` first.":
    "Se uma pessoa confirmou a nova chave, execute antes `ssh-cli known-hosts forget {}`.",
  "Use up to 255 letters, digits, dashes and inner dots, and no Windows device name.":
    "Use até 255 letras, dígitos, hifens e pontos internos, e nenhum nome de dispositivo do Windows.",
  "{} is not a usable tag": "{} não serve como tag",
  "Use 1 to 64 bytes, with no slash and no control character.":
    "Use de 1 a 64 bytes, sem barra e sem caractere de controle.",
  "a host can have at most {} tags": "um host pode ter no máximo {} tags",
  "no key is pinned for {}": "nenhuma chave está fixada para {}",
  "See `ssh-cli known-hosts list`.": "Veja `ssh-cli known-hosts list`.",
  "forgets the host key of {}": "esquece a chave de host de {}",
  "host not found: {}": "host não encontrado: {}",
  "See `ssh-cli vps list`, or register it with `ssh-cli vps add`.":
    "Veja `ssh-cli vps list`, ou cadastre-o com `ssh-cli vps add`.",
  "a host name, --all, --hosts and --tags exclude each other":
    "use só um entre o nome de um host, --all, --hosts e --tags",
  "no host was named, and none is active": "nenhum host foi indicado, e nenhum está ativo",
  "Name a host, or choose one with `ssh-cli connect NAME`.":
    "Indique um host, ou escolha um com `ssh-cli connect NAME`.",
  "See `ssh-cli vps list`.": "Veja `ssh-cli vps list`.",
  "no host has the tag {}": "nenhum host tem a tag {}",
  "no host is selected": "nenhum host está selecionado",
  "jump hosts form a loop: {}": "os hosts de salto formam um ciclo: {}",
  "Break it with `ssh-cli vps edit NAME --unset jump`.":
    "Desfaça-o com `ssh-cli vps edit NAME --unset jump`.",
  "a host takes one of a password, a key and the agent":
    "um host usa só um entre senha, chave e agente",
  "Give one. For a server that wants a key and a password, add --key-and-password.":
    "Informe só um. Para um servidor que exige chave e senha, acrescente --key-and-password.",
  "{} is both set and unset": "{} é definido e removido ao mesmo tempo",
  "a TLS identity and client files exclude each other":
    "uma identidade TLS e arquivos de cliente não podem ser usados juntos",
  "Give --tls-identity, or --tls-client-cert with --tls-client-key.":
    "Informe --tls-identity, ou --tls-client-cert com --tls-client-key.",
  "{} is set, but {} does not use TLS": "{} está definido, mas {} não usa TLS",
  "Add --tls.": "Acrescente --tls.",
  "{} is encrypted or a script, which only Ansible can read":
    "{} está cifrado ou é um script, e só o Ansible pode lê-lo",
  "Import the output of `ansible-inventory -i FILE --list` instead.":
    "Importe, em vez dele, a saída de `ansible-inventory -i FILE --list`.",
  "{} is encrypted, and was not read": "{} está cifrado, e não foi lido",
  "{} is ignored, as in Ansible, which wants it in lower case":
    "{} é ignorada, como no Ansible, que a exige em minúsculas",
  "its connection is {}, not SSH": "sua conexão é {}, não SSH",
  "its ssh configuration {} does not exist": "sua configuração de ssh, {}, não existe",
  "a quote is not closed in {}": "há aspas sem fechar em {}",
  "{} in {} cannot be carried over": "{} em {} não pode ser importada",
  "the become method {} is not carried over": "o método de become {} não é importado",
  "{} is in a vault, which only Ansible can open":
    "{} está em um vault, que só o Ansible pode abrir",
  "{} is not text": "{} não é texto",
  "{} is a template, which only Ansible can fill in":
    "{} é um template, que só o Ansible pode preencher",
  "{} ends in a comment, which Ansible takes for a part of it":
    "{} termina em um comentário, que o Ansible toma como parte do valor",
  "expected [GROUP], [GROUP:vars] or [GROUP:children]":
    "esperava-se [GROUP], [GROUP:vars] ou [GROUP:children]",
  "a section's name cannot hold a space": "o nome de uma seção não pode conter espaço",
  "expected the name of a group": "esperava-se o nome de um grupo",
  "a quote is not closed": "há aspas sem fechar",
  "expected the name of a host first": "esperava-se primeiro o nome de um host",
  "there is no group {}": "o grupo {} não existe",
  "expected NAME=VALUE": "esperava-se NAME=VALUE",
  "the group {} would contain itself": "o grupo {} conteria a si mesmo",
  "more than {} hosts": "mais de {} hosts",
  "expected a range like [01:20] or [a:f]": "esperava-se um intervalo como [01:20] ou [a:f]",
  "invalid YAML: {}": "YAML inválido: {}",
  "invalid YAML or JSON": "YAML ou JSON inválido",
  "{} is a dynamic inventory, which only Ansible can run":
    "{} é um inventário dinâmico, que só o Ansible pode executar",
  "expected hosts, vars or children, not {}": "esperava-se hosts, vars ou children, não {}",
  "expected NAME: VALUE pairs": "esperavam-se pares NAME: VALUE",
  "{} is empty": "{} está vazio",
  "Export it again.": "Exporte-o de novo.",
  "{} is there twice": "{} aparece duas vezes",
  "Give a file that `ssh-cli vps export` wrote.":
    "Informe um arquivo gerado por `ssh-cli vps export`.",
  "{}: invalid JSON": "{}: JSON inválido",
  '{} has no "hosts" object': '{} não tem um objeto "hosts"',
  "{} is not a setting": "{} não é uma configuração",
  "an import takes exactly one source": "uma importação recebe exatamente uma origem",
  "Give --file FILE, --ssh-config [FILE] or --ansible FILE.":
    "Informe --file FILE, --ssh-config [FILE] ou --ansible FILE.",
  "{}, the jump host of {}, is not imported": "{}, o host de salto de {}, não foi importado",
  "the pinned key is revoked in OpenSSH's known_hosts; forget it":
    "a chave fixada está revogada no known_hosts do OpenSSH; esqueça-a",
  "OpenSSH knows another key than the pinned one, which stays":
    "o OpenSSH conhece uma chave diferente da fixada, que é mantida",
  "{} has no password, key or agent": "{} não tem senha, chave nem agente",
  "the {} of {} is masked, and none is stored for this address and user":
    "o campo {} de {} está mascarado, e não há valor guardado para este endereço e usuário",
  "Export with --include-secrets, or add --allow-incomplete and use `vps edit`.":
    "Exporte com --include-secrets, ou acrescente --allow-incomplete e use `vps edit`.",
  "{} names no host": "{} não cita nenhum host",
  "Check that this is the right file. A pattern with a wildcard is not a host.":
    "Confira se este é o arquivo certo. Um padrão com curinga não é um host.",
  "no host of {} can be imported; {}: {}": "nenhum host de {} pode ser importado; {}: {*}",
  "Mend the source. --allow-incomplete stores hosts that only lack a credential.":
    "Corrija a origem. --allow-incomplete guarda os hosts aos quais só falta a credencial.",
  "the files include each other": "os arquivos incluem uns aos outros",
  "an Include with a token cannot be followed": "um Include com token não pode ser seguido",
  "{}: Include {} matches no file": "{}: Include {} não corresponde a nenhum arquivo",
  "expected a keyword and a value": "esperava-se uma palavra-chave e um valor",
  "put a value that holds # or ' in double quotes":
    "ponha entre aspas duplas um valor que contenha # ou '",
  "the key {} does not exist": "a chave {} não existe",
  "only the first CertificateFile is used": "só o primeiro CertificateFile é usado",
  "the key {} has a passphrase; keep it in the agent, or store it with `vps edit`":
    "a chave {} tem frase-senha; mantenha-a no agente, ou guarde a frase-senha com `vps edit`",
  "{}: ProxyCommand cannot be carried over; ProxyJump can":
    "{}: ProxyCommand não pode ser importado; ProxyJump pode",
  "the port {} is not a number": "a porta {} não é um número",
  "the user {} holds a token": "o usuário {} contém um token",
  "old algorithms are asked for, so SHA-1 and CBC are allowed":
    "são pedidos algoritmos antigos, então SHA-1 e CBC ficam permitidos",
  "{} is not carried over": "{} não é importado",
  "ProxyJump {} cannot be followed": "ProxyJump {} não pode ser seguido",
  "{} depends on the Match at {}, which only ssh can decide":
    "{} depende do Match em {}, que só o ssh pode decidir",
  "CanonicalizeHostname finds its name by DNS; give it a full HostName":
    "CanonicalizeHostname descobre o nome por DNS; informe um HostName completo",
  "{} in {} has no value here": "{} em {} não tem valor aqui",
  "{}:{} is not a host key": "{}:{} não é uma chave de host",
  "known_hosts revokes a key and trusts none; pin one with `vps edit --host-key`":
    "known_hosts revoga uma chave e não confia em nenhuma; fixe uma com `vps edit --host-key`",
  "known_hosts has only an authority or a DSA key; pin a key with `vps edit --host-key`":
    "known_hosts só tem uma autoridade ou uma chave DSA; fixe uma chave com `vps edit --host-key`",
  "the key goes in the keyring or in a file, not in both":
    "a chave fica no chaveiro ou em um arquivo, não nos dois",
  "Leave out --secrets-key-file, or the keyring's flag.":
    "Omita --secrets-key-file, ou a opção do chaveiro.",
  "a secrets key already exists": "já existe uma chave de segredos",
  "Add --force to replace it; every secret is then sealed under the new key.":
    "Acrescente --force para substituí-la; todos os segredos serão cifrados com a nova.",
  "there is no key, and plaintext secrets were asked for":
    "não há chave, e foram pedidos segredos em texto claro",
  "Leave out --allow-plaintext-secrets, and a key is created.":
    "Omita --allow-plaintext-secrets, e uma chave será criada.",
  "the secrets were not checked: {}": "os segredos não foram conferidos: {*}",
  "{} is sealed in an unknown format": "o valor de {*} está cifrado em um formato desconhecido",
  "the keyring's key": "a chave do chaveiro",
  "Restore the key, name it with --secrets-key-file or --use-keyring, or set the secret again with `vps edit`.":
    "Restaure a chave, indique-a com --secrets-key-file ou --use-keyring, ou defina o segredo de novo com `vps edit`.",
  "{} was sealed with another key, or is damaged":
    "o valor de {*} foi cifrado com outra chave, ou está danificado",
  "{} is sealed, and {} is missing": "o valor de {*} está cifrado, e falta {*}",
  "has a control character": "tem um caractere de controle",
  "the keyring holds a key that other stores may need":
    "o chaveiro guarda uma chave de que outros armazenamentos podem precisar",
  "Move this store under it with `ssh-cli secrets reencrypt --use-keyring`.":
    "Passe a usar essa chave aqui com `ssh-cli secrets reencrypt --use-keyring`.",
};
