/** Names and paths that both sides of a transfer agree on. */
import { MIB } from "../bytes.ts";

/** How many folders deep a tree may be. */
export const MOST_DEPTH = 64;

const SUFFIX = ".ssh-cli.partial";
const NOT_ON_WINDOWS = /[\\:*?"<>|\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/iu;

/** `name` inside `folder`. Nothing is resolved, as only the server knows where `..` leads. */
export function child(folder: string, name: string): string {
  if (folder === "" || name === "") return folder + name;
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/**
 * Whether a name from a server can only mean one entry of the folder that it is put in.
 *
 * @example Usage
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * deepEqual(["a b", "..", "a/b"].map((name) => isSafeName(name)), [true, false, false]);
 * ```
 */
export function isSafeName(name: string, os: string = Deno.build.os): boolean {
  return !/^\.{0,2}$|[/\0]/.test(name) && !(os === "windows" && NOT_ON_WINDOWS.test(name));
}

/** A name that nobody can guess, and that fits however long the real name is. */
export function temporaryName(): string {
  return `.${crypto.randomUUID()}${SUFFIX}`;
}

/** The file that a later call with `resume` looks for. */
export function partialName(path: string): string {
  return path + SUFFIX;
}

/** Whether a file's temporary copy is worth keeping when its transfer fails. */
export function isResumable(
  { resume }: { resume?: boolean },
  { size }: { size?: number },
): boolean {
  return resume === true && size !== undefined && size > MIB;
}
