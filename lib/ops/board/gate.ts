/** `task done`: only a gate that passes closes a task. */
import type { GateRow, TaskGate } from "../../../schemas/board.ts";
import type { ExecRow } from "../../../schemas/exec.ts";
import { strictCommand } from "../../classify/proof.ts";
import { exec } from "../exec/exec.ts";
import { Fault } from "../../base/fault.ts";
import { mask } from "../../base/masking/records.ts";
import type { Login, RemoteInput } from "../../base/input.ts";
import { exact, knownSecrets } from "../../gate/sealed.ts";
import type { Task } from "../../../schemas/board_files.ts";
import { openBoard } from "./files.ts";
import { type BoardContext, eventNow, findItem, keyOf } from "./board.ts";
import { selectionOf, taskViewer } from "./scope.ts";
import { workableTask } from "./tasks.ts";

const OUTPUT_CHARS = 2000;

/** The task, and how to log in. The gate and its hosts come from the board alone. */
export interface FinishTaskInput extends
  Login,
  Pick<
    RemoteInput,
    "timeout" | "disable_sudo" | "replace_host_key" | "strict_host_keys" | "ack" | "reveal"
  > {
  /** The task's id. */
  id: string;
}

/**
 * Runs a task's gate on its hosts, under the same policy as any command, and closes the task if it
 * passes on all of them. A gate that fails is a result with `ok: false`; a refusal is thrown.
 *
 * @example Usage
 * ```ts ignore
 * await addTask({ id: "logs", title: "Keep a log", tags: ["web"], gate: "test -d logs" }, context);
 * equal((await finishTask({ id: "logs" }, context)).task.status, "done");
 * ```
 */
export async function finishTask(
  { id: typed, ...login }: FinishTaskInput,
  context: BoardContext = {},
): Promise<TaskGate> {
  const [store, view] = [openBoard(context), await taskViewer(context)];
  const before = await store.read();
  const task = workableTask(view(before), typed);
  const { id } = task;
  const gate = mask(task.gate, []);
  const start = before.events.findLast((e) => e.kind === "started" && keyOf(e.id) === keyOf(id));
  if (start?.gate !== undefined && start.gate !== gate) {
    throw new Fault("conflict", `the gate of task ${id} was changed after the task was started`, {
      suggestion: "Put the gate back, or park the task with the reason and start it again.",
    });
  }

  const { batch_run_id: run_id, results, rules, rules_omitted, bounded } = await exec({
    ...login,
    ...selectionOf(task)!,
    command: strictCommand(await exactGate(task, context)),
    elevation: task.sudo ? "sudo" : undefined,
    as: task.as,
    description: `the gate of task ${id}`,
    task: id,
  }, { ...context, part_of: "task-done" });
  // A gate that was interrupted has neither passed nor failed.
  context.signal?.throwIfAborted();

  const failed = results.filter((row) => !row.ok);
  const ok = failed.length === 0;
  const hosts = (ok ? results : failed).map(({ name }) => name);
  const reason = ok ? undefined : `${failed[0].name}: ${failed[0].error}`.slice(0, 1000);
  const after = await store.update(() =>
    eventNow({ kind: ok ? "done" : "gate-failed", id, reason, gate, hosts, run_id }, context)
  );
  return {
    ok,
    event: "task-gate",
    task: findItem(view(after), id, "task"),
    run_id,
    results: results.map(gateRow),
    rules,
    rules_omitted,
    bounded,
  };
}

/** The gate to run. What runs is what the board shows, but for the values behind its masks. */
async function exactGate(
  { id, gate, sealed_gate }: Task & { gate: string },
  context: BoardContext,
): Promise<string> {
  if (!gate.includes("***")) return gate;
  const text = await exact({ shown: gate, sealed: sealed_gate }, `the gate of task ${id}`, context);
  if (!sealed_gate || mask(text, await knownSecrets(context)) === gate) return text;
  throw new Fault("conflict", `the gate of task ${id} is not the one whose secrets were sealed`, {
    suggestion: "Put the gate back, or write it out in full and remove sealed_gate.",
  });
}

function gateRow(row: ExecRow): GateRow {
  const { name, ok, host_key, jump_keys, redacted, stdout, stderr, exit_code } = row;
  const { error, error_code, error_class, retryable, suggestion, request_id } = row;
  return {
    ...{ name, ok, host_key, jump_keys, redacted, exit_code: exit_code ?? undefined },
    ...{ error, error_code, error_class, retryable, suggestion, request_id },
    output: (stdout + stderr).trimEnd().slice(-OUTPUT_CHARS).toWellFormed(),
  };
}
