/** Keeps secrets out of the records that must later give back a caller's exact text. */
import type { Context } from "../base/context.ts";
import type { Login } from "../base/input.ts";
import { mapTexts, mask } from "../base/masking/records.ts";
import { parseObject } from "../base/parse.ts";
import { damaged } from "../store/records.ts";
import { lockRegistry, readableHosts } from "../hosts/registry.ts";
import { Vault } from "../hosts/secrets/vault.ts";
import { Secrets } from "./secrets.ts";

/** Data as a record keeps it. */
export interface Kept<T> {
  /** With its secrets masked. */
  shown: T;
  /** The exact data under the store's key, if a mask changed it. */
  sealed?: string;
}

/** The secrets of the store, and those that a call was given. */
export async function knownSecrets(context: Context, given: Login = {}): Promise<string[]> {
  const secrets = new Secrets(new Vault(context));
  await secrets.learn([given, ...await readableHosts(context)]);
  return secrets.distinctive();
}

/** Masks the commands in some data, and seals the original if they hold a secret. */
export async function keep<T>(data: T, known: string[], context: Context): Promise<Kept<T>> {
  const shown = mapTexts(data, (text) => mask(text, known));
  if (JSON.stringify(shown) === JSON.stringify(data)) return { shown };
  // Sealing may create the store's key.
  using registry = await lockRegistry(context);
  const vault = new Vault(context);
  await vault.requireKeyOf(registry.hosts.values());
  return { shown, sealed: await vault.seal(JSON.stringify({ data })) };
}

/** The exact data. `what` names it in a fault. */
export async function exact<T>(
  { shown, sealed }: Kept<T>,
  what: string,
  context: Context,
): Promise<T> {
  if (sealed === undefined) return shown;
  // The wrapping keeps a host's sealed password from being opened as a record's text.
  const { data } = parseObject(await new Vault(context).open(sealed, what)) ?? {};
  if (data === undefined) throw damaged(what);
  return data as T;
}
