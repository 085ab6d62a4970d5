/** What the journal holds, and the documents of `audit`, `halt` and `resume`. */
import * as z from "../lib/deps/zod.ts";
import { CLASSES, type Reason, type RiskClass } from "./classes.ts";
import { count, type Done, done, type HostChanges, hostChanges } from "./common.ts";
import { conform } from "./conform.ts";
import type { Effect } from "./plan.ts";
import { reason, type Verdict, verdict } from "./policy.ts";

/** A host that an action was aimed at. */
export interface JournalHost {
  /** Its registered name. */
  name: string;
  /** Whether the policy protected it. */
  protected: boolean;
}

/** What became of one host. */
export interface JournalOutcome extends JournalHost {
  /** `unknown` when no outcome was recorded, or when the outcome itself was not known. */
  status: "ok" | "failed" | "not_started" | "unknown";
  /** Why it failed, as a stable code. */
  error_code?: string;
  /** Why it failed, in a line. */
  error?: string;
  /** The result, without output. */
  result?: unknown;
  /** The SHA-256 of its output and its diffs, which are kept beside the journal. */
  details_sha256?: string;
}

/** The head and the tail of what the caller saw, masked. */
export interface SeenOutput {
  /** Of standard output, or of a file that was read. */
  stdout?: string;
  /** Of standard error. */
  stderr?: string;
}

/** An action as the journal keeps it: secrets are masked, and long text is cut. */
export interface JournalAction {
  /** The call's id. */
  id: string;
  /** When it was decided, in RFC 3339. */
  at: string;
  /** The command's name, with dashes. */
  operation: string;
  /** The strictest class among its effects. */
  class: RiskClass;
  /** The policy's own answer, before halts, budgets and path rules. */
  verdict: Verdict;
  /** Its shell commands. */
  commands: string[];
  /** The paths that it touches on the servers. */
  paths: string[];
  /** What `policy replay` judges again. */
  effects: Effect[];
  /** Set when it changes nothing, and its class is above `read` for the secrets that it may show. */
  secret_read?: true;
  /** How it becomes root. */
  elevation?: "sudo" | "su";
  /** The account that sudo becomes instead of root. */
  as?: string;
  /** The caller's own words. */
  description?: string;
  /** Who called. */
  agent?: string;
  /** The board task that it is part of. */
  task?: string;
  /** The action's further facts. */
  details?: Record<string, unknown>;
}

/** An action that was let through. */
export interface JournalCall extends JournalAction {
  /** The item's kind. */
  kind: "call";
  /** The approval or grant that let it through. */
  approval?: string;
  /** False while it runs, and for ever if its process was killed. */
  finished: boolean;
  /** When it was cut off: a glob for the temporary files that may lie beside its destinations. */
  may_have_left?: string;
  /** What became of each host. */
  hosts: JournalOutcome[];
}

/** An action that was refused. Nothing was sent. */
export interface JournalRefusal extends JournalAction {
  /** The item's kind. */
  kind: "refusal";
  /** The hosts. */
  hosts: JournalHost[];
  /** The refusal's code. */
  error_code: string;
  /** Why the work stops. */
  stop_reason: string;
  /** Why it was refused. */
  reasons: Reason[];
  /** The request that was filed. */
  request_id?: string;
}

/** Something that happened on this machine: an approval, a halt, a change of policy. */
export interface JournalEvent {
  /** The item's kind. */
  kind: "event";
  /** When, in RFC 3339. */
  at: string;
  /** What happened. */
  event: string;
  /** Who called. */
  agent?: string;
  /** The event's own facts. */
  details: Record<string, unknown>;
}

/** One thing that the journal tells of. */
export type JournalItem = JournalCall | JournalRefusal | JournalEvent;

/** A stretch of the journal. */
export interface AuditList extends Done<"audit-list"> {
  /** Newest first. */
  items: JournalItem[];
  /** Whether the limit left out older ones. */
  truncated: boolean;
}

/** What a call did on one host, and what its caller saw of it. */
export interface ShownHost extends HostChanges, SeenOutput {
  /** Its registered name. */
  name: string;
  /** What became of it. */
  status: JournalOutcome["status"];
  /** Set when its output and its diffs are no longer kept. */
  pruned?: true;
}

