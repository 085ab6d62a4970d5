/** Finds the template that a finished English sentence came from, and fills its translation. */

/**
 * Translations by English template. In a key, `{}` is a hole. In a translation, `{}` is the next
 * hole and `{2}` the second. A hole holds a user's or a server's text, which is left alone, unless
 * a star (`{*}`, `{2*}`) says that it may hold another message.
 */
export type Catalog = Record<string, string>;

/** A hole in a translation. */
export const HOLE = /\{(\d?)(\*?)\}/g;

/** What puts a place before a message, or one message after another. */
const JOINT = /[:;] /;
const MAX_DEPTH = 5;

interface Pattern {
  /** The text around the holes. */
  parts: string[];
  translation: string;
}

/** Puts English into one other language. What it does not know stays English. */
export class Translator {
  readonly #known: Map<string, string>;
  readonly #messages: Catalog;
  #patterns?: Pattern[];

  /**
   * Only `messages` are matched against finished sentences. A template among `labels`, such as
   * `{} on {}`, would match too much, and is found only by {@linkcode template}.
   */
  constructor(labels: Catalog, messages: Catalog) {
    this.#known = new Map([...Object.entries(labels), ...Object.entries(messages)]);
    this.#messages = messages;
  }

  /** Translates the template whose text around the holes is `parts`, if it is known. */
  template(parts: readonly string[], values: string[]): string | undefined {
    const translation = this.#known.get(parts.join("{}"));
    return translation && fill(translation, (index) => values[index]);
  }

  /** Translates a finished sentence. */
  sentence(english: string): string {
    return this.#find(english, 0) ?? english;
  }

  #find(text: string, depth: number): string | undefined {
    // A lone word inside a message is a name, even when it is spelled like a label.
    if (depth > MAX_DEPTH || (depth > 0 && !text.includes(" "))) return undefined;
    const exact = this.#known.get(text);
    if (exact !== undefined && !text.includes("{}")) return exact;

    this.#patterns ??= patternsOf(this.#messages);
    const matches = this.#patterns.flatMap(({ parts, translation }) => {
      const values = split(text, parts);
      return values ? [{ translation, values, spans: !parts[0] && JOINT.test(values[0]) }] : [];
    });
    const filled = ({ translation, values }: typeof matches[number]) =>
      fill(
        translation,
        (index, nests) => (nests && this.#find(values[index], depth + 1)) || values[index],
      );
    // `a.toml: the file is empty` fits `{} is empty`, but is better read as a place and a message.
    const best = matches.find(({ spans }) => !spans);
    if (best) return filled(best);
    return this.#joined(text, depth) ?? (matches[0] && filled(matches[0]));
  }

  /** Translates `place: message` or `message; message`. */
  #joined(text: string, depth: number): string | undefined {
    for (const joint of [": ", "; "]) {
      const [head, tail] = split(text, ["", joint, ""]) ?? [];
      if (tail === undefined) continue;
      const [first, second] = [head, tail].map((part) => this.#find(part, depth + 1));
      if (first ?? second) return (first ?? head) + joint + (second ?? tail);
    }
  }
}

/** The templates that have holes, those with the most text of their own first. */
function patternsOf(messages: Catalog): Pattern[] {
  return Object.entries(messages)
    .filter(([template]) => template.includes("{}"))
    .map(([template, translation]) => ({ parts: template.split("{}"), translation }))
    .map((pattern) => ({ ...pattern, size: pattern.parts.join("").length }))
    .sort((a, b) => b.size - a.size);
}

/** What fills the holes between `parts`. Each takes as little as it can, so nothing is retried. */
function split(text: string, parts: string[]): string[] | undefined {
  const [first, last] = [parts[0], parts.at(-1)!];
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const values: string[] = [];
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, at);
    if (found < 0) return undefined;
    values.push(text.slice(at, found));
    at = found + part.length;
  }
  const end = text.length - last.length;
  return at <= end ? [...values, text.slice(at, end)] : undefined;
}

function fill(translation: string, value: (index: number, nests: boolean) => string): string {
  let next = 0;
  return translation.replace(HOLE, (_, place, star) => value(place ? place - 1 : next++, !!star));
}
