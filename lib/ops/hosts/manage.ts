/** Adds, edits and removes hosts. */
import type { Host } from "../../../schemas/host.ts";
import type { HostEvent, HostSaved } from "../../../schemas/hosts.ts";
import type { DryRun } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { dryRun } from "../../gate/dry_run.ts";
import { guardHosts } from "../../gate/guard_hosts.ts";
import { holdsSecret, mapSecrets, Vault } from "../../hosts/secrets/vault.ts";
import { carryPins, type Pins, readPins, updatePins } from "../../hosts/known_hosts.ts";
import { FINGERPRINT } from "../../keys/public_key.ts";
import { localPath, locateStore } from "../../store/location.ts";
import {
  type LockedRegistry,
  lockRegistry,
  readActive,
  writeActive,
} from "../../hosts/registry.ts";
import { keyFile } from "../../hosts/secrets/key.ts";
import {
  checkFiles,
  checkProxyCommand,
  filesOf,
  hasCredential,
  normalise,
} from "../../hosts/check.ts";
import { endpointKey, pinName } from "../../base/endpoint.ts";
import { checkName } from "../../base/names.ts";
import { findHost, jumpsOf, requireHost } from "../../hosts/select.ts";
import { formatProxy, parseProxy } from "../../hosts/proxy.ts";
import {
  applySettings,
  blankHost,
  type HostSettings,
  namesAgentKey,
} from "../../hosts/settings.ts";

/** A host's name, and what to set on it. */
export interface HostInput extends HostSettings {
  /** The name that commands use. */
  name: string;
  /** A `SHA256:…` fingerprint to pin before the first contact. */
  host_key?: string;
}

/**
 * Registers a host. It needs one of `password`, `key`, `use_agent` and `no_credential`.
 *
 * @example Usage
 * ```ts ignore
 * const host = { name: "web3", host: "web3.example.net", user: "deploy", use_agent: true };
 * equal((await addHost({ ...host, tag: ["web"] }, context)).name, "web3");
 * ```
 */
export async function addHost(
  input: HostInput & { host: string; user: string },
  context: Context = {},
): Promise<HostSaved<"vps-added">> {
  const name = checkName(input.name);
  using registry = await lockRegistry(context);
  if (registry.hosts.has(name)) {
    throw new Fault("vps_duplicate", `a host named ${name} already exists`, {
      suggestion: `Change it with \`ssh-cli vps edit ${name}\`, or choose another name.`,
    });
  }
  return {
    ok: true,
    event: "vps-added",
    ...await store(registry, blankHost(name), input, context),
  };
}

/**
 * Changes a host.
 *
 * @example Usage
 * ```ts ignore
 * await editHost({ name: "web1", add_tag: ["canary"] }, context);
 * deepEqual((await showHost({ name: "web1" }, context)).tags, ["web", "canary"]);
 * ```
 */
export async function editHost(
  input: HostInput,
  context: Context = {},
): Promise<HostSaved<"vps-edited">> {
  using registry = await lockRegistry(context);
  const host = await requireHost(registry.hosts, input.name, context);
  return { ok: true, event: "vps-edited", ...await store(registry, host, input, context) };
}

/**
 * Removes a host. Its pinned key stays.
 *
 * @example Usage
 * ```ts ignore
 * await removeHost({ name: "web2" }, context);
 * equal((await listHosts({ tag: ["web"] }, context)).length, 1);
 * ```
 */
export async function removeHost(
  input: { name: string; dry_run?: boolean },
  context: Context = {},
): Promise<HostEvent<"vps-removed"> | DryRun> {
  using registry = await lockRegistry(context);
  const before = findHost(registry.hosts, input.name);
  const { name } = before;
  const behind = registry.hosts.values().find((host) => host.jump?.includes(name));
  if (behind) {
    throw new Fault("domain_validation", `${name} is the jump host of ${behind.name}`, {
      suggestion: `Edit or remove ${behind.name} first.`,
    });
  }
  if (input.dry_run) {
    return dryRun("vps-remove", { name, config_path: locateStore(context).config });
  }
  await guardHosts("vps-remove", [{ before }], registry.hosts, context);
  registry.hosts.delete(name);
  if (readActive(context) === name) writeActive(undefined, context);
  await registry.save();
  return { ok: true, event: "vps-removed", name };
}

/**
 * Makes a host the one that commands use when they name none. Dials nothing.
 *
 * @example Usage
 * ```ts ignore
 * await setActiveHost({ name: "web2" }, context);
 * equal((await healthCheck({}, context)).name, "web2");
 * ```
 */
