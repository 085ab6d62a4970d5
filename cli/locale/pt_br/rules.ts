import type { Catalog } from "../translator.ts";

/** Path rules. */
export const RULES: Catalog = {
  "Left out for length: {}": "Omitidas pelo tamanho: {}",
  "the file is empty": "o arquivo está vazio",
  "this key is indented under another": "esta chave está recuada sob outra",
  "expected `key: value`, or --- to end the frontmatter":
    "esperava-se `key: value`, ou --- para encerrar o frontmatter",
  "the frontmatter is never closed by a line of ---":
    "o frontmatter não é fechado por uma linha de ---",
  "this key must stand between two lines of --- at the top":
    "esta chave deve ficar entre duas linhas de --- no topo",
  "the frontmatter is too long to be anything but plain lists":
    "o frontmatter é longo demais para ter algo além de listas simples",
  "not valid YAML: {}": "não é YAML válido: {}",
  "alwaysApply would put the effect on every path":
    "alwaysApply poria o efeito em todos os caminhos",
  "tags limits the rule to the hosts that have one of them":
    "tags limita a regra aos hosts que têm uma delas",
  "it is not read, as its name does not end in .md": "não é lido, pois seu nome não termina em .md",
  "it is a link that leads to no folder": "é um link que não leva a pasta nenhuma",
  "it holds an invisible character": "contém um caractere invisível",
  "{} must be a text or a list of texts": "{} deve ser um texto ou uma lista de textos",
  "its .. leads nowhere": "seu .. não leva a lugar nenhum",
  "it is more than {} folders deep": "tem mais de {} níveis de pastas",
  "it is over {} characters long": "tem mais de {} caracteres",
  "its {}(…) is too complex": "seu {}(…) é complexo demais",
  "a ( is never closed, or holds another": "um ( não é fechado, ou contém outro",
  "a leading ! takes paths out; write **/!(…)": "um ! inicial exclui caminhos; escreva **/!(…)",
  "its braces have too many alternatives": "suas chaves têm alternativas demais",
  "its braces do not pair up": "suas chaves não formam pares",
  "a [ is never closed": "um [ não é fechado",
  "one of its names has more than {} stars": "um de seus nomes tem mais de {} asteriscos",
  "no starter rule is named {}": "nenhuma regra inicial se chama {}",
  "Choose from {}.": "Escolha entre {}.",
  "{} matches {}": "{} corresponde a {}",
  "{} matches, but a pattern with ! takes the path out":
    "{} corresponde, mas um padrão com ! exclui o caminho",
  "no path matches {}": "nenhum caminho corresponde a {}",
  "no host matches {}": "nenhum host corresponde a {}",
  "it needs a host: {}": "ela precisa de um host: {}",
  "it applies only to {}": "ela só se aplica a {}",
  "it runs {}": "o comando executa {}",
  "nothing runs {}": "nada executa {}",
  "{} names nothing": "{} não cita nada",
  "it has an effect, but applies nowhere": "ela tem um efeito, mas não se aplica a nada",
  "{} is not matched by a recursive operation on a server's folder above it":
    "{} não é alcançado por uma operação recursiva em uma pasta do servidor acima dele",
  "the rule has no text": "a regra não tem texto",
  "{} is given twice": "{} aparece duas vezes",
  "Did you mean paths?": "Você quis dizer paths?",
  "unknown key {}. {}": "chave desconhecida: {}. {*}",
  "unknown key {}": "chave desconhecida: {}",
  "the key {} is ignored": "a chave {} é ignorada",
  "{} must be one of {}": "{} deve ser um destes: {}",
  "it makes more than {} patterns in all": "gera mais de {} padrões ao todo",
  "{} cannot be used: {}": "{} não pode ser usado: {*}",
  "every pattern takes paths out, and none brings one in":
    "todos os padrões excluem caminhos, e nenhum inclui",
  "quotes must be straight": "as aspas devem ser retas",
  "expected one of {}": "esperava-se um destes: {}",
  "values are separated by commas": "os valores são separados por vírgulas",
  "only paths can be taken out with !": "só caminhos podem ser excluídos com !",
  "no rule is named {}": "nenhuma regra se chama {}",
  "See `ssh-cli rules list`.": "Veja `ssh-cli rules list`.",
  "it names no paths and is not marked always, so it is never delivered":
    "ela não cita caminhos nem está marcada como always, então nunca é entregue",
  "it has no selectors, so it always applies": "ela não tem seletores, então sempre se aplica",
  "unknown operation: {}": "operação desconhecida: {}",
  "Use one of {}.": "Use uma destas: {}.",
  "a path is empty": "um caminho está vazio",
  "the rule {} forbids this": "a regra {} proíbe isto",
  "the rule {} asks for an approval": "a regra {} exige aprovação",
  "the rule {} has to be read first": "é preciso ler a regra {} antes",
  "Changes wait until that line is mended. `ssh-cli rules lint` lists every problem.":
    "As mudanças esperam até que essa linha seja corrigida. `ssh-cli rules lint` lista todos os problemas.",
};
