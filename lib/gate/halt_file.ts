/** The file whose presence stops every change. */
import { dirname } from "node:path";
import type { Halt } from "../../schemas/journal.ts";
import { KIB, utf8 } from "../base/bytes.ts";
import type { Context } from "../base/context.ts";
import { Fault, toFault } from "../base/fault.ts";
import { tryOrWarn } from "../base/warn.ts";
import { statOf, syncFolder, writeAll } from "../store/files.ts";
import { inStore } from "../store/location.ts";
import { readState, stateText, writeState } from "./state.ts";

/** The file, whether or not it exists. */
export function haltFile(context: Context): string {
  return inStore(context, "halt.json");
}

/** The halt in force, if any. A file that cannot be read halts too. */
export function readHalt(context: Context = {}): Halt | undefined {
  const path = haltFile(context);
  try {
    return statOf(path) && readState<Halt>(path, ({ at, reason }) => Boolean(at && reason));
  } catch (cause) {
    return { at: new Date(0).toISOString(), reason: toFault(cause).message };
  }
}

/** Keeps a spare file, in which a halt can be stored when the disk is full. */
export function keepRoomForHalt(context: Context): void {
  try {
    const spare = spareFile(context);
    if (!statOf(spare)?.size) Deno.writeTextFileSync(spare, " ".repeat(4 * KIB), { mode: 0o600 });
  } catch (cause) {
    // If the disk is full already, the journal says so next.
    context.log?.(toFault(cause).message);
  }
}

/** Stores a halt, in the spare file if there is no room for a new one. */
export function writeHalt(halt: Halt, context: Context): void {
  const path = haltFile(context);
  try {
    writeState(path, halt);
  } catch (cause) {
    if (statOf(path)) return context.warn?.(`the earlier halt stays: ${toFault(cause).message}`);
    // Even an empty file halts, so the name comes first and the text if it fits.
    try {
      if (statOf(spareFile(context))) Deno.renameSync(spareFile(context), path);
      else Deno.openSync(path, { write: true, create: true, mode: 0o600 }).close();
    } catch (cause) {
      throw new Fault("cannot_write", `the halt cannot be stored: ${toFault(cause).message}`, {
        suggestion: "Changes are not halted. Check the store's owner, mode and free space.",
        cause,
      });
    }
    tryOrWarn(() => fillIn(path, halt), context, "the halt holds, but its reason is not stored");
  }
}

/** Writes in place, which takes no more room. */
function fillIn(path: string, halt: Halt): void {
  using file = Deno.openSync(path, { write: true });
  writeAll(file, utf8(stateText(halt)));
  file.syncSync();
  syncFolder(dirname(path));
}

function spareFile(context: Context): string {
  return inStore(context, "halt.spare");
}
