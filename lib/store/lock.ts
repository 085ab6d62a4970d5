/** Locks between processes. */
import { dirname } from "node:path";
import type { ErrorCode } from "../../schemas/error_codes.ts";
import { sleep } from "../base/abortable.ts";
import { utf8 } from "../base/bytes.ts";
import { Fault } from "../base/fault.ts";
import { makeFolder, statOf, writing } from "./files.ts";

/** How {@linkcode lock} waits. A Context will do. */
export interface LockOptions {
  /** Ends the wait, after a moment in which a cancelled call can still write its records. */
  signal?: AbortSignal;
  /** How long one holder may keep the lock. Default 10 seconds. */
  wait_ms?: number;
  /** The fault if the lock's file cannot be made. Default `cannot_write`. */
  code?: ErrorCode;
}

/** How long one holder may keep a lock before those that wait give up. */
export const LOCK_WAIT_MS = 10_000;
const CANCELLED_WAIT_MS = 1000;
/** The longest wait for a lock that keeps changing hands. */
const MAX_WAIT_MS = 120_000;
/** A lock's file holds its holder's process id and a mark of this turn, padded to this length. */
const HOLDER_BYTES = 32;

/**
 * Takes the exclusive lock `<path>.lock`. The system frees it when its holder dies. One that a
 * stopped process holds is the fault `conflict`.
 */
export async function lock(
  path: string,
  { signal, wait_ms = LOCK_WAIT_MS, code }: LockOptions = {},
): Promise<Disposable> {
  const name = `${path}.lock`;
  using owned = new DisposableStack();
  const file = owned.use(writing(path, code, () => openLock(name)));
  const begun = performance.now();
  let [holder, since] = ["", begun];
  while (!file.tryLockSync(true)) {
    const now = performance.now();
    const seen = holderOf(file);
    if (seen !== holder) [holder, since] = [seen, now];
    if (now - begun > CANCELLED_WAIT_MS) signal?.throwIfAborted();
    if (now - since >= wait_ms || now - begun > MAX_WAIT_MS) {
      const pid = /^\d+/.exec(holder)?.[0];
      throw new Fault(
        "conflict",
        `${pid ? `process ${pid}` : "a process"} holds the lock ${name}`,
        { suggestion: "If it is suspended, let it go on or end it. Then repeat the call." },
      );
    }
    await sleep(Math.min(20, 1 + (now - begun) / 10));
  }
  // Closing alone would not free it while a child that is just starting still shares the file.
  owned.defer(() => file.unlockSync());
  setHolder(file, `${Deno.pid} ${begun.toFixed(3)}`);
  // Left there, the id would be blamed when another program takes the lock.
  owned.defer(() => setHolder(file, ""));
  return owned.move();
}

function setHolder(file: Deno.FsFile, holder: string): void {
  try {
    file.seekSync(0, Deno.SeekMode.Start);
    file.writeSync(utf8(holder.padEnd(HOLDER_BYTES)));
  } catch {
    // On a full or read-only disk the lock holds all the same, without a name.
  }
}

/** A file that can only be read can still be locked, so a read-only store stops no reader. */
function openLock(name: string): Deno.FsFile {
  try {
    makeFolder(dirname(name));
    return Deno.openSync(name, { read: true, write: true, create: true, mode: 0o600 });
  } catch (cause) {
    if (statOf(name)?.isFile) return Deno.openSync(name);
    throw cause;
  }
}

function holderOf(file: Deno.FsFile): string {
  const bytes = new Uint8Array(HOLDER_BYTES);
  file.seekSync(0, Deno.SeekMode.Start);
  file.readSync(bytes);
  return new TextDecoder().decode(bytes);
}
