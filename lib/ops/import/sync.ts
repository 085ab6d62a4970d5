/** Brings imported hosts up to date with their ssh_config or inventory. */
import type { Host } from "../../../schemas/host.ts";
import type { HostDifference, HostSync } from "../../../schemas/hosts.ts";
import type { DryRun } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { dryRun } from "../../gate/dry_run.ts";
import { normalise } from "../../hosts/check.ts";
import type { Registry } from "../../hosts/format.ts";
import { lockRegistry } from "../../hosts/registry.ts";
import { Vault } from "../../hosts/secrets/vault.ts";
import { type Imported, readSource, sourcePath } from "../../hosts/sources/records.ts";
import { SourceReader } from "../../hosts/sources/source.ts";
import { shownSetting, viewOf } from "../../hosts/view.ts";
import { statOf } from "../../store/files.ts";
import { localPath } from "../../store/location.ts";
import { ownTags } from "./merge.ts";
import { Staging } from "./staging.ts";

/** What to bring up to date. */
export interface SyncInput {
  /** The path of one source. Default all of them. */
  source?: string;
  /** Keeps the hosts of `source` as they are, and stops comparing them with it. */
  forget?: boolean;
  /** Also adds new hosts that lack a credential. */
  allow_incomplete?: boolean;
  /** Shows the differences, and stores nothing. */
  dry_run?: boolean;
}

/**
 * Adds, changes and removes hosts as their sources have. Edits made by hand stay.
 *
 * @example Usage
 * ```ts ignore
 * await importHosts({ ssh_config: "ssh_config" }, context);
 * await Deno.writeTextFile(`${context.cwd}/ssh_config`, "  Port 2222\n", { append: true });
 * await syncHosts({}, context);
 * equal((await showHost({ name: "cache1" }, context)).port, 2222);
 * ```
 */
export async function syncHosts(
  input: SyncInput = {},
  context: Context = {},
): Promise<HostSync | DryRun> {
  using registry = await lockRegistry(context);
  const staging = new Staging(registry, new Vault(context), context);
  const ids = chooseSources(registry.hosts, input, context);
  const stale = new Set<string>();
  const gone = new Set<string>();
  for (const id of ids) {
    if (!input.forget) await syncSource(id, staging, { stale, gone }, input);
    else {
      for (const host of hostsOf(id, staging.hosts)) staging.hosts.set(host.name, untied(host, id));
      staging.records.set(id, undefined);
    }
  }
  removeUnneeded(gone, staging.hosts);
  const report = {
    sources: ids.map(sourcePath),
    changes: staging.changes().flatMap(({ name, before, after }) =>
      difference(name, before, after)
    ),
    ...await staging.report(),
    ...stale.size > 0 && { stale: [...stale] },
  };
  if (input.dry_run) return dryRun("vps-sync", report);
  const stored = ids.length > 0 && await staging.commit("vps-sync");
  return { ok: stale.size === 0, event: "vps-sync", ...report, ...stored };
}

function chooseSources(hosts: Registry, { source, forget }: SyncInput, context: Context): string[] {
  const all = [...new Set(hosts.values().flatMap(({ sources = [] }) => sources))].sort();
  if (source === undefined) {
    if (!forget) return all;
    throw new Fault("invalid_argument", "--forget needs the source to forget", {
      suggestion: "Name its file, as `ssh-cli vps show NAME` gives it under sources.",
    });
  }
  const chosen = all.filter((id) => id === source || sourcePath(id) === localPath(source, context));
  if (chosen.length > 0) return chosen;
  throw new Fault("not_found", `no host was imported from ${source}`, {
    suggestion: "`ssh-cli vps show NAME` gives a host's sources.",
  });
}

