/** A passkey's signature in SSH's form, as OpenSSH's PROTOCOL.u2f defines it. */
import { Buffer } from "node:buffer";
import { concat, utf8 } from "../base/bytes.ts";
import { digest, readPublicKey, USER_PRESENT, verify, writePublicKey } from "./public_key.ts";
import { encode, reader } from "./wire.ts";

/** The type of a passkey's public key. */
export const PASSKEY_TYPE = "sk-ecdsa-sha2-nistp256@openssh.com";

/** The type of its signatures. */
export const WEBAUTHN_TYPE = `webauthn-${PASSKEY_TYPE}`;

const RP_ID_HASH_BYTES = 32;
const STATE_BYTES = 5;
const USER_VERIFIED = 0x04;
const HAS_CREDENTIAL = 0x40;
const HAS_EXTENSIONS = 0x80;

/** What `navigator.credentials.get` gives. */
export interface Assertion {
  authenticator_data: Uint8Array;
  client_data: Uint8Array;
  /** In DER. */
  signature: Uint8Array;
}

/** How a passkey was used. */
export interface PasskeyUse {
  /** The origin of the page that asked for the signature. */
  origin: string;
  /** Whether the device checked a PIN, a face or a finger. */
  user_verified: boolean;
}

/** A browser's assertion as an SSH signature. Throws if it is damaged. */
export function signatureOf({ authenticator_data, client_data, signature }: Assertion): Buffer {
  // A sequence of two integers, each after a tag and a length of one byte.
  const der = reader(Buffer.from(signature), 2);
  const [r, s] = [0, 1].map(() => der.raw(der.raw(2)[1]));
  const state = authenticator_data.subarray(RP_ID_HASH_BYTES, RP_ID_HASH_BYTES + STATE_BYTES);
  const extensions = authenticator_data.subarray(RP_ID_HASH_BYTES + STATE_BYTES);
  const { origin } = JSON.parse(new TextDecoder().decode(client_data));
  return Buffer.concat([
    encode(WEBAUTHN_TYPE, encode(r, s)),
    state,
    encode(`${origin}`, client_data, extensions),
  ]);
}

/** Gives how the passkey was used, if it signed `data` with a person present. Throws if damaged. */
export async function verifyWebauthn(
  blob: Buffer,
  signature: Buffer,
  data: Uint8Array,
): Promise<PasskeyUse | undefined> {
  const { type, jwk, application } = readPublicKey(blob);
  const fields = reader(signature);
  const [, value, state] = [fields.text(), fields.bytes(), fields.raw(STATE_BYTES)];
  const [origin, clientData, extensions] = [fields.text(), fields.bytes(), fields.bytes()];
  const [flags] = state;
  const isWellFormed = type === PASSKEY_TYPE && fields.offset() === signature.length &&
    !(flags & HAS_CREDENTIAL) && Boolean(flags & HAS_EXTENSIONS) === extensions.length > 0;
  if (!isWellFormed || !(flags & USER_PRESENT) || !isAbout(clientData, data, origin)) return;

  const signed = concat([
    await digest("SHA-256", application!),
    state,
    extensions,
    await digest("SHA-256", clientData),
  ]);
  const verdict = await verify(writePublicKey(jwk), encode("ecdsa-sha2-nistp256", value), signed);
  return verdict === "valid"
    ? { origin, user_verified: Boolean(flags & USER_VERIFIED) }
    : undefined;
}

/** Browsers write these fields in a fixed order. A page inside another site's frame does not count. */
function isAbout(clientData: Buffer, data: Uint8Array, origin: string): boolean {
  const challenge = Buffer.from(data).toString("base64url");
  const head = utf8(JSON.stringify({ type: "webauthn.get", challenge, origin }).slice(0, -1));
  return clientData.subarray(0, head.length).equals(head) &&
    JSON.parse(clientData.toString()).crossOrigin !== true;
}
