/** Tells whether a host's source still says what it said when the host was imported. */
import type { Host } from "../../../schemas/host.ts";
import type { Context } from "../../base/context.ts";
import { toFault } from "../../base/fault.ts";
import { mayRead } from "../../store/location.ts";
import type { Registry } from "../format.ts";
import { withTags } from "../select.ts";
import { type Difference, NEW_HOST, readComparison, ROUTE_FIELDS } from "./comparison.ts";
import { sourceFiles, sourcePath } from "./records.ts";

/** A host that its source no longer vouches for. */
export interface Drift {
  name: string;
  /** What is wrong, in a line. */
  summary: string;
  /** Whether the source could not be read, so that it is not known whether the host has moved. */
  isUnknown: boolean;
}

/** What counts as drift. */
export interface DriftOptions {
  /** Default: the route, the account and the tags. */
  fields?: readonly (keyof Host)[];
  /** Also counts any other host that a sync would add with one of these tags, or give one. */
  joining?: { registry: Registry; tags: string[] };
}

/**
 * The hosts whose source now differs, or no longer has them. While no file has changed, this reads
 * one cache for each source, and asks for the state of the files that concern these hosts.
 */
export async function findDrift(
  hosts: Host[],
  context: Context,
  options: DriftOptions = {},
): Promise<Drift[]> {
  const found: Drift[][] = [];
  for (const [id, names] of bySource(hosts, options.joining?.registry)) {
    const path = sourcePath(id);
    if (!mayRead(path)) {
      if (names.size === 0) continue;
      context.warn?.(`${path} is outside Deno's permissions, so it was not checked for changes`);
      continue;
    }
    try {
      // A host's own variables cannot put it in a group, so those of a joining one need no look.
      const differences = readComparison(sourceFiles(id, context).cache, [...names]) ??
        await (await import("./compare.ts")).compare(id, context);
      if (differences.length > 0) found.push(driftIn(differences, id, names, options));
    } catch (cause) {
      found.push([...names].map((name) => unreadable(name, cause)));
    }
  }
  return found.flat();
}

/** The names of the hosts by source. The other sources of a registry come with none. */
function bySource(hosts: Host[], registry?: Registry): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  for (const { name, sources = [] } of hosts) {
    for (const id of sources) names.getOrInsert(id, new Set()).add(name);
  }
  // Most hosts share one list.
  const lists = new Set(registry?.values().map((host) => host.sources));
  for (const id of [...lists].flat()) if (id && !names.has(id)) names.set(id, new Set());
  return names;
}

function driftIn(
  differences: Difference[],
  id: string,
  names: Set<string>,
  { fields = ROUTE_FIELDS, joining }: DriftOptions,
): Drift[] {
  return differences.flatMap(([name, difference, tags]) => {
    const other = joining?.registry.get(name);
    const isSynced = other ? other.sources?.includes(id) : difference === NEW_HOST;
    const joins = joining && isSynced && withTags([{ tags }], joining.tags)[0];
    const counted = names.has(name) ? fields : joins ? ["tags"] : undefined;
    if (!counted) return [];
    const changed = typeof difference === "string"
      ? difference
      : difference.filter((field) => counted.includes(field)).join(", ");
    const summary = `${name} has changed in ${sourcePath(id)}: ${changed}`;
    return changed ? [{ name, summary, isUnknown: false }] : [];
  });
}

function unreadable(name: string, cause: unknown): Drift {
  const summary = `the source of ${name} cannot be read: ${toFault(cause).message}`;
  return { name, summary, isUnknown: true };
}
