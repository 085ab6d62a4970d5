/**
 * How far the server may send ahead in a tunnel. ssh2's fixed 2 MiB would cap a download at that
 * much a round trip.
 */
import { KIB, MIB } from "../../base/bytes.ts";
import type { ForwardedChannel, Link } from "../link.ts";
import { grant, isOpen, type RawChannel } from "./internals.ts";

const FIRST_SIZE = 2 * MIB;
const LARGEST_SIZE = 16 * MIB;
const BULK_GRANT = 512 * KIB;
const SMALL_BURST = 16 * KIB;

/** The growth that the windows of one tunnel share, so that stalled readers cannot fill memory. */
export class WindowBudget {
  spare = 32 * MIB;

  constructor(readonly link: Pick<Link, "roundTripMs">) {}
}

/**
 * A channel's window, which grows to twice what is read in a round trip. Any more would only queue
 * in sshd, which takes seconds to grow its buffer to 16 MiB. Disposal gives the growth back.
 */
export class ReceiveWindow implements Disposable {
  #size = FIRST_SIZE;
  #periodStart = -Infinity;
  #readInPeriod = 0;

  constructor(private readonly channel: ForwardedChannel, private readonly budget: WindowBudget) {}

  /**
   * Lets the server replace what has been read. `received` is the size of its last burst.
   *
   * With no session open, sshd holds a small packet until the one before it is acknowledged, which
   * takes 40 ms unless we send something. So a small burst is answered at once, however little.
   */
  refill(received: number): void {
    const channel = this.channel as RawChannel;
    const unread = channel.readableLength;
    const room = Math.max(1, this.#size - channel.incoming.window - unread);
    if (room < BULK_GRANT && received >= SMALL_BURST) return;
    if (!isOpen(channel)) return;
    const growth = this.#growth(room);
    this.#size += growth;
    this.budget.spare -= growth;
    grant(channel, room + growth);
  }

  #growth(read: number): number {
    const now = performance.now();
    if (now - this.#periodStart > this.budget.link.roundTripMs) {
      [this.#periodStart, this.#readInPeriod] = [now, 0];
    }
    const wanted = Math.min(LARGEST_SIZE, 2 * (this.#readInPeriod += read));
    return Math.max(0, Math.min(wanted - this.#size, this.budget.spare));
  }

  [Symbol.dispose](): void {
    this.budget.spare += this.#size - FIRST_SIZE;
  }
}
