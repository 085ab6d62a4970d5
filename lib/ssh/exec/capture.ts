/** Keeps the head and the tail of an output, in bounded memory. */
import { MIB } from "../../base/bytes.ts";
import { CONTEXT_CHARS } from "../../base/masking/span.ts";
import { free } from "../../base/memory.ts";
import { give } from "../../base/worker_channel.ts";

/** What was kept of one output. */
export interface Captured {
  /** All of it, or its head and its tail. */
  parts: Uint8Array[];
  /** How many bytes there were in all. */
  bytes: number;
  cut?: Cut;
}

/** Where an output was cut. A secret that lies across the cut is found by what was next to it. */
export interface Cut {
  after_head: Uint8Array;
  /** The line that stands for what was left out. */
  mark: string;
  before_tail: Uint8Array;
}

const MAX_KEPT_BYTES = 16 * MIB;

/** Room for the line that marks the cut. A limit that is too small to spare it gets no mark. */
const MARK_CHARS = 48;

/** Collects an output of any length, keeping at most `limit` characters; 0 is the most possible. */
export class Capture {
  readonly #limit: number;
  /** The bytes that half of the limit can take. */
  readonly #half: number;
  /** What is kept of each end. */
  readonly #side: number;
  /** The head, and then the tail, in which new bytes go round over the oldest. */
  #buffer = new Uint8Array(0);
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit || Infinity;
    this.#half = Math.min(2 * this.#limit + 4, MAX_KEPT_BYTES / 2);
    this.#side = this.#half + CONTEXT_CHARS;
  }

  add(bytes: Uint8Array): void {
    const [needed, most] = [this.#total + bytes.length, 2 * this.#side];
    if (this.#buffer.length < Math.min(needed, most)) {
      const grown = new Uint8Array(Math.min(2 * needed, most));
      grown.set(this.#buffer);
      free(this.#buffer);
      this.#buffer = grown;
    }
    while (bytes.length > 0) {
      const at = this.#place();
      const part = bytes.subarray(0, most - at);
      this.#buffer.set(part, at);
      this.#total += part.length;
      bytes = bytes.subarray(part.length);
    }
  }

  /** What was kept. Nothing may be added afterwards. */
  finish(): Captured {
    const captured = this.#kept();
    free(this.#buffer);
    return captured;
  }

  /** Where the next byte goes. */
  #place(): number {
    return this.#total < this.#side ? this.#total : this.#side + this.#total % this.#side;
  }

  #kept(): Captured {
    const [kept, bytes, half] = [this.#buffer.subarray(0, this.#total), this.#total, this.#half];
    if (bytes > kept.length) rotate(kept.subarray(this.#side), this.#place() - this.#side);
    if (bytes <= 2 * half && headOf(kept, this.#limit).length === bytes) {
      return { parts: [give(kept.slice())], bytes };
    }
    const marked = this.#limit >= 4 * MARK_CHARS;
    const room = this.#limit - (marked ? MARK_CHARS : 0);
    const head = headOf(kept.subarray(0, half), Math.ceil(room / 2), kept[half]);
    const tail = tailOf(
      kept.subarray(Math.max(head.length, kept.length - half)),
      Math.floor(room / 2),
    );
    const mark = marked ? `\n[... ${bytes - head.length - tail.length} bytes left out ...]\n` : "";
    const tailStart = kept.length - tail.length;
    const cut = {
      after_head: kept.slice(head.length, head.length + CONTEXT_CHARS),
      mark,
      before_tail: kept.slice(Math.max(0, tailStart - CONTEXT_CHARS), tailStart),
    };
    return { parts: [give(head.slice()), give(tail.slice())], bytes, cut };
  }
}

/** Moves the first `count` bytes to the end. */
function rotate(bytes: Uint8Array, count: number): void {
  for (const part of [bytes.subarray(0, count), bytes.subarray(count), bytes]) part.reverse();
}

function continues(byte: number | undefined): boolean {
  return byte !== undefined && byte >> 6 === 0b10;
}

/** At most `count` whole characters from the start. `after` is the byte that follows `bytes`. */
function headOf(bytes: Uint8Array, count: number, after?: number): Uint8Array {
  if (bytes.length <= count && !continues(after)) return bytes;
  let end = 0;
  for (; count > 0 && end < bytes.length; count--) {
    let next = end + 1;
    while (next < end + 4 && bytes[end] >= 0xc0 && continues(bytes[next])) next++;
    if (next === bytes.length && continues(after)) break;
    end = next;
  }
  return bytes.subarray(0, end);
}

/** At most `count` whole characters from the end. */
function tailOf(bytes: Uint8Array, count: number): Uint8Array {
  let start = bytes.length;
  for (; count > 0 && start > 0; count--) {
    let lead = start - 1;
    while (lead > start - 4 && continues(bytes[lead])) lead--;
    if (lead < 0) break;
    start = bytes[lead] >= 0xc0 ? lead : start - 1;
  }
  return bytes.subarray(start);
}
