/** Whether a grant covers an action, and if not, why. Pure. */
import { isInside } from "../../base/glob/glob.ts";
import { rank, type RiskFinding } from "../../classify/classification.ts";
import { permits } from "../../policy/commands.ts";
import type { BoundHost, GrantSubject } from "./request.ts";

/** What a grant would have to cover: as much of an action as needs an approval. */
export interface Demand {
  hosts: BoundHost[];
  /** What those parts do beyond reading, and the paths for which a path rule asks. */
  findings: RiskFinding[];
  /** The calls that change the working folder. */
  moves: string[][];
  plan_hash?: string;
  /** Whether it touches this machine's trust. */
  personal: boolean;
}

/** Why a grant does not cover an action, or nothing if it does. */
export function gapIn(grant: GrantSubject, demand: Demand): string | undefined {
  const { paths = [], commands = [] } = grant;
  if (demand.personal) return "no grant covers keys, secrets or settings on this machine";
  const other = firstNotAmong(demand.hosts, grant.hosts);
  if (other) {
    return grant.hosts.some(({ name }) => name === other.name)
      ? `the address, account or protection of ${other.name} has changed since`
      : `it is not for ${other.name}`;
  }
  if (grant.plan_hash !== undefined && grant.plan_hash !== demand.plan_hash) {
    return `it is only for the plan ${grant.plan_hash.slice(0, 12)}`;
  }
  const above = demand.findings.find((finding) => rank(finding.class) > rank(grant.class));
  if (above) return `it goes up to ${grant.class}, and this is ${above.class}: ${above.summary}`;
  if (!grant.paths && !grant.commands) return undefined;
  const outside = demand.findings.find((finding) =>
    !paths.some((pattern) => finding.path !== undefined && isInside(finding.path, pattern)) &&
    !permits(commands, finding, demand.moves)
  );
  return outside && `it is only for ${scopeOf(grant)}, but: ${outside.summary}`;
}

/** A grant's paths and commands, in words. */
export function scopeOf({ paths, commands }: Pick<GrantSubject, "paths" | "commands">): string {
  const listed = commands?.map((command) => `\`${command}\``) ?? [];
  return [...paths ? [`changes in ${paths.join(", ")}`] : [], ...listed].join(", ");
}

/** The first of `hosts` that is not among `among`, at the same place and as protected as it was. */
export function firstNotAmong(hosts: BoundHost[], among: BoundHost[]): BoundHost | undefined {
  const known = new Set(among.map((host) => JSON.stringify(host)));
  return hosts.find((host) => !known.has(JSON.stringify(host)));
}
