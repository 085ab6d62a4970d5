/**
 * A rule's globs, matched name by name. That takes time in proportion to the path's length, and it
 * answers what one regular expression cannot: whether a folder lies above the pattern, and whether
 * a shell glob can name something in it.
 */
import { fits } from "../classify/path_set.ts";
import { ANY, expandBraces } from "../classify/text.ts";
import { picomatch } from "../deps/picomatch.ts";

/** What a pattern is relative to. One for `anywhere` matches at any depth. */
export type Anchor = "server" | "home" | "workspace" | "anywhere";

/** One alternative of a pattern, after its braces are expanded. */
export interface Glob {
  anchor: Anchor;
  /** The names below the anchor. `**` stands for any number of them. */
  names: string[];
}

/** How a path is touched. */
export interface Reach {
  /** Everything below it is touched too. */
  recursive?: boolean;
  /** Its names may be shell globs. */
  wild?: boolean;
  /** A `**` in it, which stands for a part that is computed at run time, may be any folders. */
  cautious?: boolean;
}

const MAX_LENGTH = 1024;
/** The states of a match are the bits of one integer. */
const MAX_NAMES = 28;
const MAX_STARS = 8;
const MAX_STARS_WITH_BRACKETS = 3;
const MAX_FILE_NAME = 255;
const MAX_REMEMBERED = 10_000;
const BRACKETS = /\[[!^]?\]?(?:\[:\w+:\]|[^\]/]){0,64}\]/g;

