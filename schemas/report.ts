/** The document of `report`. */
import * as z from "../lib/deps/zod.ts";
import {
  type HandoffView,
  handoffView,
  type QuestionView,
  questionView,
  type TaskView,
  taskView,
} from "./board.ts";
import { type SideEffect, sideEffect } from "./changes.ts";
import { type ChangedPath, changedPath, count, type Done, done } from "./common.ts";
import { conform } from "./conform.ts";
import { type Delivery, delivery } from "./notify.ts";

/** A change to one path, with the hosts on which it was the same. */
export interface FleetChange extends ChangedPath {
  /** Their names. */
  hosts: string[];
}

/** What one call wrote. */
export interface Write {
  /** Its name in `audit show` and `undo`. */
  call_id: string;
  /** When it began. */
  at: string;
  /** The first of its changes, with their diffs. */
  changed: FleetChange[];
  /** How many more paths it changed. `audit show` has up to 50 for each host. */
  changed_omitted?: number;
  /** The command that undoes it, while one does. */
  undo?: string;
  /** Why it cannot be undone, on the first host where it cannot. */
  undoable_reason?: string;
  /** The hosts on which it has been undone. */
  undone?: string[];
}

/** Calls that did the same thing and came to the same end. */
export interface CallGroup {
  /** The command's name, with dashes. */
  operation: string;
  /** Its commands with secrets masked, or else its paths. */
  subject: string;
  /** The hosts. */
  hosts: string[];
  /** The account that sudo became instead of root. */
  as?: string;
  /** How many such calls there were. */
  count: number;
  /** When the last one began. */
  last_at: string;
  /** The last one's id in the journal. */
  run_id: string;
  /** The board task that the last one was part of. */
  task?: string;
  /** What the last one's caller said of it. */
  description?: string;
  /** Set when a signed approval or grant let any of them through. */
  approved?: true;
  /** How they failed, as a stable code. */
  error_code?: string;
  /** How the last one failed, in a line. */
  error?: string;
  /** What each of them wrote, oldest first. */
  writes?: Write[];
}

/** A rollout, with its hosts sorted by what became of them. */
export interface Rollout {
  /** Its name in `change status`. */
  change_id: string;
  /** What it is for. */
  intent: string;
  /** Where it stands, as in `change status`. */
  state: string;
  /** When something was last learnt about it. */
  at: string;
  /** The board task that it is part of. */
  task?: string;
  /** The hosts that are changed, and on which `verify` passed. */
  verified: string[];
  /** The hosts that were changed, and put back. */
  rolled_back: string[];
  /** The hosts that it never reached. */
  untouched: string[];
  /** The hosts that are under way, in an unknown state, or not fully put back. */
  unsettled: string[];
  /** The steps that ran on a host that was put back, and that restoring files does not undo. */
  side_effects?: SideEffect[];
  /** The hosts that keep displaced files. `change status` says where. */
  displaced_on?: string[];
  /** The first host's error. */
  error?: string;
  /** What it changed, while any host is still changed. */
  changed?: FleetChange[];
  /** How many more paths it changed than `changed` lists. */
  changed_omitted?: number;
  /** The calls that made those changes. `audit show` has more of each. */
  call_ids?: string[];
  /** The command that undoes it, while any host is still changed. */
  undo?: string;
}

/** A request that waits for a signature. */
export interface WaitingApproval {
  /** Its name in `approve` and `reject`. */
  id: string;
  /** The command's name, with dashes. */
  operation: string;
  /** The hosts. */
  hosts: string[];
  /** The shell commands that it would allow, with secrets masked. */
  commands: string[];
  /** Why it needs a signature. */
  summary: string;
  /** When it expires. */
  expires_at: string;
  /** The board task that it is part of. */
  task?: string;
}

/** A task that was closed, and its proof. */
export interface ClosedTask {
  /** Its id. */
  id: string;
  /** Its title, if it is still on the board. */
  title?: string;
  /** When its gate passed. */
  at: string;
  /** The gate that ran, with secrets masked. */
  gate?: string;
  /** Where it ran. */
  hosts: string[];
}

/** A job, as it was last seen. */
export interface SeenJob {
  /** Its name in `job status`. */
  job_id: string;
  /** Its host. */
  vps: string;
  /** Its command, with secrets masked. */
  command: string;
  /** Its state, as in `job status`. */
  state: string;
  /** Its exit status, once it has one. */
  exit_code: number | null;
  /** When that state was first seen. */
  at: string;
}

/** How the gates of tasks and the `verify` of rollouts fared. Each run counts once. */
export interface GateCounts {
  /** The runs that passed on every host. */
  passed: number;
  /** The other runs. */
  failed: number;
  /** The share that passed, rounded down; `null` when none ran. */
  pass_percent: number | null;
}