/** All that is known of one call. */
export interface AuditShown extends Done<"audit-show"> {
  /** The call's id. */
  call_id: string;
  /** What was asked and decided. */
  call: JournalCall | JournalRefusal;
  /** What happened on each host. */
  results: ShownHost[];
  /** The command that undoes it, if one does. */
  undo?: string;
}

/** A journal whose chain of hashes holds. */
export interface AuditVerified extends Done<"audit-verified"> {
  /** How many lines were checked. */
  entries: number;
  /** The number of the oldest line. Above 1, older files were taken away. */
  first?: number;
  /** The newest hash. Keep it elsewhere to detect a rewrite later. */
  head?: string;
  /** Whether the last line was cut short by a crash. The next write drops it. */
  torn_tail: boolean;
}

/** Why changes are stopped. */
export interface Halt {
  /** Since when, in RFC 3339. */
  at: string;
  /** The caller's own words. */
  reason: string;
  /** Who called. */
  agent?: string;
}

/** Changes are stopped. */
export interface Halted extends Done<"halted">, Halt {
  /** Set on a read-only store. No change can start there, but only for as long as it stays so. */
  stored?: false;
}

/** Changes may go on. */
export interface Resumed extends Done<"resumed"> {
  /** Whether there was a halt to undo. */
  was_halted: boolean;
}

const text = z.string().optional();
const facts = z.record(z.string(), z.unknown());
const host = { name: z.string(), protected: z.boolean() };
const use = {
  path: z.string(),
  access: z.enum(["read", "write", "delete"]),
  recursive: z.boolean(),
};

const action = {
  id: z.string(),
  at: z.string(),
  operation: z.string(),
  class: z.enum(CLASSES),
  verdict,
  commands: z.array(z.string()),
  paths: z.array(z.string()),
  effects: z.array(z.union([
    z.strictObject({ kind: z.literal("command"), command: z.string() }),
    z.strictObject({ kind: z.literal("path"), ...use, touch: text }),
    z.strictObject({ kind: z.literal("fixed"), class: z.enum(CLASSES), ...reason.shape }),
  ])),
  secret_read: z.literal(true).optional(),
  elevation: z.enum(["sudo", "su"]).optional(),
  as: text,
  description: text,
  agent: text,
  task: text,
  details: facts.optional(),
};

const status = z.enum(["ok", "failed", "not_started", "unknown"]);

const callOrRefusal = z.union([
  conform<JournalCall>()(z.strictObject({
    kind: z.literal("call"),
    ...action,
    approval: text,
    finished: z.boolean(),
    may_have_left: text,
    hosts: z.array(z.strictObject({
      ...host,
      status,
      error_code: text,
      error: text,
      result: z.unknown().optional(),
      details_sha256: text,
    })),
  })),
  conform<JournalRefusal>()(z.strictObject({
    kind: z.literal("refusal"),
    ...action,
    hosts: z.array(z.strictObject(host)),
    error_code: z.string(),
    stop_reason: z.string(),
    reasons: z.array(reason),
    request_id: text,
  })),
]);

const item = z.union([
  ...callOrRefusal.options,
  conform<JournalEvent>()(z.strictObject({
    kind: z.literal("event"),
    at: z.string(),
    event: z.string(),
    agent: text,
    details: facts,
  })),
]);

const haltState = conform<Halt>()(
  z.strictObject({ at: z.string(), reason: z.string(), agent: text }),
);

export const documents: Record<string, z.ZodType> = {
  "audit-list": conform<AuditList>()(
    z.strictObject({ ...done("audit-list"), items: z.array(item), truncated: z.boolean() }),
  ),
  "audit-show": conform<AuditShown>()(z.strictObject({
    ...done("audit-show"),
    call_id: z.string(),
    call: callOrRefusal,
    results: z.array(z.strictObject({
      name: z.string(),
      status,
      ...hostChanges,
      stdout: text,
      stderr: text,
      pruned: z.literal(true).optional(),
    })),
    undo: text,
  })),
  "audit-verified": conform<AuditVerified>()(z.strictObject({
    ...done("audit-verified"),
    entries: count,
    first: count.optional(),
    head: text,
    torn_tail: z.boolean(),
  })),
  "halted": conform<Halted>()(
    z.strictObject({ ...done("halted"), ...haltState.shape, stored: z.literal(false).optional() }),
  ),
  "resumed": conform<Resumed>()(z.strictObject({ ...done("resumed"), was_halted: z.boolean() })),
};
