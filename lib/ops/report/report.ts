/** `report`: the operator's morning page, from local records alone. */
import { join } from "node:path";
import type { TaskView } from "../../../schemas/board.ts";
import type { ChangeHost, ChangeSummary } from "../../../schemas/changes.ts";
import type { GateCounts, Report, Rollout } from "../../../schemas/report.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { waitingRequests } from "../approvals/requests.ts";
import { type Board, type BoardContext, keyOf } from "../board/board.ts";
import { chooseTask, interviewOf } from "../board/choice.ts";
import { viewHandoff } from "../board/handoff.ts";
import { isUnsettled } from "../board/interview.ts";
import { taskViewer } from "../board/scope.ts";
import { listChanges } from "../changes/summary.ts";
import type { Context } from "../../base/context.ts";
import { parseSince } from "../../base/duration.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { knownJobs } from "../jobs/known.ts";
import { journalItems } from "../../gate/journal/read.ts";
import { requirePolicy } from "../../gate/policy/load.ts";
import { openBoard } from "../board/files.ts";
import { readHalt } from "../../gate/halt_file.ts";
import { isVisibleFolder } from "../../store/location.ts";
import { notify } from "../../gate/notify/notify.ts";
import { foldCalls } from "./calls.ts";
import { Writes } from "./writes.ts";
import { reportNotice } from "./notice.ts";

/** The period of a report. */
export interface ReportInput {
  /** Its start: a span back from now, such as `12h`, or a date and time. Default `24h`. */
  since?: string;
  /** Also sends a summary to each `[[notify]]` table. */
  notify?: boolean;
}

const NO_BOARD: Board = { tasks: [], questions: [], events: [] };

/**
 * Says what changed, what was proved, what was undone and what waits. Dials no host.
 *
 * @example Usage
 * ```ts ignore
 * await changeApply({ file: "change.yaml" }, context);
 * const { rollouts } = await report({ since: "12h" }, context);
 * deepEqual(rollouts[0].verified, ["web1", "web2"]);
 * ```
 */
export async function report(input: ReportInput = {}, context: BoardContext = {}): Promise<Report> {
  const document = await gather(input, context);
  if (!input.notify) return document;
  const notified = await notify(reportNotice(document), context);
  if (notified.length > 0) return { ...document, notified };
  await requirePolicy(context);
  throw new Fault("config", "there is nowhere to send the report", {
    suggestion: "Add a [[notify]] table, with kind and url, to the baseline policy.",
  });
}

