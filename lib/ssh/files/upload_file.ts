/** Sends one file over SFTP: into a temporary file, which is checked and then put in its place. */
import { explainWrite } from "./faults.ts";
import { bytesIn } from "./resume.ts";
import type { Sftp } from "./sftp.ts";
import type { SftpPool } from "./sftp_pool.ts";
import { succeeds } from "./sftp_requests.ts";
import type { Source, Sources } from "./shared/messages.ts";
import { isUnchanged } from "./shared/mode.ts";
import type { Tally } from "./shared/tally.ts";
import type { CopyTask } from "./task.ts";
import { isWorthFlushing, sendContent } from "./upload_content.ts";
import type { Place } from "./upload_place.ts";
import { type Landed, replaceByShell, writeInPlace } from "./upload_replace.ts";
import { discard, type OpenFile, stage } from "./upload_staging.ts";

/** Whatever goes wrong, `place` holds the old file or the whole new one, unless `atomic` is false. */
export async function uploadFile(
  task: CopyTask<Sources>,
  pool: SftpPool,
  source: Source,
  place: Place,
  sftp: Sftp = pool.idlest(),
): Promise<Partial<Tally>> {
  const { size, mode, mtime } = source;
  if (task.request.skip_unchanged && isUnchanged(source, place.existing)) {
    task.advance(size);
    return { unchanged: 1 };
  }
  let staged: OpenFile | undefined;
  try {
    staged = await stage(task, sftp, source, place);
    const landed = staged
      ? await sendStaged(task, pool, source, place, staged)
      : await writeInPlace(task, pool, source, place);
    return {
      files: 1,
      bytes: size,
      resumed_bytes: bytesIn(staged?.kept ?? []),
      replaced: landed.replaced ? 1 : 0,
      mode_preserved: landed.mode !== undefined && (landed.mode & 0o7777) === mode,
      mtime_preserved: landed.mtime === mtime,
      verified: landed.size !== undefined,
      durable: landed.durable,
      atomic: landed.atomic,
    };
  } catch (cause) {
    if (staged && !task.partials.has(staged.path)) await discard(task, staged.sftp, staged.path);
    throw explainWrite(cause, place.path);
  }
}

async function sendStaged(
  task: CopyTask<Sources>,
  pool: SftpPool,
  source: Source,
  place: Place,
  staged: OpenFile,
): Promise<Landed> {
  const { sftp } = staged;
  const { path, existing, hidden } = place;
  const { size, mode } = source;
  const { in_folder } = staged;
  const flush = existing ? !in_folder : isWorthFlushing(task, source);
  const closing = { shown: path, mode: existing ? undefined : mode, flush };
  const written = await sendContent(task, pool, source, staged, closing);
  task.watch.stop.throwIfAborted();
  // The plain rename replaces nothing, so it also tells whether a hidden place is free.
  if (!existing && await succeeds(sftp[hidden ? "rename" : "renameOver"](staged.path, path))) {
    task.temporary.delete(staged.path);
    return written;
  }
  const same_mode = existing?.mode !== undefined && (existing.mode & 0o7777) === mode;
  const file = { staged: staged.path, path, mode, size, in_folder, same_mode };
  const done = await replaceByShell(task, file);
  return done
    ? {
      ...written,
      // The script flushes what was staged in a folder.
      durable: written.durable || Boolean(in_folder),
      mode: done.mode,
      mtime: done.dated ? written.mtime : undefined,
      replaced: done.existed,
    }
    : await writeInPlace(task, pool, source, place, staged.path);
}
