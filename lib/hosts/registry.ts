/** The registry on disk: `config.toml`, `connections.toml` and `active`. */
import { basename } from "node:path";
import type { Host } from "../../schemas/host.ts";
import { KIB, MIB, utf8 } from "../base/bytes.ts";
import type { Context } from "../base/context.ts";
import { Fault } from "../base/fault.ts";
import {
  formatConfig,
  formatExtras,
  parseConfig,
  parseExtras,
  recordOf,
  type Registry,
  sortedHosts,
} from "./format.ts";
import { readBytes, readText, removeFile, statOf, writeAtomic } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { inStore, locateStore } from "../store/location.ts";

/** The largest `config.toml`, and the largest file that can be imported. */
export const MAX_CONFIG_BYTES = 32 * MIB;

const RUST_TOOL_LIMIT = 4 * MIB;

/** Above this size, parsing would be a visible part of a call, and its result is kept. */
const CACHE_FROM_BYTES = 16 * KIB;

/** Reads every host. Secrets stay sealed. Hosts may share their arrays, so never change those. */
export async function readRegistry(context: Context): Promise<Registry> {
  const { config, extras, cache } = filesOf(context);
  const texts = () => [config, extras].map((path) => readText(path, MAX_CONFIG_BYTES) ?? "");
  const parse = ([configText, extrasText]: string[]) => {
    const registry = parseConfig(configText, config);
    for (const [name, more] of extrasText ? parseExtras(extrasText, extras) : []) {
      Object.assign(registry.get(name) ?? {}, more);
    }
    return registry;
  };
  if ((statOf(config)?.size ?? 0) < CACHE_FROM_BYTES) return parse(texts());

  const { hashOf, readCache, writeCache } = await import("./registry_cache.ts");
  const bytes = [config, extras].map((path) => readBytes(path, MAX_CONFIG_BYTES) ?? "");
  const cached = await readCache(cache, hashOf(bytes));
  if (cached) return cached;
  const fresh = texts();
  const registry = parse(fresh);
  writeCache(cache, await hashOf(fresh), [...registry.values()]);
  return registry;
}

/** The hosts, or none if the registry is broken: for work that must go on regardless. */
export function readableHosts(context: Context): Promise<Host[]> {
  return readRegistry(context).then((registry) => [...registry.values()], () => []);
}

/** The registry while its lock is held. */
export interface LockedRegistry extends Disposable {
  hosts: Registry;
  /** Writes `hosts` durably. */
  save(): Promise<void>;
}

/** Locks the registry and reads it, so that no concurrent edit is lost. */
export async function lockRegistry(context: Context): Promise<LockedRegistry> {
  using held = new DisposableStack();
  held.use(await lock(locateStore(context).config, { ...context, code: "toml_write" }));
  const hosts = await readRegistry(context);
  const owned = held.move();
  return {
    hosts,
    save: () => save(hosts, context),
    [Symbol.dispose]: () => owned.dispose(),
  };
}

/** The name that `connect` recorded. */
export function readActive(context: Context): string | undefined {
  return readText(inStore(context, "active"), 4 * KIB)?.trim() || undefined;
}

/** Records the active host, or that there is none. Needs the registry's lock. */
export function writeActive(name: string | undefined, context: Context): void {
  const path = inStore(context, "active");
  if (name === undefined) removeFile(path);
  else writeAtomic(path, name, { locked: true, code: "toml_write" });
}

function filesOf(context: Context): { config: string; extras: string; cache: string } {
  const { config } = locateStore(context);
  // Two registries in one folder must not share their extras.
  const extras = basename(config) === "config.toml"
    ? inStore(context, "connections.toml")
    : config.replace(/toml$/, "connections.toml");
  return { config, extras, cache: `${config}.cache` };
}

async function save(registry: Registry, context: Context): Promise<void> {
  const { config, extras, cache } = filesOf(context);
  const { keepComments } = await import("./comments.ts");
  const [old, stored] = [config, extras].map((path) => readText(path, MAX_CONFIG_BYTES) ?? "");
  // A comment may head several hosts, so a file that has any keeps its order.
  const hosts = /^[ \t]*#/m.test(old) ? [...registry.values()] : sortedHosts(registry);
  const bytes = utf8(keepComments(old, formatConfig(hosts.map(recordOf))));
  const leaving = parseExtras(stored, extras).filter(([name]) => !registry.has(name))
    .map(([name, more]) => ({ name, ...more }));
  const during = keepComments(stored, formatExtras([...hosts, ...leaving]));
  if (Math.max(bytes.length, utf8(during).length) > MAX_CONFIG_BYTES) {
    throw new Fault("domain_validation", `${config} would pass ${MAX_CONFIG_BYTES} bytes`, {
      suggestion: "Split the fleet over several stores with --config-dir.",
    });
  }
  if (bytes.length > RUST_TOOL_LIMIT) {
    context.warn?.(`${config} is larger than the 4 MiB that the Rust ssh-cli can read`);
  }
  // Extras go in first and out last, so that no crash leaves a host without its jump or its CA.
  const options = { locked: true, code: "toml_write" } as const;
  if (during !== stored) writeAtomic(extras, during, options);
  removeFile(cache);
  writeAtomic(config, bytes, options);
  const after = leaving.length > 0 ? keepComments(stored, formatExtras(hosts)) : during;
  if (after !== during) writeAtomic(extras, after, options);
  if (bytes.length < CACHE_FROM_BYTES) return;
  const { hashOf, writeCache } = await import("./registry_cache.ts");
  writeCache(cache, await hashOf([bytes, after]), hosts);
}
