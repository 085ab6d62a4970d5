/** What we offer in a key exchange, and how it compares with a server's offer. */

import type { Buffer } from "node:buffer";
import { Fault } from "../../base/fault.ts";
import { excerpt } from "../../base/excerpt.ts";
import type { Hop } from "../route.ts";
import { certificateType, plainType } from "../../keys/certificate.ts";
import { keyTypeOf } from "../../keys/public_key.ts";
import { reader } from "../../keys/wire.ts";

/** Algorithm names, most wanted first, under ssh2's option names. */
export interface Offer {
  kex: string[];
  serverHostKey: string[];
  cipher: string[];
  hmac: string[];
  compress: string[];
}

/** The post-quantum exchange. */
export const MLKEM = "mlkem768x25519-sha256";

/** Two names for the exchange that nearly every server has. */
export const CURVE25519 = ["curve25519-sha256", "curve25519-sha256@libssh.org"];

const AES_GCM = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com"];
const CHACHA20 = "chacha20-poly1305@openssh.com";

// Under Deno, ssh2 can do neither ecdh-sha2-nistp521 nor compression.
const MODERN: Offer = {
  kex: [
    MLKEM,
    ...CURVE25519,
    "ecdh-sha2-nistp256",
    "ecdh-sha2-nistp384",
    "diffie-hellman-group14-sha256",
    "diffie-hellman-group16-sha512",
    "diffie-hellman-group-exchange-sha256",
    "diffie-hellman-group18-sha512",
  ],
  serverHostKey: [
    "ssh-ed25519",
    "ecdsa-sha2-nistp256",
    "ecdsa-sha2-nistp384",
    "ecdsa-sha2-nistp521",
    "rsa-sha2-512",
    "rsa-sha2-256",
  ],
  cipher: [
    // Fastest first, for both ends together. Off x86, Deno may have no hardware for AES.
    ...Deno.build.arch === "x86_64" ? [...AES_GCM, CHACHA20] : [CHACHA20, ...AES_GCM],
    "aes128-ctr",
    "aes192-ctr",
    "aes256-ctr",
  ],
  hmac: [
    "hmac-sha2-256-etm@openssh.com",
    "hmac-sha2-512-etm@openssh.com",
    "hmac-sha2-256",
    "hmac-sha2-512",
  ],
  compress: ["none"],
};

const WITH_LEGACY: Offer = {
  kex: [
    ...MODERN.kex,
    "diffie-hellman-group14-sha1",
    "diffie-hellman-group-exchange-sha1",
    "diffie-hellman-group1-sha1",
  ],
  serverHostKey: [...MODERN.serverHostKey, "ssh-rsa"],
  cipher: [...MODERN.cipher, "aes128-cbc", "aes256-cbc"],
  hmac: [...MODERN.hmac, "hmac-sha1-etm@openssh.com", "hmac-sha1"],
  compress: MODERN.compress,
};

/** The algorithms that only a host with `legacy_algorithms` is offered. */
export const LEGACY_NAMES: ReadonlySet<string> = new Set<string>(Object.values(WITH_LEGACY).flat())
  .difference(new Set(Object.values(MODERN).flat()));

const KINDS: Record<keyof Offer, string> = {
  kex: "key exchange",
  serverHostKey: "host key",
  cipher: "cipher",
  hmac: "MAC",
  compress: "compression",
};

/** Which types of host key to ask for. */
export interface KeyWishes {
  preferred?: string;
  skipped?: string[];
}

/** Our offer to `hop`. Certificates come first, for a host that has an authority. */
export function offerFor(hop: Hop, { preferred, skipped = [] }: KeyWishes = {}): Offer {
  const offer = hop.legacy_algorithms ? WITH_LEGACY : MODERN;
  const rank = (name: string) => keyTypeOf(name) === preferred ? 0 : 1;
  const plain = offer.serverHostKey.filter((name) => !skipped.includes(keyTypeOf(name)))
    .sort((a, b) => rank(a) - rank(b));
  return {
    ...offer,
    serverHostKey: hop.host_ca ? [...plain.map(certificateType), ...plain] : plain,
  };
}

/** The algorithm that the two offers settle on: our most wanted among theirs. */
export function agreed(ours: Offer, theirs: Offer, kind: keyof Offer): string | undefined {
  return ours[kind].find((name) => theirs[kind].includes(name));
}

/** The types of host key that a server has and that we could ask for. */
export function commonKeyTypes(hop: Hop, theirs: Offer): string[] {
  const common = offerFor(hop).serverHostKey.filter((name) => theirs.serverHostKey.includes(name));
  return [...new Set(common.map((name) => keyTypeOf(plainType(name))))];
}

/** Reads a KEXINIT message. Of the lists that come once per direction, it keeps the first. */
export function readOffer(kexinit: Buffer): Offer {
  const fields = reader(kexinit, 17);
  const [kex, serverHostKey, cipher, , hmac, , compress] = Array.from({ length: 7 }, fields.names);
  return { kex, serverHostKey, cipher, hmac, compress };
}

/** Throws `protocol_mismatch`, naming both offers, unless an exchange with `hop` can succeed. */
export function requireCommonAlgorithms(hop: Hop, theirs: Offer): void {
  const ours = offerFor(hop);
  const kind = firstGap(ours, theirs);
  if (!kind) return;
  const client_offer = ours[kind];
  const server_offer = theirs[kind].slice(0, 64)
    .filter((name) => !/^(ext-info|kex-strict)-/.test(name))
    .map((name) => excerpt(name, 64));
  const [what, server, client] = [KINDS[kind], server_offer.join(", "), client_offer.join(", ")];
  throw new Fault(
    "protocol_mismatch",
    `no ${what} algorithm in common with ${hop.name}: it offers ${server}; we offer ${client}`,
    {
      suggestion: firstGap(WITH_LEGACY, theirs)
        ? "Enable one of the algorithms that we offer on the server."
        : `Upgrade the server, or allow old algorithms with: vps edit ${hop.name} --legacy-algorithms`,
      details: { server_offer, client_offer },
    },
  );
}

function firstGap(ours: Offer, theirs: Offer): keyof Offer | undefined {
  const needsMac = !/gcm|poly1305/.test(agreed(ours, theirs, "cipher") ?? "");
  return (Object.keys(KINDS) as (keyof Offer)[])
    .find((kind) => !agreed(ours, theirs, kind) && (kind !== "hmac" || needsMac));
}
