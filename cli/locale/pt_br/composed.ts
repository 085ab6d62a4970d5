import type { Catalog } from "../translator.ts";

/** Sentences that no one literal spells out: the code joins their parts, or a library writes them. */
export const COMPOSED: Catalog = {
  // What the classifier says of a command or a path
  "changes {}": "altera {}",
  "removes {}": "remove {}",
  "changes a computed path": "altera um caminho calculado",
  "removes a computed path": "remove um caminho calculado",
  "changes the protected path {}": "altera o caminho protegido {}",
  "removes the protected path {}": "remove o caminho protegido {}",
  "changes {} beyond recovery": "altera {} sem volta",
  "removes {} beyond recovery": "remove {} sem volta",
  "{} makes a change": "{} faz uma alteração",
  "{} has effects that are not known": "{} tem efeitos desconhecidos",
  "{} runs code that cannot be inspected": "{} executa código que não pode ser inspecionado",
  "{} changes access, shows secrets or publishes": "{} altera acessos, mostra segredos ou publica",
  "{} can lose data, access or the machine for good":
    "{} pode causar perda definitiva de dados, de acesso ou da máquina",
  "{} changes the database": "{} altera o banco de dados",
  "{} changes access or shows secrets": "{} altera acessos ou mostra segredos",
  "{} loses data for good": "{} causa perda definitiva de dados",
  // Grants, secrets and connections
  "up to {} in {}": "até {} em {}",
  "the plan {} in {}": "o plano {} em {}",
  "{} of {} is sealed in an unknown format":
    "o campo {} de {} está cifrado em um formato desconhecido",
  "{} of {} was sealed with another key, or is damaged":
    "o campo {} de {} foi cifrado com outra chave, ou está danificado",
  "{} of {} is sealed, and {} is missing": "o campo {} de {} está cifrado, e falta {*}",
  "no cipher algorithm in common with {}: it offers {}; we offer {}":
    "nenhuma cifra em comum com {}: ele oferece {}; nós oferecemos {}",
  "{} and {} would share standard input": "{} e {} dividiriam a entrada padrão",
  // A change's failure, and the next step after a host's own advice
  "{} exited with {}; {}": "{*} saiu com o código {}; {*}",
  "{} To try again, run `ssh-cli change rollback {}`.":
    "{*} Para tentar de novo, execute `ssh-cli change rollback {}`.",
  "{} This is the second failure in a row, so all changes are halted. Tell the operator.":
    "{*} Esta é a segunda falha seguida, então todas as mudanças estão suspensas. Avise o operador.",
  "{} To go on, run `ssh-cli change resume {}`.":
    "{*} Para prosseguir, execute `ssh-cli change resume {}`.",
  "{} The verified hosts stay changed; `ssh-cli change rollback {}` undoes them.":
    "{*} Os hosts verificados continuam alterados; `ssh-cli change rollback {}` os reverte.",
  "{} Mend the change, and apply it again.": "{*} Corrija a mudança e aplique-a de novo.",
  // zod
  "Invalid input": "Valor inválido",
  "Invalid input: expected {}": "Valor inválido: esperava-se {}",
  "Invalid input: expected {}, received {}": "Valor inválido: esperava-se {}, mas veio {}",
  "Invalid input: expected {}, received undefined": "Falta um valor do tipo {}",
  "Invalid option: expected one of {}": "Valor inválido: esperava-se um entre {}",
  "Invalid string: must match pattern {}": "Texto inválido: deve corresponder ao padrão {}",
  "Too small: expected number to be {}": "Pequeno demais: o número deve ser {}",
  "Too big: expected number to be {}": "Grande demais: o número deve ser {}",
  "Too small: expected string to have {} characters":
    "Curto demais: o texto deve ter {} caracteres",
  "Too big: expected string to have {} characters": "Longo demais: o texto deve ter {} caracteres",
  "Too small: expected array to have {} items": "Curta demais: a lista deve ter {} itens",
  "Too big: expected array to have {} items": "Longa demais: a lista deve ter {} itens",
  "Unrecognized key: {}": "Chave desconhecida: {}",
  "Unrecognized keys: {}": "Chaves desconhecidas: {}",
  // The operating system
  "No such file or directory (os error {}": "Arquivo ou pasta inexistente (erro do sistema {}",
  "Permission denied (os error {}": "Permissão negada (erro do sistema {}",
  "Is a directory (os error {}": "É uma pasta (erro do sistema {}",
  "Not a directory (os error {}": "Não é uma pasta (erro do sistema {}",
  "No space left on device (os error {}": "Não há espaço no dispositivo (erro do sistema {}",
  "Read-only file system (os error {}": "Sistema de arquivos somente leitura (erro do sistema {}",
};
