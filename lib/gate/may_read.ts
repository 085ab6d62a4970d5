/** A diff shows a file's content, so it must be no way around the policy on reading that file. */
import type { Host } from "../../schemas/host.ts";
import { brokenFile, evaluate } from "./evaluate.ts";
import { type GateRequest, loadRequest } from "./request.ts";

/** Gives a function that says whether this caller's `file read` of a path would go through unasked. */
export function readChecker(
  { action, targets }: GateRequest,
): (path: string, host: Host) => Promise<boolean> {
  const reads = new Map<string, Promise<GateRequest>>();
  return async (path, host) => {
    const read = await reads.getOrInsertComputed(path, () =>
      loadRequest({
        operation: "file-read",
        effects: [{ kind: "path", path, access: "read", recursive: false }],
        elevation: action.elevation,
        as: action.as,
      }, targets));
    return !read.changes && !brokenFile(read) &&
      evaluate(read, [host]).decision.verdict === "allow";
  };
}
