/**
 * Picks the paths out of a conversation or a tool call. Pure: it needs no permission.
 *
 * @module
 */

/** The arguments of tool calls that hold one path, spaces and all. */
const PATH_KEY = /(^|_|[a-z](?=[PFD]))([Pp]aths?|[Ff]iles?|[Ff]ile[Nn]ame|[Dd]ir(ectory)?)$/;
/** What an agent's hook says about itself, and what a tool printed. */
const SKIPPED_KEY =
  /^((agent_)?transcript_path|cwd|workspace_roots|tool_(response|result|output))$/;
const BARE_NAME =
  /^((Docker|Container|Make|Gem|Rake|Proc|Jenkins|Vagrant|Caddy|Just|Brew|Pip)file|README|LICENSE|CHANGELOG|CODEOWNERS|authorized_keys|known_hosts|sshd?_config)$/;
const PROSE =
  /^(e\.g|i\.e|a\.k\.a|[ap]\.m|and\/or|n\/a|i\/o|w\/o?|yes\/no|tcp\/ip|ci\/cd|www\..*)$/i;
const QUOTED = /"([^"\n]{1,512})"|`([^`\n]{1,512})`|(?<!\w)'([^'\n]{1,512})'|“([^”\n]{1,512})”/g;
const WORD = /(?:\\ |[^\s"'`<>|;&=“”‘’«»—…→⇒│，。、：；！？（）「」\p{Cc}])+/gu;
/** Chinese and Japanese put no space between a sentence and a path. */
const BEFORE_PATH = /(?<![\w/.\u3040-\u9fff-])[\u3040-\u9fff]+(?=[A-Za-z~])/g;
const AFTER_PATH = /\.[A-Za-z]+(?=[\u3040-\u9fff])/g;
const MAX_LENGTH = 1024;
const MAX_WRAPPINGS = 8;
const MAX_DEPTH = 32;

/**
 * The paths that a text mentions, once each and as they are written.
 *
 * @example Usage
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * deepEqual(findPaths("See `auth/JWT.go:12`, .env and /etc/nginx/nginx.conf."), [
 *   "auth/JWT.go",
 *   ".env",
 *   "/etc/nginx/nginx.conf",
 * ]);
 * deepEqual(findPaths('{"file_path":"docs/My Notes.md"}'), ["docs/My Notes.md"]);
 * ```
 */
export function findPaths(text: string): string[] {
  return [...new Set(inText(text, 0))];
}

function* inText(text: string, depth: number): Generator<string> {
  const whole = parsed(text);
  if (whole) return yield* inValue(whole, "", depth + 1);
  for (const line of text.split("\n")) {
    const document = parsed(line);
    yield* document ? inValue(document, "", depth + 1) : inLine(line);
  }
}

function* inValue(value: unknown, key: string, depth: number): Generator<string> {
  if (depth > MAX_DEPTH || SKIPPED_KEY.test(key)) return;
  if (typeof value === "string") {
    const isOne = PATH_KEY.test(key) && /^[^\n]+$/.test(value) && value.length <= MAX_LENGTH;
    yield* isOne && !value.includes("://") ? [value] : inText(value, depth);
  } else if (typeof value === "object" && value !== null) {
    for (const [name, inner] of Object.entries(value)) {
      yield* inValue(inner, Array.isArray(value) ? key : name, depth + 1);
    }
  }
}

function parsed(text: string): object | undefined {
  if (!/^\s*(\{\s*"|\[\s*[{"])/.test(text.slice(0, 256))) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function* inLine(written: string): Generator<string> {
  const line = withoutMarkup(written);
  // A quoted path with spaces becomes one word, as it would with the shell's backslashes.
  const joined = line.replace(QUOTED, (span) => {
    const inner = span.slice(1, -1);
    return isSpacedPath(inner) ? ` ${inner.replaceAll(" ", "\\ ")} ` : span;
  });
  for (const [word] of joined.matchAll(WORD)) {
    if (word.length > MAX_LENGTH || !/[./\\_A-Z]/.test(word)) continue;
    for (const piece of piecesOf(word.replaceAll("\\ ", " "))) {
      const path = trimmed(piece);
      if (isPath(path)) yield path;
    }
  }
}

/** Takes out colours, closing tags, a diff's `a/` and `b/`, and the escapes of embedded JSON. */
function withoutMarkup(line: string): string {
  const plain = line.replace(/\p{Cc}\[[\d;]*[mK]|<\/[\w:-]+>/gu, " ").replace(/\\+"/g, '"')
    .replace(AFTER_PATH, "$& ").replace(BEFORE_PATH, "$& ");
  return /^(diff --git|---|\+\+\+) "?[ab]\//.test(plain)
    ? plain.replace(/ ("?)[ab]\//g, " $1")
    : plain;
}

/** Tells `/srv/My App/a.yml` from a quoted command or sentence. */
function isSpacedPath(text: string): boolean {
  const [first, ...rest] = text.split(" ");
  return rest.length > 0 && /[/\\]/.test(first) && !/\.\w+$|bin\/|["'`]/.test(first) &&
    rest.every((word) => /^[\p{L}\p{N}(][^|;&<>]*$/u.test(word)) && /[/\\.]\w/.test(rest.at(-1)!);
}

/** Parts what is written without spaces: links, calls, lists, `host:path` and `file:line`. */
function piecesOf(word: string): string[] {
  return word
    .replace(/\bfile:\/\/(\/[^)]*)/, (_, path: string) => `\n${decoded(path)}\n`)
    .replace(/\b[a-z][a-z0-9+]{1,15}:\/\/.*/i, "")
    .replace(/^[^/@]+@[\w.-]+(?::|$)|^[\w.-]{2,}:(?=[/~])/, "")
    .replace(/\$\{?HOME\}?\//, "~/")
    .split(/\n|\]\(|(?<=\w)\(|,(?![^{]*\})|(?<!(?:^|\W)[A-Za-z]):|:(?![/\\])|#L?\d/);
}

function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

/** Takes off the sentence's punctuation, brackets and emphasis. */
function trimmed(piece: string): string {
  let path = piece;
  for (let before = "", round = 0; path !== before && round < MAX_WRAPPINGS; round++) {
    before = path;
    path = path.replace(/^(@|-[A-Za-z](?=\/))|(?<![/.])\.+$|[!?]$|(?<=\/)\.$/, "")
      .replace(/^(\*\*|\*|_)(?![/.*])(.+)\1$/, "$2").replace(/^\*\*([/.].*[^/])\*\*$/, "$1");
    for (const [open, close] of ["()", "[]", "{}"]) {
      const surplus = path.split(open).length - path.split(close).length;
      const wrapped = path[0] === open && path.indexOf(close) === path.length - 1;
      if (wrapped) path = path.slice(1, -1);
      else if (path[0] === open && surplus > 0) path = path.slice(1);
      else if (path.at(-1) === close && surplus < 0) path = path.slice(0, -1);
    }
  }
  return path;
}

function isPath(word: string): boolean {
  if (!/\p{L}/u.test(word) || PROSE.test(word) || /^(-|\/\/|\/\*)/.test(word)) return false;
  return /\/|[\w:.]\\[\w.]/.test(word) || BARE_NAME.test(word) ||
    /\.\p{L}[\p{L}\p{N}_-]{0,15}(\.\d+)?$/u.test(word);
}
