import type { Catalog } from "../translator.ts";

/** Operators, requests, signatures and the journal. */
export const APPROVALS: Catalog = {
  "request {} is already {}": "a solicitação {} já está no estado {}",
  "Repeating the command files a new request if it needs one.":
    "Repetir o comando registra uma nova solicitação, se for preciso.",
  "See `ssh-cli grant --help`.": "Veja `ssh-cli grant --help`.",
  "a grant needs --hosts, --tags or --all": "uma concessão exige --hosts, --tags ou --all",
  "a grant needs --class or --plan": "uma concessão exige --class ou --plan",
  "a grant lasts at most 12h": "uma concessão dura no máximo 12h",
  "a grant's count is from 1 to 10000": "o número de usos de uma concessão vai de 1 a 10000",
  "a grant's paths start with / or ~": "os caminhos de uma concessão começam com / ou ~",
  "--plan takes the whole hash that `change plan` prints":
    "--plan recebe o hash inteiro que `change plan` imprime",
  "the plan {}": "o plano {}",
  "up to {}": "até {}",
  "{} cannot log in with a key that signs approvals":
    "{} não pode fazer login com uma chave que assina aprovações",
  "An operator needs a key that the agent cannot use. Make a separate one.":
    "Um operador precisa de uma chave que o agente não possa usar. Crie outra.",
  "this key is already enrolled, as {}": "esta chave já está inscrita, como {}",
  "enrol {} as an operator": "inscrever {} como operador",
  "the passphrase needs at least {} characters":
    "a frase-senha precisa de pelo menos {} caracteres",
  "It is all that keeps an agent from using the key: choose a long one.":
    "Só ela impede um agente de usar a chave: escolha uma longa.",
  "{} exists, and has no passphrase": "{} existe e não tem frase-senha",
  "there is no operator {}": "o operador {} não existe",
  "See `ssh-cli operator list`.": "Veja `ssh-cli operator list`.",
  "remove the operator {}": "remover o operador {}",
  "only root can change the operators, in {}": "só o root pode alterar os operadores, em {}",
  "Ask the machine's administrator.": "Peça ao administrador da máquina.",
  "{} is not a usable name": "{} não serve como nome",
  "Use up to 64 letters, digits and . @ _ -": "Use até 64 letras, dígitos e . @ _ -",
  "there is already an operator {}": "já existe um operador {}",
  "{} is not one public key that can sign approvals":
    "{} não é uma única chave pública capaz de assinar aprovações",
  "Name the .pub file of an Ed25519, ECDSA or security key, or of RSA from 2048 bits.":
    "Indique o arquivo .pub de uma chave Ed25519, ECDSA, de segurança, ou RSA de 2048 bits ou mais.",
  "a grant's time was set when it was made":
    "o prazo de uma concessão é definido quando ela é criada",
  "Leave out --ttl.": "Omita --ttl.",
  "an approval lasts at most 24h": "uma aprovação dura no máximo 24h",
  "Give a shorter --ttl.": "Informe um --ttl menor.",
  "Only that operator has the passphrase.": "Só esse operador tem a frase-senha.",
  "request {} for this action was turned down": "a solicitação {} para esta ação foi rejeitada",
  "the policy, the hosts or the approval changed since this rollout began":
    "a política, os hosts ou a aprovação mudaram desde o início desta implantação",
  "the key that signed is not an operator's": "a chave que assinou não é de um operador",
  "the signature was not made in the namespace {}": "a assinatura não foi feita no namespace {}",
  "the signature is not for this request": "a assinatura não é desta solicitação",
  "this is not an SSH signature, or it is damaged":
    "isto não é uma assinatura SSH, ou ela está danificada",
  "An enrolled operator has to sign the request's exact payload.":
    "Um operador inscrito tem de assinar o conteúdo exato da solicitação.",
  "nobody touched the security key": "ninguém tocou na chave de segurança",
  "{}:{}: this line was changed, or lines before it are missing":
    "{}:{}: esta linha foi alterada, ou faltam linhas antes dela",
  "no line has the hash {}: the journal was cut or rewritten":
    "nenhuma linha tem o hash {}: o diário foi cortado ou reescrito",
  "Keep the files as they are, and tell the operator.":
    "Deixe os arquivos como estão e avise o operador.",
  "the journal": "o diário",
  "not journalled: {}": "não registrado no diário: {*}",
};
