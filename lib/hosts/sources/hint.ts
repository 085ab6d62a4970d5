/** Helps a caller who asks for a name or a tag that a source has, and the registry does not. */
import type { Context } from "../../base/context.ts";
import type { Selection } from "../../base/input.ts";
import { quoteIfNeeded } from "../../base/quote.ts";
import { localPath, mayRead } from "../../store/location.ts";
import type { Registry } from "../format.ts";
import { selectHosts } from "../select.ts";
import { SshConfig } from "./openssh/config.ts";
import { readSource, type Source, sourceId, sourcePath } from "./records.ts";
import { SourceReader } from "./source.ts";

/** What would register the hosts of a selection that failed, if anything. */
export async function sourceHint(
  registry: Registry,
  selection: Selection,
  context: Context,
): Promise<string | undefined> {
  const ids = new Set(registry.values().flatMap(({ sources = [] }) => sources));
  const unknown = (selection.hosts ?? [selection.vps]).find((name) => name && !registry.has(name));
  if (!unknown && !selection.tags) return undefined;
  const asked = unknown ? { hosts: [unknown] } : selection;
  for (const id of ids) {
    const name = await orNothing(() => firstAfterSync(id, registry, asked, context));
    if (name) return `${sourcePath(id)} has changed for ${name}. Run \`ssh-cli vps sync\`.`;
  }
  if (!unknown) return undefined;
  const own = await orNothing(() => localPath("~/.ssh/config", context));
  const imported = [...ids].filter((id) => id.startsWith("ssh_config:")).map(sourcePath);
  for (const path of new Set([...own ? [own] : [], ...imported])) {
    const hint = await orNothing(() => importHint(unknown, path, path === own, context));
    if (hint) return hint;
  }
}

/** A host that the selection would have if this source were synced. Throws if there is none. */
async function firstAfterSync(
  id: string,
  registry: Registry,
  selection: Selection,
  context: Context,
): Promise<string | undefined> {
  const record = readSource(id, context);
  if (!record || !mayRead(record.source.path)) return undefined;
  const before = new Map(record.hosts);
  const { findings } = await new SourceReader(record.source, { routesOnly: true }).read();
  // A sync brings back neither a host nor a tag that was removed by hand.
  for (const [name, host] of findings.hosts) {
    if (before.has(name) && !registry.has(name)) findings.hosts.delete(name);
    host.tags = host.tags.filter((tag) => !before.get(name)?.tags?.includes(tag));
  }
  return selectHosts(findings.hosts, selection)[0].name;
}

/** How to import a name from an ssh_config, if that has it. */
function importHint(
  name: string,
  path: string,
  isOwn: boolean,
  context: Context,
): string | undefined {
  const fresh: Source = { kind: "ssh_config", path, cwd: localPath(".", context), env: {} };
  const source = readSource(sourceId(fresh), context)?.source ?? fresh;
  const config = SshConfig.read(path, new SourceReader(source));
  const command = `ssh-cli vps import --ssh-config${isOwn ? "" : ` ${quoteIfNeeded(path)}`}`;
  if (config.aliases.has(name)) {
    return `${path} has ${name}. Register its hosts with \`${command}\`.`;
  }
  const pattern = config.patternFor(name);
  return pattern && `${name} matches \`Host ${pattern}\` in ${path}. If there is such a host, ` +
      `register it with \`${command} --also ${quoteIfNeeded(name)}\`.`;
}

/** A hint that cannot be had must not hide the fault that it is for. */
function orNothing<T>(find: () => T): Promise<Awaited<T> | undefined> {
  return Promise.try(find).catch(() => undefined);
}
