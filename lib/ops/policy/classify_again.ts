/** Classes an action from the journal, under a policy that may differ from the one it met. */
import type { Host } from "../../../schemas/host.ts";
import type { JournalAction } from "../../../schemas/journal.ts";
import { possibleHomes } from "../../base/homes.ts";
import type { Classification } from "../../classify/classification.ts";
import { classifyEffects, type RemoteEffect } from "../../policy/parts.ts";
import type { Policy } from "../../policy/policy.ts";

/** What each of its effects can do, with the logins that its hosts have now. */
export function classifyAgain(
  { effects, hosts, as }: Pick<JournalAction, "effects" | "as"> & { hosts: { name: string }[] },
  policy: Policy,
  registry: ReadonlyMap<string, Host>,
): Promise<Classification[]> {
  const logins = hosts.flatMap(({ name }) => registry.get(name)?.username ?? []);
  return classifyEffects(effects as RemoteEffect[], policy, possibleHomes(logins, as));
}
