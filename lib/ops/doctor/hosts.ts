/** Checks what logging in depends on, without dialling. */
import type { Host } from "../../../schemas/host.ts";
import type { SecretsStatus } from "../../../schemas/secrets.ts";
import type { Context } from "../../base/context.ts";
import { checkKeyFile } from "../../hosts/check.ts";
import { pinName } from "../../base/endpoint.ts";
import type { Registry } from "../../hosts/format.ts";
import { looksLikeProduction } from "../../hosts/production.ts";
import { RESTORE } from "../../hosts/secrets/vault.ts";
import { findDrift } from "../../hosts/sources/drift.ts";
import { Targets } from "../../hosts/targets.ts";
import { isOpenToOthers } from "../../store/files.ts";
import { readPins } from "../../hosts/known_hosts.ts";
import { localPath } from "../../store/location.ts";
import { readActive } from "../../hosts/registry.ts";
import { type CheckResult, failure, failureFrom, fine, someOf, warning } from "./checks.ts";

/** The registry's file, and the active host. */
export function configChecks(registry: Registry, path: string, context: Context): CheckResult[] {
  if (registry.size === 0) {
    return [warning("no host is registered", "Register one with `ssh-cli vps add`.")];
  }
  const active = readActive(context);
  return [
    fine(`hosts registered: ${registry.size}`),
    ...sharedFile(path),
    ...active === undefined || registry.has(active) ? [] : [
      warning(`the active host ${active} is not registered`, "Choose one with `ssh-cli connect`."),
    ],
  ];
}

/** The key, and the secrets under it. */
export function secretsChecks(
  { secrets, key_source, key_file, key_missing }: SecretsStatus,
): CheckResult[] {
  const { sealed = 0, plaintext = 0, unreadable = [] } = secrets ?? {};
  const problems = key_source === "file" || key_source === "xdg_file" ? sharedFile(key_file) : [];
  if (key_missing) problems.push(failure(`the secrets key ${key_file} is missing`, RESTORE));
  if (unreadable.length > 0) {
    problems.push(failure(`secrets that cannot be opened: ${someOf(unreadable)}`, RESTORE));
  }
  if (plaintext > 0) {
    problems.push(warning(
      `secrets stored in the clear: ${plaintext}`,
      "Seal them with `ssh-cli secrets reencrypt`.",
    ));
  }
  if (problems.length > 0 || !secrets) return problems;
  return [fine(sealed > 0 ? `secrets sealed and readable: ${sealed}` : "no secret is stored")];
}

/** The imported hosts, against their sources. */
export async function sourceChecks(registry: Registry, context: Context): Promise<CheckResult[]> {
  const imported = [...registry.values().filter(({ sources }) => sources)];
  if (imported.length === 0) return [];
  const drift = await findDrift(imported, context);
  if (drift.length === 0) return [fine(`imported hosts that are up to date: ${imported.length}`)];
  const more = drift.length > 1 ? ` (+${drift.length - 1})` : "";
  return [
    failure(drift[0].summary + more, "See the differences with `ssh-cli vps sync --dry-run`."),
  ];
}

/** The hosts that look like production, and are not among the protected ones. */
export function productionChecks(registry: Registry, protected_hosts: string[]): CheckResult[] {
  const guarded = new Set(protected_hosts);
  const open = [...registry.values()].filter((it) =>
    !guarded.has(it.name) && looksLikeProduction(it)
  );
  return open.length === 0 ? [] : [warning(
    `hosts that look like production and are not protected: ${
      someOf(open.map(({ name }) => name))
    }`,
    "Tag them with `ssh-cli vps edit NAME --add-tag prod`, or extend the policy's protected_tags.",
  )];
}

/** The pinned host keys. */
export function pinChecks(registry: Registry | undefined, context: Context): CheckResult[] {
  const pins = readPins(context, registry?.values());
  const unpinned = [...registry?.values() ?? []].filter((host) =>
    !host.host_ca && !pins.has(pinName(host))
  );
  if (unpinned.length === 0) return [fine(`host keys pinned: ${pins.size}`)];
  return [warning(
    `hosts whose key is not pinned yet: ${someOf(unpinned.map(({ name }) => name))}`,
    "Meet them while you watch, with `ssh-cli doctor --probe-ssh`.",
  )];
}

/** Builds each host's route as a real call would. Hosts with the same fault share a line. */
export async function loginChecks(context: Context): Promise<CheckResult[]> {
  const targets = await Targets.resolve({ all: true }, context);
  const keys = new Map<string, ReturnType<typeof checkKeyFile>>();
  async function problemOf(host: Host): Promise<CheckResult | undefined> {
    await targets.route(host);
    if (host.key_path === undefined) return undefined;
    const path = localPath(host.key_path, context);
    const { encrypted } = await keys.getOrInsertComputed(path, checkKeyFile);
    if (!encrypted || host.key_passphrase || host.use_agent) return undefined;
    return warning(
      `the key ${path} needs a passphrase, and none is stored`,
      "Store it with `ssh-cli vps edit NAME --key-passphrase-stdin`, or use an agent.",
    );
  }
  const problems = new Map<string, CheckResult & { hosts: string[] }>();
  for (const host of targets.hosts) {
    const found = await problemOf(host).catch(failureFrom);
    if (found) problems.getOrInsert(found.summary, { ...found, hosts: [] }).hosts.push(host.name);
  }
  if (problems.size === 0) return [fine("every host has a usable credential")];
  return [...problems.values()].map(({ hosts, ...found }) => (
    { ...found, summary: `${someOf(hosts)}: ${found.summary}` }
  ));
}

function sharedFile(path: string): CheckResult[] {
  return isOpenToOthers(path)
    ? [warning(`${path} is open to other users`, "Give it the mode 600.")]
    : [];
}
