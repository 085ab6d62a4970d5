/** Bounded reads and atomic writes: the ground that every stored file stands on. */
import { basename, dirname, join } from "node:path";
import type { ErrorCode } from "../../schemas/error_codes.ts";
import { concat, exactText, KIB, utf8 } from "../base/bytes.ts";
import { Fault, toFault } from "../base/fault.ts";

/** Runs `read`, giving `undefined` when its file does not exist. */
export function ifExists<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (cause) {
    const { NotFound, NotADirectory } = Deno.errors;
    if (cause instanceof NotFound || cause instanceof NotADirectory) return undefined;
    throw toFault(cause);
  }
}

/** What a path leads to, if anything. */
export function statOf(path: string): Deno.FileInfo | undefined {
  return ifExists(() => Deno.statSync(path));
}

/**
 * What changes when a file does. The time of the last change cannot be set back, but Deno gives it
 * in whole seconds only.
 */
export function versionOf(info: Deno.FileInfo | undefined): string {
  if (!info) return "absent";
  return `${info.ino} ${info.size} ${info.mtime?.getTime()} ${info.ctime?.getTime()}`;
}

/** Whether a path is a symlink, whatever it leads to. */
export function isSymlink(path: string): boolean {
  return ifExists(() => Deno.lstatSync(path))?.isSymlink === true;
}

/** Whether other accounts have any right to a file. */
export function isOpenToOthers(path: string): boolean {
  return ((statOf(path)?.mode ?? 0) & 0o077) !== 0;
}

/** What a folder holds: nothing, if it is not there. */
export function entriesIn(dir: string): Deno.DirEntry[] {
  return ifExists(() => [...Deno.readDirSync(dir)]) ?? [];
}

/** Reads a file or pipe of at most `limit` bytes. A larger one is the fault `code`. */
export function readBytes(
  path: string,
  limit: number,
  code: ErrorCode = "config",
): Uint8Array | undefined {
  using file = ifExists(() => Deno.openSync(path));
  return file && readOpenFile(file, path, limit, code);
}

/** Like {@linkcode readBytes}, for a file that is open already. */
export function readOpenFile(
  file: Deno.FsFile,
  path: string,
  limit: number,
  code: ErrorCode,
): Uint8Array {
  const { size, isDirectory } = file.statSync();
  if (isDirectory) throw new Fault(code, `${path} is a folder`, { suggestion: "Name a file." });
  const chunks: Uint8Array[] = [];
  for (let total = 0; Math.max(size, total) <= limit;) {
    const chunk = new Uint8Array(Math.max(size - total, 4 * KIB));
    const count = file.readSync(chunk);
    if (count === null) return chunks.length === 1 ? chunks[0] : concat(chunks);
    chunks.push(chunk.subarray(0, count));
    total += count;
  }
  throw new Fault(code, `${path} is larger than the limit of ${limit} bytes`, {
    suggestion: "Check that this is the right file, or split it.",
  });
}

/** Like {@linkcode readBytes}, for UTF-8 text. A BOM is dropped. */
export function readText(
  path: string,
  limit: number,
  code: ErrorCode = "config",
): string | undefined {
  const bytes = readBytes(path, limit, code);
  if (!bytes) return undefined;
  const text = exactText(bytes);
  if (text !== undefined && !text.includes("\0")) return text.replace(/^\uFEFF/, "");
  throw new Fault(code, `${path} is not UTF-8 text`, { suggestion: "Save it as UTF-8." });
}

/** Reads a text file that the caller named, and which must therefore exist. */
export function requireText(path: string, limit: number): string {
  const text = readText(path, limit, "invalid_argument");
  if (text === undefined) throw fileNotFound(path);
  return text;
}

/** The fault for a missing file, local or remote. */
export function fileNotFound(path: string): Fault {
  return new Fault("file_not_found", `file not found: ${path}`, { suggestion: "Check the path." });
}

/** How {@linkcode writeAtomic} writes. */
export interface WriteOptions {
  /** Default 0600. */
  mode?: number;
  /** The caller holds the file's lock, so a temporary file left by a crash can be reused. */
  locked?: boolean;
  /** The fault for a failure. Default `cannot_write`. */
  code?: ErrorCode;
}

/** Replaces a file durably, through a symlink: a crash leaves the old content or the new. */
export function writeAtomic(
  path: string,
  data: string | Uint8Array,
  { mode = 0o600, locked = false, code }: WriteOptions = {},
): void {
  const target = isSymlink(path) && statOf(path) ? Deno.realPathSync(path) : path;
  const dir = dirname(target);
  const temp = join(dir, `.${basename(target)}.${locked ? "new" : crypto.randomUUID()}.tmp`);
  writing(path, code, () => {
    makeFolder(dir);
    removeFile(temp);
    try {
      {
        using file = Deno.openSync(temp, { write: true, createNew: true, mode });
        writeAll(file, typeof data === "string" ? utf8(data) : data);
        file.syncSync();
      }
      Deno.renameSync(temp, target);
    } catch (cause) {
      removeFile(temp);
      throw cause;
    }
    syncFolder(dir);
  });
}

/** Writes all of `bytes`, however few each system call takes. */
export function writeAll(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
}

/** Makes a rename or a new file in this folder survive a power cut. */
export function syncFolder(dir: string): void {
  using folder = Deno.openSync(dir);
  folder.syncSync();
}

/** Creates a private folder and its parents. */
export function makeFolder(dir: string): void {
  Deno.mkdirSync(dir, { recursive: true, mode: 0o700 });
}

/** Removes a file, if it is there. */
export function removeFile(path: string): void {
  ifExists(() => Deno.removeSync(path));
}

/** Runs `write`, reporting any failure as one to write `path`. */
export function writing<T>(path: string, code: ErrorCode | undefined, write: () => T): T {
  try {
    return write();
  } catch (cause) {
    throw new Fault(code ?? "cannot_write", `cannot write ${path}: ${toFault(cause).message}`, {
      suggestion: "Check the folder's permissions and free space.",
      cause,
    });
  }
}
