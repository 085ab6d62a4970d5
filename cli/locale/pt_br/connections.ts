import type { Catalog } from "../translator.ts";

/** Reaching a server and logging in. */
export const CONNECTIONS: Catalog = {
  "it holds no key": "ele não tem nenhuma chave",
  "it refused the request": "ele recusou o pedido",
  "cannot use the agent at {}: {}": "não foi possível usar o agente em {}: {*}",
  "Start ssh-agent and add a key with ssh-add, or name another with --agent-socket.":
    "Inicie o ssh-agent e adicione uma chave com ssh-add, ou indique outro com --agent-socket.",
  "key exchange": "troca de chaves",
  "host key": "chave de host",
  "no {} algorithm in common with {}: it offers {}; we offer {}":
    "nenhum algoritmo de {*} em comum com {}: ele oferece {}; nós oferecemos {}",
  "Enable {} on the server.": "Ative {} no servidor.",
  "Upgrade the server, or allow old algorithms with: vps edit {} --legacy-algorithms":
    "Atualize o servidor, ou permita algoritmos antigos com: vps edit {} --legacy-algorithms",
  "the TCP connection": "a conexão TCP",
  "the TLS handshake": "o handshake TLS",
  "the agent": "o agente",
  "the key exchange": "a troca de chaves",
  "the login": "o login",
  "the server closed the connection": "o servidor fechou a conexão",
  "the attempt was given up": "a tentativa foi abandonada",
  "the SSH greeting": "a saudação SSH",
  "timed out waiting for {} while connecting to {} ({})":
    "o tempo acabou ao aguardar {*} na conexão com {} ({})",
  "Check the network and the server, or allow more time with --timeout.":
    "Confira a rede e o servidor, ou dê mais tempo com --timeout.",
  "the connection to {} ({}) ended during {}: {}":
    "a conexão com {} ({}) terminou durante {*}: {*}",
  "The server may be busy, or may be barring this address after failed logins. Try again later.":
    "O servidor pode estar ocupado, ou bloqueando este endereço após logins malsucedidos. Tente mais tarde.",
  "the certificate was issued for another key than {}":
    "o certificado foi emitido para uma chave diferente de {}",
  "the certificate given for {} is not an OpenSSH certificate":
    "o certificado informado para {} não é um certificado OpenSSH",
  "Give --certificate the -cert.pub file that was signed for this key.":
    "Passe a --certificate o arquivo -cert.pub assinado para esta chave.",
  "the certificate expired at {}": "o certificado expirou em {}",
  "the certificate is not valid until {}": "o certificado só vale a partir de {}",
  "the certificate is for {}": "o certificado é para {}",
  "the connection was closed": "a conexão foi fechada",
  "the connection to {} ended: {}": "a conexão com {} terminou: {*}",
  "Check the network and the server.": "Confira a rede e o servidor.",
  "it was closed from this side": "ela foi fechada deste lado",
  "the server has no Curve25519 key exchange": "o servidor não tem troca de chaves Curve25519",
  "the run ended before the connection was made":
    "a execução terminou antes de a conexão ser feita",
  "connecting to {} ({})": "conectando a {} ({})",
  "logged in to {} ({}) as {}": "login feito em {} ({}) como {}",
  'port {} of {} is not an SSH-2 server: it answered "{}"':
    'a porta {} de {} não é um servidor SSH-2: ela respondeu "{}"',
  "Check the port. For SSH inside TLS, register the host with --tls.":
    "Confira a porta. Para SSH dentro de TLS, cadastre o host com --tls.",
  "Use the name under which that host is registered.":
    "Use o nome com que esse host está cadastrado.",
  "{} ({}) has no pinned host key": "{} ({}) não tem chave de host fixada",
  "Check the key on the server, then pin it with: vps edit {} --host-key {}":
    "Confira a chave no servidor e fixe-a com: vps edit {} --host-key {}",
  "the host key of {} ({}) is {}, not the pinned {}":
    "a chave de host de {} ({}) é {}, e não a fixada, {}",
  "Somebody may be intercepting the connection. If the key was changed on purpose, repeat with --replace-host-key.":
    "Alguém pode estar interceptando a conexão. Se a chave foi trocada de propósito, repita com --replace-host-key.",
  "Make a new key with: ssh-keygen -t ed25519": "Crie uma nova chave com: ssh-keygen -t ed25519",
  "the key {} needs a passphrase": "a chave {} precisa de uma frase-senha",
  "Give it with --key-passphrase-stdin, or load the key into an agent and pass --use-agent.":
    "Informe-a com --key-passphrase-stdin, ou carregue a chave em um agente e use --use-agent.",
  "wrong passphrase for the key {}": "frase-senha errada para a chave {}",
  "Give the right one with --key-passphrase-stdin.":
    "Informe a correta com --key-passphrase-stdin.",
  "it is not an Ed25519, ECDSA or RSA key": "não é uma chave Ed25519, ECDSA nem RSA",
  "Convert it with: puttygen {} -O private-openssh -o NEW_FILE":
    "Converta-a com: puttygen {} -O private-openssh -o NEW_FILE",
  "of PuTTY's keys, only RSA in version 2 can be read":
    "das chaves do PuTTY, só RSA na versão 2 pode ser lida",
  "it is a public key": "é uma chave pública",
  "Name the private key: the file without .pub.": "Indique a chave privada: o arquivo sem .pub.",
  "DSA is too weak": "DSA é fraco demais",
  "Encrypt it anew with: ssh-keygen -p -Z aes256-ctr -f {}":
    "Cifre-a de novo com: ssh-keygen -p -Z aes256-ctr -f {}",
  "it is encrypted with {}": "ela está cifrada com {}",
  "it lives on a security key": "ela fica em uma chave de segurança",
  "Add it with ssh-add and pass --use-agent.": "Adicione-a com ssh-add e use --use-agent.",
  "RSA with {} bits is too weak": "RSA com {} bits é fraco demais",
  "{} is not a private key, or is damaged": "{} não é uma chave privada, ou está danificada",
  "Name a private key in OpenSSH, PEM or PKCS#8 form.":
    "Indique uma chave privada no formato OpenSSH, PEM ou PKCS#8.",
  "cannot use the key {}: {}": "não foi possível usar a chave {}: {*}",
  "it accepted the {} step but wants another": "ele aceitou a etapa {}, mas exige outra",
  "the password has expired": "a senha expirou",
  'it asked "{}", which a stored password does not answer':
    'ele perguntou "{}", e uma senha guardada não responde a isso',
  "it accepts {}": "ele aceita {}",
  "{} refused the login of {}: {}": "{} recusou o login de {}: {*}",
  "Check the user and the credentials with: vps show {}":
    "Confira o usuário e as credenciais com: vps show {}",
  "{}; trying again": "{*}; tentando de novo",
  "{} has the {} host key {}": "{} tem a chave de host {} {}",
  "connection refused": "conexão recusada",
  "no route to the host": "não há rota para o host",
  "the network is unreachable": "a rede está inacessível",
  "the name does not resolve": "o nome não foi resolvido",
  "no answer": "sem resposta",
  "this process may not connect to {}": "este processo não tem permissão para se conectar a {}",
  "Run Deno with --allow-net={}": "Execute o Deno com --allow-net={}",
  "cannot connect to {} ({}): {}": "não foi possível conectar a {} ({}): {*}",
  "Check the address and the port, and that the server is running.":
    "Confira o endereço e a porta, e se o servidor está no ar.",
  "the jump host {} may not forward to {}":
    "o host de salto {} não tem permissão para encaminhar a {}",
  "Check AllowTcpForwarding and PermitOpen on the jump host.":
    "Confira AllowTcpForwarding e PermitOpen no host de salto.",
  "the jump host {} cannot connect to {} ({}): {}":
    "o host de salto {} não consegue se conectar a {} ({}): {}",
  "Check the address and the port, as the jump host sees them.":
    "Confira o endereço e a porta, do ponto de vista do host de salto.",
  "the TLS authority of {}": "a autoridade TLS de {}",
  "the TLS client certificate of {}": "o certificado de cliente TLS de {}",
  "the TLS key of {}": "a chave TLS de {}",
  "the TLS handshake with {} was cut off: {}": "o handshake TLS com {} foi interrompido: {}",
  "Check that this port speaks TLS.": "Confira se esta porta usa TLS.",
  "TLS with {} failed: {}": "o TLS com {} falhou: {}",
  "Check --tls-sni, --tls-ca, --tls-client-cert and --tls-client-key, and that this port speaks TLS.":
    "Confira --tls-sni, --tls-ca, --tls-client-cert e --tls-client-key, e se esta porta usa TLS.",
  "the data is cut short": "os dados estão truncados",
};
