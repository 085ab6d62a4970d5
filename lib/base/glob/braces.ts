/** Expands the choices in a pattern, which may hold slashes and so come before all else. */
import { ANY, expandBraces } from "../text.ts";

const MAX_LENGTH = 1024;
/** Signs that are text stand aside, as these private characters, while the rest is expanded. */
const SIGNS = "{},()";
const ASIDE = "\uE010\uE011\uE012\uE013\uE014";

/**
 * The globs that a pattern's `{a,b}`, `{1..3}`, `@(a|b)`, `?(a)` and `(a|b)` stand for.
 *
 * @throws {RangeError} When it is malformed or too complex.
 */
export function alternatives(pattern: string): string[] {
  if (pattern.length > MAX_LENGTH) throw new RangeError(`it is over ${MAX_LENGTH} characters long`);
  if (!/[{}(,]/.test(pattern)) return [pattern];
  // Nearly always there is one plain list, as in `*.{ts,tsx}`.
  const list = /^([^{}(\\]*)\{([^{}(.\\,]*,[^{}(.\\]*)\}([^{}(\\]*)$/.exec(pattern);
  if (list) return list[2].split(",").map((choice) => list[1] + choice + list[3]).filter(Boolean);
  const braced = pattern
    .replace(/\\([{},()])|\\([^])/g, (all, sign?: string) => sign ? aside(sign) : all)
    .replace(/(\\?[@?*+!]|)\(([^()]*)\)/g, asBraces)
    .replace(/\{([a-z])\.\.([a-z])\}/gi, "[$1-$2]")
    .replace(/\{(\d{1,3})\.\.(\d{1,3})\}/g, numbers)
    .replace(/\{\{[^{},]*\}\}/g, aside)
    // Braces around one choice are text to a shell, and nearly always a slip: `*.{ts}`.
    .replace(/\{([^{},]*)\}/g, (all, only: string) => `{${aside(all)},${only}}`);
  const expanded = braced.length > 2 * MAX_LENGTH ? [ANY] : expandBraces(braced);
  if (expanded[0] === ANY) throw new RangeError("its braces have too many alternatives");
  if (expanded.some((text) => /[{}]/.test(text))) throw new RangeError("its braces do not pair up");
  return expanded.filter(Boolean).map((text) =>
    text.replace(/[\uE010-\uE014]/g, (char) => `\\${SIGNS[ASIDE.indexOf(char)]}`)
  );
}

function aside(text: string): string {
  return text.replace(/[{},()]/g, (sign) => ASIDE[SIGNS.indexOf(sign)]);
}

/** Web frameworks name folders `(auth)`, so bare parentheses need a `|` to be a choice. */
function asBraces(all: string, sign: string, list: string): string {
  const choices = list.replaceAll("|", ",");
  if (sign === "?") return `{,${choices}}`;
  if (sign === "@") return choices.includes(",") ? `{${choices}}` : choices;
  return sign.length !== 1 && list.includes("|") ? `${sign}{${choices}}` : all;
}

function numbers(_: string, from: string, to: string): string {
  const length = Math.abs(+to - +from) + 1;
  const all = Array.from({ length }, (_, step) => Math.min(+from, +to) + step);
  return `{${all.map((n) => `${n}`.padStart(from[0] === "0" ? from.length : 1, "0"))}}`;
}

/** Splits a list of patterns at the commas that stand outside braces, brackets and quotes. */
export function splitCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/(?<=(?:^|,) {0,8})(?:"[^"]*"|'[^']*')|[\w/*.-]+|\\?[^]/g)) {
    if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") depth--;
    if (token === "," && depth <= 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "")).filter(Boolean);
}
