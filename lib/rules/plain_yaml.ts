/**
 * The one-line values and simple lists that nearly all frontmatter consists of. The YAML library
 * takes longer over 200 of them than a whole call may, and refuses what editors write there, such
 * as `globs: *.ts, *.tsx`. Where the library gives a text or a list of texts, so does this module.
 */

/** A line that says nothing. */
export const IGNORED = /^[ \t]*(#|$)/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')$/;
/** Quotes, anchors, block texts, mappings, nested lists and tags are the library's. */
const NOT_PLAIN = /^["'&|>]|^[-?](\s|$)|:(\s|$)|^!(!|<|\S*\s|$)/;

/**
 * Reads what follows a key's colon, and its further lines. Gives `undefined` for the library to
 * decide. `hasAnchors` says that `*name` may be an alias.
 */
export function plainValue(
  lines: string[],
  hasAnchors: boolean,
): string | null | (string | null)[] | undefined {
  const item = (text?: string) =>
    text === undefined || (hasAnchors && text[0] === "*") ? undefined : scalar(text);
  const list = (texts: (string | undefined)[]) => {
    const items = texts.map((text) => /^\[.*\]$/.test(text ?? "") ? undefined : item(text));
    return items.includes(undefined) ? undefined : items as (string | null)[];
  };
  const first = uncommented(lines[0]);
  const more = lines.filter((line, at) => at > 0 && !IGNORED.test(line));
  if (first === "" && more.length > 0) {
    const dash = /^[ \t]*- /.exec(more[0])?.[0];
    if (dash === undefined || !more.every((line) => line.startsWith(dash))) return undefined;
    return list(more.map((line) => uncommented(line.slice(dash.length))));
  }
  if (more.length > 0) return undefined;
  if (first[0] === "[") {
    // `[Dd]ockerfile` begins like a list, and is a glob.
    if (/^\[[^\s"'\[\],]+\][^\s:]/.test(first)) return first;
    if (first.at(-1) !== "]") return undefined;
    const texts = splitCommas(first.slice(1, -1));
    return list(texts.at(-1) === "" ? texts.slice(0, -1) : texts);
  }
  return /^["'].*,/.test(first) && !QUOTED.test(first) ? list(splitCommas(first)) : item(first);
}

/** Splits at the commas that stand outside quotes, braces and brackets. */
export function splitCommas(text: string): string[] {
  if (!text.includes(",")) return [trimmed(text)];
  const parts: string[] = [];
  let from = 0, depth = 0, quote = "";
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === "\\" && quote !== "'") at++;
    else if (quote) quote = char === quote && text[at + 1] !== "'" ? "" : quote;
    else if ((char === '"' || char === "'") && text.slice(from, at).trim() === "") quote = char;
    else if (char === "{" || char === "[") depth++;
    else if (char === "}" || char === "]") depth--;
    else if (char === "," && depth <= 0) {
      parts.push(trimmed(text.slice(from, at)));
      from = at + 1;
    }
  }
  return [...parts, trimmed(text.slice(from))];
}

function scalar(text: string): string | null | undefined {
  const quoted = QUOTED.exec(text);
  if (quoted) return quoted[1] ?? quoted[2];
  if (/^(~|null|Null|NULL|)$/.test(text)) return null;
  return NOT_PLAIN.test(text) ? undefined : text;
}

function uncommented(line: string): string {
  // A # inside quotes leaves them open, and so leaves the value to the library.
  const at = line.includes("#") ? line.search(/(?<![^ \t])#/) : -1;
  return trimmed(at < 0 ? line : line.slice(0, at));
}

/** Any other white space is part of a value. */
function trimmed(text: string): string {
  let from = 0, to = text.length;
  while (text[from] === " " || text[from] === "\t") from++;
  while (to > from && (text[to - 1] === " " || text[to - 1] === "\t")) to--;
  return text.slice(from, to);
}
