/** Reads a stretch of a remote file, however little the server gives at a time. */
import type { Handle, Sftp } from "./sftp.ts";

/** An open remote file, and where its bytes go. They come in any order. */
export interface Flow {
  sftp: Sftp;
  handle: Handle;
  take(offset: number, bytes: Uint8Array): Promise<void> | void;
}

/** Gives how many bytes there were, which is fewer than `length` only at the end of the file. */
export async function readSpan(flow: Flow, offset: number, length: number): Promise<number> {
  const { sftp, handle } = flow;
  if (length > sftp.limits.read) {
    const half = Math.ceil(length / 2);
    const [front, back] = await Promise.all([
      readSpan(flow, offset, half),
      readSpan(flow, offset + half, length - half),
    ]);
    return front < half ? front : front + back;
  }
  let count = 0;
  while (count < length) {
    const bytes = await sftp.read(handle, offset + count, length - count);
    const received = Math.min(bytes?.length ?? 0, length - count);
    if (received === 0) break;
    await flow.take(offset + count, bytes!.subarray(0, received));
    count += received;
  }
  return count;
}
