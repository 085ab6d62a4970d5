/** Registers many hosts at once, from an export, from ssh_config or from an Ansible inventory. */
import type { HostImport } from "../../../schemas/hosts.ts";
import type { DryRun } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { checkName } from "../../base/names.ts";
import { dryRun } from "../../gate/dry_run.ts";
import { lockRegistry, MAX_CONFIG_BYTES, readRegistry } from "../../hosts/registry.ts";
import { Vault } from "../../hosts/secrets/vault.ts";
import type { Findings } from "../../hosts/sources/findings.ts";
import {
  readSource,
  type Source,
  sourceId,
  type SourceRecord,
} from "../../hosts/sources/records.ts";
import { SourceReader } from "../../hosts/sources/source.ts";
import { fileNotFound, readText, statOf } from "../../store/files.ts";
import { localPath, locateStore } from "../../store/location.ts";
import { readExport } from "./export_file.ts";
import { Staging } from "./staging.ts";

/** What to import: one of `file`, `ssh_config` and `ansible`. */
export interface ImportInput {
  /** A file that `vps export` wrote. */
  file?: string;
  /** An OpenSSH client configuration; `true` for the user's own. */
  ssh_config?: string | true;
  /** With `ssh_config`: further names, such as those that only a pattern of it matches. */
  also?: string[];
  /** An Ansible inventory: a file in INI, YAML, JSON or TOML, or a folder of them. */
  ansible?: string;
  /** The folder of the playbooks, whose `group_vars` and `host_vars` count too. Default `cwd`. */
  playbook_dir?: string;
  /** Also stores the hosts that lack a credential or a masked secret. */
  allow_incomplete?: boolean;
  /** Says what would be stored, and stores nothing. */
  dry_run?: boolean;
}

/**
 * Imports hosts, replacing those of the same name. One bad host in an export stops the import.
 * The other sources were not written for us: what cannot be carried over is left out, and named.
 *
 * @example Usage
 * ```ts ignore
 * await importHosts({ ssh_config: "ssh_config" }, context);
 * equal((await showHost({ name: "cache1" }, context)).user, "deploy");
 * ```
 */
export async function importHosts(
  input: ImportInput,
  context: Context = {},
): Promise<HostImport | DryRun> {
  const path = localPath(pathOf(input), context);
  const vault = new Vault(context);
  const read = input.file === undefined
    ? await new SourceReader(await sourceAt(path, input, context), { signal: context.signal })
      .read()
    : await readExport(exportText(path), path, vault);
  using registry = await lockRegistry(context);
  const staging = new Staging(registry, vault, context);
  const allowIncomplete = input.allow_incomplete === true;
  if (read instanceof SourceReader) {
    await staging.addSource(read, lastRecord(read.source, context), { allowIncomplete });
    if (staging.taken.size === 0) throw nothingToImport(path, read.findings);
  } else await staging.addExport(read, allowIncomplete);

  const report = { imported: staging.taken.size, ...await staging.report() };
  if (input.dry_run) {
    const hosts = [...staging.taken].map(([name, { missing }]) => (
      { name, replaces_existing: registry.hosts.has(name), incomplete: missing.length > 0 }
    ));
    const config_path = locateStore(context).config;
    return dryRun("vps-import", { source: path, config_path, ...report, hosts });
  }
  return { ok: true, event: "vps-import", ...report, ...await staging.commit("vps-import") };
}

function pathOf({ file, ssh_config, ansible, playbook_dir, also }: ImportInput): string {
  const given = [file, ssh_config, ansible].filter((one) => one !== undefined);
  const fits = (playbook_dir === undefined || ansible !== undefined) &&
    (also === undefined || ssh_config !== undefined);
  if (given.length === 1 && fits) {
    return given[0] === true ? "~/.ssh/config" : given[0];
  }
  throw new Fault("invalid_argument", "an import takes exactly one source", {
    suggestion:
      "Give --file FILE, --ssh-config [FILE] [--also NAME] or --ansible FILE [--playbook-dir DIR].",
  });
}

async function sourceAt(path: string, input: ImportInput, context: Context): Promise<Source> {
  const kind = input.ansible === undefined ? "ssh_config" : "ansible";
  const playbook_dir = input.playbook_dir && localPath(input.playbook_dir, context);
  if (playbook_dir && !statOf(playbook_dir)?.isDirectory) throw fileNotFound(playbook_dir);
  const source: Source = { kind, path, cwd: localPath(".", context), playbook_dir, env: {} };
  // Only the record has the names that were asked for before. One that was removed since is let go.
  const earlier = lastRecord(source, context)?.source.also;
  const registry = earlier && await readRegistry(context);
  const kept = earlier?.filter((name) => registry!.has(name)) ?? [];
  const also = [...new Set([...kept, ...input.also?.map((name) => checkName(name)) ?? []])];
  return also.length > 0 ? { ...source, also } : source;
}

function exportText(path: string): string {
  const text = readText(path, MAX_CONFIG_BYTES);
  if (text === undefined) throw fileNotFound(path);
  return text;
}

/** Importing again is how a damaged record is replaced. */
function lastRecord(source: Source, context: Context): SourceRecord | undefined {
  try {
    return readSource(sourceId(source), context);
  } catch (cause) {
    if (toFault(cause).code !== "config") throw cause;
  }
}

function nothingToImport(source: string, { skipped }: Findings): Fault {
  if (skipped.length === 0) {
    return new Fault("invalid_argument", `${source} names no host`, {
      suggestion:
        "Check that this is the right file. For a name that only a pattern matches, add --also NAME.",
    });
  }
  const [{ name, reason }] = skipped;
  return new Fault(
    "domain_validation",
    `no host of ${source} can be imported; ${name}: ${reason}`,
    {
      suggestion: "Fix the source. --allow-incomplete stores hosts that only lack a credential.",
      details: { skipped },
    },
  );
}
