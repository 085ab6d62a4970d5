/** Stops a call to a host that has moved in the ssh_config or inventory that it came from. */
import type { Action } from "../../schemas/plan.ts";
import type { Host } from "../../schemas/host.ts";
import { findDrift } from "../hosts/sources/drift.ts";
import type { Targets } from "../hosts/targets.ts";
import type { Objection } from "../policy/decide.ts";

const MAX_NAMED = 10;

/** These look after work on the machine where it began, which their own records vouch for. */
const FOLLOW_UPS = ["job-list", "job-status", "job-wait", "job-tail", "change-status"];

/** Why these hosts may not be called. A source that cannot be read stops only what `changes`. */
export async function driftObjections(
  { operation, recovery }: Action,
  hosts: Host[],
  changes: boolean,
  { context, registry, input: { tags } }: Targets,
): Promise<Objection[]> {
  if (recovery || FOLLOW_UPS.includes(operation)) return [];
  const found = await findDrift(hosts, context, { joining: tags && { registry, tags } });
  const unknown = found.find(({ isUnknown }) => isUnknown);
  if (unknown && !changes) context.warn?.(`${unknown.summary}; run \`ssh-cli vps sync\``);
  return found.filter(({ isUnknown }) => changes || !isUnknown).slice(0, MAX_NAMED)
    .map(({ summary }) => ({ verdict: "deny", code: "source_changed", summary }));
}