export async function setActiveHost(
  input: { name: string },
  context: Context = {},
): Promise<HostEvent<"vps-connected">> {
  using registry = await lockRegistry(context);
  const { name } = await requireHost(registry.hosts, input.name, context);
  writeActive(name, context);
  return { ok: true, event: "vps-connected", name };
}

/** What a result says of the secrets key. */
async function keyNotes(
  vault: Vault,
  context: Context,
): Promise<Pick<HostSaved<string>, "secrets_key_auto_created" | "key_file" | "key_source">> {
  if (!vault.created) return { secrets_key_auto_created: false };
  const key_source = (await vault.place()).source;
  return { secrets_key_auto_created: true, key_file: keyFile(context), key_source };
}

async function store(
  registry: LockedRegistry,
  before: Host,
  { name: _, host_key, ...given }: HostInput,
  context: Context,
): Promise<Omit<HostSaved<string>, "ok" | "event">> {
  const settings = withProxyApart(given, context);
  const clear = normalise(applySettings(before, settings), context);
  const hasAgent = settings.use_agent || clear.agent_socket;
  if (namesAgentKey(settings.key) && !hasAgent && !Deno.env.get("SSH_AUTH_SOCK")) {
    throw new Fault(
      "invalid_argument",
      `${settings.key} is a public key, and no agent is running`,
      {
        suggestion:
          "Name the private key, the file without .pub; or add --agent-socket or --use-agent.",
      },
    );
  }
  if (settings.proxy_command) await checkProxyCommand(clear);
  if (!hasCredential(clear) && (hasCredential(before) || !registry.hosts.has(before.name))) {
    throw new Fault("domain_validation", `${clear.name} needs a password, a key or the agent`, {
      suggestion: "Give --key FILE, --password-stdin, --use-agent or --no-credential.",
    });
  }
  if (settings.host_ca !== undefined) {
    const { readAuthorities } = await import("../../hosts/authorities.ts");
    Object.assign(clear, readAuthorities(localPath(settings.host_ca, context), clear));
  }
  await checkFiles(clear, new Set(filesOf(before)));
  jumpsOf(new Map(registry.hosts).set(clear.name, clear), clear);
  const known = registry.hosts.get(before.name);
  if (host_key !== undefined) {
    checkPin(known, clear, host_key, readPins(context, registry.hosts.values()));
  }
  const change = { before: known, after: clear, host_key };
  await guardHosts(known ? "vps-edit" : "vps-add", [change], registry.hosts, context);

  const { timeout = Infinity } = settings;
  if (timeout < 1000) {
    context.warn?.(`the timeout is ${timeout} milliseconds, which is less than a second`);
  }
  const vault = new Vault(context);
  if (holdsSecret(settings)) {
    const kept = await mapSecrets(clear, (secret, field) => settings[field] ? "" : secret);
    await vault.requireKeyOf(new Map(registry.hosts).set(kept.name, kept).values());
  }
  const host = await mapSecrets(
    clear,
    (secret, field) => settings[field] ? vault.seal(secret) : secret,
  );
  await carryPins([{ before: known, after: host }], context);
  if (host_key !== undefined) {
    await updatePins(context, (pins) => pins.set(pinName(host), host_key));
  }
  registry.hosts.set(host.name, host);
  await registry.save();
  return { name: host.name, ...await keyNotes(vault, context) };
}

/** The settings with the password of a proxy's URL as a secret of its own. */
function withProxyApart(settings: HostSettings, context: Context): HostSettings {
  if (settings.proxy === undefined) return settings;
  const proxy = parseProxy(settings.proxy);
  if (proxy.password) {
    context.warn?.("--proxy shows its password in the process list; prefer --proxy-password-stdin");
  }
  const proxy_password = settings.proxy_password ?? proxy.password;
  return { ...settings, proxy: formatProxy(proxy), proxy_password };
}

function checkPin(before: Host | undefined, host: Host, fingerprint: string, pins: Pins): void {
  if (!FINGERPRINT.test(fingerprint)) {
    throw new Fault("invalid_argument", "--host-key must be a SHA256:… fingerprint", {
      suggestion: "On the server, `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` prints it.",
    });
  }
  const isCarried = before && !pins.has(pinName(host)) && endpointKey(before) === endpointKey(host);
  const endpoint = pinName(isCarried ? before : host);
  if ((pins.get(endpoint) ?? fingerprint) === fingerprint) return;
  throw new Fault("host_key_changed", `${endpoint} is pinned to another key`, {
    suggestion:
      `If a person has confirmed the new key, run \`ssh-cli known-hosts forget ${endpoint}\` first.`,
  });
}
