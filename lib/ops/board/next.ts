/** `next`: gathers the facts on which going on depends. None of them comes from the caller. */
import type { Next } from "../../../schemas/board.ts";
import type { JournalCall } from "../../../schemas/journal.ts";
import { waitingRequests } from "../approvals/requests.ts";
import { listChanges } from "../changes/summary.ts";
import { HOUR } from "../../base/duration.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { mayChange } from "../../gate/journal/entry.ts";
import { journalItems } from "../../gate/journal/read.ts";
import { requirePolicy } from "../../gate/policy/load.ts";
import { openBoard } from "./files.ts";
import { readHalt } from "../../gate/halt_file.ts";
import { findBlockers, isEnding } from "./blockers.ts";
import { type BoardContext, keyOf } from "./board.ts";
import { chooseTask, interviewOf } from "./choice.ts";
import { type ContinuationFacts, decideContinuation } from "./continuation.ts";
import { viewHandoff } from "./handoff.ts";
import { isUnsettled } from "./interview.ts";
import { taskViewer } from "./scope.ts";

/** One night, which is as long as a grant can last. */
const LOOK_BACK_MS = 12 * HOUR;

/** What a caller can add to the facts. */
export interface NextInput {
  /** How much of the caller's context is used, in percent. It can only stop the work. */
  context_used?: number;
}

/**
 * Says whether and how to go on. State that cannot be read gives `blocked`.
 *
 * @example Usage
 * ```ts ignore
 * await addTask({ id: "logs", title: "Keep a log", tags: ["web"], gate: "test -d logs" }, context);
 * const { decision, task } = await next({}, context);
 * deepEqual([decision, task?.id], ["continue-local", "logs"]);
 * ```
 */
export async function next(
  { context_used = 0 }: NextInput = {},
  context: BoardContext = {},
): Promise<Next> {
  if (!(context_used >= 0 && context_used <= 100)) {
    throw new Fault("invalid_argument", "context_used must be from 0 to 100");
  }
  const { facts, choice } = await gather(context).catch((cause) => {
    const blocker = {
      stop_reason: "BLOCKING_RELOAD_REQUIRED" as const,
      code: "state-unreadable",
      summary: toFault(cause).message,
      suggestion: "See `ssh-cli doctor`.",
    };
    return {
      facts: { blockers: [blocker], unsaved_progress: false, handoff_fresh: false },
      choice: { task: null, eligible: 0 },
    };
  });
  const continuation = decideContinuation({ ...facts, context_used });
  // A task is named only when the work goes on, so that no caller takes it for permission.
  const task = continuation.stop_reason === null ? choice.task : null;
  return { ok: true, event: "next", ...continuation, ...choice, task, authorization: "none" };
}

async function gather(context: BoardContext) {
  const now = Date.now();
  await requirePolicy(context);
  const board = await openBoard(context).read();
  const tasks = (await taskViewer(context))(board);
  const choice = chooseTask(tasks);
  const started = tasks.filter(({ status }) => status === "started");

  // An ending from a clock that is ahead would clear risks that have yet to arise.
  const events = board.events.filter(({ at }) => timeOf(at) <= now);
  const ended_at = timeOf(events.findLast(isEnding)?.at);
  const saved_at = Math.min(timeOf(board.handoff?.written_at), now);
  const since = Math.max(
    now - LOOK_BACK_MS,
    started.reduce(
      (first, task) => Math.min(first, timeOf(task.since)),
      Math.min(ended_at, saved_at),
    ),
  );
  const calls: JournalCall[] = [];
  let changed: JournalCall | undefined;
  for (const item of journalItems(context, since, mayChange)) {
    if (item.kind !== "call") continue;
    if (item.hosts.some(({ status }) => status !== "not_started")) changed ??= item;
    if (item.hosts.some(({ status }) => status === "unknown")) calls.push(item);
  }

  const halt = readHalt(context);
  const blockers = findBlockers({
    tasks,
    events,
    calls,
    requests: waitingRequests(context),
    // A record that cannot be read may be that of a failure.
    changes: listChanges({ since }, {
      ...context,
      warn(message) {
        throw new Fault("config", message);
      },
    }),
  });
  if (halt) {
    blockers.unshift({
      stop_reason: "PROTECTED_SCOPE_REQUIRED",
      code: "halted",
      summary: `All changes are halted: ${halt.reason}`,
      suggestion: "Write a handoff and stop. Ask the operator to lift the halt.",
    });
  }
  const inHand = new Set(started.map(({ id }) => keyOf(id)));
  const facts: ContinuationFacts = {
    blockers,
    task: choice.task?.id,
    question: interviewOf(board).items.filter(isUnsettled)
      .find(({ task }) => !task || inHand.has(keyOf(task)))?.id,
    unsaved_progress: Math.max(ended_at, timeOf(changed?.at)) > saved_at,
    handoff_fresh: board.handoff !== undefined && viewHandoff(board.handoff, now).fresh,
  };
  return { facts, choice };
}

function timeOf(at: string | undefined): number {
  return at === undefined ? 0 : Date.parse(at);
}
