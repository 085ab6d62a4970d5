/**
 * The cache of how a source last compared with its record. Its first line is for every call. Each
 * host then has a line, in order of name, so that a call parses only those of its own hosts.
 */
import type { Host } from "../../../schemas/host.ts";
import { statOf, versionOf, writeAtomic } from "../../store/files.ts";
import { mayRead } from "../../store/location.ts";
import type { Stamps } from "./records.ts";

const FORMAT_VERSION = 3;

/** The fields that say which machine and account a name means, and which fleets it is in. */
export const ROUTE_FIELDS: readonly (keyof Host)[] = [
  "host",
  "port",
  "username",
  "jump",
  "proxy",
  "proxy_command",
  "host_key_alias",
  "tags",
];

/** The difference of a host that the source did not have before. */
export const NEW_HOST = "it is new";

/** A host that differs: the fields that do, or why it has come or gone, and its tags now. */
export type Difference = [name: string, difference: (keyof Host)[] | string, tags: string[]];

/** The cached differences, unless a file has changed that is shared, or is one of these hosts'. */
export function readComparison(
  path: string,
  names: string[],
): Difference[] | undefined {
  try {
    const text = Deno.readTextFileSync(path);
    let at = 0;
    const restOfLine = () => JSON.parse(text.slice(at, text.indexOf("\n", at)));
    const { format_version, shared, differences } = restOfLine();
    if (format_version !== FORMAT_VERSION || !isCurrent(shared)) return undefined;
    for (const key of names.sort().map(keyOf)) {
      const found = text.indexOf(key, at);
      if (found < 0) continue;
      at = found + key.length;
      if (!isCurrent(restOfLine())) return undefined;
    }
    return differences;
  } catch {
    return undefined;
  }
}

/** Keeps a comparison for later calls, if the store can be written. */
export function writeComparison(
  path: string,
  { shared, hosts }: Stamps,
  differences: Difference[],
): void {
  const head = JSON.stringify({ format_version: FORMAT_VERSION, shared, differences });
  const lines = Object.keys(hosts).sort().map((name) => keyOf(name) + JSON.stringify(hosts[name]));
  try {
    writeAtomic(path, `${head}${lines.join("")}\n`);
  } catch {
    // A read-only store is only slower.
  }
}

function keyOf(name: string): string {
  return `\n${JSON.stringify(name)} `;
}

function isCurrent(stamps: Record<string, string>): boolean {
  for (const path in stamps) {
    if (mayRead(path) && versionOf(statOf(path)) !== stamps[path]) return false;
  }
  return true;
}
