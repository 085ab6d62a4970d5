/** How much of each declared path a change backs up. Pure. */
import type { ChangeFile, Step } from "../../../schemas/change_file.ts";
import { classify } from "../../classify/classify.ts";
import { fileSteps, isBelow, namedFiles } from "./declared.ts";

/** Without `-n` or `-T`, `ln` writes into a folder that is at its destination. */
const LINK_INTO_FOLDER = /\bln\s+(?!\s|-\w*[nT])/;
const OUTSIDE_ONLY = /^(mkdir|rmdir|chmod|chown|chgrp|cd|sudo|systemctl)$/;

/**
 * The paths that commands are known to write. `shallow` are those that one only makes, removes when
 * empty, points elsewhere, or gives another owner or mode.
 */
export function commandWrites(steps: Step[]): Record<"shallow" | "deep", Set<string>> {
  const [shallow, deep] = [new Set<string>(), new Set<string>()];
  for (const step of steps) {
    if (!("exec" in step)) continue;
    const { programs, uses } = classify(step.exec);
    const staysOutside = programs.every((name) =>
      OUTSIDE_ONLY.test(name) || (name === "ln" && !LINK_INTO_FOLDER.test(step.exec))
    );
    for (const { path, access, recursive } of uses) {
      if (access !== "read") (staysOutside && !recursive ? shallow : deep).add(path);
    }
  }
  return { shallow, deep };
}

/** If one of these is a folder, what it holds is not the change's to back up or restore. */
export function shallowPaths(change: ChangeFile): Set<string> {
  const { shallow, deep } = commandWrites(change.steps);
  return shallow.difference(deep).difference(pathsOf(change, "sync"));
}

/** The symlinks that are only switched. What they lead to is not backed up. */
export function linkPaths(change: ChangeFile): Set<string> {
  return pathsOf(change, "link").difference(commandWrites(change.steps).deep)
    .difference(pathsOf(change, "upload", "edit", "sync"));
}

/** The synced folders that are backed up whole: `files` names them, or a command writes in them. */
export function wholeFolders(change: ChangeFile): Set<string> {
  const { shallow, deep } = commandWrites(change.steps);
  const named = deep.union(namedFiles(change));
  const written = [...shallow, ...deep];
  return new Set(
    pathsOf(change, "sync").values()
      .filter((folder) => named.has(folder) || written.some((path) => isBelow(path, folder))),
  );
}

function pathsOf(change: ChangeFile, ...kinds: string[]): Set<string> {
  const steps = fileSteps(change).filter((step) => kinds.some((kind) => kind in step));
  return new Set(steps.map(({ path }) => path));
}
