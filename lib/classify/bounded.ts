import { quote } from "../base/quote.ts";
import type { Site } from "./site.ts";

/**
 * Suggests the whole command again with one endless part replaced by `recipe`. There `{}` is that
 * part as written, less the options in `dropped`.
 */
export function suggestBounded(
  site: Site,
  program: string,
  recipe: string,
  dropped: string[] = [],
): void {
  const { analysis: { command, findings }, written = "" } = site;
  const words: string[] = written.match(/(?:[^\s"'\\]|\\.|"[^"]*"|'[^']*')+/gs) ?? [];
  const start = words.findIndex((word) => word === program || word.endsWith(`/${program}`));
  const whole = findings.bounded ?? command;
  if (site.timed || start < 0 || !whole.includes(written)) return;
  const kept = words.slice(start).flatMap((word) => {
    if (dropped.includes(word.split("=")[0])) return [];
    if (!/^-\w+$/.test(word)) return [word];
    const letters = [...word.slice(1)].filter((letter) => !dropped.includes(`-${letter}`));
    return letters.length > 0 ? [`-${letters.join("")}`] : [];
  });
  const part = recipe.replace("{}", () => kept.join(" "));
  const limited = [...words.slice(0, start), part.trim()].join(" ");
  // An equal command that got its limit earlier must not get a second one.
  const pieces = limited.includes(written) ? whole.split(limited) : [whole];
  const at = pieces.findIndex((piece) => piece.includes(written));
  if (at >= 0) pieces[at] = pieces[at].replace(written, () => limited);
  findings.bounded = pieces.join(limited);
}

/** Suggests a time limit for the whole command when `loop`, as written, has no way to end. */
export function suggestTimeout(site: Site, loop: string): void {
  const endless = /^(while\s+(true|:|sleep [\d.]+\w?)|until\s+false)\s*[;\n]/.test(loop) &&
    !/\b(break|exit|return)\b/.test(loop);
  const { command, findings } = site.analysis;
  if (endless && !site.timed) findings.bounded = `timeout 10 bash -c ${quote(command)}`;
}
