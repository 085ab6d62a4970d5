/** Decides a request as things stand, with the halt and the budgets. Records and spends nothing. */
import type { Host } from "../../schemas/host.ts";
import type { Fault } from "../base/fault.ts";
import { charge, type Ledger } from "../policy/budget.ts";
import { decide, type Decision, type Facts, type Objection } from "../policy/decide.ts";
import { baselineOf, type Terms } from "../policy/policy.ts";
import { budgetsOf, readLedger } from "./budgets.ts";
import { readHalt } from "./halt_file.ts";
import { haltObjection } from "./refusal.ts";
import { factsOf, type GateRequest } from "./request.ts";

/** A request on some hosts, as things stand now. */
export interface Evaluation {
  hosts: Host[];
  facts: Facts;
  decision: Decision;
  /** The budgets that it counts against. */
  budgets: Terms["budgets"];
  /** The ledger to store if the action goes on. */
  ledger?: Ledger;
}

/** Decides a request on these hosts. */
export function evaluate(call: GateRequest, hosts: Host[], budgets = budgetsOf(call)): Evaluation {
  const { action, targets: { context, input }, changes } = call;
  const known = factsOf(call, hosts);
  const stops: Objection[] = [];
  const fault = brokenFile(call);
  if (fault) stops.push({ verdict: "deny", code: "policy_unreadable", summary: fault.message });
  const halt = changes && !action.recovery ? readHalt(context) : undefined;
  if (halt) stops.push(haltObjection(halt));
  const charged = budgets.length > 0
    ? charge(readLedger(call), budgets, {
      hosts: known.hosts,
      task: input.task,
      now: Date.now(),
    })
    : undefined;
  const facts = {
    ...known,
    objections: [...stops, ...charged?.objections ?? [], ...call.objections],
  };
  return { hosts, facts, decision: waived(call, decide(facts)), budgets, ledger: charged?.ledger };
}

/**
 * While the baseline is broken nobody can sign, and no signature can be checked, so a stop or a
 * rollback needs none. Whoever can break the baseline could also rewrite it. That is not so of a
 * lower layer, which waives nothing.
 */
function waived({ action, policy, personal, targets }: GateRequest, decision: Decision): Decision {
  const isPlainRecovery = action.recovery && !personal && !targets.input.reveal;
  if (!isPlainRecovery || decision.verdict !== "approve" || !baselineOf(policy.layers)?.fault) {
    return decision;
  }
  const summary = "the policy cannot be read, so a stop or a rollback needs no approval";
  return { ...decision, verdict: "allow", reasons: [{ code: "recovery", summary }] };
}

/** The fault of a policy or a rule that cannot be read, and might forbid this. */
export function brokenFile({ action, policy, pathRules, changes }: GateRequest): Fault | undefined {
  if (action.recovery) return undefined;
  const mayForbidRead = action.effects.length > 0 &&
    policy.layers.some((it) => it.may_forbid_reads);
  return (changes || mayForbidRead ? policy.fault : undefined) ?? pathRules.fault;
}
