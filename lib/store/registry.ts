/** The registry on disk: `config.toml`, `connections.toml` and `active`. */
import type { Host } from "../../schemas/host.ts";
import { KIB, MIB, sha256, utf8 } from "../bytes.ts";
import type { Context } from "../context.ts";
import { Fault } from "../fault.ts";
import {
  formatConfig,
  formatExtras,
  parseConfig,
  parseExtras,
  recordOf,
  type Registry,
  sortedHosts,
} from "../hosts/format.ts";
import { lock, readBytes, readText, removeFile, statOf, writeAtomic } from "./files.ts";
import { inStore, locateStore } from "./location.ts";

/** The largest `config.toml` that the Rust tool reads. */
export const MAX_CONFIG_BYTES = 4 * MIB;

/** Above this size, parsing would be a visible part of a call, and its result is kept. */
const CACHE_FROM_BYTES = 16 * KIB;

/** Reads every host. Secrets stay sealed. */
export async function readRegistry(context: Context): Promise<Registry> {
  const { config } = locateStore(context);
  const registry = (statOf(config)?.size ?? 0) < CACHE_FROM_BYTES
    ? parseConfig(readText(config, MAX_CONFIG_BYTES) ?? "", config)
    : await readThroughCache(config);
  const path = inStore(context, "connections.toml");
  const text = readText(path, MAX_CONFIG_BYTES);
  for (const [name, extras] of text ? parseExtras(text, path) : []) {
    Object.assign(registry.get(name) ?? {}, extras);
  }
  return registry;
}

/** The registry while its lock is held. */
export interface LockedRegistry extends Disposable {
  hosts: Registry;
  /** Writes `hosts` durably. */
  save(): void;
}

/** Locks the registry and reads it, so that no concurrent edit is lost. */
export async function lockRegistry(context: Context): Promise<LockedRegistry> {
  using held = new DisposableStack();
  held.use(await lock(locateStore(context).config, "toml_write"));
  const hosts = await readRegistry(context);
  const owned = held.move();
  return {
    hosts,
    save: () => save(sortedHosts(hosts), context),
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

function save(hosts: Host[], context: Context): void {
  const { config } = locateStore(context);
  const bytes = utf8(formatConfig(hosts.map(recordOf)));
  if (bytes.length > MAX_CONFIG_BYTES) {
    throw new Fault("domain_validation", `${config} would pass ${MAX_CONFIG_BYTES} bytes`, {
      suggestion: "Split the fleet over several stores with --config-dir.",
    });
  }
  // Extras go in first and out last, so that no crash leaves a host without its jump or its CA.
  const options = { locked: true, code: "toml_write" } as const;
  const path = inStore(context, "connections.toml");
  const names = new Set(hosts.map((host) => host.name));
  const stored = readText(path, MAX_CONFIG_BYTES) ?? "";
  const leaving = parseExtras(stored, path).filter(([name]) => !names.has(name))
    .map(([name, extras]) => ({ name, ...extras }));
  const during = formatExtras([...hosts, ...leaving]);
  if (during !== stored) writeAtomic(path, during, options);
  removeFile(`${config}.cache`);
  writeAtomic(config, bytes, options);
  if (leaving.length > 0) writeAtomic(path, formatExtras(hosts), options);
}

/** The cache is the hash of the file that it was made from, then its hosts as JSON. */
async function readThroughCache(config: string): Promise<Registry> {
  const path = `${config}.cache`;
  const hashing = sha256(readBytes(config, MAX_CONFIG_BYTES) ?? "");
  try {
    const [hash, hosts] = JSON.parse(Deno.readTextFileSync(path)) as [string, Host[]];
    if (hash === await hashing) return new Map(hosts.map((host) => [host.name, host]));
  } catch {
    // Absent or damaged: the file itself is the truth.
  }
  const text = readText(config, MAX_CONFIG_BYTES) ?? "";
  const registry = parseConfig(text, config);
  try {
    writeAtomic(path, JSON.stringify([await sha256(text), [...registry.values()]]));
  } catch {
    // A read-only store works without it.
  }
  return registry;
}
