/** The documents of `change`. */
import * as z from "../lib/deps/zod.ts";
import { changeFile } from "./change_file.ts";
import { CLASSES, type Reason, type RiskClass } from "./classes.ts";
import {
  type CallNotes,
  callNotes,
  count,
  type Done,
  done,
  type Failure,
  failure,
  type HostNotes,
  hostNotes,
} from "./common.ts";
import { conform } from "./conform.ts";

/** A way in which a change falls short of its contract. */
export interface Finding {
  /** What is wrong, as a stable code. */
  code:
    | "validation-gate-missing"
    | "declared-files-missing"
    | "rollback-missing"
    | "undeclared-path";
  /** What is wrong, in a line. */
  summary: string;
  /** Whether it keeps the change from being applied. */
  blocking: boolean;
}

/** What one upload, edit, link or sync would do on the hosts where it has the same effect. */
export interface UploadDiff {
  /** The step's number, from 1. */
  step: number;
  /** The remote file, symlink or folder. */
  path: string;
  /** The hosts. */
  hosts: string[];
  /** `withheld` when either file may hold secrets; `unknown` when it could not be read or done. */
  status: "created" | "changed" | "unchanged" | "withheld" | "unknown";
  /** A unified diff, when both sides are text of a modest size. For a sync, names after `-`, `~` or `+`. */
  diff?: string;
  /** How many entries a sync would create, change and remove. */
  files?: { created: number; changed: number; removed: number };
  /** The lines that come nearest to the old text of an edit that cannot be made. */
  nearest?: { line: number; text: string }[];
  /** Why the status is `unknown`. */
  error?: string;
}

/** One step of a plan. */
export interface PlannedStep {
  /** Its number, from 1. */
  step: number;
  /** What it does. */
  kind: "exec" | "upload" | "edit" | "link" | "sync";
  /** The command of an `exec`, masked. */
  command?: string;
  /** The remote path that any other step writes. */
  path?: string;
}

/** What a change would do. */
export interface ChangePlan extends CallNotes {
  /** Whether the change keeps its contract. */
  ok: boolean;
  /** The document's kind. */
  event: "change-plan";
  /** A plan is evidence, never permission to go on. */
  authorization: "none";
  /** What the change is for. */
  intent: string;
  /** Covers the change, its uploads and its hosts. Approvals and grants name it. */
  plan_hash: string;
  /** What the contract check found. */
  findings: Finding[];
  /** What the policy would answer to `change apply`. */
  verdict: "allow" | "approve" | "deny";
  /** The strictest class among its commands and files. */
  class: RiskClass;
  /** Why. */
  reasons: Reason[];
  /** Whether the lock-out timer would be armed. */
  lockout: boolean;
  /** The hosts in the order of their turn. The first wave is the canary. */
  waves: string[][];
  /** Every step, in order. */
  steps: PlannedStep[];
  /** The command that proves the change, masked. */
  verify?: string;
  /** The commands of a rollback, masked. */
  rollback: string[];
  /** What each upload, edit, link and sync would do. */
  uploads: UploadDiff[];
  /** How many different secrets are masked in the diffs. */
  redacted?: number;
}

/** Where one host stands in a change. */
export type HostState =
  | "pending"
  | "running"
  | "unknown"
  | "unconfirmed"
  | "verified"
  | "rolled_back"
  | "conflict"
  | "rollback_failed";

/** Where a whole change stands. */
export type ChangeState = "running" | "applied" | "stopped" | "failed" | "rolled_back";

/** Files that a rollback or a sync replaced or removed, and that no backup holds. */
export interface Displaced {
  /** The declared file or folder that they belong to. */
  path: string;
  /** The file or folder on the host that keeps them, until someone removes it. */
  kept_in: string;
}

/** A step that may have done more than write declared files. */
export interface SideEffect {
  /** Its number, from 1. */
  step: number;
  /** The beginning of its command, masked. */
  command: string;
}

/** One host of a change. */
export interface ChangeHost extends HostNotes, Failure {
  /** The host's name. */
  name: string;
  /** Its wave, from 1, which is the canary. */
  wave: number;
  /** Where it stands. `pending` means untouched. */
  state: HostState;
  /** `failed` if `verify` did not pass; `passed` only while the change is in place. */
  verify?: "passed" | "failed";
  /** The files that a rollback left alone or could not restore. */
  conflicts?: string[];
  /** Up to 20 entries that were written later, and keep a folder in `conflicts` from being restored. */
  in_the_way?: string[];
  /** Where displaced files are. Beside what the steps wrote, they may include files that others wrote. */
  displaced?: Displaced[];
  /** After a rollback, the steps that ran or may have, and that restoring files does not undo. */
  side_effects?: SideEffect[];
  /** The end of the output of the command that failed. Not kept on this machine. */
  output?: string;
}

