/** Finds the hosts that a call is aimed at. */
import type { Host } from "../../schemas/host.ts";
import type { Context } from "../base/context.ts";
import { Fault } from "../base/fault.ts";
import { anyFits, checkNamePattern } from "../base/glob/name.ts";
import type { Selection } from "../base/input.ts";
import { type Registry, sortedHosts } from "./format.ts";

/** Whether a selection names a fleet, whose result is a batch even for one host. */
export function isFleet({ all, hosts, tags }: Selection): boolean {
  return Boolean(all || hosts || tags);
}

/** Looks up one host. It offers no similar name, which an agent would take: that is another machine. */
export function findHost(
  registry: Registry,
  name: string,
  code: "vps_not_found" | "invalid_argument" = "vps_not_found",
): Host {
  const host = registry.get(name) ?? registry.get(name.normalize("NFC"));
  if (host) return host;
  throw new Fault(code, `host not found: ${name}`, {
    suggestion: "See `ssh-cli vps list`, or register it with `ssh-cli vps add`.",
  });
}

/** The selected hosts. `active` is asked only when the selection names none. */
export function selectHosts(
  registry: Registry,
  selection: Selection,
  active: () => string | undefined = () => undefined,
): Host[] {
  const { vps, all, hosts, tags } = selection;
  if ([vps !== undefined, all, hosts, tags].filter(Boolean).length > 1) {
    throw new Fault(
      "invalid_argument",
      "a host name, --all, --hosts and --tags exclude each other",
      { suggestion: "Give one of them." },
    );
  }
  if (!isFleet(selection)) {
    const name = vps ?? active();
    if (name !== undefined) return [findHost(registry, name)];
    throw new Fault("no_active_vps", "no host was named, and none is active", {
      suggestion: "Name a host, or choose one with `ssh-cli connect NAME`.",
    });
  }
  const chosen = hosts
    ? [...new Set(hosts.flatMap((name) => hostsNamed(registry, name)))]
    : withTags(sortedHosts(registry), tags);
  if (chosen.length > 0) return chosen;
  const suggestion = "See `ssh-cli vps list`.";
  throw tags?.length
    ? new Fault("invalid_argument", `no host has the tag ${tags.join(" or ")}`, { suggestion })
    : new Fault("invalid_argument", "no host is selected", { suggestion });
}

/** Like {@linkcode selectHosts}. Its fault says how to get a name or tag that a source has. */
export async function requireHosts(
  registry: Registry,
  selection: Selection,
  context: Context,
  active?: () => string | undefined,
): Promise<Host[]> {
  try {
    return selectHosts(registry, selection, active);
  } catch (cause) {
    const { sourceHint } = await import("./sources/hint.ts");
    const suggestion = await sourceHint(registry, selection, context);
    if (!suggestion || !(cause instanceof Fault)) throw cause;
    throw new Fault(cause.code, cause.message, { suggestion });
  }
}

/** The host of that name, by {@linkcode requireHosts}. */
export async function requireHost(
  registry: Registry,
  vps: string,
  context: Context,
): Promise<Host> {
  return (await requireHosts(registry, { vps }, context))[0];
}

/** The hosts that have any of the tags; all of them when no list is given. */
export function withTags<T extends Pick<Host, "tags">>(hosts: T[], tags?: string[]): T[] {
  if (!tags) return hosts;
  const patterns = tags.filter(isPattern);
  return hosts.filter((host) =>
    host.tags.some((tag) => tags.includes(tag)) || anyFits(host.tags, patterns)
  );
}

/** The host of that name, or else those that the pattern fits, of which there must be one. */
function hostsNamed(registry: Registry, name: string): Host[] {
  const fitting = !registry.has(name) && isPattern(name)
    ? sortedHosts(registry).filter((host) => anyFits([host.name], [name]))
    : [];
  return fitting.length > 0 ? fitting : [findHost(registry, name, "invalid_argument")];
}

/** Whether a name is a pattern. A malformed one is refused. */
function isPattern(name: string): boolean {
  if (!/[*?[{]|[@+!]\(/.test(name)) return false;
  try {
    checkNamePattern(name);
    return true;
  } catch (cause) {
    throw new Fault("invalid_argument", `${name} cannot be used: ${(cause as Error).message}`, {
      suggestion: "Fix the pattern, as in 'web*', 'web[12]' or 'web{1,2}'.",
    });
  }
}

/** The jump hosts before `host`, nearest to us first. The first one's own jumps come before it. */
export function jumpsOf(registry: Registry, host: Host, seen: string[] = []): Host[] {
  if (seen.includes(host.name)) {
    throw new Fault("domain_validation", `jump hosts form a loop: ${seen.join(", ")}`, {
      suggestion: "Break it with `ssh-cli vps edit NAME --unset jump`.",
    });
  }
  const jumps = (host.jump ?? []).map((name) => findHost(registry, name));
  return jumps.length > 0 ? [...jumpsOf(registry, jumps[0], [...seen, host.name]), ...jumps] : [];
}
