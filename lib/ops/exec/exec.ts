/** Runs commands on one host or a fleet. */
import type { ExecBatch, ExecResult, HostRun, StepResult } from "../../../schemas/exec.ts";
import type { Host } from "../../../schemas/host.ts";
import { sha256 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault, unsent } from "../../base/fault.ts";
import { isFleet } from "../../hosts/select.ts";
import { batchOf, failureOf, rowOf, single } from "../../gate/documents.ts";
import type { FleetSelection, OneHost, RemoteInput } from "../../base/input.ts";
import type { GatedAction } from "../../gate/preview.ts";
import { type Attempt, perform } from "../../gate/run.ts";
import { Targets } from "../../hosts/targets.ts";
import { localPath, realPath } from "../../store/location.ts";
import { type SavedOutput, saveOutput } from "./saved_output.ts";
import { mask } from "../../base/masking/records.ts";
import { checkLength, type Commands, type Step, stepsOf } from "./commands.ts";
import { joinSteps, NOT_STARTED, withoutText } from "./results.ts";
import {
  elevationFor,
  isSentAsItIs,
  type Ran,
  sessionsBesideBackup,
  type Shell,
  shellOn,
} from "../../gate/shell.ts";

/** What to run, where and how. */
export interface ExecInput extends RemoteInput, Commands {
  /** Runs everything as root. */
  elevation?: "sudo" | "su";
  /** Skips the remaining steps after one that exits with a failure. */
  stop_on_error?: boolean;
  /** A folder to stream all output to, as `HOST.stdout` and `HOST.stderr`. */
  save_output?: string;
  /** The caller's own words, for the journal and for whoever approves. */
  description?: string;
  /** Takes all output as it comes, masked. The command waits for a promise that it returns. */
  on_output?: (host: string, stream: "stdout" | "stderr", bytes: Uint8Array) => unknown;
}

/**
 * Runs a command on a fleet. A host that fails is a row with `ok: false`.
 *
 * @example Usage
 * ```ts ignore
 * const { results } = await exec({ tags: ["web"], command: "cat app.conf" }, context);
 * deepEqual(results.map(({ stdout }) => stdout), ["workers=2\n", "workers=2\n"]);
 * ```
 */
export function exec(input: ExecInput & FleetSelection, context?: Context): Promise<ExecBatch>;
/**
 * Runs a command on one host. Throws when nothing was sent. Otherwise there is a result, whose
 * `error` is set unless the command exited with 0.
 */
export function exec(input: ExecInput & OneHost, context?: Context): Promise<ExecResult>;
/** Runs a command on one host or a fleet. */
export function exec(input: ExecInput, context?: Context): Promise<ExecResult | ExecBatch>;
export async function exec(
  given: ExecInput,
  context: Context = {},
): Promise<ExecResult | ExecBatch> {
  const input: ExecInput = given.as === undefined
    ? given
    : { ...given, elevation: given.elevation ?? "sudo" };
  const steps = stepsOf(input, context);
  const targets = await Targets.resolve(input, context);
  await checkHosts(input, targets);
  const dir = input.save_output === undefined
    ? undefined
    : realPath(localPath(input.save_output, context));
  const action = actionOf(input, steps, dir);
  const performed = await perform<HostRun>(action, targets, {
    async run(session, host, signal) {
      using saved = dir === undefined ? undefined : openSaved(dir, host);
      const shown = steps.length === 1
        ? steps
        : steps.map((step) => ({ ...step, label: session.masker.command(step.label) }));
      const run = () =>
        runSteps(shellOn(session, host, targets, signal), host, shown, input, saved);
      if (session.pass.classification.class === "read") return await run();
      const { runUndoable } = await import("../undo/commands.ts");
      return await runUndoable({ session, host, targets, signal }, action, run);
    },
    sessions: sessionsBesideBackup(input.elevation),
    first_command(host) {
      const [{ what, stdin }] = steps;
      if (typeof what !== "string" || stdin || input.elevation || dir !== undefined) return;
      return isSentAsItIs(what, host, targets) ? what : undefined;
    },
    masks_itself: true,
    brief: withoutText,
  });
  if (performed.results.some(({ notes }) => notes.replayed)) {
    (await import("./replayed.ts")).restoreOutput(performed, context);
  }
  const rows = performed.results.map((result) => {
    const { host, value = NOT_STARTED as HostRun, started, duration_ms } = result;
    for (const step of value.steps ?? []) step.command ||= mask(steps[step.step].label, []);
    const unknown = started && value === NOT_STARTED &&
      { outcome: "unknown", remote_state: "unknown" } as const;
    return { vps: host.name, ...value, ...unknown, ...(!result.value && { duration_ms }) };
  });
  if (isFleet(input)) {
    return batchOf(
      "exec-batch",
      performed,
      rows.map((row, at) => ({ ...rowOf(performed.results[at]), ...row })),
    );
  }
  const [{ started, fault, notes }] = performed.results;
  if (!started) single(performed);
  return { ...rows[0], ...failureOf(fault), ...notes, ...performed.notes };
}

