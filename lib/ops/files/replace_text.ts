/** Replaces a literal text in a file's bytes, or says why it cannot. Pure. */
import type { NearLine } from "../../../schemas/files.ts";
import { concat, exactText, utf8 } from "../../base/bytes.ts";
import { Fault } from "../../base/fault.ts";
import type { Masker } from "../../base/masking/masker.ts";
import { CONTEXT_CHARS } from "../../base/masking/span.ts";

/** What to replace with what. */
export interface Replacement {
  /** The text to find, exactly as the file has it. */
  old: string;
  /** The text to put in its place. */
  new: string;
  /** Replaces every occurrence. Otherwise there must be exactly one. */
  replace_all?: boolean;
}

/** A file's content, and what hides its secrets in the lines that a fault shows. */
export interface FileToEdit {
  path: string;
  bytes: Uint8Array;
  masker: Masker;
}

const [MOST_LINES, MAX_LINE_CHARS] = [5, 200];

/** Throws for a replacement that can never work. */
export function checkReplacement(replacement: Replacement): void {
  if (replacement.old === "") {
    throw new Fault("invalid_argument", "the old text is empty", {
      suggestion: "To add a line, give the one before it as the old text, and both as the new.",
    });
  }
  if (replacement.old === replacement.new) {
    throw new Fault("invalid_argument", "the old text and the new are the same");
  }
}

/** Gives the file with the text replaced. All other bytes stay as they were. */
export function replaceText(
  file: FileToEdit,
  replacement: Replacement,
): { bytes: Uint8Array; replacements: number } {
  // One character for each byte, so that a file in any encoding can be searched as a string.
  const asChars = (bytes: Uint8Array) => new TextDecoder("latin1").decode(bytes);
  const [content, old] = [asChars(file.bytes), asChars(utf8(replacement.old))];
  checkEncoding(file, replacement);
  const first = content.indexOf(old);
  if (first < 0) throw noMatch(file, replacement.old);
  if (!replacement.replace_all && content.includes(old, first + 1)) {
    throw severalMatches(file, content, old);
  }
  const [parts, inserted] = [[] as Uint8Array[], utf8(withLineEnds(content, replacement))];
  let from = 0;
  for (let at = first; at >= 0; at = content.indexOf(old, from)) {
    parts.push(file.bytes.subarray(from, at), inserted);
    from = at + old.length;
  }
  return { bytes: concat([...parts, file.bytes.subarray(from)]), replacements: parts.length / 2 };
}

/** UTF-8 put into a file in another encoding would read as other letters. */
function checkEncoding({ path, bytes }: FileToEdit, replacement: Replacement): void {
  const [letter] = (replacement.old + replacement.new).match(/\P{ASCII}/u) ?? [];
  if (!letter) return;
  const text = new TextDecoder().decode(bytes);
  if (exactText(bytes) !== undefined || /[^\p{ASCII}\uFFFD]/u.test(text)) return;
  throw new Fault(
    "invalid_argument",
    `${path} is not UTF-8, so the bytes of ${letter} are not known`,
    {
      suggestion: "Keep both texts to ASCII, or send all of the file with `ssh-cli file write`.",
    },
  );
}

/** New lines end as all of the file's do, unless the caller has spelt out line ends. */
function withLineEnds(content: string, { old, new: text }: Replacement): string {
  const isCrlf = content.includes("\r\n") && !/(?<!\r)\n/.test(content);
  return isCrlf && !/[\r\n]/.test(old) && !text.includes("\r")
    ? text.replaceAll("\n", "\r\n")
    : text;
}

function noMatch(file: FileToEdit, old: string): Fault {
  const text = new TextDecoder().decode(file.bytes);
  const squeezed = (it: string) => it.replace(/\s+/g, " ").trim();
  const hint = text.includes(old.replaceAll("\n", "\r\n"))
    ? "The file's lines end in CRLF, and the old text's in LF. Use CRLF, or edit within one line."
    : squeezed(text).includes(squeezed(old))
    ? "It is there with other spaces, tabs or line ends. Copy it exactly."
    : "Copy the old text exactly from the file.";
  return new Fault("no_match", `${file.path} does not hold the old text`, {
    suggestion: hint,
    details: { nearest: shown(file, mostAlike(text.split("\n"), old)) },
  });
}

function severalMatches(file: FileToEdit, content: string, old: string): Fault {
  const indexes = new Set<number>();
  let [matches, index, counted] = [0, 0, 0];
  for (let at = -1; (at = content.indexOf(old, at + 1)) >= 0; matches++) {
    if (matches >= MOST_LINES) continue;
    indexes.add(index += content.slice(counted, at).split("\n").length - 1);
    counted = at;
  }
  return new Fault("several_matches", `${file.path} holds the old text ${matches} times`, {
    suggestion: "Add the lines around it to the old text and the new, or pass --replace-all.",
    details: { nearest: shown(file, [...indexes]) },
  });
}

/** The lines that share the most pairs of characters with the longest line of `old`. */
function mostAlike(lines: string[], old: string): number[] {
  const wanted = pairsOf(
    old.split("\n").reduce((a, b) => b.trim().length > a.trim().length ? b : a),
  );
  return lines.map((line, index) => {
    const pairs = pairsOf(line);
    return { index, score: pairs.intersection(wanted).size / (pairs.size + wanted.size) };
  })
    .filter(({ score }) => score > 0.1)
    .sort((a, b) => b.score - a.score).slice(0, 3)
    .map(({ index }) => index);
}

function pairsOf(line: string): Set<string> {
  const text = line.trim().slice(0, MAX_LINE_CHARS).toLowerCase().replace(/\s+/g, " ");
  return new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)));
}

function shown({ bytes, masker }: FileToEdit, indexes: number[]): NearLine[] {
  const lines = new TextDecoder().decode(bytes).split(/(?<=\n)/);
  return indexes.map((index) => {
    const [before, after] = [lines.slice(0, index).join(""), lines.slice(index + 1).join("")];
    const around = { before: before.slice(-CONTEXT_CHARS), after: after.slice(0, CONTEXT_CHARS) };
    const text = masker.text(lines[index], around).replace(/\r?\n$/, "");
    return { line: index + 1, text: text.slice(0, MAX_LINE_CHARS) };
  });
}

/** Like {@linkcode replaceText}, where a mask on either side stands for a secret of the file. */
export function replaceMasked(
  file: FileToEdit,
  edit: Replacement,
): ReturnType<typeof replaceText> {
  const present = new TextDecoder().decode(file.bytes);
  const [old, text] = [edit.old, edit.new].map((side) => file.masker.restore(side, present));
  return replaceText(file, { old, new: text, replace_all: edit.replace_all });
}
