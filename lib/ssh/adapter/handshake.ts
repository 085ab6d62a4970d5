/**
 * Takes a connection from its first byte to its login.
 *
 * Left alone, ssh2 waits for each answer before it sends the next message: six round trips from
 * an open socket to a login by key. Here there are two:
 *
 *     ident, KEXINIT, ECDH_INIT                     ->  ident, KEXINIT, ECDH_REPLY, NEWKEYS
 *     NEWKEYS, SERVICE_REQUEST, USERAUTH_REQUEST    ->  SERVICE_ACCEPT, USERAUTH_SUCCESS
 *
 * ECDH_INIT can go ahead only if we remember which exchange the server will agree on.
 */

import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { encode, reader } from "../../keys/wire.ts";
import type { Offer } from "../connect/algorithms.ts";
import type { Cipher, Protocol } from "./internals.ts";
import { extendExchanges, type Guess } from "./key_exchange.ts";

const IGNORE = 2;
const SERVICE_ACCEPT = 6;
const EXT_INFO = 7;
const KEXINIT = 20;
const ECDH_INIT = 30;
const USERAUTH_SUCCESS = 52;
const GLOBAL_REQUEST = 80;

/** Where a connection sees what ssh2 would keep to itself. A hook that throws ends it. */
export interface Hooks {
  /** Takes the server's first chunks, and returns the bytes from its ident on once it has them. */
  greeting(chunk: Buffer): Buffer | undefined;
  /** Sees the server's first KEXINIT before ssh2 does. */
  offer(kexinit: Buffer): void;
  /** Gets the signature algorithms that the server takes: none if it does not say. */
  signatureAlgorithms(names: string[]): void;
  /** Learns that the server takes login messages. */
  serviceAccepted(): void;
  /** Gets every answer to a login message. */
  loginReply(payload: Buffer): void;
  /** Gets a failure that comes between two packets. */
  fail(error: Error): void;
}

/** The means to log in, once keys have been exchanged. */
export interface RawTransport {
  sessionId(): Buffer;
  send(payload: Buffer): void;
}

/**
 * Takes over a client right after its `connect`, before it has sent anything. From then on ssh2
 * never starts a login by itself, whatever the server sends.
 *
 * With `guess`, the exchange starts before the server has spoken, and `hooks.offer` must throw if
 * the offers turn out to agree on another.
 */
export function takeOver(
  protocol: Protocol,
  { offer, guess, in_turn }: { offer: Offer; guess?: Guess; in_turn: boolean },
  hooks: Hooks,
): RawTransport {
  const translate = extendExchanges(protocol, offer, guess, hooks.fail);
  divertGreeting(protocol, hooks);
  const unmute = guess && openEarly(protocol, guess);
  watchFirstOffer(protocol, (kexinit) => {
    hooks.offer(kexinit);
    unmute?.();
    return translate(kexinit);
  });
  divertLogin(protocol, hooks, in_turn, translate);
  return { sessionId: () => protocol._kex.sessionID, send: (payload) => send(protocol, payload) };
}

function send({ _cipher: cipher }: Protocol, payload: Buffer): void {
  const packet = cipher.allocPacket(payload.length);
  packet.set(payload, 5);
  cipher.encrypt(packet);
}

/** ssh2 garbles an ident that arrives in three pieces, so it gets the ident whole. */
function divertGreeting(protocol: Protocol, hooks: Hooks): void {
  const parse = protocol.parse;
  protocol.parse = (chunk) => {
    const rest = hooks.greeting(chunk);
    if (!rest) return;
    protocol.parse = parse;
    protocol.parse(rest, 0, rest.length);
  };
}

/** The first KEXINIT arrives in the clear, where only the decipher sees it. */
function watchFirstOffer(protocol: Protocol, translate: (kexinit: Buffer) => Buffer): void {
  const onHeader = protocol._onHeader;
  protocol._onHeader = (header) => {
    onHeader(header);
    const decipher = protocol._decipher;
    const handle = decipher._onPayload;
    decipher._onPayload = (payload) => {
      if (payload[0] !== KEXINIT) return handle(payload);
      decipher._onPayload = handle;
      return handle(translate(payload));
    };
  };
}

/**
 * Sends KEXINIT and ECDH_INIT along with our ident, and mutes ssh2 while it makes its own KEXINIT.
 * The returned function swaps in what was really sent, for the exchange hash.
 *
 * `first_kex_packet_follows` stays false. OpenSSH discards an announced guess unless its own
 * favourite exchange is ours, which it seldom is. Unannounced, the bytes are exactly those of a
 * client that waited, because the exchange is chosen from the client's order.
 */
function openEarly(protocol: Protocol, guess: Guess): () => void {
  const { start, _cipher: cipher } = protocol;
  const lists = protocol._offer.lists.all;
  const kexinit = Buffer.concat([encode(KEXINIT), randomBytes(16), lists, Buffer.alloc(5)]);
  protocol.start = () => {
    start();
    send(protocol, kexinit);
    send(protocol, encode(ECDH_INIT, guess.publicKey));
    protocol._cipher = {
      allocPacket: (length) => Buffer.alloc(5 + length),
      encrypt() {},
      free() {},
    };
  };
  return () => {
    protocol._cipher = cipher;
    protocol._kexinit = kexinit;
    acknowledgeEarly(cipher);
  };
}

/**
 * Our system delays its acknowledgement of the server's KEXINIT by 40 ms, and Nagle's algorithm
 * holds the server's reply until then. Any data carries the acknowledgement, but a strict exchange
 * allows no extra message. So the first byte of our next packet goes ahead: the top byte of its
 * length, which is always zero.
 */
function acknowledgeEarly(plaintext: Cipher): void {
  const write = plaintext._onWrite!;
  write(Buffer.of(0));
  plaintext._onWrite = (packet) => {
    plaintext._onWrite = write;
    write(packet.subarray(1));
  };
}

/** ssh2's own login takes more round trips, and has no certificates. */
function divertLogin(
  protocol: Protocol,
  hooks: Hooks,
  in_turn: boolean,
  translate: (kexinit: Buffer) => Buffer,
): void {
  const handle = protocol._onPayload;
  // OpenSSH holds its next packet until its last one is acknowledged, which takes 40 ms unless we
  // send something.
  const acknowledge = () => protocol._kexinit || send(protocol, encode(IGNORE, ""));
  protocol._onPayload = (payload) => {
    const type = payload[0];
    if (type === KEXINIT) return handle(translate(payload));
    if (type === EXT_INFO) return hooks.signatureAlgorithms(serverSigAlgs(payload));
    if (type === SERVICE_ACCEPT) {
      if (!in_turn) acknowledge();
      hooks.serviceAccepted();
      return hooks.signatureAlgorithms([]);
    }
    // ssh2 would ask the server to sign with each of its keys, for nobody's benefit.
    if (type === GLOBAL_REQUEST && isHostKeyNotice(payload)) return void acknowledge();
    if (type < 50 || type >= GLOBAL_REQUEST) return handle(payload);
    // ssh2 needs to see success only, to start its keepalive.
    if (type === USERAUTH_SUCCESS) handle(payload);
    hooks.loginReply(payload);
  };
}

function isHostKeyNotice(request: Buffer): boolean {
  const fields = reader(request, 1);
  return fields.text() === "hostkeys-00@openssh.com" && !fields.raw(1)[0];
}

function serverSigAlgs(extInfo: Buffer): string[] {
  const fields = reader(extInfo, 1);
  for (let left = fields.uint32(); left > 0; left--) {
    const [name, value] = [fields.text(), fields.names()];
    if (name === "server-sig-algs") return value;
  }
  return [];
}
