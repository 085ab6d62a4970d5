/** Guards the edits of the registry with which a caller could widen its own limits. */
import { type Host, SECRET_FIELDS } from "../../schemas/host.ts";
import type { Context } from "../base/context.ts";
import { keysOf } from "../hosts/check.ts";
import type { Registry } from "../hosts/format.ts";
import { readPins } from "../hosts/known_hosts.ts";
import { proxyArguments } from "../hosts/proxy.ts";
import { shownSetting } from "../hosts/view.ts";
import { hostContexts, selects } from "../policy/host_context.ts";
import { guardLocal } from "./guard.ts";
import { requirePolicy } from "./policy/load.ts";

/** How a host is logged in to, as opposed to which machine and account it is, and its limits. */
const ROUTINE_FIELDS: string[] = [...SECRET_FIELDS, "key_path", "use_agent", "timeout_ms"];

/** A host as it is, and as it would be. One side is missing when it is added or removed. */
export interface HostChange {
  before?: Host;
  after?: Host;
  /** The key that it would be pinned to. */
  host_key?: string;
}

/** Journals and guards the changes that free a host from a limit, or bring it under an `allow` rule. */
export async function guardHosts(
  operation: string,
  changes: HostChange[],
  registry: Registry,
  context: Context,
): Promise<void> {
  const policy = await requirePolicy(context);
  const logins = changes.flatMap(({ after }) => after && keysOf(after).length > 0 ? [after] : []);
  if (logins.length > 0 && policy.operators.length > 0) {
    (await import("./approvals/login_keys.ts")).requireApart(logins, policy.operators, context);
  }
  const contextOf = hostContexts(registry.values(), readPins(context), policy);
  const allowances = policy.rules.filter((rule) =>
    rule.verdict === "allow" && (rule.hosts || rule.tags)
  );
  const isLimited = (host?: Host) => host && contextOf(host).aliases.length > 0;
  // An isolated store holds secrets, which an edited address would send to another server.
  const isAllowed = (host?: Host) => host && allowances.some((rule) => selects(rule, host));
  // A proxy command runs on this machine, so neither it nor what is filled into it changes freely.
  const commandOf = (host?: Host) => JSON.stringify(host && proxyArguments(host));
  const matters = ({ before, after, host_key }: HostChange) =>
    (after?.proxy_command && commandOf(after) !== commandOf(before)) ||
    policy.tier === "isolated" || isLimited(before) ||
    ((host_key || after?.host_key_alias) && isLimited(after)) ||
    isAllowed(after);
  const edits = changes.filter(matters)
    .map((change) => [(change.before ?? change.after)!.name, differenceOf(change)] as const)
    .filter(([, difference]) => difference !== undefined);
  if (edits.length === 0) return;
  const summary = edits.length === 1
    ? `changes the registry's entry for ${edits[0][0]}`
    : `changes the registry's entries for ${edits.length} hosts`;
  const routine = changes.filter(matters).every((change) => {
    const { before, after } = change;
    const onlyAddsTags = before && !isAllowed(after) &&
      before.tags.every((tag) => after?.tags.includes(tag));
    return after && Object.keys(differenceOf(change) ?? {})
      .every((field) => field === "tags" ? onlyAddsTags : ROUTINE_FIELDS.includes(field));
  });
  await guardLocal({ operation, summary, details: Object.fromEntries(edits), routine }, context);
}

/** The fields that change, with their new values; `null` for a host that is removed. */
function differenceOf(
  { before, after, host_key }: HostChange,
): Record<string, unknown> | null | undefined {
  if (!after) return null;
  const fields = [...new Set(Object.keys({ ...before, ...after }))].sort() as (keyof Host)[];
  const changed = fields
    .filter((field) =>
      field !== "added_at" && JSON.stringify(before?.[field]) !== JSON.stringify(after[field])
    )
    .map((field) => [field, shownSetting(field, after[field])]);
  if (host_key) changed.push(["host_key", host_key]);
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}
