/** Searches a local tree by name. */
import { sep } from "node:path";

/** What lies below `top` and has a wanted name. Symlinks are not followed. */
export function findNames(
  top: string,
  isWanted: (name: string) => boolean,
): { path: string; isDirectory: boolean }[] {
  const found = [];
  const folders = [top];
  for (const folder of folders) {
    for (const { name, isDirectory } of entriesOf(folder)) {
      const path = folder + sep + name;
      if (isWanted(name)) found.push({ path, isDirectory });
      if (isDirectory) folders.push(path);
    }
  }
  return found;
}

/** What cannot be listed cannot be sent either, and the transfer says so itself. */
function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}
