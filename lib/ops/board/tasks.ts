/** `task add`, `list`, `next`, `start` and `park`. */
import type { TaskList, TaskMoved, TaskNext, TaskView } from "../../../schemas/board.ts";
import { boardEvent, type Task, task } from "../../../schemas/board_files.ts";
import { Fault } from "../../base/fault.ts";
import { checkAccount } from "../../gate/account.ts";
import { requireHosts } from "../../hosts/select.ts";
import { mask } from "../../base/masking/records.ts";
import { validate } from "../../base/parse.ts";
import { keep, knownSecrets } from "../../gate/sealed.ts";
import { openBoard } from "./files.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { type BoardContext, eventNow, findItem, freshId, keyOf } from "./board.ts";
import { gateProblem, tasksProblem } from "./check.ts";
import { chooseTask } from "./choice.ts";
import { next } from "./next.ts";
import { selectionOf, taskViewer } from "./scope.ts";

/** A task to add. Its id is made up when none is given. */
export type AddTaskInput = Omit<Task, "id" | "sealed_gate"> & { id?: string };

/** Which tasks to consider. */
export interface TaskFilter {
  /** Only those of this milestone. */
  milestone?: string;
  /** Only those with this status. */
  status?: TaskView["status"];
}

/**
 * Puts a task on the board.
 *
 * @example Usage
 * ```ts ignore
 * const task = { title: "Keep a log", tags: ["web"], gate: "test -s logs/app.log" };
 * equal((await addTask(task, context)).task.status, "open");
 * ```
 */
export async function addTask(input: AddTaskInput, context: BoardContext = {}): Promise<TaskMoved> {
  const [view, registry] = await Promise.all([taskViewer(context), readRegistry(context)]);
  const kept = await keep(input.gate ?? "", await knownSecrets(context), context);
  const given = validate(task, { ...input, id: input.id ?? "T" }, "task", "invalid_argument");
  const selection = selectionOf(given);
  if (selection) await requireHosts(registry, selection, context);
  if (given.as !== undefined) checkAccount(given.as);
  const board = await openBoard(context).update(({ tasks, events }) => {
    const id = input.id ?? freshId("T", [...tasks, ...events]);
    const added = { ...given, id };
    const problem = tasksProblem([...tasks, added]) ?? gateProblem(added);
    if (problem) {
      throw new Fault("invalid_argument", problem, {
        suggestion: "See `ssh-cli task add --help`.",
      });
    }
    if (events.some((event) => event.kind !== "answered" && keyOf(event.id) === keyOf(id))) {
      throw new Fault("conflict", `the board's history knows an earlier task ${id}`, {
        suggestion: "Choose another id.",
      });
    }
    return { task: kept.sealed ? { ...added, gate: kept.shown, sealed_gate: kept.sealed } : added };
  });
  return moved("task-added", view(board), board.tasks.at(-1)!.id);
}

/**
 * Gives the tasks, each with where it stands.
 *
 * @example Usage
 * ```ts ignore
 * await addTask({ id: "tune", title: "Raise the worker count" }, context);
 * deepEqual((await listTasks({ status: "open" }, context)).items.map(({ id }) => id), ["tune"]);
 * ```
 */
export async function listTasks(
  { milestone, status }: TaskFilter = {},
  context: BoardContext = {},
): Promise<TaskList> {
  const view = await taskViewer(context);
  const items = view(await openBoard(context).read()).filter((item) =>
    (milestone === undefined || item.milestone === milestone) &&
    (status === undefined || item.status === status)
  );
  return { ok: true, event: "task-list", items };
}

/**
 * Picks the task to work on. It names none while `next` says that the work stops.
 *
 * @example Usage
 * ```ts ignore
 * await addTask({ id: "logs", title: "Keep a log", tags: ["web"], gate: "test -d logs" }, context);
 * equal((await nextTask({}, context)).task?.id, "logs");
 * ```
 */
export async function nextTask(
  { milestone }: Pick<TaskFilter, "milestone"> = {},
  context: BoardContext = {},
): Promise<TaskNext> {
  const { items } = await listTasks({ milestone }, context);
  const choice = chooseTask(items);
  const { stop_reason, summary } = await next({}, context);
  const stop = choice.task && stop_reason !== null && { task: null, stopped: summary };
  return { ok: true, event: "task-next", ...choice, ...stop, authorization: "none" };
}

/**
 * Takes up an open or parked task. A protected one may be started, which permits nothing.
 *
 * @example Usage
 * ```ts ignore
 * await addTask({ id: "logs", title: "Keep a log", tags: ["web"], gate: "test -d logs" }, context);
 * equal((await startTask({ id: "logs" }, context)).task.status, "started");
 * ```
 */
export async function startTask(
  input: { id: string },
  context: BoardContext = {},
): Promise<TaskMoved> {
  const view = await taskViewer(context);
  const board = await openBoard(context).update((board) => {
    const { id, status, since, gate } = workableTask(view(board), input.id);
    if (status !== "started") {
      return eventNow({ kind: "started", id, gate: mask(gate, []) }, context);
    }
    throw new Fault("conflict", `task ${id} was already started at ${since}`, {
      suggestion: "Carry on with it if it is yours, or take another.",
    });
  });
  return moved("task-started", view(board), input.id);
}

/**
 * Sets a task aside until somebody starts it again.
 *
 * @example Usage
 * ```ts ignore
 * await addTask({ id: "tune", title: "Raise the worker count" }, context);
 * const { task } = await parkTask({ id: "tune", reason: "Waits for more memory" }, context);
 * equal(task.status, "parked");
 * ```
 */
export async function parkTask(
  { id, reason }: { id: string; reason: string },
  context: BoardContext = {},
): Promise<TaskMoved> {
  validate(boardEvent.shape.reason.unwrap(), reason, "reason", "invalid_argument");
  const view = await taskViewer(context);
  const board = await openBoard(context).update((board) =>
    eventNow({ kind: "parked", id: unfinishedTask(view(board), id).id, reason }, context)
  );
  return moved("task-parked", view(board), id);
}

/** Looks up a task, and throws unless it has a gate and waits for no other task or answer. */
export function workableTask(views: TaskView[], typed: string): TaskView & { gate: string } {
  const found = unfinishedTask(views, typed);
  const { id, gate, hold, waits_for } = found;
  const refuse = (message: string, suggestion: string) =>
    new Fault("not_ready", message, { suggestion, details: { hold, waits_for } });
  if (hold === "needs-subtasks") {
    throw refuse(
      `task ${id} is broad, and has no subtasks`,
      `Split it with \`ssh-cli task add TITLE --parent ${id}\`.`,
    );
  }
  if (waits_for && hold !== "waits-for-approval") {
    throw refuse(
      `task ${id} waits for ${waits_for.join(", ")}`,
      "Take another task; `ssh-cli task next` picks one.",
    );
  }
  const problem = gateProblem(found);
  if (problem) throw refuse(problem, "Fix the gate in .ssh-cli/board/tasks.toml.");
  if (gate) return { ...found, gate };
  throw refuse(
    `task ${id} has no gate, so nothing could prove it done`,
    "Give it a gate and hosts in .ssh-cli/board/tasks.toml.",
  );
}

function unfinishedTask(views: TaskView[], id: string): TaskView {
  const found = findItem(views, id, "task");
  if (found.status !== "done") return found;
  throw new Fault("conflict", `task ${found.id} is already done`, {
    suggestion: "Add a new task for further work.",
  });
}

function moved(event: TaskMoved["event"], views: TaskView[], id: string): TaskMoved {
  return { ok: true, event, task: findItem(views, id, "task") };
}
