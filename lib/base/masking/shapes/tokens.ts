/** Secrets that are known by their own shape, wherever they stand. */
import { looksRandom } from "../values.ts";
import { words } from "../words.ts";
import { re, type Shape } from "./shape.ts";

/** How the tokens of common services begin. A test holds these to secretlint's rules. */
const PREFIXES = words(
  "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glcbt- gloas- glagent- ATATT3",
  "dckr_pat_ dckr_oat_ npm_ pypi-AgE rubygems_ xox xapp- SG. xkeysib- xsmtpsib- shppa_ shpca_",
  "shpat_ shpss_ sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ sq0atp- sq0csp- sk-",
  "gsk_ hf_ xai- r8_ pplx- AIza ya29. GOCSPX- doo_v1_ dop_v1_ dor_v1_ cfk_ cfut_ cfat_ vcp_ vci_",
  "vca_ vcr_ vck_ nfp_ fo1_ sbp_ sb_secret_ pscale_ dapi hvs. hvb. hvr. ops_ey dp.st. dp.pt. dp.ct.",
  "dp.sa. tskey- AGE-SECRET-KEY-1 SWMTKN-1- pul- glc_ glsa_ sntrys_ sntryu_ NRAK- PMAK- lin_api_",
  "ntn_ figd_ tk_ eyJhIjoi",
);

const CRYPT = re`\$\$?(?:[1567y]|2[abxy]|gy|apr1|argon2id?|pbkdf2[\w-]*|scrypt|[PS])\$`;
const OTHER_HASH = re`\{S?(?:SHA\d*|MD5)\}|SCRAM-SHA-256\$\d+:|pbkdf2_sha\d+\$`;

export const TOKENS: Shape[] = [
  {
    hints: PREFIXES.map((prefix) => prefix.toLowerCase()),
    pattern: re`(?<![\w-])(?:${
      PREFIXES.join("|").replaceAll(".", "\\.")
    })[\w+/=-]{16}(?:[\w+/=-]|\.(?=[\w-]{6}))*`,
    test: (token) => looksRandom(token) || /\d{9}|[A-Z]{9}/.test(token),
  },
  // AWS, JSON Web Tokens, Telegram, K3s and kubeadm
  { hints: ["akia", "asia"], pattern: re`\bA[KS]IA[A-Z\d]{16}\b` },
  { hints: ["eyj"], pattern: re`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]{8,}` },
  { hints: [":aa"], pattern: re`(?<!\d)\d{8,10}:AA[\w-]{30,}` },
  { hints: ["::server:"], pattern: re`::server:(\w+)` },
  {
    hints: ["bootstrappers", "authentication,signing"],
    pattern: re`^[a-z\d]{6}\.([a-z\d]{16}) `,
    flags: "m",
    test: looksRandom,
  },
  {
    hints: ["bearer ", "basic "],
    pattern: re`\b(?:[Bb]earer|Basic) +([\w.~+/=-]{12,})`,
    test: looksRandom,
  },
  { hints: ["auth plain "], pattern: re`\bAUTH PLAIN ([A-Za-z\d+/]{12,}=*)` },
  // The hashes of passwords, which can be cracked
  {
    hints: words(
      "$1$ $2 $5$ $6$ $7$ y$ $apr1$ $argon2 pbkdf2 $scrypt $p$ $s$ {sha {ssha md5} scram-",
    ),
    pattern: re`(?:${CRYPT}|${OTHER_HASH})[\w./$=,+-]{16,}(?::?[\w+/]{43}=)?`,
  },
  { hints: ["md5"], pattern: re`\bmd5[\da-f]{32,}` },
  { hints: ["*"], pattern: re`\*[\dA-F]{40}\b` },
];

const BASE64 = re`[A-Za-z\d+/=]`;
const LABEL = re`[A-Z\d ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1)-{4,5}`;
const BLANK = re`(?:\s|\\[rn])`;
/** What `grep`, `diff`, a log or JSON can put between two lines of a key. */
const NEXT_LINE = re`(?:\r?\n(?:.{0,120}?[\s:+-])??|\\n| )`;
const WHOLE_BODY = re`(?:(?!-{4})[^]){1,16000}?(?=${BLANK}{0,40}-{4,5} ?END)`;
const FIRST_LINES = re`${BASE64}{16,}(?:${NEXT_LINE}${BASE64}{16,})*`;
const LAST_LINES = re`(?<!${BASE64})((?:${BASE64}{60,76}\s{1,20}){0,200}${BASE64}{1,76})`;

/** Whole, or as much of one as `head` or `tail` shows. */
export const PRIVATE_KEYS: Shape[] = [
  { hints: ["-begin"], pattern: re`-BEGIN ${LABEL}${BLANK}*(${WHOLE_BODY}|${FIRST_LINES})` },
  {
    hints: ["--end", "- end"],
    pattern: re`-END ${LABEL}(?<=${LAST_LINES}\s{1,20}-{4,5}END ${LABEL})`,
  },
  // PuTTY's
  {
    hints: ["private-lines"],
    pattern: re`Private-Lines: \d+\s+([A-Za-z\d+/=\s]{1,8000}?)\s{1,20}Private-MAC`,
  },
  // In base64, as Kubernetes keeps them: `-----BEGIN`, and then `PRIVATE` at any offset
  {
    hints: ["ls0tls1crudjti"],
    pattern: re`LS0tLS1CRUdJTi${BASE64}+`,
    test: (text) => /UFJJVkFU|BSSVZBVE|QUklWQVRF/.test(text.slice(0, 60)),
  },
];
