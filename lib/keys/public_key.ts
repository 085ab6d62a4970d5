/** Public keys: their binary and text forms, their fingerprints, and checking their signatures. */
import { Buffer } from "node:buffer";
import { concat } from "../base/bytes.ts";
import { Fault } from "../base/fault.ts";
import { sha256 } from "../deps/hashes.ts";
import { encode, mpint, padded, type Reader, reader } from "./wire.ts";

/** A public key. */
export interface PublicKey {
  /** Such as `ssh-ed25519`. */
  type: string;
  /** What a `.pub` file holds after the type. Equal for equal keys. */
  base64: string;
}

/** What a public key is made of. */
export interface KeyParts {
  type: string;
  jwk: { kty: string; crv?: string; x?: string; y?: string; n?: string; e?: string };
  /** The size of the modulus or the curve. */
  bits: number;
  /** For a security key, the name that it signs along with the data. */
  application?: Buffer;
}

/** The form of a key's fingerprint. */
export const FINGERPRINT = /^SHA256:[A-Za-z0-9+/]{43}$/;

export const MIN_RSA_BITS = 2048;

/** The hash of each signature algorithm that takes one. */
export const SIGNATURE_HASHES: ReadonlyMap<string, string> = new Map([
  ["ssh-rsa", "SHA-1"],
  ["rsa-sha2-256", "SHA-256"],
  ["rsa-sha2-512", "SHA-512"],
  ["ecdsa-sha2-nistp256", "SHA-256"],
  ["ecdsa-sha2-nistp384", "SHA-384"],
  ["ecdsa-sha2-nistp521", "SHA-512"],
]);

const CURVE_KEY = /^(sk-)?(?:ssh-ed25519|ecdsa-sha2-nistp(256|384|521))(?:@openssh\.com)?$/;
/** The flag with which a security key or a passkey says that somebody was there. */
export const USER_PRESENT = 0x01;

/** The key in SSH's binary form. */
export function publicKeyOf(blob: Uint8Array): PublicKey {
  return { type: reader(Buffer.from(blob)).text(), base64: concat([blob]).toBase64() };
}

/** The key on a line that is known to be that of a `.pub` file. */
export function keyOnLine(line: string): PublicKey {
  const [type, base64] = line.trim().split(/\s+/);
  return { type, base64 };
}

/** The binary form of the key or certificate in a `.pub` file. Nothing, for any other text. */
export function publicKeyIn(text: string): Buffer | undefined {
  const [, type, base64 = ""] = /^\s*((?:ssh|ecdsa|sk)-\S+)[ \t]+(AAAA\S+)/.exec(text) ?? [];
  const blob = Buffer.from(base64, "base64");
  return type && blob.indexOf(encode(type)) === 0 ? blob : undefined;
}

