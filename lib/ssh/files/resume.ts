/**
 * Finds the parts of a file that need not travel again. Pieces are written out of order, so what
 * an interruption leaves has holes, and every block is compared by its hash.
 */
import { MIB } from "../../bytes.ts";
import { quote } from "../../shell/quote.ts";
import type { LocalFiles } from "../../transfer/messages.ts";
import type { Job } from "./job.ts";
import { PIECE_BYTES } from "./sftp.ts";
import { Script } from "./shell.ts";

/** A stretch of a file. */
export type Span = [offset: number, length: number];

/** Two files to compare. */
export interface Comparison {
  /** The local file's number. */
  id: number;
  remote: string;
  /** How many bytes both have. */
  length: number;
  /** The remote file counts only if it is the account's own. Another's could be a trap. */
  owned?: boolean;
}

/** The blocks, in order, that are the same on both sides. */
export async function matchingBlocks(job: Job<LocalFiles>, files: Comparison): Promise<Span[]> {
  const block = Math.min(16, Math.ceil(files.length / (128 * MIB))) * MIB;
  const count = Math.floor(files.length / block);
  if (!count) return [];
  const same: Span[] = [];
  let index = 0;
  using script = await Script.start(job.watch, hashing(files, block, count), true)
    .catch(() => undefined);
  script?.channel.end();
  for (let line; index < count && (line = await script?.line()) !== undefined;) {
    const hash = line.match(/\b[0-9a-f]{64}\b/)?.[0];
    if (!hash) continue;
    const offset = block * index++;
    if (hash === await job.local.hash(files.id, offset, block)) same.push([offset, block]);
  }
  job.watch.stop.throwIfAborted();
  if (index === 0) {
    job.hooks.warn?.(`${job.watch.link.name} cannot check ${files.remote}, so all of it is copied`);
  }
  return same;
}

/** The pieces of a file of `size` bytes that lie outside `kept`. */
export function* missingPieces(size: number, kept: Span[]): Generator<Span> {
  let at = 0;
  for (const [offset, length] of [...kept, [size, 0]]) {
    for (; at < offset; at += PIECE_BYTES) yield [at, Math.min(PIECE_BYTES, offset - at)];
    at = offset + length;
  }
}

/** How many bytes the spans cover. */
export function bytesIn(spans: Span[]): number {
  return spans.reduce((sum, [, length]) => sum + length, 0);
}

function hashing({ remote, owned }: Comparison, block: number, count: number): string {
  return `f=${quote(remote)}
[ -f "$f" ] && [ ${owned ? "-O" : "-r"} "$f" ] || exit
for sum in sha256sum "shasum -a 256" sha256 "openssl dgst -sha256" ""; do
  $sum </dev/null >/dev/null 2>&1 && break
done
i=0
while [ "$sum" ] && [ $i -lt ${count} ]; do
  dd if="$f" bs=${block} skip=$i count=1 2>/dev/null | $sum || exit
  i=$((i + 1))
done`;
}
