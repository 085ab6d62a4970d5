/** The folders around the caller: the working directory, its workspace, its project and the home. */
import { join } from "node:path";
import type { Context } from "../base/context.ts";
import { ancestors, homeDir, isVisibleFolder, localPath } from "./location.ts";

/** The working directory with its symlinks resolved, as the paths of transfers are. */
export function realCwd(context: Context): string {
  return context.cwd === undefined ? Deno.cwd() : realFolder(localPath(".", context));
}

/** The nearest folder, from the working directory upward, that has a `.ssh-cli/`. */
export function findWorkspace(context: Context): string | undefined {
  return ancestors(localPath(".", context)).find((dir) => isVisibleFolder(join(dir, ".ssh-cli")));
}

/** The workspace, or else the working directory, which a first write turns into one. */
export function workspaceOrCwd(context: Context): string {
  return findWorkspace(context) ?? localPath(".", context);
}

/** The folder that the relative patterns of global rules start from. */
export function projectRoot(context: Context): string {
  const cwd = realCwd(context);
  const home = knownHome();
  const isRoot = (dir: string) =>
    [".ssh-cli", ".chatcli", ".git"].some((name) => isVisibleFolder(join(dir, name)));
  return ancestors(cwd).find((dir) => dir !== home && isRoot(dir)) ?? cwd;
}

/** The home, if it is known. A call with its own store needs none. */
export function knownHome(): string | undefined {
  try {
    return realFolder(homeDir());
  } catch {
    return undefined;
  }
}

/** A folder with its symlinks resolved, as far as it can be seen. */
export function realFolder(dir: string): string {
  return isVisibleFolder(dir) ? Deno.realPathSync(dir) : dir;
}
