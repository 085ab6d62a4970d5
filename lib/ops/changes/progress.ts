/** Reads what a host's script printed. */
import type { ChangeHost, Displaced, HostState } from "../../../schemas/changes.ts";
import { Fault } from "../../base/fault.ts";
import { failureOf } from "../../gate/documents.ts";
import { filesOf } from "./declared.ts";
import type { ChangeLog } from "./log.ts";
import { MAX_IN_THE_WAY } from "./shell_phases.ts";
import { sideEffectsOf } from "./side_effects.ts";
import { isProved } from "./states.ts";

/** A folder may have thousands of symlinks, each with a displaced file, and all are kept together. */
const MAX_DISPLACED = 50;
const MAX_NAMED_IN_ERROR = 5;

/** Where a host stands, by its own account. */
export type HostStatus = Omit<ChangeHost, "name" | "wave">;

/** Turns a host's log into its state, and into the reason if it failed. */
export function readProgress(text: string, record: ChangeLog): HostStatus {
  const files = filesOf(record.head.change);
  const [log, ...rest] = text.split("\noutput\n");
  const lines = log.split("\n");
  const last = (word: string) =>
    lines.findLast((line) => line.startsWith(`${word} `))?.split(" ").slice(1) ?? [];
  const [marked = "untouched"] = last("state");
  const inProgress = marked === "running" || marked === "undoing";
  const state = lines.includes("busy") && (inProgress || marked === "untouched")
    ? "running"
    : inProgress
    ? "unknown"
    : marked === "untouched"
    ? "pending"
    : marked as HostState;

  const [cause, code] = lines.find((line) => line.startsWith("failed "))?.split(" ").slice(1) ?? [];
  const reached = lines.findLast((line) => /^(step|paused) /.test(line))?.split(" ")[1] ?? 1;
  const place = lines.includes("applied") ? "verify" : `step ${reached}`;
  const verify = cause === "verify" ? "failed" : isProved({ state }) ? "passed" : undefined;
  const left = files.filter((_, at) => !lines.includes(`restored ${at}`));
  const conflicts = state === "conflict" || state === "rollback_failed" ? left : [];
  const in_the_way = blockingEntries(lines, files, conflicts);
  const displaced = displacedIn(lines, files);
  const ran = lines.flatMap((line) => line.match(/^step (\d+)$/)?.[1] ?? []).map(Number);
  const isUndone = state === "rolled_back" || state === "conflict" || state === "rollback_failed";
  const side_effects = isUndone ? sideEffectsOf(record, ran) : [];
  const undoing = undoFault(state, conflicts, in_the_way, lines);
  const why = cause && causeOf(code === "timeout" ? "timebox" : cause, place, code);
  const fault = why
    ? new Fault("validation_failed", undoing ? `${why}; ${undoing.message}` : why, {
      suggestion: undoing?.suggestion,
    })
    : undoing;
  const output = rest.join("\noutput\n");
  return {
    state,
    ...(verify && { verify }),
    ...(conflicts.length > 0 && { conflicts }),
    ...(in_the_way.length > 0 && { in_the_way }),
    ...(displaced.length > 0 && { displaced }),
    ...(side_effects.length > 0 && { side_effects }),
    ...failureOf(fault),
    ...(fault && output && { output }),
  };
}

/** The step before which a host waits to be read again, if it does. */
export function pausedAt(text: string): number | undefined {
  const [, step] = text.split("\noutput\n")[0].match(/\npaused (\d+)\s*$/) ?? [];
  return step === undefined ? undefined : Number(step);
}

/** Whether a command was ended from outside, and so perhaps in the middle of a word. */
export function wasCutOff(text: string): boolean {
  return /^failed (?:timebox|cut|\S+ timeout)\b/m.test(text.split("\noutput\n")[0]);
}

function blockingEntries(lines: string[], files: string[], conflicts: string[]): string[] {
  const entries = lines.flatMap((line) => {
    const [, at, entry] = line.match(/^blocking (\d+) \.(\/.+)$/s) ?? [];
    return conflicts.includes(files[Number(at)]) ? files[Number(at)] + entry : [];
  });
  return [...new Set(entries)].slice(0, MAX_IN_THE_WAY);
}

function displacedIn(lines: string[], files: string[]): Displaced[] {
  return lines.flatMap((line) => {
    const [, kept_in, at] = line.match(/^displaced (.*\/(\d+)[^/]*)$/s) ?? [];
    const path = files[Number(at)];
    return path ? { path, kept_in } : [];
  }).slice(0, MAX_DISPLACED);
}

function causeOf(cause: string, place: string, code: string): string {
  switch (cause) {
    case "timebox":
      return `the timebox ran out during ${place}`;
    case "cut":
      return `${place} was cut short, and is never repeated`;
    case "paused":
      return `${place} could not be taken, as what it writes had changed`;
    case "abandoned":
      return `the call had ended when ${place} needed it`;
    case "login":
      return "a fresh login failed after the change";
    case "timer":
      return "no fresh login confirmed the change in time";
    default:
      return `${place} exited with ${code}`;
  }
}

function conflictFault(conflicts: string[], inTheWay: string[]): Fault {
  const message = `not restored: ${conflicts.join(", ")}`;
  const backup = "The backup is in ~/.ssh-cli-state/changes on the host.";
  if (inTheWay.length === 0) {
    return new Fault("conflict", message, {
      suggestion: `It changed since, or cannot be written. ${backup}`,
    });
  }
  const named = inTheWay.slice(0, MAX_NAMED_IN_ERROR).join(", ");
  const more = inTheWay.length > MAX_NAMED_IN_ERROR ? " and more" : "";
  return new Fault("conflict", `${message}; later work is in the way: ${named}${more}`, {
    suggestion:
      `That work was kept. Move what is new out of the folder, and put what was edited or removed back as the change left it. ${backup}`,
  });
}

function undoFault(
  state: HostState,
  conflicts: string[],
  inTheWay: string[],
  lines: string[],
): Fault | undefined {
  if (state === "conflict") return conflictFault(conflicts, inTheWay);
  if (state !== "rollback_failed") return undefined;
  const attempt = lines.slice(lines.lastIndexOf("state undoing"));
  const [, command, code] =
    attempt.findLast((line) => line.startsWith("undo_failed "))?.split(" ") ?? [];
  const ending = code === "timeout" ? "outlasted the timebox" : `exited with ${code}`;
  return command
    ? new Fault("operation_failed", `rollback command ${command} ${ending}`, {
      suggestion: "Fix the cause, and run `ssh-cli change rollback` again.",
    })
    : new Fault("outcome_unknown", "a rollback command was cut short, and is never repeated", {
      suggestion: "Look at the host, and finish by hand.",
    });
}
