/** Says where a change stands, from its record alone. */
import type {
  ChangeHost,
  ChangeResult,
  ChangeState,
  ChangeSummary,
} from "../../../schemas/changes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { isRunning } from "./locks.ts";
import { ChangeLog } from "./log.ts";
import { hasFailed, isTouched } from "./states.ts";

/** Which changes to list. */
export interface ChangeFilter {
  /** Only those that moved at or after this time, in milliseconds since 1970. */
  since?: number;
}

/**
 * The changes begun from this store, oldest first, as last seen. Dials nothing.
 *
 * @example Usage
 * ```ts ignore
 * await changeApply({ file: "change.yaml" }, context);
 * deepEqual(listChanges({}, context).map(({ intent }) => intent), ["Raise the worker count"]);
 * ```
 */
export function listChanges({ since }: ChangeFilter = {}, context: Context = {}): ChangeSummary[] {
  return ChangeLog.all(context, since).map((log) => summarize(log, isRunning(log.id, context)));
}

/** A record as its document. `running` says whether a process is at work on it. */
export function summarize(log: ChangeLog, running: boolean): ChangeSummary {
  const { plan_hash, started_at, agent, task } = log.head;
  const results = [...log.hosts.values()];
  return {
    change_id: log.id,
    intent: log.shown.intent,
    plan_hash,
    state: running ? "running" : stateOf(results, log.withdrawn),
    started_at,
    updated_at: log.updated_at,
    agent,
    task,
    results,
  };
}

/** The fault of a result that is not `ok`. */
export function changeFault(result: ChangeResult): Fault | undefined {
  const { ok, event, change_id, results, stop_reason, halted } = result;
  if (ok) return undefined;
  const undoing = event === "change-rollback";
  const cause = undoing ? results.find(isTouched) : results.find(hasFailed) ??
    results.find(({ error_code }) => error_code && error_code !== "not_attempted") ??
    results.find(({ state }) => state !== "verified");
  const { name, state, error = state, error_code = "outcome_unknown", request_id } = cause!;
  const next = undoing
    ? `To try again, run \`ssh-cli change rollback ${change_id}\`.`
    : halted
    ? "This is the second failure in a row, so all changes are halted. Tell the operator."
    : !stop_reason
    ? `To go on, run \`ssh-cli change resume ${change_id}\`.`
    : results.some(({ state }) => state === "verified")
    ? `The verified hosts stay changed; \`ssh-cli change rollback ${change_id}\` undoes them.`
    : "Fix the change, and apply it again.";
  const steps = new Set(results.flatMap((host) => host.side_effects ?? []).map(({ step }) => step));
  const remains = steps.size > 0 &&
    `Restoring files does not undo step ${[...steps].join(", ")}: check what is left of that.`;
  // Some hosts are changed, so this must not read as a call that did nothing.
  const partial = undoing
    ? error_code === "vps_not_found" && results.some(({ state }) => state === "rolled_back")
    : cause!.retryable && results.some(isTouched);
  return new Fault(partial ? "partial_failure" : error_code, `${name}: ${error}`, {
    suggestion: [cause!.suggestion, remains, next].filter(Boolean).join(" "),
    details: { change_id, stop_reason, request_id },
  });
}

function stateOf(hosts: ChangeHost[], withdrawn: boolean): ChangeState {
  if (withdrawn) return hosts.some(isTouched) ? "failed" : "rolled_back";
  if (hosts.some(hasFailed)) return "failed";
  return hosts.every(({ state }) => state === "verified") ? "applied" : "stopped";
}
