/** The `commands` of rules and grants: a command as it is typed, in which each word is a glob. */
import { alternatives } from "../base/glob/braces.ts";
import { globMatches } from "../base/glob/glob.ts";
import { checkGlob, nameFits } from "../base/glob/name.ts";
import { quote } from "../base/quote.ts";
import { remembered } from "../base/remembered.ts";
import { ANY, baseName, isComputed, NAME } from "../base/text.ts";
import type { RiskFinding } from "../classify/classification.ts";

/** One word of a pattern. */
interface Word {
  /** As it was typed, without quotes. */
  text: string;
  /** What its braces expand to. */
  globs: string[];
}

const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+|\S/gs;
const QUOTED = /'([^']*)'|"([^"]*)"|\\(.)/gs;
const SHELL_SYNTAX = /[;&<>`$]|^\||\|$|^['"\\]$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/s?bin\/(?=[^/]+$)/;
/** Wrappers that run the same command on the same host, which a pattern need not name. */
const WRAPPER = /^(sudo|doas|env|command|exec|nice|ionice|nohup|time|timeout|sh|bash|dash)$/;
const MAX_FOLDERS = 28;

/**
 * Reads a pattern.
 *
 * @throws {RangeError} When it is malformed, with the reason as its message.
 */
export const parseCommandPattern: (pattern: string) => Word[] = remembered((pattern) => {
  const typed = pattern.trim().replace(/^sudo\s+(?=[\w/~])/, "").match(WORD) ?? [];
  if (typed.length === 0) throw new RangeError("it is empty");
  if (typed.slice(0, -1).includes("**")) throw new RangeError("** must be its last word");
  if (pattern.trim().includes("\n")) throw new RangeError("give one pattern for each command");
  return typed.map((word, at) => {
    if (SHELL_SYNTAX.test(word.replace(QUOTED, "x"))) {
      throw new RangeError("give one pattern for each command, with its quotes closed");
    }
    const unquoted = (spell: (text: string) => string) => {
      const text = word.replace(QUOTED, (_, ...kinds) => spell(kinds[0] ?? kinds[1] ?? kinds[2]));
      return at === 0 ? programOf(text) : text;
    };
    const globs = alternatives(unquoted((text) => text.replace(/[*?[\]{},()\\]/g, "\\$&")));
    for (const names of globs.map((glob) => glob.split("/"))) {
      if (names.length > MAX_FOLDERS) throw new RangeError("a word has too many folders");
      names.forEach(checkGlob);
    }
    return { text: unquoted((text) => text), globs };
  });
});

/**
 * Whether the patterns permit a finding: one of them is exactly a command that it lies in. `calls`
 * are the other commands of its script.
 */
export function permits(
  patterns: string[],
  { within, path }: RiskFinding,
  calls: string[][],
): boolean {
  const isListed = (call: string[]) => patterns.some((pattern) => isExactly(call, pattern));
  const outermost = within.findIndex(([program]) => !WRAPPER.test(programOf(program)));
  const call = (outermost < 0 ? within : within.slice(0, outermost + 1)).find(isListed);
  if (!call) return false;
  // After a `cd` that is not listed, a relative path is not the one that the operator meant.
  const isRelative = /^[^/~].*\//.test(call[0]) ||
    (path !== undefined && !call.some((word) => path.startsWith(fullPathIn(word) ?? ANY)));
  return !isRelative || calls.filter(changesFolder).every(isListed);
}

/** Whether any call may be one that a pattern is about: its program, with its words among others. */
export function mayRun(patterns: string[], calls: string[][]): boolean {
  const fitsAny = (word: string, { globs }: Word) => globs.some((glob) => nameFits(word, glob));
  return patterns.map(parseCommandPattern).some(([program, ...words]) =>
    calls.some(([name, ...args]) => {
      if (!program.globs.some((glob) => nameFits(baseName(name), baseName(glob)))) return false;
      const missing = words
        .filter((word) => word.text !== "**" && !args.some((arg) => fitsAny(arg, word)));
      return missing.length <= args.filter(isComputed).length;
    })
  );
}

/** Whether a call moves to another working folder. */
export function changesFolder([program, ...args]: string[]): boolean {
  return /^(cd|pushd)$/.test(program) ||
    (/^(env|sudo)$/.test(baseName(program)) && args.some((arg) => /^-([CD]|-chdir)/.test(arg)));
}

/** The command that a finding lies in, without the wrappers that a pattern need not name. */
export function ownCall({ within }: RiskFinding): string[] | undefined {
  return within.find(([program]) => !WRAPPER.test(programOf(program)));
}

/** The pattern that fits this call and no other. */
export function patternFor(call: string[]): string {
  return call.map((word) => /^[\w@%+=:./~-]+$/.test(word) ? word : quote(word)).join(" ");
}

function isExactly([program, ...args]: string[], pattern: string): boolean {
  const words = parseCommandPattern(pattern);
  const call = [programOf(program), ...args];
  const isOpen = words.at(-1)!.globs[0] === "**";
  const fixed = isOpen ? words.slice(0, -1) : words;
  return (isOpen ? call.length >= fixed.length : call.length === fixed.length) &&
    fixed.every((word, at) => wordFits(call[at], word));
}

/** A wildcard stands for no option, no `..`, and nothing that is known only at run time. */
function wordFits(arg: string, { text, globs }: Word): boolean {
  if (arg === text) return true;
  const names = arg.replaceAll(NAME, "*").split("/");
  const climbs = (name: string) => name === ".." || /^\.[*?[]/.test(name);
  if (arg.includes(ANY) || names.some(climbs)) return false;
  return globs.some((glob) =>
    (arg[0] !== "-" || glob[0] === "-") &&
    globMatches({ anchor: "server", names: glob.split("/") }, names, { wholly: true })
  );
}

function programOf(word: string): string {
  return word.replace(SYSTEM_FOLDER, "");
}

/** The path from `/` or `~` that a word is, or gives to an option, up to its first unknown part. */
function fullPathIn(word: string): string | undefined {
  return /^(?:[\w-]+=)?([/~][^\uE000\uE001]*)/.exec(word)?.[1].replace(/(?<=.)\/$/, "");
}
