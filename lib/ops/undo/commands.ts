/** Runs a caller's commands between a backup of the files that they write and its seal. */
import type { HostRun } from "../../../schemas/exec.ts";
import type { Action, Effect } from "../../../schemas/plan.ts";
import type { Classification } from "../../classify/classification.ts";
import { commandsIn } from "../../gate/describe.ts";
import { type Preview, undoable } from "../../gate/preview.ts";
import type { Attempt } from "../../gate/run.ts";
import { Backup, type OnHost } from "./backup.ts";
import { coverageOf } from "./coverage.ts";
import type { BackupPlan } from "./plan.ts";

type Work = Pick<Action, "effects" | "elevation">;

/** What a person who approves these commands is told of undoing them. */
export function previewOf(whole: Classification, effects: Effect[]): Preview {
  return { undo: undoable(coverageOf(whole, commandsIn(effects)).gap) };
}

/** `run` sends the commands. */
export async function runUndoable(
  on: OnHost,
  action: Work,
  run: () => Promise<Attempt<HostRun>>,
): Promise<Attempt<HostRun>> {
  const backup = await saveFor(on, action, "either");
  let attempt: Attempt<HostRun> | undefined;
  try {
    return attempt = await run();
  } finally {
    const runs = attempt?.value ? attempt.value.steps ?? [attempt.value] : [];
    const goesOn = runs.some((it) => it.output_open || it.remote_state === "unknown");
    await backup?.seal(goesOn ? "its processes may still be writing" : undefined);
  }
}

/** Saves the files that a job is known to write. No call sees its end, so none can seal them. */
export async function saveForJob(on: OnHost, action: Work): Promise<void> {
  (await saveFor(on, action, "login"))?.abandon("a job ends after its call");
}

/** Gives nothing if no backup was made, and the session then has the reason. */
async function saveFor(
  on: OnHost,
  { effects, elevation }: Work,
  home: BackupPlan["home"],
): Promise<Backup | undefined> {
  const { session, host } = on;
  const { paths, folders, gap, calls_sudo } = coverageOf(
    session.pass.classification,
    commandsIn(effects),
  );
  if (paths.length === 0) {
    session.changes = { undoable: false, undoable_reason: session.masker.command(gap!) };
    return undefined;
  }
  const backup = await Backup.of(on, {
    paths,
    folders,
    gap: gap && session.masker.command(gap),
    elevation,
    calls_sudo: calls_sudo && !host.disable_sudo,
    home,
  });
  return await backup.prepare() && await backup.save() ? backup : undefined;
}
