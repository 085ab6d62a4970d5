/** Tells from the journal whether a call has been undone since. */
import type { HostChanges } from "../../../schemas/common.ts";
import type { Context } from "../../base/context.ts";
import { earliestLineOf } from "./details.ts";
import { journalItems } from "./read.ts";

/** The id of the call that undid this one, for each host on which one did. */
export function undosOf(call_id: string, context: Context): Map<string, string> {
  const undos = new Map<string, string>();
  const since = earliestLineOf(call_id);
  for (const item of journalItems(context, since, ({ details }) => details?.undoes === call_id)) {
    if (item.kind !== "call") continue;
    for (const { name, status } of item.hosts) if (status === "ok") undos.set(name, item.id);
  }
  return undos;
}

/** What stands in place of `undoable` once a call has been undone. */
export function undoneBy(undo_id: string): HostChanges {
  return { undoable: false, undoable_reason: `it was undone already, by the call ${undo_id}` };
}
