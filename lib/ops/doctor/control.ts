/** Checks what changes depend on: policy, operators, rules, journal and board. */
import { verifyAudit } from "../audit/verify.ts";
import type { BoardContext } from "../board/board.ts";
import { next } from "../board/next.ts";
import type { Context } from "../../base/context.ts";
import type { GateStatus } from "../../gate/status.ts";
import { loadRules, problemLine } from "../../gate/rules/load.ts";
import { openBoard } from "../board/files.ts";
import { type CheckResult, failure, fine, someOf, warning } from "./checks.ts";

const WORTH = {
  cooperative: "cooperative: stops mistakes, but an agent with this account can get round it",
  anchored: "anchored: approvals cannot be forged, but the tool can be sidestepped",
  isolated: "isolated: the store and the keys belong to another account",
};

/** The policy's files, and the hosts that it protects. */
export function policyChecks(
  { policy_fault, layers, protected_hosts }: GateStatus,
): CheckResult[] {
  if (policy_fault) return [failure(policy_fault.message, policy_fault.suggestion)];
  const paths = layers.map(({ path }) => path);
  return [
    fine(paths.length > 0 ? `read from ${paths.join(", ")}` : "no file, so the defaults apply"),
    fine(
      protected_hosts.length > 0
        ? `protected hosts: ${someOf(protected_hosts)}`
        : "no host is protected",
    ),
  ];
}

/** What the set-up is worth. */
export function tierChecks({ tier }: GateStatus): CheckResult[] {
  return [fine(WORTH[tier])];
}

/** Who may approve, and whether work is halted. Only unattended work cannot do without. */
export function operatorChecks({ operators }: GateStatus, unattended: boolean): CheckResult[] {
  if (operators.length > 0) return [fine(`may approve: ${someOf(operators)}`)];
  return [(unattended ? failure : warning)(
    "nobody is enrolled, so nothing can be approved and the policy is unguarded",
    "Ask the person in charge of these hosts to enrol as an operator.",
  )];
}

/** A halt in force. */
export function haltChecks({ halt }: GateStatus, unattended: boolean): CheckResult[] {
  if (!halt) return unattended ? [fine("changes are not halted")] : [];
  return [(unattended ? failure : warning)(
    `all changes are halted: ${halt.reason}`,
    "Ask the operator to lift the halt.",
  )];
}

/** Whether the journal can be written, and whether its newest files hold together. */
export async function journalChecks(
  status: GateStatus,
  context: Context,
): Promise<CheckResult[]> {
  const { journal_fault } = status;
  if (journal_fault) return [failure(journal_fault.message, journal_fault.suggestion)];
  const { entries } = await verifyAudit({ recent: true }, context);
  return [
    fine(entries > 0 ? `writable; newest lines verified: ${entries}` : "writable, and empty"),
  ];
}

/** The path rules. */
export async function rulesChecks(context: Context): Promise<CheckResult[]> {
  const { rules, problems } = await loadRules(context);
  const errors = problems.filter(({ severity }) => severity === "error");
  if (errors.length === 0) return [fine(`path rules in force: ${rules.length}`)];
  return errors.map((problem) =>
    (problem.blocking ? failure : warning)(problemLine(problem), "Fix that rule.")
  );
}

/** Whether the board can be read and, for unattended work, whether `next` would go on. */
export async function boardChecks(
  context: BoardContext,
  unattended: boolean,
): Promise<CheckResult[]> {
  const board = await openBoard(context).read();
  if (!unattended) return [fine(`tasks: ${board.tasks.length}`)];
  const { eligible, seed_backlog, ...verdict } = await next({}, context);
  // A halt has a check of its own, and work may be driven without a board.
  const isExcused = verdict.code === "halted" ||
    (verdict.code === "no-eligible-task" && board.tasks.length === 0);
  // What `next` suggests then is for the agent, and here the operator reads it.
  const remedy = verdict.code === "no-eligible-task"
    ? "`ssh-cli task list` says what each task waits for. One on a protected host needs a grant."
    : verdict.suggestion;
  if (verdict.stop_reason && !isExcused) return [failure(verdict.summary, remedy)];
  const summary = `tasks that can be worked on: ${eligible}`;
  const advice = "Add small tasks, each with a gate, with `ssh-cli task add`.";
  return [seed_backlog ? warning(summary, advice) : fine(summary)];
}
