import { setMaxListeners } from "node:events";
import type { TunnelCounts } from "../../../schemas/tunnel.ts";
import { abortable } from "../../base/abortable.ts";
import type { Link } from "../link.ts";
import { type Ends, splice } from "./splice.ts";
import { WindowBudget } from "../adapter/window.ts";

/** A connection that a listener has taken. */
export interface Arrival {
  /** Joins it to its target. An error's message says, for people, why that failed. */
  open(cut: AbortSignal): Promise<Ends>;
  /** Drops it, when it was never joined. */
  refuse(): void;
}

/** More than this would only use up file descriptors. */
const MAX_WAITING = 1024;
const QUIET_MS = 5000;

/** Carries a limited number of connections at once, and counts them. Disposal cuts them all. */
export class Traffic implements Disposable {
  readonly #disposed = new AbortController();
  readonly #cut: AbortSignal;
  readonly #budget: WindowBudget;
  readonly #waiting: Arrival[] = [];
  readonly #active = new Set<Promise<void>>();
  readonly #tally = { forwards_served: 0, forwards_failed: 0, capacity_waits: 0 };
  readonly #recentWarnings = new Set<string>();
  #recentSince = 0;

  constructor(
    private readonly limit: number,
    link: Link,
    private readonly report: (message: string) => void,
  ) {
    this.#budget = new WindowBudget(link);
    this.#cut = AbortSignal.any([link.lost, this.#disposed.signal]);
    setMaxListeners(0, this.#cut);
  }

  /** Carries a connection now, or when its turn comes. */
  add(arrival: Arrival): void {
    if (this.#active.size < this.limit) return this.#start(arrival);
    if (this.#waiting.length === MAX_WAITING) {
      return this.#fail(arrival, `a connection was dropped, as ${MAX_WAITING} are waiting`);
    }
    this.#tally.capacity_waits++;
    this.#waiting.push(arrival);
    this.#warn(`the tunnel is at its limit of ${this.limit} connections, and new ones wait`);
  }

  /** Resolves when no connection is left. */
  async idle(): Promise<void> {
    while (this.#active.size > 0) await Promise.all(this.#active);
  }

  /** The counts, if it ended now. */
  counts(): TunnelCounts {
    return { ...this.#tally, forwards_cut: this.#active.size + this.#waiting.length };
  }

  [Symbol.dispose](): void {
    for (const arrival of this.#waiting.splice(0)) arrival.refuse();
    this.#disposed.abort();
  }

  #start(arrival: Arrival): void {
    const carried = this.#carry(arrival).then(() => {
      this.#active.delete(carried);
      const next = this.#waiting.shift();
      if (next) this.#start(next);
    });
    this.#active.add(carried);
  }

  async #carry(arrival: Arrival): Promise<void> {
    try {
      this.#cut.throwIfAborted();
      const ends = await abortable(arrival.open(this.#cut), this.#cut);
      this.#tally.forwards_served++;
      await splice(ends, this.#budget, this.#cut);
    } catch (cause) {
      if (this.#cut.aborted) arrival.refuse();
      else this.#fail(arrival, (cause as Error).message);
    }
  }

  #fail(arrival: Arrival, message: string): void {
    this.#tally.forwards_failed++;
    this.#warn(message);
    arrival.refuse();
  }

  /** A client that retries in a loop must not flood standard error. */
  #warn(message: string): void {
    if (performance.now() - this.#recentSince > QUIET_MS) {
      this.#recentWarnings.clear();
      this.#recentSince = performance.now();
    }
    if (!this.#recentWarnings.has(message)) this.report(message);
    this.#recentWarnings.add(message);
  }
}
