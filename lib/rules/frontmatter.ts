/** Finds a rule's frontmatter, and reads it as YAML. */
import { FAILSAFE_SCHEMA, loadAll, mergeTag, nullCoreTag, YAMLException } from "../deps/js_yaml.ts";
import { BLANK, DECIDING_KEY, type Field, fieldsIn, KEY, strictYaml } from "./fields.ts";
import { RuleSyntaxError } from "./syntax_error.ts";

/** A key of the frontmatter, with what YAML makes of it. */
export interface Setting extends Field {
  /** A scalar keeps its text, so `010` is no number. */
  value: unknown;
}

/** A rule file, taken apart. */
export interface RuleParts {
  settings: Setting[];
  body: string;
  /** The first key that decides something, and stands outside the frontmatter. */
  stray?: { key: string; line: number };
}

const SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag);
const FENCE = /^\s*---+\s*$/;
const CLOSING_FENCE = /^(---+|\.\.\.)\s*$/;
/** What is typed or autocorrected in place of `---`: `+++`, `—`. */
const FENCE_LOOKALIKE = /^\W{0,40}[-+–—]\W{0,40}$/;
const CODE_FENCE = /^\s*(```|~~~)/;

/** Splits a file into the settings of its frontmatter, if it has one, and its text. */
export function splitRule(text: string): RuleParts {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => line.trim() !== "");
  if (opening < 0) throw new RuleSyntaxError(1, "the file is empty");
  const textFrom = (from: number) => ({
    body: lines.slice(from).join("\n").replace(/^\s*\n/, "").trimEnd(),
    stray: strayKey(lines, from),
  });
  if (!FENCE.test(lines[opening])) return { settings: [], ...textFrom(0) };

  const first = opening + 1;
  const rest = dedented(lines.slice(first));
  const length = rest.findIndex((line) => CLOSING_FENCE.test(line));
  if (length < 0) {
    throw new RuleSyntaxError(first, "the frontmatter is never closed by a line of ---");
  }
  const fields = fieldsIn(rest.slice(0, length), first + 1);
  return { settings: settingsOf(fields), ...textFrom(first + length + 1) };
}

/** The lines, without the indentation of the first that says something. */
function dedented(lines: string[]): string[] {
  const indentOf = (line: string) => line.length - line.trimStart().length;
  const indent = indentOf(lines.find((line) => !BLANK.test(line)) ?? "");
  return lines.map((line) => line.slice(Math.min(indent, indentOf(line))));
}

function settingsOf(fields: Field[]): Setting[] {
  if (fields.length === 0) return [];
  const top = fields[0].line;
  const mapping = parseYaml(strictYaml(fields), top) ?? {};
  if (typeof mapping !== "object" || Array.isArray(mapping)) {
    throw new RuleSyntaxError(top, "expected `key: value`, or --- to end the frontmatter");
  }
  const byKey = new Map(fields.map((field) => [field.key, field]));
  return Object.entries(mapping)
    .map(([key, value]) => ({ line: top, lines: [], ...byKey.get(key), key, value }));
}

/** Parses lines, the first of which is line `top` of the file. */
function parseYaml(lines: string[], top: number): unknown {
  try {
    const [document, another] = loadAll(`${lines.join("\n")}\n`, { schema: SCHEMA });
    return another === undefined ? document : [];
  } catch (cause) {
    if (!(cause instanceof YAMLException)) throw cause;
    const at = Math.min(cause.mark?.line ?? 0, lines.findLastIndex((line) => line.trim() !== ""));
    throw new RuleSyntaxError(top + at, `not valid YAML: ${cause.reason}`);
  }
}

/**
 * Looks in the text for what was meant as frontmatter: keys at its top, or after something like a
 * fence. Passing over them would leave a rule that applies everywhere.
 */
function strayKey(lines: string[], from: number): RuleParts["stray"] {
  let inCode = false;
  let expectsKeys = true;
  for (let at = from; at < lines.length; at++) {
    const line = lines[at];
    const key = expectsKeys ? DECIDING_KEY.exec(line)?.[1] : undefined;
    // Prose has lines such as `Commands:` too, but not right above a fence.
    if (key && (/^[a-z]/.test(key) || FENCE.test(lines[at + 1] ?? ""))) {
      return { key: key.toLowerCase(), line: at + 1 };
    }
    if (CODE_FENCE.test(line)) inCode = !inCode;
    if (FENCE_LOOKALIKE.test(line)) expectsKeys = !inCode || at <= from + 1;
    else if (at > from && !BLANK.test(line) && !KEY.test(line)) expectsKeys = false;
  }
}
