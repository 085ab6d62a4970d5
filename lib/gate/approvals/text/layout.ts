/**
 * The lines of the text to sign. Only a heading starts with a letter, and only our own words make
 * one. Every other line has a margin of two columns, which no content can reach. Pure.
 */

/** The first column: plain, a quoted text, a warning, and the lines of a diff. */
export type Mark = " " | "|" | "!" | "+" | "-" | "@";

/** What fits beside the margin on a terminal of 80 columns. */
const WIDTH = 78;
/** The second column of a line that goes on from the one above. */
const CONTINUED = "…";
const MAX_BLANK_LINES = 3;

/** What drives a terminal, reorders text, takes no room, passes for a space, or piles up. */
const HIDDEN =
  /[^\P{Cc}\t]|[^\P{Z} ]|[\p{Cf}\p{Cs}\p{Co}\p{Default_Ignorable_Code_Point}\u2800]|(?<=\p{M}{2})\p{M}/gu;

/** A text as one line, which is wrapped if it is long. */
export function line(mark: Mark, text: string): string[] {
  return wrapped(escaped(text)).map((part, at) => `${mark}${at > 0 ? CONTINUED : " "}${part}`);
}

/** A text of any number of lines, whole. */
export function quoted(text: string): string[] {
  return marked(text.replace(/\n$/, "").split("\n").map((content) => `|${content}`));
}

/** Lines that each start with their mark. A long stretch of blank ones is counted instead. */
export function marked(lines: string[]): string[] {
  const result: string[][] = [];
  for (let at = 0; at < lines.length;) {
    const mark = lines[at][0] as Mark;
    let blank = 0;
    while (lines[at + blank]?.[0] === mark && /^.[ \t]*$/.test(lines[at + blank])) blank++;
    if (blank > MAX_BLANK_LINES) result.push(line(" ", `(${blank} blank lines marked ${mark})`));
    else result.push(line(mark, lines[at].slice(1)));
    at += blank > MAX_BLANK_LINES ? blank : 1;
  }
  return result.flat();
}

/** The start of a text, for the places where its length must not push anything aside. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)} [cut]` : text;
}

function escaped(text: string): string {
  return text
    .replace(HIDDEN, (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`)
    .replace(/[ \t]{40,}/g, ({ length }) => `\\{${length} blanks}`);
}

/** Breaks after a space where there is one. No character is lost, so the parts add up to the text. */
function wrapped(text: string): string[] {
  const parts = [];
  let [start, end, width, space] = [0, 0, 0, 0];
  while (end < text.length) {
    const point = text.codePointAt(end)!;
    // The most that a terminal may give it.
    width += point === 0x09 ? 8 : point < 0x1100 ? 1 : 2;
    if (width > WIDTH) {
      if (space - start > WIDTH / 3) end = space;
      parts.push(text.slice(start, end));
      [start, width] = [end, 0];
      continue;
    }
    end += point > 0xffff ? 2 : 1;
    if (point === 0x20) space = end;
  }
  return [...parts, text.slice(start)];
}
