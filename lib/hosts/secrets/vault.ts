/** Seals and opens stored secrets. The key and the cipher load only when a secret needs them. */
import { type Host, SECRET_FIELDS, type SecretField } from "../../../schemas/host.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { findKeyPlace, keyFile, type KeyPlace } from "./key.ts";

/** What to do about secrets that do not open. */
export const RESTORE = "Restore the key, or name it with --secrets-key-file or --use-keyring. " +
  "If it is lost for good, run `ssh-cli secrets init --force --discard-unreadable`.";

/** The secrets of one call. */
export class Vault {
  /** Whether sealing had to create the key. */
  created = false;
  readonly #context: Context;
  #place?: Promise<KeyPlace>;
  #key?: Uint8Array;

  constructor(context: Context, place?: KeyPlace) {
    this.#context = context;
    this.#place = place && Promise.resolve(place);
  }

  /** Gives a stored secret in the clear. `what` names it in a fault. */
  async open(stored: string, what: string): Promise<string> {
    if (!isSealed(stored)) return stored;
    if (!/^sshcli-enc:v[12]:/.test(stored)) {
      throw new Fault("schema_incompatible", `${what} is sealed in an unknown format`, {
        suggestion: "Upgrade ssh-cli.",
      });
    }
    const place = await this.place();
    const { openBlob } = await import("./blob.ts");
    const key = this.#key ??= place.current();
    const secret = key && openBlob(stored, key);
    if (secret !== undefined) return secret;
    for (const older of place.older()) {
      const secret = older && openBlob(stored, older);
      if (secret !== undefined) return secret;
    }
    if (!key) throw this.#missingKey(what, place);
    throw new Fault("config", `${what} was sealed with another key, or is damaged`, {
      suggestion: RESTORE,
    });
  }

  /**
   * Throws unless the key at hand is the one of these hosts' sealed secrets. Sealing under any
   * other would leave a store that no single key opens.
   */
  async requireKeyOf(hosts: Iterable<Host>): Promise<void> {
    let first: unknown;
    for (const host of hosts) {
      for (const field of SECRET_FIELDS.filter((field) => isSealed(host[field] ?? ""))) {
        const [place, what] = [await this.place(), `${field} of ${host.name}`];
        if (!(this.#key ??= place.current())) throw this.#missingKey(what, place);
        try {
          return void await this.open(host[field]!, what);
        } catch (cause) {
          first ??= cause;
        }
      }
    }
    if (first) throw first;
  }

  /** Gives a secret in the form to store. It may create the key: lock the registry, and call `requireKeyOf`. */
  async seal(secret: string): Promise<string> {
    if (secret === "") return "";
    const place = await this.place();
    this.#key ??= place.current();
    if (!this.#key) {
      if (this.#context.allow_plaintext_secrets && !isSealed(secret)) return secret;
      const key = newKey();
      place.write(key);
      this.#key = key;
      this.created = true;
    }
    place.adopt?.();
    return (await import("./blob.ts")).sealBlob(secret, this.#key);
  }

  /** The same host with its secrets in the clear. */
  reveal(host: Host): Promise<Host> {
    return mapSecrets(host, (stored, field) => this.open(stored, `${field} of ${host.name}`));
  }

  /** Where the key is. */
  place(): Promise<KeyPlace> {
    return this.#place ??= findKeyPlace(this.#context);
  }

  #missingKey(what: string, { source }: KeyPlace): Fault {
    const where = source === "keyring" ? "the keyring's key" : keyFile(this.#context);
    return new Fault("config", `${what} is sealed, and ${where} is missing`, {
      suggestion: RESTORE,
    });
  }
}

/** Whether a stored value is a blob rather than a secret in the clear. */
export function isSealed(stored: string): boolean {
  return stored.startsWith("sshcli-enc:");
}

/** A fresh key. */
export function newKey(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(32));
}

/** A copy of `holder` with each secret that is set passed through `change`. */
export async function mapSecrets<T extends Partial<Pick<Host, SecretField>>>(
  holder: T,
  change: (secret: string, field: SecretField) => Promise<string> | string,
): Promise<T> {
  const copy = { ...holder };
  for (const field of SECRET_FIELDS) {
    const secret = holder[field];
    if (secret) copy[field] = await change(secret, field);
  }
  return copy;
}

/** Whether a host, or the settings for one, has any secret. */
export function holdsSecret(holder: Partial<Pick<Host, SecretField>>): boolean {
  return SECRET_FIELDS.some((field) => holder[field]);
}
