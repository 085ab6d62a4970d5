/**
 * The SFTP channels of one upload. A server takes only a window's worth of bytes on a channel each
 * round trip, 2 MiB for OpenSSH, so over distance more channels are more speed.
 */
import { hasForcedCommand, type Link } from "../link.ts";
import { bytesToFill } from "./budget.ts";
import { Sftp } from "./sftp.ts";
import type { Watch } from "./watch.ts";

/** OpenSSH allows ten sessions by default, and the shell needs one. */
const MOST_CHANNELS = 9;

/**
 * Whether a program may be started while another session is about to start. Dropbear 2022 drops the
 * connection if a program ends at that moment, as a missing SFTP server does.
 */
export function startsSideBySide({ software }: Link): boolean {
  return software.startsWith("OpenSSH");
}

/** One channel that is always there, and as many more as help and the server allows. */
export class SftpPool implements Disposable {
  /** Those that are ready for use. */
  readonly all: Sftp[];
  /** Resolves once the others are ready, or were refused. */
  readonly complete?: Promise<unknown>;
  readonly #load = new Map<Sftp, number>();
  #closed = false;

  /** Opens the others in the background. `bytes` is the most that will ever be in flight. */
  constructor(readonly first: Sftp, private readonly watch: Watch, bytes: number) {
    this.all = [first];
    // Gateways to object stores may not join what several sessions write to one file, and sudo
    // would be asked again for each.
    if (!first.isOpenSsh || watch.elevation) return;
    const inFlight = Math.min(bytes, bytesToFill(watch.link.roundTripMs));
    const wanted = Math.min(MOST_CHANNELS, Math.ceil(inFlight / first.channel.sendWindow));
    this.complete = Promise.allSettled(Array.from({ length: wanted - 1 }, () => this.#add()));
  }

  /** The one among `channels` that has the fewest bytes to send. */
  idlest(channels: Iterable<Sftp> = this.all): Sftp {
    const load = (sftp: Sftp) => this.#load.get(sftp) ?? 0;
    return [...channels].reduce((best, sftp) => load(sftp) < load(best) ? sftp : best);
  }

  /** Counts `bytes` against a channel for as long as `work` takes. */
  async carrying<T>(sftp: Sftp, bytes: number, work: Promise<T>): Promise<T> {
    this.#load.set(sftp, (this.#load.get(sftp) ?? 0) + bytes);
    try {
      return await work;
    } finally {
      this.#load.set(sftp, this.#load.get(sftp)! - bytes);
    }
  }

  [Symbol.dispose](): void {
    this.#closed = true;
    for (const sftp of this.all) sftp[Symbol.dispose]();
  }

  async #add(): Promise<void> {
    const { link } = this.watch;
    // A forced command that does not serve SFTP would run once more for each channel.
    const waits = !startsSideBySide(link) || hasForcedCommand(link);
    if (waits && !await this.first.started) return;
    const sftp = await Sftp.open(this.watch, true);
    await sftp.ready;
    if (await sftp.started && !this.#closed) this.all.push(sftp);
    else sftp[Symbol.dispose]();
  }
}
