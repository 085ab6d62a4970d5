import type { Catalog } from "../translator.ts";

/** Path rules. */
export const RULES: Catalog = {
  "Left out for length: {}": "Omitidas pelo tamanho: {}",
  "it is over {} characters long": "tem mais de {} caracteres",
  "its braces have too many alternatives": "suas chaves têm alternativas demais",
  "its braces do not pair up": "suas chaves não formam pares",
  "the file is empty": "o arquivo está vazio",
  "the frontmatter is never closed by a line of ---":
    "o frontmatter não é fechado por uma linha de ---",
  "this key is indented under another": "esta chave está recuada sob outra",
  "the frontmatter is too long to be anything but plain lists":
    "o frontmatter é longo demais para conter algo além de listas simples",
  "not valid YAML: {}": "não é YAML válido: {}",
  "expected `key: value`, or --- to end the frontmatter":
    "esperava-se `key: value`, ou --- para encerrar o frontmatter",
  "its .. leads nowhere": "seu .. não leva a lugar nenhum",
  "it is more than {} folders deep": "tem mais de {} níveis de pastas",
  "a [ is never closed": "um [ não é fechado",
  "a ( is never closed, or holds another": "um ( não é fechado, ou contém outro",
  "one of its names has more than {} stars": "um de seus nomes tem mais de {} asteriscos",
  "its {}(…) is too complex": "seu {}(…) é complexo demais",
  "it is not read, as its name does not end in .md": "não é lido, pois seu nome não termina em .md",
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
  "this key must stand between two lines of --- at the top":
    "esta chave deve ficar entre duas linhas de --- no topo",
  "tags limits the rule to the hosts that have one of them":
    "tags limita a regra aos hosts que têm uma delas",
  "{} names nothing": "{} não cita nada",
  "alwaysApply would put the effect on every path":
    "alwaysApply aplicaria o efeito a todos os caminhos",
  "it has an effect, but applies nowhere": "ela tem um efeito, mas não se aplica a nada",
  "{} is not matched by a recursive operation on a server's folder above it":
    "{} não é alcançado por uma operação recursiva em uma pasta do servidor acima dele",
  "the rule has no text": "a regra não tem texto",
  "{} is given twice": "{} aparece duas vezes",
  "Did you mean paths?": "Você quis dizer paths?",
  "unknown key {}. {}": "chave desconhecida: {}. {*}",
  "unknown key {}": "chave desconhecida: {}",
  "the key {} is ignored": "a chave {} é ignorada",
  "unknown key {}. Did you mean paths?": "chave desconhecida: {}. Você quis dizer paths?",
  "{} must be a text or a list of texts": "{} deve ser um texto ou uma lista de textos",
  "{} must be one of {}": "{} deve ser um destes: {}",
  "it makes more than {} patterns in all": "gera mais de {} padrões ao todo",
  "{} cannot be used: {}": "{} não pode ser usado: {*}",
  "every pattern takes paths out, and none brings one in":
    "todos os padrões excluem caminhos, e nenhum inclui",
  "quotes must be straight": "as aspas devem ser retas",
  "it holds an invisible character": "contém um caractere invisível",
  "expected one of {}": "esperava-se um destes: {}",
  "values are separated by commas": "os valores são separados por vírgulas",
  "a leading ! takes paths out; write **/!(…)": "um ! inicial exclui caminhos; escreva **/!(…)",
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
