/** What an imported host keeps of the stored host of the same name. */
import { type Host, SECRET_FIELDS, type SecretField } from "../../../schemas/host.ts";
import { endpointKey, proxyName } from "../../base/endpoint.ts";
import { hasCredential } from "../../hosts/check.ts";
import type { Imported } from "../../hosts/sources/records.ts";
import { MASK } from "../../hosts/view.ts";

const LOGIN_FIELDS = [
  "key_path",
  "certificate",
  "fallback_keys",
  "use_agent",
  "agent_socket",
  "identities_only",
  "no_credential",
] as const;

const TRUST_FIELDS = [
  "strict_host_keys",
  "legacy_algorithms",
  "host_key_alias",
  "host_ca",
  "revoked_keys",
] as const;

/** What ssh_config and inventories cannot say. */
const OWN_FIELDS: readonly (keyof Host)[] = [
  "name",
  "timeout_ms",
  "max_command_chars",
  "max_output_chars",
  "disable_sudo",
  "schema_version",
  "added_at",
  "tls",
];

/** An imported host, ready to be stored. */
export interface Merged {
  host: Host;
  /** The secrets that came from the source, and so are still in the clear. */
  unsealed: SecretField[];
  /** What it lacks: masked secrets that the store cannot supply, or any credential. */
  missing: string[];
}

/**
 * Fills in the credentials that the source masks or leaves out. They are taken from the stored host
 * only if it has the same address, route and user, so no import can send a secret elsewhere.
 */
export function mergeCredentials(incoming: Host, stored: Host | undefined): Merged {
  const twin = stored && isSameLogin(incoming, stored) ? stored : undefined;
  const host = { ...incoming };
  if (twin && !hasCredential(incoming)) {
    for (const field of LOGIN_FIELDS) Object.assign(host, { [field]: twin[field] });
  }
  const merged: Merged = { host, unsealed: [], missing: [] };
  const stillApplies: Record<SecretField, boolean> = {
    password: !hasCredential(incoming) || incoming.key_path === (twin?.key_path ?? null),
    key_passphrase: host.key_path === stored?.key_path,
    sudo_password: true,
    su_password: true,
    proxy_password: host.proxy !== undefined && host.proxy === stored?.proxy,
  };
  for (const field of SECRET_FIELDS) {
    const [given, masked] = [incoming[field], incoming[field] === MASK];
    if (given && !masked) {
      merged.unsealed.push(field);
      continue;
    }
    // A passphrase belongs to its key, and never leaves this machine. So does a proxy's password
    // to its proxy, wherever that leads.
    const from = (field === "key_passphrase" || field === "proxy_password") && stillApplies[field]
      ? stored
      : twin;
    const kept = (masked || stillApplies[field]) && from?.[field];
    Object.assign(host, { [field]: kept || (field === "password" ? "" : undefined) });
    if (masked && !kept) merged.missing.push(field);
  }
  if (merged.missing.length === 0 && !hasCredential(host)) merged.missing.push("credential");
  return merged;
}

/** What to remember of a host as its source gives it. `before` is what was remembered last. */
export function importedOf(incoming: Host, stored?: Host, before?: Imported): Imported {
  const left: readonly string[] = [...OWN_FIELDS, ...SECRET_FIELDS];
  const own_tags = stored && before
    ? ownTags(stored, before).filter((tag) => incoming.tags.includes(tag))
    : [];
  return {
    ...Object.fromEntries(Object.entries(incoming).filter(([field]) => !left.includes(field))),
    ...own_tags.length > 0 && { own_tags },
  };
}

/**
 * Lays what a source gives over the stored host. Tags and variables that the source gave `before`
 * and gives no longer are taken away, and those added by hand stay. With `keepEdits`, so does
 * every other edit of a setting that has not changed in the source.
 */
export function overlay(
  incoming: Host,
  stored: Host | undefined,
  before: Imported | undefined,
  keepEdits: boolean,
): Host {
  if (!stored) return incoming;
  const isUnchanged = (now: unknown, then: unknown) =>
    keepEdits && before !== undefined && JSON.stringify(now) === JSON.stringify(then);
  const host = { ...stored };
  const loginIsUnchanged = LOGIN_FIELDS.every((it) => isUnchanged(incoming[it], before?.[it]));
  for (const field of Object.keys(incoming) as (keyof Host)[]) {
    const isKept = LOGIN_FIELDS.some((it) => it === field)
      ? loginIsUnchanged
      : OWN_FIELDS.includes(field) || isUnchanged(incoming[field], before?.[field]);
    if (!isKept) Object.assign(host, { [field]: incoming[field] });
  }
  // A setting that may have been made by hand is taken away only by the source that gave it.
  for (const field of TRUST_FIELDS.filter((it) => !host[it] && !before?.[it])) {
    Object.assign(host, { [field]: stored[field] || undefined });
  }

  const own = ownTags(stored, before);
  host.tags = [
    ...stored.tags.filter((tag) => own.includes(tag) || incoming.tags.includes(tag)),
    ...incoming.tags.filter((tag) => !isUnchanged(true, before?.tags?.includes(tag))),
  ];
  const [vars, then, now] = [stored, before, incoming]
    .map((it) => new Map(Object.entries(it?.vars ?? {})));
  for (const [name, value] of then) {
    if (!now.has(name) && vars.get(name) === value) vars.delete(name);
  }
  for (const [name, value] of now) if (!isUnchanged(value, then.get(name))) vars.set(name, value);
  host.vars = Object.fromEntries(vars);

  // Whether the stored secrets go along is for `mergeCredentials` to say.
  for (const field of SECRET_FIELDS) Object.assign(host, { [field]: incoming[field] });
  if (stored.password && isSameLogin(host, stored)) host.password ||= MASK;
  return host;
}

/** The tags of a stored host that are not its source's doing. */
export function ownTags({ tags }: Host, imported: Imported | undefined): string[] {
  return tags.filter((tag) => !imported?.tags?.includes(tag) || imported.own_tags?.includes(tag));
}

/** Whether two hosts are one account on one machine. An address by another route is not. */
function isSameLogin(a: Host, b: Host): boolean {
  return endpointKey(a) === endpointKey(b) && a.username === b.username &&
    `${a.jump ?? ""}` === `${b.jump ?? ""}` && proxyName(a) === proxyName(b);
}
