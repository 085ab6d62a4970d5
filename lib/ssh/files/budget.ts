/** Keeps many things under way at once, within a limit. */
import { KIB, MIB } from "../../base/bytes.ts";

/**
 * The bytes in flight to or from a nearby server. More would only queue, and in an upload that is in
 * sshd, which copies its whole buffer each time that it grows by a packet.
 */
const NEARBY_BYTES = { upload: 1.5 * MIB, download: 3 * MIB };
/** Room for one request. */
const LEAST_BYTES = 256 * KIB;
/** What a distant transfer starts with. */
const FIRST_BYTES = 4 * MIB;
/** What the work at both ends adds to a round trip. */
const WORK_MS = 2;
/** A quicker answer may have spent its time in our own queue, which a wider window would lengthen. */
const SLOW_ANSWER_MS = 25;

/** A limit on the weight of what is under way, served first come, first served. */
export class Budget {
  #used = 0;
  readonly #queue: { weight: number; admit(): void }[] = [];

  constructor(public limit: number) {}

  /** Waits for room. Something heavier than the limit goes alone. */
  take(weight: number): Promise<void> {
    return new Promise((admit) => {
      this.#queue.push({ weight, admit });
      this.#admit();
    });
  }

  /** Does `work` once there is room for it. */
  async holding<T>(weight: number, work: () => Promise<T>): Promise<T> {
    await this.take(weight);
    const begun = performance.now();
    return await work().finally(() => this.release(weight, performance.now() - begun));
  }

  /** Gives back what was taken `heldMs` ago. */
  release(weight: number, _heldMs: number): void {
    this.#used -= weight;
    this.#admit();
  }

  #admit(): void {
    for (let next; (next = this.#queue[0]);) {
      if (this.#used > 0 && this.#used + next.weight > this.limit) return;
      this.#used += next.weight;
      this.#queue.shift()!.admit();
    }
  }
}

/** How many files to open at once. The server needs some descriptors for itself. */
export function usableHandles(limit: number): number {
  return Math.max(1, limit - 19);
}

/** How many bytes must be in flight to keep one core's cipher busy over this round trip. */
export function bytesToFill(roundTripMs: number): number {
  return roundTripMs * 480 * KIB;
}

/**
 * A budget of bytes in flight. It grows to what the distance calls for, and shrinks on a slow link,
 * where a long queue would hold up keepalives and the clean-up after a cancel.
 */
export class Window extends Budget {
  readonly #nearby: number;
  #quickestMs = Infinity;

  constructor(
    direction: keyof typeof NEARBY_BYTES,
    private readonly most: number,
    private readonly roundTripMs: number,
  ) {
    // A nearby server gets one request at first. Behind more, even its first answer would seem slow.
    super(Math.min(most, FIRST_BYTES, Math.max(LEAST_BYTES, bytesToFill(roundTripMs - WORK_MS))));
    this.#nearby = NEARBY_BYTES[direction];
  }

  override release(weight: number, heldMs: number): void {
    if (heldMs < this.#quickestMs) this.#quickestMs = heldMs;
    const isSlow = this.#quickestMs > SLOW_ANSWER_MS;
    const delayMs = Math.min(this.#quickestMs, isSlow ? Infinity : this.roundTripMs + WORK_MS);
    const useful = Math.min(this.most, Math.max(this.#nearby, bytesToFill(delayMs)));
    if (heldMs < 1000) this.limit = Math.min(useful, this.limit + 3 * weight);
    else if (heldMs > 2000) this.limit = Math.max(LEAST_BYTES, this.limit - weight);
    super.release(weight, heldMs);
  }
}

/** Waits for room, and then starts `work` without waiting for its end. */
export type Start = (weight: number, work: () => Promise<unknown>) => Promise<void>;

/**
 * Runs `body`, and waits for all that it started. After the first failure, or `stop`, nothing more
 * starts, and that cause is thrown.
 */
export async function together(
  budget: Budget,
  stop: AbortSignal,
  body: (start: Start) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const ended = Promise.withResolvers<void>();
  let running = 1;
  const fail = (cause: unknown) => void (failures.length === 0 && failures.push(cause));
  const end = () => --running === 0 && ended.resolve();
  body(async (weight, work) => {
    await budget.take(weight);
    if (stop.aborted) fail(stop.reason);
    if (failures.length > 0) {
      budget.release(weight, NaN);
      throw failures[0];
    }
    const begun = performance.now();
    running++;
    work().then(undefined, fail).then(() => {
      budget.release(weight, performance.now() - begun);
      end();
    });
  }).catch(fail).then(end);
  await ended.promise;
  if (failures.length > 0) throw failures[0];
}
