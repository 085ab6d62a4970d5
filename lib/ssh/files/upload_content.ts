/** Sends the bytes of one file into an open remote file. */
import { MIB } from "../../base/bytes.ts";
import { free } from "../../base/memory.ts";
import { together } from "./budget.ts";
import { cutShort } from "./faults.ts";
import { bytesIn, missingPieces } from "./resume.ts";
import { type Handle, PIECE_BYTES, type Sftp } from "./sftp.ts";
import type { Attributes } from "./sftp_packets.ts";
import type { SftpPool } from "./sftp_pool.ts";
import { succeeds, unlessRefused } from "./sftp_requests.ts";
import type { Source, Sources } from "./shared/messages.ts";
import type { CopyTask } from "./task.ts";
import type { OpenFile } from "./upload_staging.ts";

const FSYNC = "fsync@openssh.com";
const MAX_FLUSHED_BYTES = 8 * MIB;

/** How a file is closed. */
export interface Closing {
  /** The path to name in a fault. */
  shown: string;
  /** The mode to set, if any. */
  mode?: number;
  flush: boolean;
}

/** What the server says of a file that was written, as far as it will. */
export type Written = Attributes & { durable?: boolean };

/** Whether to flush a new file. No old content is at stake, so a tree or a large file does not wait. */
export function isWorthFlushing({ request }: CopyTask<Sources>, { size }: Source): boolean {
  return !request.tree && size <= MAX_FLUSHED_BYTES;
}

/** Fills and closes `file`. */
export async function sendContent(
  task: CopyTask<Sources>,
  pool: SftpPool,
  source: Source,
  file: OpenFile,
  closing: Closing,
): Promise<Written> {
  const { size } = source;
  const { sftp, handle } = file;
  let closed: Promise<Written> | undefined;
  const closeOnce = () => closed ??= closeFile(file, source, closing);
  try {
    if (size > PIECE_BYTES) {
      await sendStriped(task, pool, source, file);
    } else if (size > 0) {
      await together(task.window, task.watch.stop, (start) =>
        start(size, async () => {
          const bytes = await task.local.read(source.id, 0, size);
          const written = pool.carrying(sftp, size, sftp.write(handle, 0, bytes));
          // Requests on one file are served in order, so all of them can share a round trip.
          closeOnce().catch(() => {});
          await written;
          free(bytes);
          task.advance(size);
        }));
    }
    return await closeOnce();
  } finally {
    if (!closed) sftp.close(handle).catch(() => {});
  }
}

/** Sets mode and times, closes the file, and checks its size. */
export async function closeFile(
  { sftp, handle, path }: OpenFile,
  { size, atime, mtime }: Source,
  { shown, mode, flush }: Closing,
): Promise<Written> {
  const flushes = flush && sftp.extensions.has(FSYNC);
  const [, durable, described] = await Promise.all([
    succeeds(sftp.setstat(handle, { mode, atime, mtime })),
    flushes && succeeds(sftp.extended(FSYNC, handle)),
    unlessRefused<Attributes | undefined>(sftp.fstat(handle), undefined),
    sftp.close(handle),
  ]);
  const found = described ?? await unlessRefused(sftp.stat(path), {}) ?? { size: 0 };
  if (found.size !== undefined && found.size !== size) throw cutShort(shown, found.size, size);
  return { ...found, durable };
}

/** Spreads the pieces over the channels. Each joins once it has opened the file too. */
async function sendStriped(
  task: CopyTask<Sources>,
  pool: SftpPool,
  { id, size }: Source,
  { sftp, path, handle, kept }: OpenFile,
): Promise<void> {
  const handles = new Map<Sftp, Handle>([[sftp, handle]]);
  const joining = new Map<Sftp, Promise<Handle | undefined>>();
  const isLong = size > sftp.channel.sendWindow;
  const send = async (offset: number, length: number) => {
    const bytes = await task.local.read(id, offset, length);
    for (const other of isLong ? pool.all : []) {
      if (other === sftp || joining.has(other)) continue;
      const join = (opened: Handle) => handles.set(other, opened).get(other);
      joining.set(other, other.open(path, "write").then(join, () => undefined));
    }
    const idlest = pool.idlest(handles.keys());
    await pool.carrying(idlest, length, idlest.write(handles.get(idlest)!, offset, bytes));
    free(bytes);
    task.advance(length);
  };
  const closeOthers = () =>
    Promise.all([...joining].map(async ([other, opening]) => {
      const opened = await opening;
      if (opened) await other.close(opened);
    }));
  task.advance(bytesIn(kept));
  try {
    await together(task.window, task.watch.stop, async (start) => {
      for (const [offset, length] of missingPieces(size, kept)) {
        await start(length, () => send(offset, length));
      }
    });
  } catch (cause) {
    closeOthers().catch(() => {});
    throw cause;
  }
  // A network file system may report a full disk only when the file is closed.
  await closeOthers();
}