/** Reads the text of a `.pub` file, and checks that its key can sign approvals. */
export async function parsePublicKey(text: string, source: string): Promise<PublicKey> {
  try {
    const [line, ...more] = text.split(/[\r\n]+/).filter((line) => /^\s*[^\s#]/.test(line));
    const blob = Buffer.from(Uint8Array.fromBase64(keyOnLine(line).base64));
    const key = readPublicKey(blob);
    await importKey(key, key.type === "ssh-rsa" ? "rsa-sha2-512" : key.type);
    if (more.length === 0) return publicKeyOf(blob);
  } catch {
    // Every cause gets the one message, which quotes nothing: this may be a private key.
  }
  throw new Fault("invalid_argument", `${source} is not one public key that can sign approvals`, {
    suggestion:
      "Name the .pub file of an Ed25519, ECDSA or security key, or of RSA from 2048 bits.",
  });
}

/** The `SHA256:…` form of a key, as `ssh-keygen -l` prints it. */
export function fingerprint(key: Uint8Array | Pick<PublicKey, "base64">): string {
  const hash = sha256(key instanceof Uint8Array ? key : Buffer.from(key.base64, "base64"));
  return `SHA256:${hash.toBase64({ omitPadding: true })}`;
}

/** The type of key that makes the signatures named `algorithm`. */
export function keyTypeOf(algorithm: string): string {
  return algorithm.replace(/^rsa-sha2-\d+/, "ssh-rsa");
}

/** Takes apart a key in SSH's binary form. Throws a `RangeError` for any but Ed25519, ECDSA and RSA. */
export function readPublicKey(blob: Buffer): KeyParts {
  const fields = reader(blob);
  return readKeyFields(fields.text(), fields);
}

/** Reads the fields that follow a key's type, which a certificate holds too. */
export function readKeyFields(type: string, fields: Reader): KeyParts {
  const text = (bytes: Buffer) => bytes.toString("base64url");
  if (type === "ssh-rsa") {
    const [e, n] = [fields.bytes(), fields.bytes()].map((it) => it[0] === 0 ? it.subarray(1) : it);
    const bits = 8 * n.length + 24 - Math.clz32(n[0]);
    return { type, jwk: { kty: "RSA", e: text(e), n: text(n) }, bits };
  }
  const [known, securityKey, curve] = CURVE_KEY.exec(type) ?? [];
  if (!known) throw new RangeError("another kind of key");
  if (curve) fields.text();
  const point = fields.bytes();
  const half = (point.length + 1) / 2;
  const [x, y] = [point.subarray(1, half), point.subarray(half)].map(text);
  const jwk = curve
    ? { kty: "EC", crv: `P-${curve}`, x, y }
    : { kty: "OKP", crv: "Ed25519", x: text(point) };
  return {
    type,
    jwk,
    bits: Number(curve ?? 256),
    application: securityKey ? fields.bytes() : undefined,
  };
}

/** The binary form of an Ed25519, ECDSA or RSA key. */
export function writePublicKey(jwk: KeyParts["jwk"]): Buffer {
  const part = (name: "x" | "y" | "n" | "e") => Buffer.from(jwk[name]!, "base64url");
  if (jwk.kty === "OKP") return encode("ssh-ed25519", part("x"));
  if (jwk.kty === "RSA") return encode("ssh-rsa", mpint(part("e")), mpint(part("n")));
  const curve = jwk.crv!.replace("P-", "nistp");
  return encode(`ecdsa-sha2-${curve}`, curve, concat([Uint8Array.of(4), part("x"), part("y")]));
}

/**
 * Checks a signature in SSH's form. `untouched` is a security key's, made with nobody present.
 * Throws for a damaged key or signature, a short RSA key, or SHA-1.
 */
export async function verify(
  blob: Buffer,
  signature: Buffer,
  data: Uint8Array,
): Promise<"valid" | "untouched" | "invalid"> {
  const key = readPublicKey(blob);
  const fields = reader(signature);
  const [name, value] = [fields.text(), fields.bytes()];
  const { cryptoKey, algorithm } = await importKey(key, name);
  // A security key signs its flags and its counter too, and both inputs as hashes.
  const state = fields.raw(key.application ? 5 : 0);
  if (!signature.equals(concat([encode(name, value), state]))) return "invalid";
  if (key.application) {
    data = concat([await digest("SHA-256", key.application), state, await digest("SHA-256", data)]);
  }
  // SSH writes ECDSA's two numbers in their shortest form, and Web Crypto wants the curve's size.
  const pair = reader(value);
  const raw = key.jwk.kty === "EC"
    ? [pair.bytes(), pair.bytes()].map((number) => padded(number, Math.ceil(key.bits / 8)))
    : [value];
  if (!await crypto.subtle.verify(algorithm, cryptoKey, concat(raw), concat([data]))) {
    return "invalid";
  }
  return key.application && !(state[0] & USER_PRESENT) ? "untouched" : "valid";
}

/** A hash of `data`, by Web Crypto's name for it. */
export async function digest(hash: string, data: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest(hash, concat([data])));
}

async function importKey(
  { type, jwk, bits }: KeyParts,
  signatureName: string,
): Promise<{ cryptoKey: CryptoKey; algorithm: Algorithm }> {
  const hash = SIGNATURE_HASHES.get(signatureName.replace(/^sk-(.*)@.*/, "$1"));
  if (keyTypeOf(signatureName) !== type) throw new RangeError("another kind of key");
  if (type === "ssh-rsa" && (bits < MIN_RSA_BITS || hash === "SHA-1")) {
    throw new RangeError("too weak");
  }
  const name = { RSA: "RSASSA-PKCS1-v1_5", EC: "ECDSA" }[jwk.kty] ?? "Ed25519";
  const algorithm = { name, hash, namedCurve: jwk.crv };
  const cryptoKey = await crypto.subtle.importKey("jwk", jwk, algorithm, false, ["verify"]);
  return { cryptoKey, algorithm };
}
