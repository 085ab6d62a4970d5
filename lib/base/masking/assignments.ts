/** Finds each secret-like name in a text, and the value that it is given. */
import { valuesInCollection } from "./collections.ts";
import type { HasWord } from "./hints.ts";
import { kindOfName, NAME_HINTS, type NameKind } from "./names.ts";
import { valueInSentence } from "./sentences.ts";
import { lineBefore, type Span } from "./span.ts";
import { type Place, type Syntax, syntaxesAt } from "./syntaxes.ts";
import { isSecretValue } from "./values.ts";
import { endsWithAny, startsWithAny } from "./words.ts";

/** How far a name and its value are looked at. That keeps the search linear. */
const [MAX_NAME, MAX_AFTER] = [80, 600];
/** In a value that is no secret, names after the first few get a short look: `key=key=key=…`. */
const [MAX_NESTED, SHORT_AFTER] = [2, 24];

const PUBLIC_OWNERS = ["pub ", "public ", "Public ", "PUBLIC "];

const QUOTES = ['"""', "'''", '\\"', '"', "'"];
/** What can stand inside each kind of quotes. */
const INSIDE: Record<string, RegExp> = { "'": /^(?:'\\''|''|[^'\n])*/ };
const HTTP_SCHEME = /^(?:Bearer|Basic|Token|Digest|Negotiate|ApiKey|Bot) +/i;
/** YAML's `|` or `>`, and the lines that are indented under it. */
const YAML_BLOCK = /^([|>][+-]?\r?\n([ \t]+))\S.*(?:\r?\n\2.*)*/;
/** A mail provider's password for an app, which people paste with its spaces. */
const APP_PASSWORD = /^[a-z]{4}(?: [a-z]{4}){3}(?=[ \t]*(?:["'#\r\n]|$))/;

/** The values of the secret-like names in a text. */
export function findAssigned(text: string, has: HasWord, shell: boolean): Span[] {
  const present = NAME_HINTS.filter(has);
  if (present.length === 0) return [];
  const spans: Span[] = [];
  const hints = new RegExp(present.join("|").replaceAll(".", "\\."), "gi");
  const kinds = new Map<string, NameKind | undefined>();
  let other = { end: 0, names: 0 };
  for (let hint; (hint = hints.exec(text));) {
    const { start, end } = nameAround(text, hint.index);
    hints.lastIndex = Math.max(end, hints.lastIndex);
    const name = text.slice(start, end);
    // Unless it is assigned to, `PASS` is more likely a test runner's verdict.
    const kind = name === "PASS" && !/^(?:["']| ?=)/.test(text.slice(end, end + 2))
      ? "possible"
      : name.length < MAX_NAME && kinds.getOrInsertComputed(name, kindOfName);
    if (!kind) continue;
    const reach = start < other.end && ++other.names > MAX_NESTED ? SHORT_AFTER : MAX_AFTER;
    const after = text.slice(end, end + reach);
    const place = { name, kind, before: lineBefore(text, start), after, shell };
    place.kind = kindAt(place);
    if (endsWithAny(place.before, PUBLIC_OWNERS)) continue;
    const items = valuesInCollection(place);
    for (const item of items) spans.push({ start: end + item.start, end: end + item.end });
    if (items.length > 0) continue;
    const assigned = assignedValue(place);
    if (assigned && start >= other.end) other = { end: end + assigned.end, names: 0 };
    const value = assigned?.isSecret ? assigned : valueInSentence(place);
    if (!value) continue;
    hints.lastIndex = value.end < reach ? end + value.end : endOfWord(text, end + value.end);
    spans.push({ start: end + value.start, end: hints.lastIndex });
  }
  return spans;
}

/** Where a name stands can make it more likely a secret's. */
function kindAt({ name, kind, before, after }: Place): NameKind {
  if (name === "key" && endsWithAny(before, ["?", "&"])) return "key";
  // In the environment, a single word is seldom a key to look something up by.
  const isVariable = kind === "key" && name.endsWith("_KEY");
  return isVariable && /^(?:=|: )["']?[A-Za-z\d]{6,}(?![^\s"'])/.test(after) ? "secret" : kind;
}

function nameAround(text: string, at: number): Span {
  let [start, end] = [at, at];
  while (at - start < MAX_NAME && isPartOfName(text.charAt(start - 1))) start--;
  while (end - at < MAX_NAME && isPartOfName(text.charAt(end))) end++;
  return { start, end };
}

function isPartOfName(char: string): boolean {
  return (char >= "a" && char <= "z") || (char >= "A" && char <= "Z") ||
    (char >= "0" && char <= "9") || char === "_" || char === "." || char === "-";
}

function endOfWord(text: string, from: number): number {
  const rest = /[^\s"'<\0]*/y;
  rest.lastIndex = from;
  rest.test(text);
  return rest.lastIndex;
}

type Assigned = Span & { isSecret: boolean };

/** Where the value is in `place.after`, by the first syntax that fits. */
function assignedValue(place: Place): Assigned | undefined {
  const { after } = place;
  for (const syntax of syntaxesAt(after.charAt(0))) {
    if (!startsWithAny(after, syntax.starts)) continue;
    const separator = syntax.separator.exec(after);
    if (separator && (syntax.name?.test(place.name) ?? true)) {
      return valueFrom(separator[0].length, place, syntax);
    }
  }
}

function valueFrom(from: number, place: Place, syntax: Syntax): Assigned {
  const rest = place.after.slice(from);
  const quote = (syntax.quotes ?? QUOTES).find((quote) => rest.startsWith(quote));
  const isQuoted = quote !== undefined && !closes(quote, place, from);
  const { start, end } = isQuoted
    ? insideQuotes(rest, quote)
    : bareValue(rest, quote?.length ?? 0, syntax.end(place), place.shell);
  const value = { text: rest.slice(start, end), isQuoted, following: rest.slice(end) };
  const isSecret = isSecretValue(value.text, place.kind, isQuoted) &&
    (syntax.assigns?.(place, value) ?? true);
  return { start: from + start, end: from + end, isSecret };
}

/** Whether a quote ends a string that the name is in, as in `grep "password=" app.conf`. */
function closes(quote: string, { before, after }: Place, from: number): boolean {
  const opened = before.lastIndexOf(quote);
  if (opened < 0 || !" \t(".includes(before.charAt(opened - 1))) return false;
  return /^[\w .^-]*[=:] ?$/.test(before.slice(opened + quote.length) + after.slice(0, from));
}

function insideQuotes(text: string, quote: string): Span {
  const pattern = INSIDE[quote] ??= new RegExp(`^(?:(?!${RegExp.escape(quote)})(?:\\\\.|[^\\n]))*`);
  const inside = pattern.exec(text.slice(quote.length))![0];
  return { start: quote.length + schemeLength(inside), end: quote.length + inside.length };
}

function bareValue(text: string, from: number, ending: RegExp, shell: boolean): Span {
  const block = !shell && startsWithAny(text, ["|", ">"]) && YAML_BLOCK.exec(text);
  if (block) return { start: block[1].length, end: block[0].length };
  const spaced = !shell && text[4] === " " && APP_PASSWORD.exec(text);
  if (spaced) return { start: 0, end: spaced[0].length };
  const start = from + schemeLength(text.slice(from));
  const length = text.slice(start).search(from > 0 ? /[\s"';&|),]/ : ending);
  return { start, end: length < 0 ? text.length : start + length };
}

function schemeLength(text: string): number {
  return text.slice(3, 10).includes(" ") ? HTTP_SCHEME.exec(text)?.[0].length ?? 0 : 0;
}
