/** Tells whether a host's source still says what it said when the host was imported. */
import type { Host } from "../../../schemas/host.ts";
import type { Context } from "../../base/context.ts";
import { toFault } from "../../base/fault.ts";
import { statOf, versionOf } from "../../store/files.ts";
import { mayRead } from "../../store/location.ts";
import { type Comparison, readComparison, writeComparison } from "./comparison.ts";
import { readSource, sourceFiles, sourcePath } from "./records.ts";

/** The fields that say which machine and account a name means, and which fleets it is in. */
const ROUTE_FIELDS: readonly (keyof Host)[] = [
  "host",
  "port",
  "username",
  "jump",
  "proxy",
  "proxy_command",
  "host_key_alias",
  "tags",
];

/** A host that its source no longer vouches for. */
export interface Drift {
  name: string;
  /** What is wrong, in a line. */
  summary: string;
  /** Whether the source could not be read, so that it is not known whether the host has moved. */
  isUnknown: boolean;
  /** The tags that the source gives it now. */
  tags: string[];
}

/**
 * The hosts whose source now differs in one of `fields`, or no longer has them. While no file has
 * changed, this reads one small file and asks for the state of those that concern these hosts.
 */
export async function findDrift(
  hosts: Host[],
  context: Context,
  fields: readonly (keyof Host)[] = ROUTE_FIELDS,
): Promise<Drift[]> {
  const bySource = new Map<string, Set<string>>();
  for (const { name, sources = [] } of hosts) {
    for (const id of sources) bySource.getOrInsert(id, new Set()).add(name);
  }
  const found: Drift[] = [];
  for (const [id, names] of bySource) {
    const path = sourcePath(id);
    if (!mayRead(path)) {
      context.warn?.(`${path} is outside Deno's permissions, so it was not checked for changes`);
      continue;
    }
    try {
      for (const [name, difference, tags] of await comparison(id, names, fields, context)) {
        const changed = typeof difference === "string"
          ? difference
          : difference.filter((field) => fields.includes(field)).join(", ");
        if (!names.has(name) || changed === "") continue;
        found.push({
          name,
          summary: `${name} has changed in ${path}: ${changed}`,
          isUnknown: false,
          tags,
        });
      }
    } catch (cause) {
      const { message } = toFault(cause);
      for (const name of names) {
        found.push({
          name,
          summary: `the source of ${name} cannot be read: ${message}`,
          isUnknown: true,
          tags: [],
        });
      }
    }
  }
  return found;
}

async function comparison(
  id: string,
  names: Set<string>,
  fields: readonly (keyof Host)[],
  context: Context,
): Promise<Comparison["differences"]> {
  const files = sourceFiles(id, context);
  // A host's own variables cannot put it in a group.
  const owners = fields.every((field) => field === "tags") ? [] : [...names];
  const cached = readComparison(files.cache, owners);
  if (cached) return cached;
  const recordVersion = versionOf(statOf(files.record));
  const fresh = await compare(id, names, context);
  fresh.stamps.shared[files.record] = recordVersion;
  writeComparison(files.cache, fresh);
  return fresh.differences;
}

async function compare(id: string, names: Set<string>, context: Context): Promise<Comparison> {
  const record = readSource(id, context);
  if (!record) throw new Error(`the store has no record of importing ${[...names][0]}`);
  const { SourceReader } = await import("./source.ts");
  const reader = new SourceReader(record.source, { routesOnly: true });
  if (record.is_copy && !reader.stat(record.source.path)?.isFile) {
    return { stamps: reader.stamps, differences: [] };
  }
  const { findings, stamps } = await reader.read();
  const differences = record.hosts.flatMap(([name, before]): Comparison["differences"] => {
    stamps.hosts[name] ??= {};
    const now = findings.hosts.get(name);
    if (!now) return [[name, findings.whySkipped(name) ?? "it is no longer there", []]];
    const changed = [...ROUTE_FIELDS, "vars" as const]
      .filter((field) => JSON.stringify(before[field]) !== JSON.stringify(now[field]));
    return changed.length > 0 ? [[name, changed, now.tags]] : [];
  });
  return { stamps, differences };
}
