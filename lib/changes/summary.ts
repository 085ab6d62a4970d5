/** Says where a change stands, from its record alone. */
import type { ChangeHost, ChangeState, ChangeSummary } from "../../schemas/changes.ts";
import type { Context } from "../context.ts";
import { ChangeLog, isRunning } from "../store/changes.ts";

/** Which changes to list. */
export interface ChangeFilter {
  /** Only those that moved at or after this time, in milliseconds since 1970. */
  since?: number;
}

/** The changes begun from this store, oldest first, as last seen. Dials nothing. */
export function listChanges({ since }: ChangeFilter = {}, context: Context = {}): ChangeSummary[] {
  return ChangeLog.all(context, since).map((log) => summarize(log, isRunning(log.id, context)));
}

/** A record as its document. `running` says whether a process is at work on it. */
export function summarize(log: ChangeLog, running: boolean): ChangeSummary {
  const { change, plan_hash, started_at, agent, task } = log.head;
  const results = [...log.hosts.values()];
  return {
    change_id: log.id,
    intent: change.intent,
    plan_hash,
    state: running ? "running" : stateOf(results, log.withdrawn),
    started_at,
    updated_at: log.updated_at,
    agent,
    task,
    results,
  };
}

/** Whether the host may have moved on since it was last heard from. */
export function isUnsettled({ state }: ChangeHost): boolean {
  return state === "running" || state === "unknown" || state === "unconfirmed";
}

/** Whether a step, `verify` or the confirming login failed on the host. */
export function hasFailed({ error_code }: ChangeHost): boolean {
  return error_code === "validation_failed";
}

function stateOf(hosts: ChangeHost[], withdrawn: boolean): ChangeState {
  if (withdrawn) {
    const undone = hosts.every(({ state }) => state === "pending" || state === "rolled_back");
    return undone ? "rolled_back" : "failed";
  }
  if (hosts.some(hasFailed)) return "failed";
  return hosts.every(({ state }) => state === "verified") ? "applied" : "stopped";
}