/** Refuses, before any connection, what is sure to fail. */
async function checkHosts(input: ExecInput, targets: Targets): Promise<void> {
  const { command, step = [], elevation } = input;
  if (input.vps === undefined && !isFleet(input) && targets.registry.has(command ?? "")) {
    throw new Fault("invalid_argument", `${command} is a host, and no command follows it`, {
      suggestion: "Add the command. To run a program of that name, name the host before it.",
    });
  }
  for (const line of [command ?? "", ...step]) checkLength(line, targets.hosts);
  if (!elevation) return;
  await Promise.any(targets.hosts.map((host) => elevationFor(elevation, host, targets)))
    .catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
}

function actionOf(input: ExecInput, steps: Step[], dir: string | undefined): GatedAction {
  const { elevation, description } = input;
  const { content } = steps[0];
  const effects = steps.flatMap((step) => step.effects);
  if (dir !== undefined) {
    effects.push({ kind: "local", path: dir, access: "write", recursive: false });
  }
  return {
    operation: elevation ? `${elevation}-exec` : "exec",
    effects,
    elevation,
    description,
    details: input.stop_on_error ? { stop_on_error: true } : undefined,
    contents: content && (async () => ({ stdin: await sha256(content) })),
    preview: async (whole) => (await import("../undo/commands.ts")).previewOf(whole, effects),
  };
}

function openSaved(dir: string, { name }: Host): SavedOutput {
  try {
    return saveOutput(dir, name);
  } catch (cause) {
    unsent(cause);
  }
}

async function runSteps(
  shell: Shell,
  host: Host,
  steps: Step[],
  { elevation, stop_on_error, on_output }: ExecInput,
  saved: SavedOutput | undefined,
): Promise<Attempt<HostRun>> {
  const output = on_output?.bind(undefined, host.name);
  const done: StepResult[] = [];
  let decisive: Ran | undefined;
  for (const [step, { label, what, stdin }] of steps.entries()) {
    const options = { elevation, stdin, output, raw_output: saved?.write };
    const ran =
      await (typeof what === "string" ? shell.run(what, options) : shell.runFile(what, options));
    done.push({ step, command: label, ...ran.result });
    // A step that did not end by itself says more than an earlier exit status.
    const broke = ran.fault !== undefined && ran.fault.code !== "command_failed";
    if (broke || !decisive?.fault) decisive = ran;
    if (broke || (ran.fault && stop_on_error)) break;
  }
  const { result, fault } = decisive!;
  if (steps.length === 1) return { value: { ...result, ...saved?.paths }, fault };
  // Once any step has run, the host has started, even if the last step did not.
  const begun = done.length > 1 && result.outcome === "not_started";
  return {
    value: {
      ...joinSteps(done, begun ? { ...result, outcome: "cancelled" } : result),
      ...saved?.paths,
    },
    fault: begun ? fault!.with({ dispatched: true }) : fault,
  };
}
