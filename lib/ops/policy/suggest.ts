/** `policy suggest`: drafts rules from what operators keep approving. It applies nothing. */
import type { RiskClass } from "../../../schemas/classes.ts";
import type { JournalCall } from "../../../schemas/journal.ts";
import type { PolicySuggested, SuggestedRule } from "../../../schemas/policy.ts";
import type { PolicyRule } from "../../../schemas/policy_file.ts";
import type { Context } from "../../base/context.ts";
import { parseSince } from "../../base/duration.ts";
import { Fault } from "../../base/fault.ts";
import { isComputed } from "../../base/text.ts";
import { rank, type RiskFinding } from "../../classify/classification.ts";
import { stringify } from "../../deps/toml.ts";
import { journalItems } from "../../gate/journal/read.ts";
import { requirePolicy } from "../../gate/policy/load.ts";
import { readPins } from "../../hosts/known_hosts.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { ownCall, patternFor } from "../../policy/commands.ts";
import { decide, type Facts } from "../../policy/decide.ts";
import { hostContexts } from "../../policy/host_context.ts";
import { classifyAgain } from "./classify_again.ts";

/** Which approvals to learn from. */
export interface SuggestInput {
  /** How far back. Default `30d`. */
  since?: string;
  /** How often a command must have been approved on a host. Default 3. */
  min?: number;
}

/** What stands in the journal for a secret. */
const MASK = /\*\*\*|\[(secret|redacted)/i;

/**
 * Drafts an `allow` rule for each command that was approved again and again on the same hosts.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * const touch = { vps: "db1", command: "touch flag" };
 * await rejects(exec(touch, context), { code: "approval_required" });
 * const { id, payload } = showRequest(listRequests({}, context).requests[0], context);
 * const signature = await signPayload({ payload, key: "oncall" }, context);
 * await approve({ id, signature }, context);
 * await exec(touch, context);
 *
 * const [{ command, hosts }] = (await suggestPolicy({ min: 1 }, context)).rules;
 * deepEqual([command, hosts], ["touch flag", ["db1"]]);
 * ```
 */
export async function suggestPolicy(
  { since = "30d", min = 3 }: SuggestInput = {},
  context: Context = {},
): Promise<PolicySuggested> {
  if (!Number.isInteger(min) || min < 1) {
    throw new Fault("invalid_argument", "min must be a whole number from 1");
  }
  const [policy, registry] = await Promise.all([requirePolicy(context), readRegistry(context)]);
  const contextOf = hostContexts(registry.values(), readPins(context), policy);
  const approvals: { command: string; class: RiskClass; host: string; id: string }[] = [];
  for (const { operation, elevation, approval, ...call } of approvedCalls(since, context)) {
    const parts = await classifyAgain(call, policy, registry);
    for (const host of call.hosts.flatMap(({ name }) => registry.get(name) ?? [])) {
      const rules = rulesFor({ operation, elevation, parts, hosts: [contextOf(host)], policy });
      approvals.push(...rules.map((rule) => ({ ...rule, host: host.name, id: approval! })));
    }
  }

  const countOf = (some: typeof approvals) => new Set(some.map(({ id }) => id)).size;
  const rules = [...Map.groupBy(approvals, ({ command }) => command)]
    .flatMap(([command, all]): SuggestedRule[] => {
      const often = [...Map.groupBy(all, ({ host }) => host).values()]
        .filter((some) => countOf(some) >= min).flat();
      if (often.length === 0) return [];
      const hosts = [...new Set(often.map(({ host }) => host))].sort();
      const risk = often.map((it) => it.class).reduce((a, b) => rank(a) < rank(b) ? b : a);
      return [{ command, class: risk, hosts, approvals: countOf(often) }];
    })
    .sort((a, b) => b.approvals - a.approvals);
  const draft = rules.map((rule) =>
    `# Approvals: ${rule.approvals}\n${stringify({ rules: [allowing(rule)] }).trim()}\n`
  ).join("\n");
  return { ok: true, event: "policy-suggest", authorization: "none", rules, draft };
}

/** The calls that a person signed for one by one. Under a grant, nobody saw them. */
function approvedCalls(since: string, context: Context): JournalCall[] {
  const calls: JournalCall[] = [];
  const signed = new Set<unknown>();
  for (const item of journalItems(context, parseSince(since, Date.now()))) {
    if (item.kind === "event" && item.event === "approved") signed.add(item.details.id);
    else if (item.kind === "call" && item.approval) calls.push(item);
  }
  return calls.filter(({ approval }) => signed.has(approval));
}

/** The commands to allow so that an action needs no approval. None, if that would not be enough. */
function rulesFor(facts: Facts): Pick<SuggestedRule, "command" | "class">[] {
  const { policy, parts } = facts;
  if (decide(facts).policy_verdict !== "approve") return [];
  const rules = parts.flatMap(({ findings }) => findings).flatMap(ruleFor);
  const widened = { ...policy, rules: [...policy.rules, ...rules.map(allowing)] };
  return decide({ ...facts, policy: widened }).policy_verdict === "allow" ? rules : [];
}

/** Code that cannot be inspected may be other code next time, and so may a computed word. */
function ruleFor(finding: RiskFinding): Pick<SuggestedRule, "command" | "class">[] {
  const call = ownCall(finding);
  const isUnsure = (word: string) => isComputed(word) || MASK.test(word) || word.includes("\n");
  if (!call || finding.class === "opaque" || call.some(isUnsure)) return [];
  return [{ command: patternFor(call), class: finding.class }];
}

function allowing(
  rule: Pick<SuggestedRule, "command" | "class"> & { hosts?: string[] },
): PolicyRule {
  return { verdict: "allow", class: rule.class, hosts: rule.hosts, commands: [rule.command] };
}
