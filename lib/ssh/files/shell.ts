/** A shell script on the server, whose output is read at the reader's pace. */
import { Buffer } from "node:buffer";
import { KIB, MIB } from "../../base/bytes.ts";
import { Fault } from "../../base/fault.ts";
import { inSh } from "../../base/quote.ts";
import { BulkChannel } from "./channel.ts";
import { lockedOut } from "../locked_out.ts";
import { hasForcedCommand } from "../link.ts";
import type { Watch } from "./watch.ts";

const WINDOW_BYTES = 4 * MIB;
const LINE_BYTES = 16 * KIB;

/** A running script. */
export class Script implements Disposable {
  readonly #chunks: Buffer[] = [];
  #ended = false;
  #wake = () => {};

  private constructor(readonly channel: BulkChannel, private readonly watch: Watch) {
    channel.onData = (chunk) => {
      this.#chunks.push(chunk);
      this.#wake();
    };
    channel.closed.then(() => this.#end());
  }

  /** Starts `text` in `sh`. */
  static async start(watch: Watch, text: string): Promise<Script> {
    const options = { window: WINDOW_BYTES };
    return new Script(await BulkChannel.open(watch, { command: inSh(text) }, options), watch);
  }

  /** The next `length` bytes in a buffer of their own, or fewer at the end of the output. */
  async read(length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafeSlow(length);
    let filled = 0;
    while (filled < length) {
      this.watch.stop.throwIfAborted();
      const chunk = this.#chunks.shift();
      if (chunk) {
        const count = chunk.copy(bytes, filled);
        if (count < chunk.length) this.#chunks.unshift(chunk.subarray(count));
        filled += count;
        this.channel.release(count);
      } else if (this.#ended) break;
      else await new Promise<void>((resolve) => this.#wake = resolve);
    }
    return bytes.subarray(0, filled);
  }

  /** The next line without its end, or nothing when the output ends first. */
  async line(): Promise<string | undefined> {
    for (const bytes = []; bytes.length < LINE_BYTES;) {
      const [byte] = await this.read(1);
      if (byte === undefined) return undefined;
      if (byte === 0x0a) return Buffer.from(bytes).toString();
      bytes.push(byte);
    }
    throw new Fault("protocol_mismatch", `${this.watch.link.name} sent a line with no end`);
  }

  /** Ends the script's input, and gives its exit status. */
  async finish(): Promise<number | undefined> {
    this.channel.end();
    const status = await this.channel.closed;
    if (status === undefined) this.watch.dead.throwIfAborted();
    return status;
  }

  [Symbol.dispose](): void {
    this.channel[Symbol.dispose]();
  }

  #end(): void {
    this.#ended = true;
    this.#wake();
  }
}

/** Throws if SFTP did not start as the account can run nothing, which sshd tells only a command. */
export async function requireUnlocked(watch: Watch): Promise<void> {
  if (hasForcedCommand(watch.link)) return;
  using script = await Script.start(watch, ":").catch(() => undefined);
  script?.channel.end();
  const output = await script?.read(LINE_BYTES).catch(() => "");
  const locked = lockedOut(watch.link.name, `${output}${script?.channel.stderr}`);
  if (locked) throw locked;
}
