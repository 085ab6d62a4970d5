/** Creates and replaces the key. Whichever write is the last before a crash, every secret opens. */
import type { Host } from "../../../schemas/host.ts";
import type { DryRun } from "../../../schemas/plan.ts";
import type { SecretsInit, SecretsReencrypt } from "../../../schemas/secrets.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { dryRun } from "../../gate/dry_run.ts";
import { guardLocal } from "../../gate/guard.ts";
import { locateStore } from "../../store/location.ts";
import { type LockedRegistry, lockRegistry } from "../../hosts/registry.ts";
import {
  filePlace,
  findKeyPlace,
  keyFile,
  type KeyPlace,
  keyringPlace,
  usesKeyring,
} from "../../hosts/secrets/key.ts";
import { holdsSecret, mapSecrets, newKey, Vault } from "../../hosts/secrets/vault.ts";

/** How to create the key. */
export interface InitSecretsInput {
  /** Keeps the key in the system keyring. */
  keyring?: boolean;
  /** Replaces a key that exists. */
  force?: boolean;
  /** Drops the secrets that no key at hand opens, as when the key is lost for good. */
  discard_unreadable?: boolean;
  /** Makes every check, and changes nothing. */
  dry_run?: boolean;
}

/**
 * Creates a key, or with `force` replaces it, and seals every stored secret under it.
 *
 * @example Usage
 * ```ts ignore
 * await initSecrets({}, context);
 * ok((await secretsStatus(context)).encryption_active);
 * ```
 */
export async function initSecrets(
  input: InitSecretsInput = {},
  context: Context = {},
): Promise<SecretsInit | DryRun> {
  const force = input.force === true;
  const keyring = input.keyring === true || context.use_keyring === true;
  const named = context.secrets_key_file !== undefined;
  if (keyring && named) {
    throw new Fault("invalid_argument", "the key goes in the keyring or in a file, not in both", {
      suggestion: "Leave out --secrets-key-file, or the keyring's flag.",
    });
  }
  using registry = await lockRegistry(context);
  const from = named ? filePlace(context) : await findKeyPlace(context);
  const to = keyring ? await keyringPlace(context) : from;
  const replaced = to.current();
  if (!force && (replaced || from.current())) {
    throw new Fault("invalid_argument", "a secrets key already exists", {
      suggestion: replaced && keyring && !usesKeyring(context)
        ? "Move this store under it with `ssh-cli secrets reencrypt --use-keyring`."
        : "Add --force to replace it; every secret is then sealed under the new key.",
    });
  }
  const discarded: string[] | undefined = input.discard_unreadable ? [] : undefined;
  const hosts = await revealAll(registry, new Vault(context, from), discarded);
  const lost = discarded && { discarded };
  if (input.dry_run) {
    return dryRun("secrets-init", {
      force,
      keyring: to.source === "keyring",
      hosts_to_reencrypt: hosts.length,
      config_path: locateStore(context).config,
      ...lost,
    });
  }
  if (lost?.discarded.length) {
    const summary = `discards ${lost.discarded.length} secrets that no key at hand opens`;
    await guardLocal({ operation: "secrets-init", summary, details: lost }, context);
  }
  if (replaced) to.retire(replaced);
  to.write(newKey());
  await sealAll(registry, hosts, to, context);
  return {
    ok: true,
    event: "secrets-init",
    key_source: to.source,
    key_file: keyFile(context),
    reencrypted_hosts: hosts.length,
    force,
    ...lost,
  };
}

/**
 * Seals every stored secret under the current key, which is created if there is none.
 *
 * @example Usage
 * ```ts ignore
 * const unsealed = { ...context, allow_plaintext_secrets: true };
 * await editHost({ name: "web1", sudo_password: "swordfish" }, unsealed);
 * await reencryptSecrets({}, context);
 * equal((await secretsStatus(context)).secrets?.plaintext, 0);
 * ```
 */
export async function reencryptSecrets(
  input: { dry_run?: boolean } = {},
  context: Context = {},
): Promise<SecretsReencrypt | DryRun> {
  using registry = await lockRegistry(context);
  const place = await findKeyPlace(context);
  const hasKey = place.current() !== undefined;
  if (!hasKey && context.allow_plaintext_secrets) {
    throw new Fault("invalid_argument", "there is no key, and plaintext secrets were asked for", {
      suggestion: "Leave out --allow-plaintext-secrets, and a key is created.",
    });
  }
  const hosts = await revealAll(registry, new Vault(context, place));
  if (input.dry_run) {
    const config_path = locateStore(context).config;
    return dryRun("secrets-reencrypt", { config_path, hosts: hosts.length });
  }
  if (!hasKey) place.write(newKey());
  await sealAll(registry, hosts, place, context);
  return { ok: true, event: "secrets-reencrypt", hosts: hosts.length };
}

/**
 * The hosts that have secrets, in the clear. One that does not open stops all before any write,
 * unless there is a list of `discarded` to name it in.
 */
async function revealAll(
  registry: LockedRegistry,
  vault: Vault,
  discarded?: string[],
): Promise<Host[]> {
  const hosts = [];
  for (const host of registry.hosts.values().filter(holdsSecret)) {
    const open = (stored: string, field: string) =>
      vault.open(stored, `${field} of ${host.name}`).catch((cause: Fault) => {
        if (!discarded || cause.code !== "config") throw cause;
        discarded.push(`${host.name}.${field}`);
        return "";
      });
    hosts.push(await mapSecrets(host, open));
  }
  return hosts;
}

async function sealAll(
  registry: LockedRegistry,
  revealed: Host[],
  place: KeyPlace,
  context: Context,
): Promise<void> {
  const vault = new Vault(context, place);
  for (const host of revealed) {
    registry.hosts.set(host.name, await mapSecrets(host, (secret) => vault.seal(secret)));
  }
  place.adopt?.();
  if (revealed.length > 0) await registry.save();
  place.retireOthers?.();
}