async function gather(input: ReportInput, context: BoardContext): Promise<Report> {
  const now = Date.now();
  const since = parseSince(input.since ?? "24h", now);
  if (since > now) {
    throw new Fault("invalid_argument", `${input.since} is in the future`, {
      suggestion: "Give an earlier time, or a span such as 12h.",
    });
  }
  const isRecent = (at: string) => Date.parse(at) >= since;

  const unreadable: Report["unreadable"] = [];
  /** One broken source must neither hide the others nor pass for an empty one. */
  async function from<T>(source: string, read: (context: Context) => T | Promise<T>) {
    const warn = (error: string) => void unreadable.push({ source, error });
    return await Promise.try(read, { ...context, warn }).catch((cause) =>
      warn(toFault(cause).message)
    );
  }
  await from("policy", requirePolicy);
  const found = await from(
    "board",
    () => hasBoard(context) ? openBoard(context).read() : undefined,
  );
  const board = found ?? NO_BOARD;
  const tasks = (await from("hosts", taskViewer))?.(board) ?? [];
  const requests = await from("approvals", waitingRequests) ?? [];
  const changes = await from("changes", (context) => listChanges({ since }, context)) ?? [];
  const jobs = await from("jobs", knownJobs) ?? [];
  const waiting = new Set(requests.map(({ id }) => id));
  const recorded = new Map(changes.map(({ change_id, updated_at }) => [change_id, updated_at]));
  const writes = new Writes({
    ...context,
    warn: (error) => void unreadable.push({ source: "journal", error }),
  });
  const calls = await from(
    "journal",
    (context) => foldCalls(journalItems(context, since), waiting, recorded, writes.of),
  );
  const worked = calls && [...calls.changes, ...calls.failures, ...calls.refusals, ...changes];
  if (!found && unreadable.every((it) => it.source !== "board") && worked?.some((it) => it.task)) {
    const error = "tasks were worked on, and their board is not here: run this in its folder";
    unreadable.push({ source: "board", error });
  }

  const events = board.events.filter(({ at }) => isRecent(at));
  const titles = new Map(board.tasks.map(({ id, title }) => [keyOf(id), title]));
  const closed = events.filter(({ kind }) => kind === "done");
  const halt = readHalt(context);
  const { handoff } = board;
  return {
    ok: true,
    event: "report",
    authorization: "none",
    since: new Date(since).toISOString(),
    until: new Date(now).toISOString(),
    unreadable,
    has_board: found !== undefined,
    halt: halt ? { at: halt.at, reason: halt.reason } : null,
    approvals: requests.map(({ id, operation, hosts, commands, summary, expires_at, task }) => (
      { id, operation, hosts, commands, summary, expires_at, task }
    )),
    questions: interviewOf(board).items.filter((item) =>
      isUnsettled(item) || item.state === "default"
    ),
    waiting_tasks: tasks.filter(needsPerson),
    started_tasks: tasks.filter(({ status }) => status === "started"),
    closed_tasks: closed.map(({ id, at, gate, hosts = [] }) => (
      { id, title: titles.get(keyOf(id)), at, gate, hosts }
    )),
    eligible_tasks: chooseTask(tasks).eligible,
    rollouts: changes.map((change) => rolloutOf(change, writes)),
    ...calls ?? foldCalls([], waiting),
    jobs: jobs.filter(({ state, updated_at }) => state === "running" || isRecent(updated_at))
      .map(({ job_id, vps, command, state, exit_code, updated_at: at }) => (
        { job_id, vps, command, state, exit_code, at }
      )),
    gates: countGates(
      closed.length,
      events.filter(({ kind }) => kind === "gate-failed").length,
      changes,
    ),
    handoff: handoff && isRecent(handoff.written_at) ? viewHandoff(handoff, now) : null,
  };
}

function hasBoard(context: BoardContext): boolean {
  const workspace = findWorkspace(context);
  return context.board !== undefined ||
    (workspace !== undefined && isVisibleFolder(join(workspace, ".ssh-cli", "board")));
}

function needsPerson({ status, hold, waits_for }: TaskView): boolean {
  return status === "parked" || (status === "open" && hold !== undefined && !waits_for);
}

function rolloutOf(change: ChangeSummary, writes: Writes): Rollout {
  const { change_id, intent, state, updated_at: at, task, results } = change;
  const groups = Object.groupBy(
    results,
    ({ state }) =>
      state === "verified" || state === "rolled_back" || state === "pending" ? state : "unsettled",
  );
  const names = (hosts: ChangeHost[] = []) => hosts.map(({ name }) => name);
  const failed = results.find(({ error }) => error);
  const effects = new Map(
    results.flatMap((it) => it.side_effects ?? []).map((it) => [it.step, it]),
  );
  const displacing = results.filter(({ displaced }) => displaced);
  return {
    ...{ change_id, intent, state, at, task },
    verified: names(groups.verified),
    rolled_back: names(groups.rolled_back),
    untouched: names(groups.pending),
    unsettled: names(groups.unsettled),
    ...effects.size > 0 && { side_effects: [...effects.values()] },
    ...displacing.length > 0 && { displaced_on: names(displacing) },
    error: failed && `${failed.name}: ${failed.error}`,
    ...groups.verified &&
      { ...writes.ofRollout(change_id), undo: `ssh-cli change rollback ${change_id}` },
  };
}

function countGates(passed: number, failed: number, changes: ChangeSummary[]): GateCounts {
  for (const { results } of changes) {
    if (results.some(({ verify }) => verify === "failed")) failed++;
    else if (results.some(({ verify }) => verify === "passed")) passed++;
  }
  const runs = passed + failed;
  return { passed, failed, pass_percent: runs === 0 ? null : Math.floor(100 * passed / runs) };
}
