/** A session channel for a transfer: under its watch, and with small writes gathered. */
import { Buffer } from "node:buffer";
import { setImmediate } from "node:timers";
import { abortable } from "../../base/abortable.ts";
import { KIB } from "../../base/bytes.ts";
import { freeIfWhole } from "../../base/memory.ts";
import { takeSpare } from "../exec/channel.ts";
import { PACKET_BYTES, type Program, type SessionChannel, type SessionOptions } from "../link.ts";
import type { Watch } from "./watch.ts";

const STDERR_CHARS = 2 * KIB;

/** The streams of a remote program. */
export type Pipes = Omit<SessionChannel, "requestTerminal" | "start" | "signal">;

/** An open channel whose program has been asked for, and may yet be refused. */
export class BulkChannel implements Disposable {
  /** Gets what the program writes. Set it before the next `await`. */
  onData: (chunk: Buffer) => void = () => {};
  /** The start of the program's error output. */
  stderr = "";
  /** The exit status, if there was one. Also settles when the watch gives up. */
  readonly closed: Promise<number | undefined>;
  /** How many bytes the server takes ahead of its own reading. */
  readonly sendWindow: number;
  readonly #session: Pipes;
  #gathered: Uint8Array[] = [];
  #gatheredBytes = 0;
  #flushing?: unknown;

  private constructor(watch: Watch, session: Pipes) {
    this.#session = session;
    this.sendWindow = session.sendWindow;
    session.onData = (stream, chunk) => {
      if (stream === "stdout") {
        watch.touch();
        return this.onData(chunk);
      }
      session.release(chunk.length);
      if (this.stderr.length < STDERR_CHARS) this.stderr += chunk;
    };
    this.closed = abortable(session.closed.then(() => session.exited), watch.dead)
      .then((exit) => exit?.code ?? undefined, () => undefined);
  }

  /** Opens a channel, and asks for its program without waiting for the answer. */
  static async open(watch: Watch, program: Program, options: SessionOptions): Promise<BulkChannel> {
    watch.stop.throwIfAborted();
    if (watch.elevation) {
      const { openElevated } = await import("./elevated.ts");
      return new BulkChannel(watch, await openElevated(watch, program, watch.elevation));
    }
    const session = takeSpare(watch.link) ?? await watch.link.openSession(options, watch.dead);
    watch.touch();
    session.start(program);
    return new BulkChannel(watch, session);
  }

  /** Sends bytes. Small writes of one turn share a packet, as each packet sets up a cipher. */
  write(bytes: Uint8Array): void {
    this.#flushing ??= setImmediate(() => {
      this.#flushing = undefined;
      this.#flush();
    });
    const room = PACKET_BYTES - this.#gatheredBytes;
    this.#gathered.push(bytes.length > room ? bytes.subarray(0, room) : bytes);
    this.#gatheredBytes += Math.min(bytes.length, room);
    if (bytes.length < room) return;
    this.#flush();
    const tail = bytes.length - (bytes.length - room) % PACKET_BYTES;
    if (tail > room) this.#session.write(bytes.subarray(room, tail));
    if (tail < bytes.length) this.write(bytes.subarray(tail));
  }

  /** Resolves once the server's window has taken all that was written, or the channel is gone. */
  drained(): Promise<unknown> {
    this.#flush();
    const sent = new Promise<void>((resolve) => this.#session.write(Buffer.alloc(0), resolve));
    return Promise.race([sent, this.closed]);
  }

  /** Lets the server send this many more bytes. */
  release(bytes: number): void {
    this.#session.release(bytes);
  }

  /** Ends the program's input. */
  end(): void {
    this.#flush();
    this.#session.end();
  }

  [Symbol.dispose](): void {
    this.#flush();
    this.#session.close();
  }

  #flush(): void {
    if (this.#gatheredBytes > 0) {
      const packet = Buffer.concat(this.#gathered, this.#gatheredBytes);
      this.#session.write(packet, () => freeIfWhole(packet));
    }
    this.#gathered = [];
    this.#gatheredBytes = 0;
  }
}
