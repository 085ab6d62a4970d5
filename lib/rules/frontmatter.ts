/**
 * Reads a rule's frontmatter, key by key. What editors write there is often not YAML, such as
 * `globs: *.ts, *.tsx`, so the one-line forms are read here and only the others go to the parser.
 */

/** A rule file cannot be understood. */
export class RuleSyntaxError extends SyntaxError {
  /** The line, from 1. */
  readonly line: number;

  /** Says what is wrong, and where. */
  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

/** One key, with the text of its value. */
export interface Entry {
  key: string;
  line: number;
  /** What follows the colon, then each further line. */
  lines: string[];
}

/** The parser takes seconds over a long run of errors. */
const MAX_YAML_LENGTH = 8192;
const KEY = /^(["']?)([A-Za-z_$][\w$-]*)\1[ \t]*:(.*)$/;
const FENCE = /^\s*---+\s*$/;
const IGNORED = /^\s*(#|$)/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')$/;
/** The keys that decide when a rule applies, wherever one may have strayed. */
const DECISIVE =
  /^[\s"'{]*(paths|globs|applyTo|alwaysApply|hosts|tags|ops|commands|effect)["']?\s*[:=]/i;

/** Splits a file into the entries of its frontmatter, if it has one, and its text. */
export function splitRule(text: string): { entries: Entry[]; body: string } {
  const plain = text[0] === "\uFEFF" ? text.slice(1) : text;
  const lines = plain.split(plain.includes("\r") ? /\r\n?|\n/ : "\n");
  const start = lines.findIndex((line) => line.trim() !== "");
  const bodyFrom = (at: number) => {
    while (lines[at]?.trim() === "") at++;
    return lines.slice(at).join("\n").trimEnd();
  };
  if (start < 0) throw new RuleSyntaxError(1, "the file is empty");
  if (!FENCE.test(lines[start])) {
    refuseStray(lines, 0);
    return { entries: [], body: bodyFrom(0) };
  }
  const indent = indentOf(lines[start + 1] ?? "");
  const entries: Entry[] = [];
  for (let at = start + 1; at < lines.length; at++) {
    const line = indent === 0 ? lines[at] : lines[at].slice(Math.min(indent, indentOf(lines[at])));
    if ((line[0] === "-" && FENCE.test(line)) || line.trimEnd() === "...") {
      if (!entries.some(({ key }) => DECISIVE.test(`${key}:`))) refuseStray(lines, at + 1);
      return { entries, body: bodyFrom(at + 1) };
    }
    const pair = KEY.exec(line);
    const open = entries.at(-1);
    if (pair) entries.push({ key: pair[2], line: at + 1, lines: [pair[3].trim()] });
    else if (open && " \t]#-".includes(line.slice(0, 1))) {
      if (DECISIVE.test(line) && !/^[|>]/.test(open.lines[0])) {
        throw new RuleSyntaxError(at + 1, "this key is indented under another");
      }
      open.lines.push(line);
    } else if (!IGNORED.test(line)) {
      if (!lines.slice(at).some((later) => FENCE.test(later))) break;
      throw new RuleSyntaxError(at + 1, "expected `key: value`, or --- to end the frontmatter");
    }
  }
  throw new RuleSyntaxError(start + 1, "the frontmatter is never closed by a line of ---");
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Frontmatter that is not recognised would leave a rule that applies everywhere. */
function refuseStray(lines: string[], from: number): void {
  let [inCode, atHead] = [false, true];
  for (let at = from; at < lines.length; at++) {
    const line = lines[at];
    if (/^\s*(```|~~~)/.test(line)) inCode = !inCode;
    // Prose has lines such as `Commands:` too, but not right beside a fence.
    const isKey = atHead && DECISIVE.test(line) &&
      (/^\W*[a-z]/.test(line) || FENCE.test(lines[at + 1] ?? ""));
    if (isKey) {
      throw new RuleSyntaxError(at + 1, "this key must stand between two lines of --- at the top");
    }
    if (/^\W*[-+–—]\W*$/.test(line.slice(0, 80))) atHead = !inCode || at <= from + 1;
    else if (!IGNORED.test(line) && !KEY.test(line) && at > from) atHead = false;
  }
}

/** An entry's value as prose, on one line. */
export function proseOf({ lines }: Entry): string {
  const text = lines.map((line) => line.trim()).join(" ").replace(/^[|>][+-]?(?= |$)/, "").trim();
  return text[0] === '"' || text[0] === "'" ? text.replace(/^(.)(.*)\1$/, "$2") : text;
}

/** An entry's values, from a scalar, a list or a string with commas. */
export async function valuesOf(entry: Entry): Promise<string[]> {
  const values = simpleValues(entry) ?? await yamlValues(entry);
  return values.flatMap(splitCommas).filter(Boolean);
}

function simpleValues({ lines: [first, ...rest] }: Entry): string[] | undefined {
  const more = rest.filter((line) => !IGNORED.test(line));
  let items: (string | undefined)[];
  if (IGNORED.test(first) && !more[0]?.trimStart().startsWith("[")) {
    items = more.map((line) => /^\s*-(?:\s|$)(.*)/.exec(line)?.[1]).map(uncommented);
  } else {
    const text = [first, ...more].map(uncommented).join(" ").trim();
    const isList = text[0] === "[" && text.at(-1) === "]";
    if (!isList && (more.length > 0 || /^[[|>]|^-\s/.test(text))) return undefined;
    items = isList ? [text.slice(1, -1)] : [text];
  }
  if (items.includes(undefined)) return undefined;
  const values = items.flatMap((item) => splitCommas(item!)).map(scalar);
  return values.includes(undefined) ? undefined : values as string[];
}

function scalar(text: string): string | undefined {
  const quoted = QUOTED.exec(text);
  if (quoted) return quoted[1] ?? quoted[2];
  if (text === "null") return "";
  return /^["'&|>]|["']$|:(\s|$)|^!!/.test(text) ? undefined : text;
}

function uncommented(line: string | undefined): string | undefined {
  if (!line?.includes("#")) return line;
  return line.replace(/("[^"]*"|'[^']*')|(?:^|\s)#.*/g, "$1");
}

/** Splits at the commas that stand outside quotes, braces and brackets. */
function splitCommas(text: string): string[] {
  if (!text.includes(",")) return [text.trim()];
  const parts: string[] = [];
  let [from, depth, quote] = [0, 0, ""];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (quote) quote = char === quote ? "" : quote;
    else if ((char === '"' || char === "'") && text.slice(from, at).trim() === "") quote = char;
    else if (char === "{" || char === "[") depth++;
    else if (char === "}" || char === "]") depth--;
    else if (char === "," && depth <= 0) {
      parts.push(text.slice(from, at).trim());
      from = at + 1;
    }
  }
  return [...parts, text.slice(from).trim()];
}

async function yamlValues({ key, line, lines }: Entry): Promise<string[]> {
  const text = `key: ${lines.join("\n")}`;
  if (text.length > MAX_YAML_LENGTH) {
    throw new RuleSyntaxError(line, `${key} is too long to be anything but a plain list`);
  }
  const { parse } = await import("../deps/yaml.ts");
  let value: unknown;
  try {
    value = parse(text, { schema: "failsafe", logLevel: "error" }).key;
  } catch (cause) {
    if (cause instanceof Deno.errors.NotCapable) throw cause;
    const { message, linePos } = cause as Error & { linePos?: { line: number }[] };
    const within = Math.min(linePos?.[0].line ?? 1, lines.length);
    const problem = message.split(/ at line \d|\n/)[0];
    throw new RuleSyntaxError(line + within - 1, `${key} is not valid YAML: ${problem}`);
  }
  const values = typeof value === "string" ? value.split("\n") : value;
  if (Array.isArray(values) && values.every((item) => typeof item === "string")) return values;
  throw new RuleSyntaxError(line, `${key} must be a text or a list of texts`);
}
