/** Finds the secrets that are known by their own shape, or by their place in a command or a file. */
import type { HasWord } from "./hints.ts";
import { ARGUMENTS } from "./shapes/arguments.ts";
import { FILES } from "./shapes/files.ts";
import { GUESSES } from "./shapes/guesses.ts";
import type { Shape } from "./shapes/shape.ts";
import { PRIVATE_KEYS, TOKENS } from "./shapes/tokens.ts";
import { URLS } from "./shapes/urls.ts";
import { lineBefore, type Span } from "./span.ts";
import { isStandIn } from "./values.ts";

const SHAPES: Shape[] = [TOKENS, PRIVATE_KEYS, URLS, ARGUMENTS, FILES, GUESSES].flat();

/** The secrets that a text holds in a known shape. */
export function findShaped(text: string, has: HasWord): Span[] {
  const spans: Span[] = [];
  for (const shape of SHAPES) {
    if (!shape.hints.some(has) || shape.also?.some(has) === false) continue;
    const { pattern, flags = "", test } = shape;
    const matches = new RegExp(typeof pattern === "string" ? pattern : pattern(), `dg${flags}`);
    for (let match; (match = matches.exec(text));) {
      let [start, end] = match.indices!.at(-1)!;
      const isQuoted = `"'`.includes(text[start]) && text[end - 1] === text[start];
      if (isQuoted) [start, end] = [start + 1, end - 1];
      const secret = text.slice(start, end);
      if (test ? test(secret, lineBefore(text, start)) : !isStandIn(secret)) {
        spans.push({ start, end });
      }
    }
  }
  return spans;
}
