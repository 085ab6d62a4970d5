/** OpenSSH's patterns: `*` and `?`, and lists in which one `!` outweighs every match. */

/** Whether a pattern stands for one name only. */
export function isLiteral(pattern: string): boolean {
  return !/^!|[*?]/.test(pattern);
}

/**
 * Whether a name matches a list of patterns.
 *
 * @example Usage
 * ```ts
 * import { equal } from "node:assert/strict";
 * equal(matchesList(["web?", "!web2"], "web1"), true);
 * equal(matchesList(["web?", "!web2"], "web2"), false);
 * equal(matchesList(["web?"], "web"), false);
 * ```
 */
export function matchesList(patterns: string[], name: string): boolean {
  return patterns.some((pattern) => pattern[0] !== "!" && matches(pattern, name)) &&
    !patterns.some((pattern) => pattern[0] === "!" && matches(pattern.slice(1), name));
}

/** Goes back to the latest star only, so that no pattern takes exponential time. */
function matches(pattern: string, name: string): boolean {
  let [at, star, retry] = [0, -1, 0];
  for (let index = 0; index < name.length;) {
    if (pattern[at] === "*") [star, retry] = [++at, index];
    else if (pattern[at] === "?" || pattern[at] === name[index]) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star, ++retry];
  }
  return /^\**$/.test(pattern.slice(at));
}
