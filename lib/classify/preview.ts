// What can be told from shell source before it is parsed.

import { isBuiltin, isKnown } from "./invoke.ts";

const SHORT = 1024;
const PLAIN_COMMAND = /^[\w./:=@,+%-]+( [\w./:=@,+%-]+)*$/;

/**
 * The commands of a pipeline in which every word stands for itself. Most commands are like this,
 * and for a process that classifies just one, warming up the parser is most of the work.
 */
export function plainPipeline(source: string): string[] | undefined {
  if (source.length > SHORT) return undefined;
  const stages = source.split(" | ");
  const plain = stages.every((stage) => {
    // A known name is no assignment, and `time` is the only one that is a keyword too.
    const [name] = stage.split(" ", 1);
    return PLAIN_COMMAND.test(stage) && name !== "time" && !name.includes("=") &&
      (isBuiltin(name) || isKnown(name));
  });
  return plain ? stages : undefined;
}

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
