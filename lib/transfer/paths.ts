/** Turns the paths that a caller typed into those that are judged and used. */
import { basename, normalize } from "node:path/posix";
import type { PathUse } from "../../schemas/classes.ts";
import type { Effect } from "../../schemas/plan.ts";
import { resolve } from "../classify/paths.ts";
import { Fault } from "../fault.ts";
import { isSafeName } from "./names.ts";

/**
 * A remote path as the server gets it. `..` is resolved here, so that the server acts on the path
 * that the policy judged. SFTP knows no `~`, but starts in the home folder.
 *
 * @example Usage
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * deepEqual(["~/a/", "~", "/etc//x/../y"].map(remotePath), ["a", ".", "/etc/y"]);
 * ```
 */
export function remotePath(typed: string): string {
  if (typed === "" || /\p{Cc}/u.test(typed) || !typed.isWellFormed()) {
    throw new Fault("invalid_argument", "a remote path is empty or has a control character", {
      suggestion: "Check the path.",
    });
  }
  return normalize(typed.replace(/^~(?=\/|$)/, ".")).replace(/(?<=.)\/$/, "");
}

/** What the gate judges of a use of a {@linkcode remotePath}. */
export function remoteEffect(path: string, access: PathUse["access"], recursive = false): Effect {
  const judged = resolve(path.startsWith("/") ? path : `./${path}`);
  return { kind: "path", path: judged, access, recursive };
}

/** The names that sources get in a folder. Two that would overwrite each other are refused. */
export function distinctNames(
  paths: string[],
  nameOf: (path: string) => string = basename,
): string[] {
  const taken = new Map<string, string>();
  for (const path of paths) {
    const name = nameOf(path);
    if (!isSafeName(name)) {
      throw new Fault("invalid_argument", `${path} has no name that a file could take`, {
        suggestion: "Name a file.",
      });
    }
    if (taken.has(name)) {
      throw new Fault("invalid_argument", `${taken.get(name)} and ${path} have the same name`, {
        suggestion: "Copy them in separate calls, or to different folders.",
      });
    }
    taken.set(name, path);
  }
  return [...taken.keys()];
}