/** A change that was begun from this store. */
export interface ChangeSummary {
  /** Its name in `change status`, `resume` and `rollback`. */
  change_id: string;
  /** What it is for. */
  intent: string;
  /** Covers the change, its uploads and its hosts. */
  plan_hash: string;
  /** Where it stands. Only a `stopped` change has something left to resume. */
  state: ChangeState;
  /** When it was begun. */
  started_at: string;
  /** When something was last learnt about it. */
  updated_at: string;
  /** The agent that began it. */
  agent?: string;
  /** The board task that it is part of. */
  task?: string;
  /** Every host, in the order of its turn. */
  results: ChangeHost[];
}

/** The result of `change apply`, `status`, `resume` and `rollback`. */
export interface ChangeResult extends ChangeSummary, CallNotes {
  /** Whether the call did all that it was asked to. */
  ok: boolean;
  /** The document's kind. */
  event: "change-apply" | "change-status" | "change-resume" | "change-rollback";
  /** Set when a step, `verify` or the confirming login failed. */
  stop_reason?: "VALIDATION_FAILED";
  /** Set when this failure was the second in a row, and halted all changes. */
  halted?: true;
}

/** The changes begun from this store. */
export interface ChangeList extends Done<"change-list"> {
  /** Oldest first. */
  changes: ChangeSummary[];
}

export const sideEffect: z.ZodType<SideEffect> = z.strictObject({
  step: count,
  command: z.string(),
});

const summary = {
  change_id: z.string(),
  intent: z.string(),
  plan_hash: z.string(),
  state: z.enum(["running", "applied", "stopped", "failed", "rolled_back"]),
  started_at: z.string(),
  updated_at: z.string(),
  agent: z.string().optional(),
  task: z.string().optional(),
  results: z.array(
    conform<ChangeHost>()(z.strictObject({
      name: z.string(),
      wave: count,
      state: z.enum([
        "pending",
        "running",
        "unknown",
        "unconfirmed",
        "verified",
        "rolled_back",
        "conflict",
        "rollback_failed",
      ]),
      verify: z.enum(["passed", "failed"]).optional(),
      conflicts: z.array(z.string()).optional(),
      in_the_way: z.array(z.string()).optional(),
      displaced: z.array(z.strictObject({ path: z.string(), kept_in: z.string() })).optional(),
      side_effects: z.array(sideEffect).optional(),
      output: z.string().optional(),
      ...hostNotes,
      ...failure,
    })),
  ),
};

export const documents: Record<string, z.ZodType> = {
  "change-file": changeFile,
  "change-plan": conform<ChangePlan>()(z.strictObject({
    ok: z.boolean(),
    event: z.literal("change-plan"),
    authorization: z.literal("none"),
    intent: z.string(),
    plan_hash: z.string(),
    findings: z.array(z.strictObject({
      code: z.enum([
        "validation-gate-missing",
        "declared-files-missing",
        "rollback-missing",
        "undeclared-path",
      ]),
      summary: z.string(),
      blocking: z.boolean(),
    })),
    verdict: z.enum(["allow", "approve", "deny"]),
    class: z.enum(CLASSES),
    reasons: z.array(z.object({ code: z.string(), summary: z.string() })),
    lockout: z.boolean(),
    waves: z.array(z.array(z.string())),
    steps: z.array(z.strictObject({
      step: count,
      kind: z.enum(["exec", "upload", "edit", "link", "sync"]),
      command: z.string().optional(),
      path: z.string().optional(),
    })),
    verify: z.string().optional(),
    rollback: z.array(z.string()),
    redacted: hostNotes.redacted,
    uploads: z.array(z.strictObject({
      step: count,
      path: z.string(),
      hosts: z.array(z.string()),
      status: z.enum(["created", "changed", "unchanged", "withheld", "unknown"]),
      diff: z.string().optional(),
      files: z.strictObject({ created: count, changed: count, removed: count }).optional(),
      nearest: z.array(z.strictObject({ line: count, text: z.string() })).optional(),
      error: z.string().optional(),
    })),
    ...callNotes,
  })),
  "change": conform<ChangeResult>()(z.strictObject({
    ok: z.boolean(),
    event: z.enum(["change-apply", "change-status", "change-resume", "change-rollback"]),
    ...summary,
    stop_reason: z.literal("VALIDATION_FAILED").optional(),
    halted: z.literal(true).optional(),
    ...callNotes,
  })),
  "change-list": conform<ChangeList>()(z.strictObject({
    ...done("change-list"),
    changes: z.array(z.strictObject(summary)),
  })),
};
