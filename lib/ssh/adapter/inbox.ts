/** All that a connection receives, on its way from the socket to ssh2. */
import { Buffer } from "node:buffer";
import { freeIfWhole } from "../../base/memory.ts";
import { gcm, LARGE_PACKET_BYTES, LENGTH_BYTES, nonceAfter, TAG_BYTES } from "./gcm.ts";
import type { Decipher, GcmDecipher, RawClient } from "./internals.ts";

/** ssh2 refuses a longer one. */
const MAX_PACKET_BYTES = 35_000;
/** For all connections together. Past it, each reads on only once it has caught up. */
const MOST_WAITING = 32;
const ENDINGS = new Set<string | symbol>(["end", "close", "error"]);

let waiting = 0;

/** A whole packet, as it came. */
interface Packet {
  bytes: Buffer;
  isReady: boolean;
  /** Without this, the packet is left to ssh2: it is small, or ssh2 will say what is wrong with it. */
  decrypted?: Buffer;
  /** The memory that nothing needs after this packet. */
  last?: Buffer;
}

/**
 * Under AES-GCM, cuts the stream into packets, has the large ones decrypted side by side, and hands
 * all to ssh2 in their order. The end of the socket waits for its turn too.
 */
export class Inbox {
  readonly #packets: Packet[] = [];
  readonly #endings: (() => void)[] = [];
  readonly #length = Buffer.alloc(LENGTH_BYTES);
  /** Where the start of the next packet is gathered: in `#length`, until its size is known. */
  #partial = this.#length;
  #filled = 0;
  #decipher!: GcmDecipher;
  #decrypt!: Decipher["decrypt"];
  #isPaused = false;

  /** Takes over a client before its first key exchange. Nothing is handed over after `lost`. */
  constructor(
    private readonly client: RawClient,
    private readonly lost: AbortSignal,
    private readonly fail: (error: Error) => void,
  ) {
    const { _sock: socket, _protocol: protocol } = client;
    let current: Decipher | undefined;
    Object.defineProperty(protocol, "_decipher", {
      get: () => current,
      set: (decipher: Decipher) => {
        current = decipher;
        if ("_decipherIV" in decipher) this.#standBefore(decipher as GcmDecipher);
        else if (decipher._decKeyPktLen) freeSpentChunks(decipher);
      },
    });
    const emit = socket.emit.bind(socket);
    socket.emit = (name: string | symbol, ...args: unknown[]) => {
      if (this.#packets.length === 0 || !ENDINGS.has(name)) return emit(name, ...args);
      this.#endings.push(() => emit(name, ...args));
      return true;
    };
  }

  #standBefore(decipher: GcmDecipher): void {
    const decrypt = decipher.decrypt.bind(decipher);
    decipher.decrypt = (chunk, start, end) => {
      [this.#decipher, this.#decrypt] = [decipher, decrypt];
      this.#split(chunk.subarray(start, end));
      this.#deliver();
      if (waiting < MOST_WAITING || this.#packets.length === 0) return;
      this.#isPaused = true;
      this.client._sock.pause();
    };
  }

  #split(chunk: Buffer): void {
    let lastInPlace: Packet | undefined;
    for (let at = 0; at < chunk.length;) {
      const left = chunk.length - at;
      const size = this.#filled === 0 && left >= LENGTH_BYTES ? sizeAt(chunk, at) : Infinity;
      if (size <= left) lastInPlace = this.#add(chunk.subarray(at, at += size));
      else at += this.#gather(chunk, at);
    }
    if (lastInPlace) lastInPlace.last = chunk;
    else freeIfWhole(chunk);
  }

  /** Takes a piece of a packet that lies across reads, and gives its size. */
  #gather(chunk: Buffer, at: number): number {
    const count = Math.min(this.#partial.length - this.#filled, chunk.length - at);
    this.#partial.set(chunk.subarray(at, at + count), this.#filled);
    this.#filled += count;
    if (this.#partial === this.#length && this.#filled === LENGTH_BYTES) {
      this.#partial = Buffer.allocUnsafe(sizeAt(this.#length, 0));
      this.#partial.set(this.#length);
    }
    if (this.#filled === this.#partial.length) {
      this.#add(this.#partial).last = this.#partial;
      [this.#partial, this.#filled] = [this.#length, 0];
    }
    return count;
  }

  #add(bytes: Buffer): Packet {
    const isLarge = bytes.length >= LARGE_PACKET_BYTES;
    const packet: Packet = { bytes, isReady: !isLarge };
    if (isLarge) {
      const { _decipherKey: key, _decipherIV: nonce } = this.#decipher;
      const done = (plain?: ArrayBuffer) => {
        packet.decrypted = plain && Buffer.from(plain);
        packet.isReady = true;
        this.#deliver();
      };
      gcm("decrypt", key, nonceAfter(nonce, this.#packets.length), bytes).then(done, () => done());
    }
    this.#packets.push(packet);
    waiting++;
    return packet;
  }

  #deliver(): void {
    while (this.#packets[0]?.isReady) {
      const packet = this.#packets.shift()!;
      waiting--;
      try {
        if (!this.lost.aborted && this.#handOver(packet) !== undefined) this.#parseAgain();
      } catch (error) {
        this.fail(error as Error);
      }
      if (packet.last) freeIfWhole(packet.last);
    }
    if (this.#isPaused && (waiting <= MOST_WAITING / 2 || this.#packets.length === 0)) {
      this.#isPaused = false;
      this.client._sock.resume();
    }
    while (this.#packets.length === 0 && this.#endings.length > 0) this.#endings.shift()!();
  }

  /** Gives something when ssh2 wants no more from this decipher, as after a change of keys. */
  #handOver({ bytes, decrypted }: Packet): unknown {
    const decipher = this.#decipher;
    if (!decrypted) return this.#decrypt(bytes, 0, bytes.length);
    decipher._decipherIV = nonceAfter(decipher._decipherIV, 1);
    decipher.inSeqno = (decipher.inSeqno + 1) >>> 0;
    return decipher._onPayload(decrypted.subarray(1, decrypted.length - decrypted[0]));
  }

  /** Returns to ssh2, as they came, the bytes that were read ahead. */
  #parseAgain(): void {
    waiting -= this.#packets.length;
    const ahead = this.#packets.splice(0).map(({ bytes }) => bytes);
    const rest = Buffer.concat([...ahead, this.#partial.subarray(0, this.#filled)]);
    [this.#partial, this.#filled] = [this.#length, 0];
    this.client._protocol.parse(rest, 0, rest.length);
  }
}

/** The size of the packet that starts here. Of a length that ssh2 refuses, it gets only that. */
function sizeAt(bytes: Buffer, at: number): number {
  const length = bytes.readUInt32BE(at);
  const size = LENGTH_BYTES + length + TAG_BYTES;
  return length > 0 && length % 16 === 0 && size <= MAX_PACKET_BYTES ? size : LENGTH_BYTES;
}

/** Under ChaCha20, ssh2 copies all out of a read but the packet whose tag is still to come. */
function freeSpentChunks(decipher: Decipher): void {
  const decrypt = decipher.decrypt.bind(decipher);
  decipher.decrypt = (chunk, start, end) => {
    const earlier = decipher._packet;
    const stoppedAt = decrypt(chunk, start, end);
    const held = decipher._packet?.buffer;
    if (earlier && earlier.buffer !== held) freeIfWhole(earlier);
    if (stoppedAt === undefined && chunk.buffer !== held) freeIfWhole(chunk);
    return stoppedAt;
  };
}
