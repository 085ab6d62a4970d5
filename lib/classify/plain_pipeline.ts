import { isBuiltin, isKnown } from "./invoke.ts";

const MAX_CHARS = 1024;
const PLAIN_COMMAND = /^[\w./:=@,+%-]+( [\w./:=@,+%-]+)*$/;

/**
 * The commands of a pipeline in which every word stands for itself. Most commands are like this,
 * and for a process that classifies just one, warming up the parser is most of the work.
 */
export function plainPipeline(source: string): string[] | undefined {
  if (source.length > MAX_CHARS) return undefined;
  const stages = source.split(" | ");
  const plain = stages.every((stage) => {
    // A known name is no assignment, and `time` is the only one that is a keyword too.
    const [name] = stage.split(" ", 1);
    return PLAIN_COMMAND.test(stage) && name !== "time" && !name.includes("=") &&
      (isBuiltin(name) || isKnown(name));
  });
  return plain ? stages : undefined;
}
