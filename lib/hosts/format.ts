/** Reads and writes the registry's two TOML files. */
import {
  type Host,
  type HostExtras,
  hostExtras,
  type HostRecord,
  hostRecord,
  KEY_ALIASES,
  SCHEMA_VERSION,
} from "../../schemas/host.ts";
import { stringify } from "../deps/toml.ts";
import { Fault } from "../base/fault.ts";
import { splitTags } from "../base/names.ts";
import { badValue, checkVersion, parseToml, validate } from "../base/parse.ts";

/** Hosts by name. */
export type Registry = Map<string, Host>;

const EXTRAS_VERSION = 1;

/** Parses `config.toml`. */
export function parseConfig(text: string, source: string): Registry {
  const tables = hostTables(parseToml(text, source), "schema_version", SCHEMA_VERSION, source);
  return new Map(tables.map(([name, table]) => {
    const where = `${source}: host ${name}`;
    checkVersion(table.schema_version, SCHEMA_VERSION, where);
    const record = validate(hostRecord, { ...inEnglish(table, where), name }, where);
    return [name, { ...record, tags: splitTags(record.tags), schema_version: SCHEMA_VERSION }];
  }));
}

/** Parses `connections.toml`. */
export function parseExtras(text: string, source: string): [string, HostExtras][] {
  return hostTables(parseToml(text, source), "format_version", EXTRAS_VERSION, source)
    .map(([name, table]) => [name, validate(hostExtras, table, `${source}: host ${name}`)]);
}

/** The `[hosts.NAME]` tables of a document. */
export function hostTables(
  document: Record<string, unknown>,
  versionKey: string,
  version: number,
  source: string,
): [string, Record<string, unknown>][] {
  // Every call comes here for each file, and making a schema would take longer than reading it.
  const { [versionKey]: found = version, hosts = {}, ...others } = document;
  checkVersion(found, version, source);
  if (!Number.isInteger(found)) throw badValue(`${source}: ${versionKey}`, "expected an integer");
  const [stray] = Object.keys(others);
  if (stray !== undefined) throw badValue(source, `Unrecognized key: "${stray}"`);
  return Object.entries(asTable(hosts, `${source}: hosts`))
    .map(([name, value]) => [name, asTable(value, `${source}: host ${name}`)]);
}

function asTable(value: unknown, where: string): Record<string, unknown> {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    return value as Record<string, unknown>;
  }
  throw badValue(where, "expected a table");
}

/** Renames a record's older keys. */
export function inEnglish(table: Record<string, unknown>, where: string): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => {
      const english = KEY_ALIASES.get(key);
      if (english && english in table) {
        throw new Fault("config", `${where}: ${key} and ${english} are the same setting`, {
          suggestion: "Keep one of them.",
        });
      }
      return [english ?? key, value instanceof Date ? value.toISOString() : value];
    }),
  );
}

/** The part of a host that belongs in `config.toml`, in the Rust tool's order. */
export function recordOf(host: Host): HostRecord {
  return pick(host, hostRecord.shape) as HostRecord;
}

/** The part of a host that belongs in `connections.toml`. */
export function extrasOf(host: HostExtras): HostExtras {
  return pick(host, hostExtras.shape);
}

/** Writes hosts in the form of `config.toml`. */
export function formatConfig(hosts: HostRecord[]): string {
  const tables = Object.fromEntries(hosts.map((host) => [host.name, host]));
  return stringify({ schema_version: SCHEMA_VERSION, hosts: tables });
}

/** Writes `connections.toml`; the empty text when no host needs it. */
export function formatExtras(hosts: (HostExtras & { name: string })[]): string {
  const tables = hosts.map((host) => [host.name, extrasOf(host)] as const)
    .filter(([, extras]) => Object.keys(extras).length > 0);
  if (tables.length === 0) return "";
  return stringify({ format_version: EXTRAS_VERSION, hosts: Object.fromEntries(tables) });
}

/** Every host, in name order. */
export function sortedHosts(registry: Registry): Host[] {
  return [...registry.values()].sort((a, b) => a.name < b.name ? -1 : 1);
}

function pick<T extends object>(from: T, shape: object): Partial<T> {
  const picked: Partial<T> = {};
  for (const key of Object.keys(shape) as (keyof T)[]) {
    if (from[key] !== undefined) picked[key] = from[key];
  }
  return picked;
}
