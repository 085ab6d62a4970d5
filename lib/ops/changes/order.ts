/** Keeps a change from being rolled back under a later one that builds on it. Pure. */
import type { ChangeHost } from "../../../schemas/changes.ts";
import { DAY } from "../../base/duration.ts";
import { Fault } from "../../base/fault.ts";
import { KEEP_DAYS } from "../../remote/state.ts";
import { filesOf, isAtOrBelow } from "./declared.ts";
import type { ChangeLog, RecordedHost } from "./log.ts";
import { isProved, isUnsettled } from "./states.ts";

/**
 * Why a host must not be rolled back yet, if it must not. The paths that the later change wrote
 * would be conflicts, but the others would go, and its own rollback would then lead back to them.
 */
export function laterChangeFault(
  log: ChangeLog,
  host: RecordedHost,
  others: ChangeLog[],
): Fault | undefined {
  const begun = log.begun.get(host.name) ?? Infinity;
  const later = others.filter(({ id }) => id !== log.id).flatMap((other) =>
    other.head.hosts.flatMap((its) => {
      const at = other.begun.get(its.name) ?? 0;
      const isSameHost = its.name === host.name || its.endpoint === host.endpoint;
      const path = isSameHost && at > begun && sharedPath(log, host, other, its);
      return path ? { id: other.id, at, path } : [];
    })
  ).sort((a, b) => b.at - a.at);
  if (later.length === 0) return undefined;
  const [{ id, at, path }] = later;
  // Undoing good changes would be in vain if one of them has pruned this one's backup.
  const caution = at - begun >= KEEP_DAYS * DAY
    ? ` But the host keeps a backup for ${KEEP_DAYS} days, so this one may be gone: prefer a new change.`
    : "";
  const commands = new Set(later.map(({ id }) => `\`ssh-cli change rollback ${id}\``));
  return new Fault("conflict", `not rolled back: the later change ${id} also declares ${path}`, {
    suggestion: `First run ${[...commands].join(", then ")}.${caution}`,
  });
}

/**
 * A path that the later change holds, and that the rollback of the earlier one would reach. A folder
 * above the earlier one's path is none, as the host's own seal tells whether that path has changed.
 */
function sharedPath(
  log: ChangeLog,
  host: RecordedHost,
  later: ChangeLog,
  laterHost: RecordedHost,
): string | undefined {
  const homeOf = ({ shown }: ChangeLog, { user }: RecordedHost) => shown.as ?? user;
  const isSameHome = homeOf(log, host) === homeOf(later, laterHost);
  const own = heldPaths(log, log.hosts.get(host.name)!)
    .filter((path) => isSameHome || path.startsWith("/"));
  return heldPaths(later, later.hosts.get(laterHost.name)!).find((theirs) =>
    own.some((path) => isAtOrBelow(theirs, path))
  );
}

/** None once a rollback has been tried: one that is stuck must not hold up another. */
function heldPaths({ shown }: ChangeLog, host: ChangeHost): string[] {
  return isProved(host) || isUnsettled(host) ? filesOf(shown) : [];
}
