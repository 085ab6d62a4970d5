/** Where the key that seals secrets is kept. */
import { KIB } from "../bytes.ts";
import type { Context } from "../context.ts";
import { Fault } from "../fault.ts";
import { fileNotFound, readText, writeAtomic } from "./files.ts";
import { inStore, localPath } from "./location.ts";

/** A place for the key, and for the one before it. */
export interface KeyPlace {
  source: "file" | "keyring" | "xdg_file";
  read(which: "current" | "previous"): Uint8Array | undefined;
  /** Needs the registry's lock. */
  write(which: "current" | "previous", key: Uint8Array): void;
}

/** The key's file, whether or not it exists. */
export function keyFile(context: Context): string {
  const given = context.secrets_key_file;
  return given === undefined ? inStore(context, "secrets.key") : localPath(given, context);
}

/** The place that holds the key, or else the one where a new key belongs. */
export function findKeyPlace(context: Context): Promise<KeyPlace> {
  const path = keyFile(context);
  if (context.secrets_key_file !== undefined) {
    const place = filePlace(path, "file");
    if (!place.read("current")) throw fileNotFound(path);
    return Promise.resolve(place);
  }
  for (const name of ["SSH_CLI_SECRETS_KEY", "SSH_CLI_SECRETS_KEY_FILE"]) {
    if (Deno.env.get(name) === undefined) continue;
    throw new Fault("config", `${name} is set, but keys are not taken from the environment`, {
      suggestion: "Unset it, and pass --secrets-key-file if the key is elsewhere.",
    });
  }
  return Promise.resolve(filePlace(path, "xdg_file"));
}

/** Reads a key written as 64 hex digits. */
export function parseKey(text: string, source: string): Uint8Array {
  if (/^[0-9a-f]{64}$/i.test(text.trim())) return Uint8Array.fromHex(text.trim());
  throw new Fault("config", `${source} is not a key of 64 hex digits`, {
    suggestion: "Restore it from a backup.",
  });
}

function filePlace(path: string, source: KeyPlace["source"]): KeyPlace {
  const paths = { current: path, previous: `${path}.bak` };
  return {
    source,
    read(which) {
      const text = readText(paths[which], 4 * KIB);
      return text === undefined ? undefined : parseKey(text, paths[which]);
    },
    write: (which, key) => writeAtomic(paths[which], `${key.toHex()}\n`, { locked: true }),
  };
}
