/** Gives an outcome that is replayed under an idempotency key what is kept of its output. */
import type { CommandResult, HostRun } from "../../../schemas/exec.ts";
import type { SeenOutput } from "../../../schemas/journal.ts";
import type { Context } from "../../base/context.ts";
import { tryOrWarn } from "../../base/warn.ts";
import { type HostDetails, isCut } from "../../gate/journal/details.ts";
import type { Performed } from "../../gate/run.ts";
import { detailLines } from "../audit/call.ts";

/** A key keeps no output. The journal has the ends of it, and the rest is marked as left out. */
export function restoreOutput({ results, notes }: Performed<HostRun>, context: Context): void {
  const { call_id } = notes;
  const kept = call_id === undefined
    ? undefined
    : tryOrWarn(() => keptOutput(call_id, context), context, "the earlier output cannot be read");
  for (const { host, value, notes: { replayed } } of results) {
    if (!replayed || !value) continue;
    fill(value, kept?.get(host.name));
    for (const step of value.steps ?? []) fill(step);
  }
}

function fill(result: CommandResult, seen: SeenOutput = {}): void {
  for (const stream of ["stdout", "stderr"] as const) {
    const [text, bytes] = [seen[stream], result[`${stream}_bytes`]];
    result[stream] = text ?? (bytes > 0 ? `[... ${bytes} bytes left out ...]\n` : "");
    result[`truncated_${stream}`] ||= text === undefined ? bytes > 0 : isCut(text);
  }
}

function keptOutput(call_id: string, context: Context): Map<string, SeenOutput> {
  const lines = detailLines(call_id, context).values();
  return new Map(lines.map((line): HostDetails => JSON.parse(line)).map((it) => [it.name, it]));
}
