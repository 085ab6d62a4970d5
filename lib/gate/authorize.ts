/** Takes a request from its verdict to a durable intent, or to a recorded refusal. */
import type { Reason } from "../../schemas/classes.ts";
import { Fault, toFault, unsent } from "../base/fault.ts";
import { ledgerFile, readLedger } from "./budgets.ts";
import { brokenFile, evaluate, type Evaluation } from "./evaluate.ts";
import type { JournalLine } from "./journal/entry.ts";
import type { Spent } from "./approvals/spend.ts";
import { appendOrWarn } from "./journal/write.ts";
import type { Decision } from "../policy/decide.ts";
import { lock } from "../store/lock.ts";
import { writeState } from "./state.ts";
import type { GateRequest } from "./request.ts";
import { describe, hidden } from "./describe.ts";
import { announced } from "./notify/notify.ts";
import { refusal } from "./refusal.ts";

/** Gives back an approval's use, or a budget's count. */
export type Refund = () => Promise<void>;

/** A request that may go on. */
export interface Authorized {
  intent: JournalLine & { kind: "intent" };
  spent?: Spent;
}

/**
 * Lets a request through, or throws. `first` is its evaluation without a lock. For each thing that
 * it spends, it adds to `refunds`.
 */
export async function authorize(
  id: string,
  call: GateRequest,
  first: Evaluation,
  refunds: Refund[],
): Promise<Authorized> {
  const { policy, targets: { context } } = call;
  let refused: Evaluation | undefined;
  const approve = (evaluation: Evaluation) => {
    refused = evaluation;
    return approveOrRefuse(call, evaluation).then((spent) => {
      refused = undefined;
      return spent;
    });
  };
  try {
    // The operator is told outside the budgets' lock, so that a slow endpoint holds up no other call.
    return await announced(() => spendOn(id, call, first, refunds, approve), policy, context);
  } catch (cause) {
    throw refused ? await recordRefusal(cause, id, call, refused) : cause;
  }
}

/** Counts a request against its budgets, unless `approve` throws. */
async function spendOn(
  id: string,
  call: GateRequest,
  first: Evaluation,
  refunds: Refund[],
  approve: (evaluation: Evaluation) => Promise<Spent | undefined>,
): Promise<Authorized> {
  const path = ledgerFile(call);
  const lockLedger = () => lock(path, call.targets.context);
  using _lock = first.ledger && await lockLedger().catch(unsent);
  const evaluation = first.ledger ? evaluate(call, first.hosts, first.budgets) : first;
  const spent = await approve(evaluation);
  if (spent?.refund) refunds.push(spent.refund);
  const { ledger } = evaluation;
  if (ledger) {
    const before = readLedger(call);
    writeState(path, ledger);
    refunds.push(async () => {
      using _lock = await lockLedger();
      // Once another call has counted on top of this one, the count stays.
      if (JSON.stringify(readLedger(call)) === JSON.stringify(ledger)) writeState(path, before);
    });
  }
  const described = describe(id, call, evaluation);
  return { intent: { kind: "intent", ...described, approval: spent?.id }, spent };
}

/** Gives the approval that was spent, if one was needed. */
async function approveOrRefuse(
  call: GateRequest,
  evaluation: Evaluation,
): Promise<Spent | undefined> {
  refuseIfStopped(call, evaluation.decision);
  if (evaluation.decision.verdict === "allow") return undefined;
  return await (await import("./approvals/remote.ts")).useApproval(call, evaluation);
}

/** Journals a refusal, and gives the fault to report. */
async function recordRefusal(
  cause: unknown,
  id: string,
  call: GateRequest,
  evaluation: Evaluation,
): Promise<Fault> {
  const { code, message, suggestion, details } = toFault(cause);
  const reasons = hidden((details.reasons ?? evaluation.decision.reasons) as Reason[], call);
  const request_id = details.request_id as string | undefined;
  const stop_reason = `${details.stop_reason ?? "BLOCKING_RELOAD_REQUIRED"}`;
  const refused = { error_code: code, stop_reason, reasons, request_id };
  const entry: JournalLine = { kind: "refusal", ...describe(id, call, evaluation), ...refused };
  await appendOrWarn(entry, call.targets.context);
  return new Fault(code, message, {
    suggestion,
    details: {
      ...details,
      dispatched: false,
      stop_reason,
      ...details.reasons ? { reasons } : {},
      ...call.pathRules.notes,
      call_id: id,
    },
  });
}

function refuseIfStopped(call: GateRequest, { verdict, reasons }: Decision): void {
  const { pathRules } = call;
  const has = (code: string) => reasons.some((reason) => reason.code === code);
  const fault = brokenFile(call);
  if (fault) {
    // The fault's own suggestion is for whoever may edit the file, which the caller may not.
    const suggestion = "Ask the operator to fix that file. `ssh-cli doctor` says what is wrong.";
    throw new Fault(fault.code, fault.message, { suggestion, details: fault.details });
  }
  if (has("halted")) throw refusal("halted", reasons);
  if (has("source_changed")) throw refusal("source_changed", reasons);
  if (verdict === "deny") {
    // Waiting helps against a budget, and not against a rule.
    const isRule = ["policy_rule", "rule_deny", "unknown_agent"].some(has);
    throw refusal(isRule ? "policy_denied" : "budget_exceeded", reasons);
  }
  if (pathRules.unread.length === 0) return;
  const hashes = pathRules.unread.map(({ sha256 }) => sha256).join(",");
  throw refusal("rules_unread", pathRules.reasons.filter(({ code }) => code === "rule_unread"), {
    stop_reason: "BLOCKING_RELOAD_REQUIRED",
    suggestion: `Read the rule, then repeat the call with --ack ${hashes}.`,
  });
}
