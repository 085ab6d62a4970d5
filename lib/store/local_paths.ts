/** Questions about paths on this machine. */
import { isAbsolute, relative, sep } from "node:path";
import { statOf } from "./files.ts";
import { mayRead, realPath } from "./location.ts";

/** Where a path really leads. One outside Deno's permissions can only be taken by its name. */
export function visiblePath(path: string): string {
  return mayRead(path) ? realPath(path) : path;
}

/** Whether `path` is `folder`, or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Whether a regular file begins as a private key does, whatever its name. */
export function holdsPrivateKey(path: string): boolean {
  if (!statOf(path)?.isFile) return false;
  using file = Deno.openSync(path);
  const head = new Uint8Array(256);
  file.readSync(head);
  return /-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File/.test(new TextDecoder().decode(head));
}
