/** Reads a source again, and compares it with what it gave when it was last applied. */
import type { Context } from "../../base/context.ts";
import { statOf, versionOf } from "../../store/files.ts";
import { type Difference, NEW_HOST, ROUTE_FIELDS, writeComparison } from "./comparison.ts";
import { readSource, sourceFiles, type SourceRecord } from "./records.ts";
import { SourceReader } from "./source.ts";

/** How a source's hosts differ from its record. The answer is cached. */
export async function compare(id: string, context: Context): Promise<Difference[]> {
  const files = sourceFiles(id, context);
  const version = versionOf(statOf(files.record));
  const record = readSource(id, context);
  if (!record) throw new Error("the store has no record of its import");
  const reader = new SourceReader(record.source, { routesOnly: true });
  const isDeleted = record.is_copy && !reader.stat(record.source.path)?.isFile;
  const differences = isDeleted ? [] : differencesOf(record, await reader.read());
  const { stamps } = reader;
  stamps.shared[files.record] = version;
  // With a line for every host, the search for one never runs on to the end of the cache.
  for (const [name] of record.hosts) stamps.hosts[name] ??= {};
  writeComparison(files.cache, stamps, differences);
  return differences;
}

function differencesOf(
  { hosts, skipped = [] }: SourceRecord,
  { findings }: SourceReader,
): Difference[] {
  const seen = new Set([...hosts.map(([name]) => name), ...skipped]);
  const added = [...findings.hosts.values()].filter(({ name }) => !seen.has(name))
    .map(({ name, tags }): Difference => [name, NEW_HOST, tags]);
  return hosts.flatMap(([name, before]): Difference[] => {
    const now = findings.hosts.get(name);
    if (!now) return [[name, findings.whySkipped(name) ?? "it is no longer there", []]];
    const changed = [...ROUTE_FIELDS, "vars" as const]
      .filter((field) => JSON.stringify(before[field]) !== JSON.stringify(now[field]));
    return changed.length > 0 ? [[name, changed, now.tags]] : [];
  }).concat(added);
}