/** Stages one source, and sorts the hosts that it no longer gives into `stale` and `gone`. */
async function syncSource(
  id: string,
  staging: Staging,
  { stale, gone }: Record<"stale" | "gone", Set<string>>,
  { allow_incomplete }: SyncInput,
): Promise<void> {
  const { hosts, context } = staging;
  const path = sourcePath(id);
  const last = readSource(id, context);
  if (!last) throw unreadable(path, new Fault("config", `the store has no record of ${path}`));
  if (last.is_copy && !statOf(path)?.isFile) return;
  const reader = new SourceReader(last.source, { signal: context.signal });
  const { findings } = await reader.read().catch((cause) => {
    throw unreadable(path, toFault(cause));
  });
  // More likely a file that was cut short than a fleet that has gone.
  if (findings.hosts.size + findings.skipped.length === 0) {
    throw unreadable(path, new Fault("config", `${path} no longer names any host`));
  }
  const before = new Map(last.hosts);
  const tied = new Set(hostsOf(id, hosts).map(({ name }) => name));
  const named = new Set(findings.hosts.keys());
  const jumps = new Set(findings.hosts.values().flatMap(({ jump = [] }) => jump));
  for (const name of named.difference(tied)) {
    if (!hosts.has(name)) {
      // It was removed by hand.
      if (before.has(name) && !jumps.has(name)) findings.hosts.delete(name);
    } else if (before.has(name)) findings.hosts.delete(name);
    else findings.skip(name, "another host has this name; `vps import` would replace it");
  }
  await staging.addSource(reader, last, { keepEdits: true, allowIncomplete: allow_incomplete });
  for (const name of tied) {
    if (findings.whySkipped(name)) stale.add(name);
    else if (!named.has(name)) {
      const host = withoutImported(untied(hosts.get(name)!, id), before.get(name));
      hosts.set(name, normalise(host, context));
      if (!host.sources) gone.add(name);
    }
  }
  const record = staging.records.get(id)!;
  record.hosts = record.hosts.filter(([name]) => named.has(name) || findings.whySkipped(name));
}

/** Removes the hosts that are gone, but for those through which another is still reached. */
function removeUnneeded(gone: Set<string>, hosts: Registry): void {
  const kept = new Set(hosts.keys().filter((name) => !gone.has(name)));
  for (const name of kept) hosts.get(name)?.jump?.forEach((jump) => kept.add(jump));
  for (const name of gone.difference(kept)) hosts.delete(name);
}

function hostsOf(id: string, hosts: Registry): Host[] {
  return [...hosts.values().filter(({ sources }) => sources?.includes(id))];
}

function untied(host: Host, id: string): Host {
  const sources = host.sources!.filter((other) => other !== id);
  return { ...host, sources: sources.length > 0 ? sources : undefined };
}

function withoutImported(host: Host, imported: Imported | undefined): Host {
  const vars = Object.entries(host.vars ?? {}).filter(([key, it]) => imported?.vars?.[key] !== it);
  return { ...host, tags: ownTags(host, imported), vars: Object.fromEntries(vars) };
}

/** The fields that differ, as `vps show` names them. Secrets are compared, and then masked. */
function difference(name: string, before?: Host, after?: Host): HostDifference[] {
  const [from, to] = [before, after].map((host): Record<string, unknown> => {
    if (!host) return {};
    const { vars = {}, ...view } = viewOf(host, (secret) => secret);
    const { user, port, tags, jump } = view;
    if (!before || !after) return { host: host.host, port, user, jump, tags };
    const named = Object.entries(vars).map(([key, value]) => [`vars.${key}`, value]);
    return { ...view, ...Object.fromEntries(named) };
  });
  const fields = Object.keys({ ...from, ...to }).flatMap((field) => {
    if (JSON.stringify(from[field]) === JSON.stringify(to[field])) return [];
    return [{ field, from: shownSetting(field, from[field]), to: shownSetting(field, to[field]) }];
  });
  const change = !before ? "added" : !after ? "removed" : "changed";
  return fields.length > 0 ? [{ name, change, fields }] : [];
}

function unreadable(path: string, { code, message }: Fault): Fault {
  return new Fault(code, message, {
    suggestion: "Fix the source or import it again. If it is gone for good, keep its hosts with " +
      `\`ssh-cli vps sync --forget ${path}\`.`,
  });
}
