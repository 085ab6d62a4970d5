/** The switch that stops every change. */
import type { Halt, Halted, Resumed } from "../../schemas/journal.ts";
import type { Context } from "../base/context.ts";
import { Fault } from "../base/fault.ts";
import { inStore } from "../store/location.ts";
import { appendOrWarn, BRIEF_WAIT_MS, journalFault } from "./journal/write.ts";
import { removeFile, statOf } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { haltFile, keepRoomForHalt, readHalt, writeHalt } from "./halt_file.ts";
import { guardLocal } from "./guard.ts";
import { noteOf } from "./note.ts";
import { notify } from "./notify/notify.ts";

/**
 * Stops all changes: running calls start no further host. Anyone may, whatever else is broken.
 *
 * @example Usage
 * ```ts ignore
 * await halt({ reason: "The database is failing over" }, context);
 * await rejects(exec({ vps: "web1", command: "touch flag" }, context), /halted/);
 * ```
 */
export async function halt(
  input: { reason?: string } = {},
  context: Context = {},
): Promise<Halted> {
  const reason = await noteOf(input.reason, context) || "no reason was given";
  const state = { at: new Date().toISOString(), reason, agent: context.agent };
  let earlier: Halt | undefined;
  try {
    earlier = await replaceHalt(state, context);
  } catch (cause) {
    if (!await isReadOnly(context)) throw cause;
    context.warn?.("the halt is not stored, and holds only while the store is read-only");
    return { ok: true, event: "halted", ...state, stored: false };
  }
  const { agent } = context;
  await appendOrWarn({ kind: "event", event: "halt", agent, details: { reason } }, context, true);
  if (earlier?.reason !== reason) {
    const text = "All changes are halted.";
    const notice = { title: "ssh-cli: halted", text, facts: { at: state.at }, detail: [reason] };
    await notify({ event: "halt", ...notice }, context);
  }
  return { ok: true, event: "halted", ...state };
}

/** Whether no change can be journalled, and so none can start. Another's store proves nothing. */
async function isReadOnly(context: Context): Promise<boolean> {
  const { code } = Object((await journalFault(context))?.cause);
  return ["EROFS", "EACCES"].includes(code) && statOf(inStore(context))?.uid === Deno.uid();
}

/** Gives the halt that was in force. */
async function replaceHalt(state: Halt, context: Context): Promise<Halt | undefined> {
  // The lock only keeps a `resume` that is under way from removing this halt.
  using _lock = await lock(haltFile(context), { wait_ms: BRIEF_WAIT_MS }).catch(() => undefined);
  const earlier = readHalt(context);
  writeHalt(state, context);
  return earlier;
}

/**
 * Undoes a halt. Once there is an operator it needs an approval, which a later halt voids.
 *
 * @example Usage
 * ```ts ignore
 * await halt({}, context);
 * ok((await resume(context)).was_halted);
 * ```
 */
export async function resume(context: Context = {}): Promise<Resumed> {
  using _lock = await lock(haltFile(context), context);
  const state = readHalt(context);
  if (state) {
    const details = { halted_at: state.at, reason: state.reason };
    await guardLocal(
      { operation: "resume", summary: "lets changes go on after a halt", details },
      context,
    );
    if (readHalt(context)?.at !== state.at) {
      throw new Fault("conflict", "there was another halt meanwhile", {
        suggestion: "`ssh-cli report` gives its reason.",
      });
    }
    removeFile(haltFile(context));
    keepRoomForHalt(context);
  }
  return { ok: true, event: "resumed", was_halted: state !== undefined };
}
