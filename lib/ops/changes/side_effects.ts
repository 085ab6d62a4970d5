/** What the commands of a change do that restoring its files does not take back. Pure. */
import type { ChangeFile } from "../../../schemas/change_file.ts";
import type { SideEffect } from "../../../schemas/changes.ts";
import { mask } from "../../base/masking/records.ts";
import { changesNothing, strictest } from "../../classify/classification.ts";
import { classify } from "../../classify/classify.ts";
import { classifyUses } from "../../classify/paths.ts";
import { coverageOf } from "../undo/coverage.ts";
import { written } from "./contract.ts";
import { filesOf, fileSteps, isAtOrBelow } from "./declared.ts";
import type { ChangeLog } from "./log.ts";

const MAX_COMMAND_CHARS = 200;

/** Whether the commands are known to change nothing but declared files. */
export function writesOnlyFiles(change: ChangeFile): boolean {
  const commands = change.steps.flatMap((step) => "exec" in step ? step.exec : []);
  const uploads = fileSteps(change).map(({ path }) => path);
  return commands.length === 0 || isCovered(commands, uploads, filesOf(change));
}

/** Those of the steps with these numbers that are not known to change only declared files. */
export function sideEffectsOf({ head: { change }, shown }: ChangeLog, ran: number[]): SideEffect[] {
  const declared = filesOf(change);
  return change.steps.flatMap((step, at) => {
    const masked = shown.steps[at];
    if (!ran.includes(at + 1) || !("exec" in step) || !("exec" in masked)) return [];
    if (changesNothing(classify(step.exec)) || isCovered([step.exec], declared, declared)) {
      return [];
    }
    // A record of version 1 is not masked.
    const text = mask(masked.exec, []).trim();
    const rest = text.length > MAX_COMMAND_CHARS ? "…" : "";
    return { step: at + 1, command: text.slice(0, MAX_COMMAND_CHARS).toWellFormed() + rest };
  });
}

/** `beside` are the files that other steps write, without which a reload would count as a gap. */
function isCovered(commands: string[], beside: string[], declared: string[]): boolean {
  const writes = classifyUses(beside.map(written), {});
  const whole = strictest(writes, ...commands.map((it) => classify(it)));
  return !coverageOf(whole, commands).gap &&
    whole.uses.every(({ path, access }) =>
      access === "read" || declared.some((it) => isAtOrBelow(path, it))
    );
}
