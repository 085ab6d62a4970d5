/** The ids of records, which are also their file names. */
import { entriesIn } from "./files.ts";

const ID = /^[0-9a-f]{12}$/;

/** A new id. */
export function newId(): string {
  return crypto.getRandomValues(new Uint8Array(6)).toHex();
}

/** Whether a text can be an id, and is therefore safe in a path. */
export function isId(text: string): boolean {
  return ID.test(text);
}

/** The ids of the files in a folder that have this extension. */
export function idsIn(dir: string, extension: string): string[] {
  return entriesIn(dir)
    .filter(({ name }) => name.endsWith(extension))
    .map(({ name }) => name.slice(0, -extension.length))
    .filter(isId);
}
