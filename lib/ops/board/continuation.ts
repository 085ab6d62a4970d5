/** Decides whether unattended work goes on. Pure. */
import type { Continuation, StopReason } from "../../../schemas/board.ts";

/** A fact that stops all work until somebody deals with it. */
export interface Blocker {
  /** The kind of stop. */
  stop_reason: StopReason;
  /** The fact, as a stable code. */
  code: string;
  /** The fact, in a line. */
  summary: string;
  /** The next step. */
  suggestion: string;
}

/** All that the decision rests on. */
export interface ContinuationFacts {
  /** Risks, a halt and protected scopes, the most serious first. */
  blockers: Blocker[];
  /** The id of an open question that the work in hand waits for. */
  question?: string;
  /** The id of the task that would be picked. */
  task?: string;
  /** Whether anything was achieved or changed since the last handoff. */
  unsaved_progress: boolean;
  /** Whether there is a handoff, and it is fresh. */
  handoff_fresh: boolean;
  /** How much of the caller's context is used, in percent. It can only stop the work. */
  context_used?: number;
}

const CHECKPOINT_PERCENT = 55;
const COMPACT_PERCENT = 65;
const WRITE_HANDOFF = "Write a handoff with `ssh-cli handoff write`, then ask again.";

/**
 * Decides whether and how to go on. The first fact that matches wins.
 *
 * @example Usage
 * ```ts
 * import { equal } from "node:assert/strict";
 * const facts = { blockers: [], task: "T1", unsaved_progress: false, handoff_fresh: true };
 * equal(decideContinuation(facts).decision, "continue-local");
 * equal(decideContinuation({ ...facts, context_used: 70 }).decision, "pause-for-compact");
 * ```
 */
export function decideContinuation(facts: ContinuationFacts): Continuation {
  const { blockers: [blocker], question, task, unsaved_progress, context_used = 0 } = facts;
  const saved = facts.handoff_fresh && !unsaved_progress;
  if (blocker) return { decision: "blocked", ...blocker };
  if (context_used >= COMPACT_PERCENT) {
    const stop_reason = "CONTEXT_COMPACT_REQUIRED";
    return saved
      ? {
        decision: "pause-for-compact",
        stop_reason,
        code: "context-full",
        summary: "The context is full, and progress is saved.",
        suggestion: "Compact the context, then read `ssh-cli handoff show`.",
      }
      : {
        decision: "checkpoint",
        stop_reason,
        code: "context-full-unsaved",
        summary: "The context is full, and there is no up-to-date handoff.",
        suggestion: WRITE_HANDOFF,
      };
  }
  if (question !== undefined) {
    return {
      decision: "ask-decision",
      stop_reason: "AMBIGUOUS_OPERATOR_OBJECTIVE",
      code: "question-open",
      summary: `Question ${question} waits for the operator.`,
      suggestion: "Wait for the answer. If only one task needs it, park that task.",
    };
  }
  if (task === undefined) {
    return {
      decision: "ask-decision",
      stop_reason: "NO_ELIGIBLE_LOCAL_SAFE",
      code: "no-eligible-task",
      summary: "No task can be worked on without the operator.",
      suggestion: "Write a handoff and stop; `ssh-cli task list` says what each task waits for.",
    };
  }
  if (unsaved_progress || (context_used >= CHECKPOINT_PERCENT && !saved)) {
    return {
      decision: "checkpoint",
      stop_reason: null,
      ...unsaved_progress
        ? { code: "progress-unsaved", summary: "There is progress that no handoff records." }
        : { code: "context-filling", summary: "The context is filling, with no fresh handoff." },
      suggestion: WRITE_HANDOFF,
    };
  }
  return {
    decision: "continue-local",
    stop_reason: null,
    code: "task-ready",
    summary: `Task ${task} can be worked on.`,
    suggestion: `Do the work with --task ${task}, then run \`ssh-cli task done ${task}\`.`,
  };
}
