/** What a change declares, with the defaults filled in. */
import { dirname } from "node:path/posix";
import type { ChangeFile, Step } from "../../../schemas/change_file.ts";
import type { PathUse } from "../../../schemas/classes.ts";
import { resolve } from "../../classify/paths.ts";
import { pathWord } from "../../remote/files.ts";

const DEFAULT_TIMEBOX_MS = 600_000;

/** A step that names the path it writes, with that path and its own number, from 1. */
export type FileStep = Exclude<Step, { exec: string }> & { number: number; path: string };

/** How long one call may take over a change. */
export function timeboxOf({ timebox_ms }: ChangeFile): number {
  return timebox_ms ?? DEFAULT_TIMEBOX_MS;
}

/** How a change becomes root or another account, if it does. */
export function accountOf({ sudo, as }: ChangeFile): { elevation?: "sudo"; as?: string } {
  return { elevation: sudo ? "sudo" : undefined, as };
}

/** The folders of the declared files, as shell words. */
export function folderWords(change: ChangeFile): string[] {
  return [...new Set(filesOf(change).map((path) => pathWord(dirname(path))))];
}

/** The paths of `files`. */
export function namedFiles({ files = [] }: ChangeFile): Set<string> {
  return new Set(files.map((path) => resolve(path)));
}

/** The paths of `files` and of the steps, once each, every folder before what it holds. */
export function filesOf(change: ChangeFile): string[] {
  return [...new Set([...namedFiles(change), ...fileSteps(change).map(({ path }) => path)])].sort();
}

/** The uploads, edits, links and syncs. */
export function fileSteps({ steps }: ChangeFile): FileStep[] {
  return steps.flatMap((step, at) => {
    if ("exec" in step) return [];
    const [what] = Object.values(step);
    return { ...step, number: at + 1, path: resolve("to" in what ? what.to : what.path) };
  });
}

/** What a step writes. */
export function writeOf(step: FileStep): PathUse {
  return { path: step.path, access: "write", recursive: "sync" in step };
}

/** What a step sends from this machine, if anything. */
export function sourceOf(step: Step): { from: string; exclude?: string[] } | undefined {
  return "upload" in step ? step.upload : "sync" in step ? step.sync : undefined;
}

/** Whether a path is inside a folder. */
export function isBelow(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

/** Whether a path is another, or is inside it. */
export function isAtOrBelow(path: string, other: string): boolean {
  return path === other || isBelow(path, other);
}

/** Whether two paths are the same, or one is inside the other. */
export function overlap(a: string, b: string): boolean {
  return isAtOrBelow(a, b) || isBelow(b, a);
}
