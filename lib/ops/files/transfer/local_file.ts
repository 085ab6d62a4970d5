/** Looks at, reads and writes the caller's own files, for transfers. */
import { dirname, join } from "node:path";
import type { FileKind } from "../../../../schemas/transfers.ts";
import { cancelPoint } from "../../../base/abortable.ts";
import { MIB } from "../../../base/bytes.ts";
import { changed } from "../../../ssh/files/shared/faults.ts";
import type { Meta } from "../../../ssh/files/shared/messages.ts";
import { modeOfCopy } from "../../../ssh/files/shared/mode.ts";
import { child } from "../../../ssh/files/shared/names.ts";
import type { Tally } from "../../../ssh/files/shared/tally.ts";
import { type TreeEntry, treeLimits } from "../../../ssh/files/shared/tree.ts";
import { ifExists, writeAll, writing } from "../../../store/files.ts";

/** What kind of thing a local file is. */
export function localKind({ isFile, isDirectory, isSymlink }: Deno.FileInfo): FileKind {
  return isFile ? "file" : isDirectory ? "dir" : isSymlink ? "symlink" : "other";
}

/** What has this name, if anything. A symlink is not followed. */
export function kindAt(path: string): FileKind | undefined {
  return ifExists(() => localKind(Deno.lstatSync(path)));
}

/** The facts of a local file. */
export function localMeta({ size, mode, mtime, atime, isFile }: Deno.FileInfo): Meta {
  const seconds = (time: Date | null) => Math.floor((time?.getTime() ?? Date.now()) / 1000);
  return {
    size: isFile ? size : 0,
    mode: mode! & 0o7777,
    mtime: seconds(mtime),
    atime: seconds(atime),
  };
}

/** Reads `length` bytes at `offset`, or fewer at the end of the file. */
export function readAt(file: Deno.FsFile, offset: number, length: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  file.seekSync(offset, Deno.SeekMode.Start);
  let filled = 0;
  for (let count; filled < length && (count = file.readSync(bytes.subarray(filled)));) {
    filled += count;
  }
  return bytes.subarray(0, filled);
}

/** The entries below `root` that `select` takes, level by level. No symlink is followed. */
export async function walkLocal(
  root: string,
  select: (entry: TreeEntry, info?: Deno.FileInfo) => boolean,
  signal?: AbortSignal,
): Promise<TreeEntry[]> {
  const selected: TreeEntry[] = [{ path: "", kind: "dir" }];
  const checkLimits = treeLimits(root);
  const checkCancel = cancelPoint(signal);
  for (const { path: folder, kind } of selected) {
    if (kind !== "dir") continue;
    const dir = join(root, folder);
    for (
      const name of ifExists(() => Array.from(Deno.readDirSync(dir), ({ name }) => name).sort()) ??
        []
    ) {
      await checkCancel();
      checkLimits(folder);
      const path = child(folder, name);
      const info = ifExists(() => Deno.lstatSync(child(dir, name)));
      if (!info && !name.includes("\uFFFD")) throw changed(root);
      const entry: TreeEntry = info
        ? { path, kind: localKind(info) }
        : { path, kind: "other", unusable: "not_utf8" };
      if (select(entry, info)) selected.push(entry);
    }
  }
  return selected.slice(1);
}

/** Makes a file that only this account can read. */
export function openPrivate(path: string): Deno.FsFile {
  return Deno.openSync(path, { read: true, write: true, createNew: true, mode: 0o600 });
}

/** Makes `to` hold what `from` does. It is cut to length last, so that it needs no new space. */
export function copyContent(from: Deno.FsFile, to: Deno.FsFile): void {
  const { size } = from.statSync();
  to.seekSync(0, Deno.SeekMode.Start);
  for (let at = 0; at < size; at += MIB) writeAll(to, readAt(from, at, Math.min(MIB, size - at)));
  to.truncateSync(size);
}

/** Makes the folders above a path. */
export function makeParents(path: string): void {
  writing(path, undefined, () => Deno.mkdirSync(dirname(path), { recursive: true }));
}

/** Sets the mode and times of a new file or folder, and says which took. */
export function applyMeta(path: string, meta: Partial<Meta>, usualMode: number): Partial<Tally> {
  const isSet = succeeds(() => Deno.chmodSync(path, modeOfCopy(meta.mode ?? usualMode)));
  return {
    mode_preserved: isSet && meta.mode !== undefined,
    mtime_preserved: applyTimes(path, meta),
  };
}

/** Gives whether the times were known, and could be set. */
export function applyTimes(path: string, { mtime, atime }: Partial<Meta>): boolean {
  return mtime !== undefined && succeeds(() => Deno.utimeSync(path, atime ?? mtime, mtime));
}

/** Whether `work` ends without a throw. */
export function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