/** The operator's morning page. Requests, questions and tasks wait on it whatever their age. */
export interface Report extends Done<"report"> {
  /** A report is evidence, never permission to go on. */
  authorization: "none";
  /** The start of the period. */
  since: string;
  /** Its end. */
  until: string;
  /** The sources that could not be read. Unless this is empty, the report is incomplete. */
  unreadable: { source: string; error: string }[];
  /** False when no board was read here. Nothing is then known of tasks, questions or a handoff. */
  has_board: boolean;
  /** The halt in force. */
  halt: { at: string; reason: string } | null;
  /** The requests that wait for a signature. */
  approvals: WaitingApproval[];
  /** The questions that wait, or that rest on their default. */
  questions: QuestionView[];
  /** The tasks that are parked, or that cannot be picked until a person acts. */
  waiting_tasks: TaskView[];
  /** The tasks under way. */
  started_tasks: TaskView[];
  /** The tasks closed in the period. */
  closed_tasks: ClosedTask[];
  /** How many tasks are eligible. */
  eligible_tasks: number;
  /** The rollouts of the period. */
  rollouts: Rollout[];
  /** The other calls that may have changed a host, and succeeded. */
  changes: CallGroup[];
  /** The calls that changed nothing, and may have shown or copied secrets. */
  secret_reads: CallGroup[];
  /** The changes that were sent, and whose outcome nobody saw. */
  unknown: CallGroup[];
  /** The calls that failed. Those that recur come first. */
  failures: CallGroup[];
  /** The calls that the policy refused, unless their request still waits, or was signed and used. */
  refusals: CallGroup[];
  /** Signatures, halts, and changes to the policy, the operators and protected hosts. */
  events: { at: string; event: string; summary: string }[];
  /** How many calls only read. */
  reads: number;
  /** The jobs that were last seen running, and those that ended in the period. */
  jobs: SeenJob[];
  /** How the gates fared. */
  gates: GateCounts;
  /** The latest handoff, if it was written in the period. */
  handoff: HandoffView | null;
  /** With `notify`, what became of the summary at each endpoint. */
  notified?: Delivery[];
}

const text = z.string();
const names = z.array(text);

const changed = z.array(changedPath.extend({ hosts: names }));

const write = conform<Write>()(z.strictObject({
  call_id: text,
  at: text,
  changed,
  changed_omitted: count.optional(),
  undo: text.optional(),
  undoable_reason: text.optional(),
  undone: names.optional(),
}));

const groups = z.array(
  conform<CallGroup>()(z.strictObject({
    operation: text,
    subject: text,
    hosts: names,
    as: text.optional(),
    count,
    last_at: text,
    run_id: text,
    task: text.optional(),
    description: text.optional(),
    approved: z.literal(true).optional(),
    error_code: text.optional(),
    error: text.optional(),
    writes: z.array(write).optional(),
  })),
);

export const documents: Record<string, z.ZodType> = {
  report: conform<Report>()(z.strictObject({
    ...done("report"),
    authorization: z.literal("none"),
    since: text,
    until: text,
    unreadable: z.array(z.strictObject({ source: text, error: text })),
    has_board: z.boolean(),
    halt: z.strictObject({ at: text, reason: text }).nullable(),
    approvals: z.array(
      z.strictObject({
        id: text,
        operation: text,
        hosts: names,
        commands: names,
        summary: text,
        expires_at: text,
        task: text.optional(),
      }),
    ),
    questions: z.array(questionView),
    waiting_tasks: z.array(taskView),
    started_tasks: z.array(taskView),
    closed_tasks: z.array(z.strictObject({
      id: text,
      title: text.optional(),
      at: text,
      gate: text.optional(),
      hosts: names,
    })),
    eligible_tasks: count,
    rollouts: z.array(z.strictObject({
      change_id: text,
      intent: text,
      state: text,
      at: text,
      task: text.optional(),
      verified: names,
      rolled_back: names,
      untouched: names,
      unsettled: names,
      changed: changed.optional(),
      changed_omitted: count.optional(),
      call_ids: names.optional(),
      side_effects: z.array(sideEffect).optional(),
      displaced_on: names.optional(),
      undo: text.optional(),
      error: text.optional(),
    })),
    changes: groups,
    secret_reads: groups,
    unknown: groups,
    failures: groups,
    refusals: groups,
    events: z.array(z.strictObject({ at: text, event: text, summary: text })),
    reads: count,
    jobs: z.array(z.strictObject({
      job_id: text,
      vps: text,
      command: text,
      state: text,
      exit_code: z.int().nullable(),
      at: text,
    })),
    gates: z.strictObject({ passed: count, failed: count, pass_percent: count.nullable() }),
    handoff: z.strictObject(handoffView).nullable(),
    notified: z.array(delivery).optional(),
  })),
};
