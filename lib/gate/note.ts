import type { Context } from "../base/context.ts";
import { readableHosts } from "../hosts/registry.ts";
import { Vault } from "../hosts/secrets/vault.ts";
import { Secrets } from "./secrets.ts";

const MAX_NOTE_CHARS = 500;

/** A person's reason for a halt or a rejection, as it may be kept: short, and with no secret. */
export async function noteOf(text: string | undefined, context: Context): Promise<string> {
  const given = text?.trim();
  if (!given) return "";
  return (await storedSecrets(context)).hide(given).slice(0, MAX_NOTE_CHARS).toWellFormed();
}

/** The secrets of every host, as far as the registry can be read. */
export async function storedSecrets(context: Context): Promise<Secrets> {
  const secrets = new Secrets(new Vault(context));
  await secrets.learnOthers(await readableHosts(context));
  return secrets;
}
