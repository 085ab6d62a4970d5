/**
 * The SFTP channels of one upload. A server takes only a window's worth of bytes on a channel each
 * round trip, 2 MiB for OpenSSH, so over distance more channels are more speed.
 */
import { bytesToFill } from "./budget.ts";
import { Sftp } from "./sftp.ts";
import type { Watch } from "./watch.ts";

/** OpenSSH allows ten sessions by default, and `--resume` needs one. */
const MOST_LANES = 9;

/** One channel that is always there, and as many more as help and the server allows. */
export class Lanes implements Disposable {
  /** Those that are ready for use. */
  readonly all: Sftp[];
  readonly #load = new Map<Sftp, number>();
  #asked = 1;
  #closed = false;

  /** `bytes` is the most that will ever be in flight. */
  constructor(readonly first: Sftp, private readonly watch: Watch, private readonly bytes: number) {
    this.all = [first];
  }

  /** Opens, in the background, the channels that a round trip of this length calls for. */
  widen(roundTripMs: number): void {
    // Gateways to object stores may not join what several sessions write to one file.
    if (!/^(OpenSSH|dropbear)/.test(this.watch.link.software)) return;
    const inFlight = Math.min(this.bytes, bytesToFill(roundTripMs));
    const wanted = Math.min(MOST_LANES, Math.ceil(inFlight / this.first.channel.sendWindow));
    for (; this.#asked < wanted; this.#asked++) this.#add().catch(() => {});
  }

  /** The one among `lanes` that has the fewest bytes to send. */
  idlest(lanes: Iterable<Sftp> = this.all): Sftp {
    const load = (lane: Sftp) => this.#load.get(lane) ?? 0;
    return [...lanes].reduce((best, lane) => load(lane) < load(best) ? lane : best);
  }

  /** Counts `bytes` against a lane for as long as `work` takes. */
  async carrying<T>(lane: Sftp, bytes: number, work: Promise<T>): Promise<T> {
    this.#load.set(lane, (this.#load.get(lane) ?? 0) + bytes);
    try {
      return await work;
    } finally {
      this.#load.set(lane, this.#load.get(lane)! - bytes);
    }
  }

  [Symbol.dispose](): void {
    this.#closed = true;
    for (const lane of this.all) lane[Symbol.dispose]();
  }

  async #add(): Promise<void> {
    const lane = await Sftp.open(this.watch, true);
    await lane.ready;
    if (await lane.started && !this.#closed) this.all.push(lane);
    else lane[Symbol.dispose]();
  }
}
