import * as z from "../../lib/deps/zod.ts";
import { addTask, listTasks, nextTask, parkTask, startTask } from "../../lib/ops/board/tasks.ts";
import { Fault } from "../../lib/base/fault.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag, list, option, toggle } from "../flags.ts";
import { outputsText } from "../render/outputs.ts";
import { choiceText, holdText, statusText } from "../render/tasks.ts";
import { CONNECTION, GATE, REVEAL, SUDO } from "./remote_flags.ts";

const ID = flag(z.string(), "The task's id", { value: "ID" });
const MILESTONE = option("NAME", "Only the tasks of this milestone");
const STYLES = { open: "cyan", started: "bold", parked: "yellow", done: "green" } as const;

const add = defineCommand({
  name: "task add",
  summary: "Put a task on the board",
  risk: "operational",
  positionals: ["title"],
  input: z.strictObject({
    title: flag(z.string(), "What is to be done, in a line"),
    id: option("ID", "Its id, instead of the next of T1, T2, …"),
    priority: flag(z.int().min(1).max(5).optional(), "From 1, the most urgent, to 5; default 3"),
    milestone: option("NAME", "The round of work that it belongs to"),
    depends_on: list("ID", "The tasks that must be done first", { commas: true }),
    parent: option("ID", "The task that it is a part of"),
    hosts: list("HOST", "The hosts that it is about", { commas: true, aliases: ["host"] }),
    tags: list("TAG", "Instead of --hosts: the hosts with any of these tags", {
      commas: true,
      aliases: ["tag"],
    }),
    gate: option("COMMAND", "The command that proves it done, by exiting 0 on each host"),
    sudo: toggle("Run the gate through sudo"),
    as: option("USER", "Run the gate as this account, through sudo"),
    protected: toggle("Never pick it, whatever its hosts"),
    broad: toggle("It is too large to work on without subtasks"),
    notes: option("TEXT", "Anything else that its reader should know"),
  }),
  output: ["task-moved"],
  examples: [
    ["task", "add", "Get nginx running", "--tags", "web", "--gate", "systemctl is-active nginx"],
    ["task", "add", "Move to Debian 13", "--broad", "--milestone", "upgrade"],
  ],
  run: (input, { context }) => addTask(input, context),
  text: ({ task }, ui) =>
    ui.t`Added ${task.id}: ${task.title}` +
    (task.hold ? `\n${ui.t`It will not be picked as it stands:`} ${holdText(task, ui)}.` : ""),
});

const listing = defineCommand({
  name: "task list",
  summary: "List the tasks, and what each one waits for",
  risk: "advisory",
  input: z.strictObject({
    milestone: MILESTONE,
    status: flag(
      z.enum(["open", "started", "parked", "done"]).optional(),
      "Only the tasks with this status",
    ),
  }),
  output: ["task-list"],
  examples: [["task", "list"], ["task", "list", "--status", "parked"]],
  run: (input, { context }) => listTasks(input, context),
  text: ({ items }, ui) =>
    items.length === 0 ? ui.t`No tasks. Add one with \`ssh-cli task add\`.` : ui.table(
      ["ID", "STATUS", "PRIORITY", "TITLE", "NOTE"],
      items.map((task) => [
        task.id,
        [ui.translate(task.status), STYLES[task.status]],
        task.priority,
        task.title,
        [statusText(task, ui), "dim"],
      ]),
    ),
});

const next = defineCommand({
  name: "task next",
  summary: "Pick the task to work on",
  risk: "advisory",
  collects_answers: true,
  input: z.strictObject({ milestone: MILESTONE }),
  output: ["task-next"],
  examples: [["task", "next"]],
  run: (input, { context }) => nextTask(input, context),
  text: (choice, ui) =>
    choice.stopped
      ? ui.t`${choice.stopped}`
      : [...choice.task ? [] : [ui.t`No task is eligible.`], ...choiceText(choice, ui)].join("\n"),
});

const start = defineCommand({
  name: "task start",
  summary: "Take up an open or parked task",
  risk: "operational",
  positionals: ["id"],
  input: z.strictObject({ id: ID }),
  output: ["task-moved"],
  examples: [["task", "start", "T1"]],
  run: (input, { context }) => startTask(input, context),
  text: ({ task }, ui) => ui.t`Started ${task.id}: ${task.title}`,
});

const park = defineCommand({
  name: "task park",
  summary: "Set a task aside for the operator",
  risk: "operational",
  positionals: ["id"],
  input: z.strictObject({
    id: ID,
    reason: flag(z.string(), "Why it cannot go on; the report shows this", { value: "TEXT" }),
  }),
  output: ["task-moved"],
  examples: [["task", "park", "T2", "--reason", "Needs an approval for db1"]],
  run: (input, { context }) => parkTask(input, context),
  text: ({ task }, ui) => ui.t`Parked ${task.id}: ${task.title}`,
});

const done = defineCommand({
  name: "task done",
  summary: "Run a task's gate, and close the task if it passes on every host",
  risk: "operational",
  network: "ssh",
  positionals: ["id"],
  input: z.strictObject({ id: ID, ...CONNECTION, ...REVEAL, ...SUDO, ack: GATE.ack }),
  output: ["task-gate"],
  examples: [["task", "done", "T1"]],
  run: async (input, { context }) =>
    await (await import("../../lib/ops/board/gate.ts")).finishTask(input, context),
  failure: ({ ok, task }) =>
    ok ? undefined : new Fault("validation_failed", `the gate of task ${task.id} did not pass`, {
      suggestion: `Fix the cause and run this again, or run \`ssh-cli task park ${task.id}\`.`,
      details: { stop_reason: "VALIDATION_FAILED" },
    }),
  text: ({ ok, task, results }, ui) =>
    ok ? ui.t`The gate passed. Closed ${task.id}: ${task.title}` : [
      ui.table(
        ["HOST", "GATE"],
        results.map(({ name, error }) => [name, error ? [error, "red"] : [ui.t`passed`, "green"]]),
      ),
      ...outputsText(results.filter((row) => !row.ok), ui),
    ].join("\n"),
});

export const commands: Command[] = [add, listing, next, start, park, done];
