/** What the store remembers of each source, in `sources/`. */
import { basename } from "node:path";
import type { Host } from "../../../schemas/host.ts";
import { MIB, utf8 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { removeFile } from "../../store/files.ts";
import { locateStore } from "../../store/location.ts";
import { readRecord, writeRecord } from "../../store/records.ts";

const SOURCE_FORMAT = { versionKey: "format_version", version: 1, maxBytes: 128 * MIB };

/** Where hosts were imported from, and all else that is needed to read it again. */
export interface Source {
  kind: "ssh_config" | "ansible";
  /** Absolute. */
  path: string;
  /** The working folder of the import, where `ansible.cfg` and relative paths are found. */
  cwd: string;
  /** The folder whose `group_vars` and `host_vars` outrank the inventory's. */
  playbook_dir?: string;
  /** Names that an ssh_config has only a pattern for, and that were imported too. */
  also?: string[];
  /** The variables that the source depends on; `null` for one that was not set. */
  env: Record<string, string | null>;
}

/** What a source gave for a host when it was last applied. Never a secret. */
export interface Imported extends Partial<Host> {
  /** Tags that the source gives, and that a person had added before it did. */
  own_tags?: string[];
}

/** A source, and what it gave. */
export interface SourceRecord {
  source: Source;
  /** Whether it is a copy, such as the output of `ansible-inventory --list`, that may be deleted. */
  is_copy?: boolean;
  hosts: [name: string, imported: Imported][];
  /** The hosts that were left out, which a further sync need not bring in either. */
  skipped?: string[];
}

/** The versions of files by path: those that concern every host, and those that concern one. */
export interface Stamps {
  shared: Record<string, string>;
  hosts: Record<string, Record<string, string>>;
}

/** How a host names a source. */
export function sourceId({ kind, path }: Source): string {
  return `${kind}:${path}`;
}

/** The path in a source's id. */
export function sourcePath(id: string): string {
  return id.slice(id.indexOf(":") + 1);
}

/** The record of a source, and the cache of how it last compared with its files. */
export function sourceFiles(id: string, context: Context): { record: string; cache: string } {
  // Two registries in one folder must not share their records.
  const { dir, config } = locateStore(context);
  const record = `${dir}/sources/${fnv1a(`${basename(config)}\0${id}`)}.json`;
  return { record, cache: `${record}.cache` };
}

/** Reads a source's record, if there is one. */
export function readSource(id: string, context: Context): SourceRecord | undefined {
  const isValid = ({ source, hosts }: SourceRecord) => Boolean(source?.env) && Array.isArray(hosts);
  return readRecord(sourceFiles(id, context).record, SOURCE_FORMAT, isValid);
}

/** Stores a source's record, or with none, forgets the source. Needs the registry's lock. */
export function writeSource(
  id: string,
  record: SourceRecord | undefined,
  context: Context,
): void {
  const files = sourceFiles(id, context);
  removeFile(files.cache);
  if (record) writeRecord(files.record, SOURCE_FORMAT, record, { locked: true });
  else removeFile(files.record);
}

/** A name for a text. Web Crypto answers from another thread, which would double the check's cost. */
function fnv1a(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of utf8(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}