/** Whether a name or a path holds a glob's special characters. */
export const WILDCARD = /[*?[]/;

/**
 * Reads a pattern.
 *
 * @throws {RangeError} When it is malformed or too complex, with the reason as its message.
 */
export const compileGlob: (pattern: string) => Glob[] = remembered((pattern) =>
  alternatives(pattern).map((text) => {
    const parts = (text.includes("\\") ? unescaped(text) : text).split("/");
    const first = parts[0];
    const anchor: Anchor = first === ""
      ? "server"
      : first === "~"
      ? "home"
      : first === "**" || (parts.length === 1 && first !== ".")
      ? "anywhere"
      : "workspace";
    const names = anchor === "anywhere" ? ["**"] : [];
    for (const name of anchor === "home" ? parts.slice(1) : parts) {
      if (name === "" || name === "." || (name === "**" && names.at(-1) === "**")) continue;
      if (name !== "..") names.push(checked(name));
      else if (WILDCARD.test(names.pop() ?? "*")) throw new RangeError("its .. leads nowhere");
    }
    // A folder that is named outright stands for its content too.
    const last = names.at(-1) ?? "";
    if (last !== "**" && (parts.at(-1) === "" || !WILDCARD.test(last))) names.push("**");
    if (names.length > MAX_NAMES) throw new RangeError(`it is more than ${MAX_NAMES} folders deep`);
    return { anchor, names };
  })
);

/**
 * The plain globs that a pattern's braces stand for.
 *
 * @throws {RangeError} When it is malformed or too complex.
 */
export function alternatives(pattern: string): string[] {
  if (pattern.length > MAX_LENGTH) throw new RangeError(`it is over ${MAX_LENGTH} characters long`);
  if (!/[{}(]/.test(pattern)) return [pattern];
  // Nearly always there is one plain list, as in `*.{ts,tsx}`.
  const list = /^([^{}(]*)\{([^{}(.]*)\}([^{}(]*)$/.exec(pattern);
  if (list) return list[2].split(",").map((choice) => list[1] + choice + list[3]).filter(Boolean);
  if (/[*+!]\([^()]*\)/.test(pattern)) throw new RangeError("*(), +() and !() are not supported");
  const braced = pattern
    .replace(/@\(([^()]*)\)/g, (_, list: string) => `{${list.replaceAll("|", ",")}}`)
    .replace(/\?\(([^()]*)\)/g, (_, list: string) => `{,${list.replaceAll("|", ",")}}`)
    .replace(/\{([a-z])\.\.([a-z])\}/gi, "[$1-$2]")
    .replace(/\{(\d{1,3})\.\.(\d{1,3})\}/g, (_, from: string, to: string) => {
      const length = Math.abs(+to - +from) + 1;
      const numbers = Array.from({ length }, (_, step) => Math.min(+from, +to) + step);
      return `{${numbers.map((n) => `${n}`.padStart(from[0] === "0" ? from.length : 1, "0"))}}`;
    })
    .replace(/\{([^{},]*)\}/g, "$1");
  const expanded = braced.length > 2 * MAX_LENGTH ? [ANY] : expandBraces(braced);
  if (expanded[0] === ANY) throw new RangeError("its braces have too many alternatives");
  if (expanded.some((text) => /[{}]/.test(text))) throw new RangeError("its braces do not pair up");
  return expanded.filter(Boolean);
}

/** Whether a path, given as its names below the glob's anchor, is one that the glob is about. */
export function globMatches({ anchor, names }: Glob, path: string[], reach: Reach): boolean {
  const floating = anchor === "anywhere";
  const end = 1 << names.length;
  // Bit n is set while the path so far can be followed by the glob's names from n on.
  let states = names[0] === "**" ? 3 : 1;
  for (const name of path) {
    const wild = reach.wild && WILDCARD.test(name);
    if (wild && name === "**" && reach.cautious && !floating) {
      states = 2 * end - (states & -states);
      continue;
    }
    let next = 0;
    for (let at = 0; states >> at !== 0 && at < names.length; at++) {
      if ((states >> at & 1) === 0) continue;
      const glob = names[at];
      if (glob === "**") next |= 3 << at;
      else if (nameFits(name, glob) || (wild && mayExpand(name, glob, floating))) {
        next |= (names[at + 1] === "**" ? 6 : 2) << at;
      }
    }
    if (next === 0) return false;
    states = next;
  }
  // Every folder lies above `**/*.go`, so such a glob needs one of its own names to be met.
  return states >= end || (reach.recursive === true && (!floating || states > 3));
}

/** Whether one name, taken literally, fits a glob without slashes or braces. */
export function nameFits(name: string, glob: string): boolean {
  if (!glob.includes("[")) return fits(name, glob);
  // Web frameworks name folders `[id]`.
  return name === glob || (name.length <= MAX_FILE_NAME && bracketed(glob)(name));
}

/** A regular expression backtracks at each star, so only names with brackets get one. */
const bracketed = remembered((glob): (name: string) => boolean =>
  picomatch(glob.replace(/[()|"]/g, "\\$&"), { dot: true, posix: true, nonegate: true })
);

/** Keeps what `read` gave. A pattern is read when its file is checked, and for each action. */
export function remembered<T>(read: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (known.size === MAX_REMEMBERED) known.clear();
    return known.getOrInsertComputed(text, read);
  };
}

/** Whether a shell could expand `name` to something that fits `glob`. */
function mayExpand(name: string, glob: string, floating: boolean): boolean {
  if (name === "**") return false;
  const [a, b] = [name, glob].map((text) => text.replace(BRACKETS, "?"));
  // `*` and `*.log` could name a `Dockerfile*` in any folder, but do not aim at one.
  if (floating) return /[^*]/.test(a) && fits(b.replaceAll("*", ""), a);
  if (!a.includes("*")) return overlapsFixed(a, b);
  if (!b.includes("*")) return overlapsFixed(b, a);
  // With a star on both sides, only the two ends can disagree.
  const [left, right] = [a.split("*"), b.split("*")];
  const ends = (parts: string[]) => [...parts.at(-1)!].reverse();
  return agree([...left[0]], [...right[0]]) && agree(ends(left), ends(right));
}

/** Whether `fixed`, whose only wildcard is `?`, and `glob` have a name in common. */
function overlapsFixed(fixed: string, glob: string): boolean {
  if (!fixed.includes("?")) return fits(fixed, glob);
  const [first, ...middle] = glob.split("*");
  const last = middle.pop();
  if (last === undefined) return fixed.length === first.length && agree(fixed, first);
  return fixed.length >= glob.replaceAll("*", "").length && agree(fixed, first) &&
    agree(fixed.slice(fixed.length - last.length), last);
}

function agree(a: ArrayLike<string>, b: ArrayLike<string>): boolean {
  for (let at = 0; at < a.length && at < b.length; at++) {
    if (a[at] !== b[at] && a[at] !== "?" && b[at] !== "?") return false;
  }
  return true;
}

/** Drops the backslash that escapes a bracket, a parenthesis or a space. Any other parts folders. */
function unescaped(text: string): string {
  return text.replace(/\\([[\]() ])/g, "$1").replaceAll("\\", "/");
}

function checked(name: string): string {
  if (name === "**" || !WILDCARD.test(name)) return name;
  if (name.includes("[") && name.replace(BRACKETS, "").includes("[")) {
    throw new RangeError("a [ is never closed");
  }
  const plain = name.includes("**") ? name.replace(/\*+/g, "*") : name;
  const limit = name.includes("[") ? MAX_STARS_WITH_BRACKETS : MAX_STARS;
  if (plain.split("*").length - 1 <= limit) return plain;
  throw new RangeError(`one of its names has more than ${limit} stars`);
}
