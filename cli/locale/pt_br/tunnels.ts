import type { Catalog } from "../translator.ts";

/** Tunnels, TLS and ACME. */
export const TUNNELS: Catalog = {
  "the server does not allow it": "o servidor não permite",
  "{} cannot forward to {}: {}": "{} não consegue encaminhar para {}: {*}",
  "{} does not forward to Unix sockets": "{} não encaminha para sockets Unix",
  "Forward to a TCP port instead, or use OpenSSH on the server.":
    "Encaminhe para uma porta TCP, ou use OpenSSH no servidor.",
  "{} is in use": "{} está em uso",
  "Choose another port, or 0 for any free one.":
    "Escolha outra porta, ou 0 para qualquer uma livre.",
  "{} is not an address of this machine": "{} não é um endereço desta máquina",
  "Check --bind.": "Confira --bind.",
  "cannot listen on {}: {}": "não foi possível escutar em {}: {*}",
  "Choose a port above 1023 that this process may use.":
    "Escolha uma porta acima de 1023 que este processo possa usar.",
  "{} is in use on {}": "{} está em uso em {}",
  "{} refused to listen on {}": "{} recusou escutar em {}",
  "Check that the server allows remote forwarding, and that the port is free.":
    "Confira se o servidor permite encaminhamento remoto, e se a porta está livre.",
  "nothing listens there": "nada escuta lá",
  "cannot deliver to {} on this machine: {}": "não foi possível entregar a {} nesta máquina: {*}",
  "a client did not speak SOCKS5": "um cliente não usou SOCKS5",
  "a SOCKS client insisted on authentication": "um cliente SOCKS insistiu em autenticação",
  "a SOCKS client asked for something other than CONNECT":
    "um cliente SOCKS pediu algo diferente de CONNECT",
  "a SOCKS client named no usable address": "um cliente SOCKS não indicou um endereço utilizável",
  "a SOCKS client left before it had named a target":
    "um cliente SOCKS saiu antes de indicar um destino",
  "a connection was dropped, as {} are waiting": "uma conexão foi descartada, pois há {} em espera",
  "the tunnel is at its limit of {} connections, and new ones wait":
    "o túnel atingiu o limite de {} conexões, e as novas esperam",
  "a contact must be a mailto: address": "um contato deve ser um endereço mailto:",
  "Write it as --contact mailto:you@example.org.":
    "Escreva-o como --contact mailto:voce@example.org.",
  "an ACME account already exists": "já existe uma conta ACME",
  "Add --force to replace it; its pending orders are then lost.":
    "Acrescente --force para substituí-la; seus pedidos pendentes serão perdidos.",
  "there is no ACME account": "não há conta ACME",
  "Run `ssh-cli tls acme account create --contact mailto:ADDRESS`.":
    "Execute `ssh-cli tls acme account create --contact mailto:ADDRESS`.",
  "the key in {} is damaged": "a chave em {} está danificada",
  "Restore it from a backup, or create the account again with --force.":
    "Restaure-a de um backup, ou crie a conta de novo com --force.",
  "--staging and --directory exclude each other":
    "--staging e --directory não podem ser usadas juntas",
  "Give the staging directory of your authority as --directory.":
    "Informe em --directory o diretório de homologação da sua autoridade.",
  "--directory must be an https URL without a login":
    "--directory deve ser uma URL https sem login",
  "Copy it from the authority's documentation.": "Copie-a da documentação da autoridade.",
  "the certificate authority took longer than {} ms":
    "a autoridade certificadora levou mais de {} ms",
  "Run the same command again, or allow more time with --timeout.":
    "Execute o mesmo comando de novo, ou dê mais tempo com --timeout.",
  "the account is with {}, not staging": "a conta é de {}, não de homologação",
  "Create a staging account, in a store of its own or with --force.":
    "Crie uma conta de homologação, em um armazenamento próprio ou com --force.",
  "there is no pending order for {}": "não há pedido pendente para {}",
  "Run `ssh-cli tls acme issue` first.": "Execute antes `ssh-cli tls acme issue`.",
  "the authority's answer": "a resposta da autoridade",
  "{} is not a domain name": "{} não é um nome de domínio",
  "Give a name such as ssh.example.org, with any non-ASCII label in its xn-- form.":
    "Informe um nome como ssh.example.org, com os rótulos não ASCII na forma xn--.",
  "Run `tls acme issue` again, and wait until its TXT record is visible.":
    "Execute `tls acme issue` de novo, e espere até que o registro TXT esteja visível.",
  "it offers no DNS-01 challenge": "ele não oferece o desafio DNS-01",
  "{} is not at the authority {}": "{} não pertence à autoridade {}",
  "Check --directory. After a change of account, run `tls acme issue` again.":
    "Confira --directory. Após trocar de conta, execute `tls acme issue` de novo.",
  "Check the contact, the domain and the directory.": "Confira o contato, o domínio e o diretório.",
  "its answer is too large": "sua resposta é grande demais",
  "its answer is not valid JSON": "sua resposta não é JSON válido",
  "cannot talk to {}: {}": "não foi possível se comunicar com {}: {}",
  "Use the installed command.": "Use o comando instalado.",
  "Name the authority's root with --ca.": "Indique a raiz da autoridade com --ca.",
  "Check the network and the directory's address.": "Confira a rede e o endereço do diretório.",
  "no reason given": "nenhum motivo informado",
  "the certificate authority refused: {}": "a autoridade certificadora recusou: {}",
  "Try again later.": "Tente mais tarde.",
  "this is not a usable ACME server: {}": "este não é um servidor ACME utilizável: {*}",
  "Check the directory's address.": "Confira o endereço do diretório.",
  "{} is the TLS identity of {}": "{} é a identidade TLS de {}",
  "Give those hosts another identity with `ssh-cli vps edit`, or remove them.":
    "Dê outra identidade a esses hosts com `ssh-cli vps edit`, ou remova-os.",
  "{} expired at {}": "{} expirou em {}",
  "{} is not a PEM certificate": "{*} não é um certificado PEM",
  "Name the file that has a BEGIN CERTIFICATE line.":
    "Indique o arquivo que tem uma linha BEGIN CERTIFICATE.",
  "{} belongs to another certificate": "{*} pertence a outro certificado",
  "Name the key that the certificate was issued for.":
    "Indique a chave para a qual o certificado foi emitido.",
  "{} is not an unencrypted PEM private key": "{*} não é uma chave privada PEM sem cifra",
  "`openssl pkey -in FILE -out key.pem` writes one.":
    "`openssl pkey -in FILE -out key.pem` gera uma.",
  "--timeout-ms must be from 1 to {}": "--timeout-ms deve estar entre 1 e {}",
  "--socks5, --remote-socket and --reverse exclude each other":
    "use só uma entre --socks5, --remote-socket e --reverse",
  "other machines can reach {}": "outras máquinas podem alcançar {}",
  "Listen on 127.0.0.1, or add --i-accept-network-exposure.":
    "Escute em 127.0.0.1, ou acrescente --i-accept-network-exposure.",
  "forwards connections to {}": "encaminha conexões para {}",
  "lets clients reach whatever the server can":
    "permite que os clientes alcancem tudo o que o servidor alcança",
  "forwards connections to the socket {}": "encaminha conexões para o socket {}",
  "lets the server reach {} on this machine": "permite que o servidor alcance {} nesta máquina",
  "lets other machines in at {}": "permite a entrada de outras máquinas em {}",
  "--reverse takes no --bind: REMOTE_HOST is the address that listens":
    "--reverse não aceita --bind: REMOTE_HOST é o endereço que escuta",
  "--bind must be an IP address, and {} is not one": "--bind deve ser um endereço IP, e {} não é",
  "--socks5 and --remote-socket take no REMOTE_HOST or REMOTE_PORT":
    "--socks5 e --remote-socket não recebem REMOTE_HOST nem REMOTE_PORT",
  "--remote-socket must be an absolute path": "--remote-socket deve ser um caminho absoluto",
  "REMOTE_HOST and REMOTE_PORT are required": "é preciso informar REMOTE_HOST e REMOTE_PORT",
  "{} is not a DNS name or an address": "{} não é um nome DNS nem um endereço",
  "{} must be from {} to 65535": "{} deve estar entre {} e 65535",
  "See `ssh-cli tunnel --help`.": "Veja `ssh-cli tunnel --help`.",
  "the tunnel was closed": "o túnel foi fechado",
  "the tunnel was not up within {} ms": "o túnel não ficou pronto em {} ms",
  "Check the network and the server, or allow more time with --timeout-ms.":
    "Confira a rede e o servidor, ou dê mais tempo com --timeout-ms.",
  "a tunnel takes one host, and no idempotency key":
    "um túnel aceita um único host, e nenhuma chave de idempotência",
};
