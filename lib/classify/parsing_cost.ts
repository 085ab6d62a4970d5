/** Shorter source is parsed quickly, whatever it holds. */
const SHORT = 1024;

/** The steps to charge for parsing: its time grows with the square of here-documents and nesting. */
export function parsingCost(source: string, maxDepth: number): number {
  if (source.length <= SHORT) return 0;
  let steps = 0, depth = 0;
  for (const [token] of source.matchAll(/<<|\$[({[]|[<>]\(|[)}\]]/g)) {
    if (token === "<<") steps += 16;
    else if (token.length === 1) depth = Math.max(0, depth - 1);
    else if (++depth > maxDepth) return Infinity;
    else steps += 4;
  }
  return steps;
}
