/** What a board holds: tasks and questions that people write, and what then happened to them. */
import * as z from "../lib/deps/zod.ts";
import { conform } from "./conform.ts";

/** The format of the board's files. */
export const BOARD_VERSION = 1;

/** A piece of work, as it was declared. */
export interface Task {
  /** Its name on the board. Letter case does not matter. */
  id: string;
  /** What is to be done, in a line. */
  title: string;
  /** From 1, the most urgent, to 5. Default 3. */
  priority?: number;
  /** The round of work that it belongs to. */
  milestone?: string;
  /** The tasks that must be done first. */
  depends_on?: string[];
  /** The task that it is a part of. */
  parent?: string;
  /** The hosts that it is about. */
  hosts?: string[];
  /** Instead of `hosts`: the hosts with any of these tags. */
  tags?: string[];
  /** The command that proves it done, by exiting 0 on each of its hosts. */
  gate?: string;
  /** When `task add` masked a secret in the gate: the exact gate, under the store's key. */
  sealed_gate?: string;
  /** Runs the gate through sudo. */
  sudo?: boolean;
  /** Runs the gate as this account, through sudo. */
  as?: string;
  /** Keeps it from being picked, whatever its hosts. */
  protected?: boolean;
  /** Says that it is too large to work on without subtasks. */
  broad?: boolean;
  /** Anything else that its reader should know. */
  notes?: string;
}

/** The kinds of answer that a question can want. */
export const QUESTION_TYPES = ["text", "choice", "boolean", "number"] as const;

/** The value of an answer. */
export type AnswerValue = string | number | boolean;

/** Something that only the operator can say. */
export interface Question {
  /** Its name on the board. Letter case does not matter. */
  id: string;
  /** The question. */
  text: string;
  /** The kind of answer. Default `choice` when there are options, else `text`. */
  type?: typeof QUESTION_TYPES[number];
  /** What a choice is between. */
  options?: string[];
  /** The answer that holds until another is given. */
  default?: AnswerValue;
  /** Lets the operator pass over it. */
  allow_skip?: boolean;
  /** Lets the operator say that they do not know. */
  allow_unknown?: boolean;
  /** The one task that waits for it. Without this, all work does. */
  task?: string;
}

/** A reply to a question: a value, or one of the two ways to give none. */
export interface Reply {
  /** The answer. Text is read by the question's type. */
  value?: AnswerValue;
  /** The operator passed over the question. */
  skip?: boolean;
  /** The operator does not know. */
  unknown?: boolean;
}

/** Something that happened to a task or a question. */
export interface BoardEvent extends Reply {
  /** When, in RFC 3339. */
  at: string;
  /** What happened. `done` is a gate that passed. */
  kind: "started" | "parked" | "gate-failed" | "done" | "answered";
  /** The task or the question. */
  id: string;
  /** Who was calling. */
  agent?: string;
  /** Why a task was parked, or how its gate failed. */
  reason?: string;
  /** The gate as it stood then, with secrets masked. */
  gate?: string;
  /** The hosts on which the gate passed, or those on which it failed. */
  hosts?: string[];
  /** The gate's call in the journal. */
  run_id?: string;
}

/** The note that one stretch of work leaves for the next. */
export interface Handoff {
  /** The note. */
  text: string;
  /** When it was written, in RFC 3339. */
  written_at: string;
}

const id = z.string().regex(
  /^[A-Za-z0-9][\w.-]{0,63}$/,
  "expected at most 64 letters, digits, dots, dashes and underscores",
);
const words = (max: number) => z.string().max(max).regex(/\S/, "expected some text");
const names = z.array(words(255)).optional();
const value = z.union([z.string().max(2000), z.number(), z.boolean()]);

export const taskFields = {
  id,
  title: words(200),
  priority: z.int().min(1).max(5).optional(),
  milestone: words(64).optional(),
  depends_on: z.array(id).optional(),
  parent: id.optional(),
  hosts: names,
  tags: names,
  gate: words(4000).optional(),
  sealed_gate: z.string().optional(),
  sudo: z.boolean().optional(),
  as: z.string().optional(),
  protected: z.boolean().optional(),
  broad: z.boolean().optional(),
  notes: z.string().max(4000).optional(),
};

export const questionFields = {
  id,
  text: words(1000),
  type: z.enum(QUESTION_TYPES).optional(),
  options: names,
  default: value.optional(),
  allow_skip: z.boolean().optional(),
  allow_unknown: z.boolean().optional(),
  task: id.optional(),
};

export const task = conform<Task>()(z.strictObject(taskFields));
export const question = conform<Question>()(z.strictObject(questionFields));

export const boardEvent = conform<BoardEvent>()(z.strictObject({
  at: z.string().refine((text) => Date.parse(text) > 0, "expected a date and time"),
  kind: z.enum(["started", "parked", "gate-failed", "done", "answered"]),
  id,
  agent: z.string().optional(),
  reason: words(1000).optional(),
  gate: z.string().optional(),
  hosts: z.array(z.string()).optional(),
  run_id: z.string().optional(),
  value: value.optional(),
  skip: z.boolean().optional(),
  unknown: z.boolean().optional(),
}));
