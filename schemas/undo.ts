/** The document of `undo`. */
import * as z from "../lib/deps/zod.ts";
import { type Batch, batchHead, type ChangedPath, changedPath, type Row, row } from "./common.ts";
import { conform } from "./conform.ts";

/** What `undo` did on one host. */
export interface UndoRow extends Row {
  /** `conflict` means that later work was found, and nothing was touched. */
  state: "undone" | "already_undone" | "nothing_changed" | "conflict" | "not_undoable" | "failed";
  /** What the call had changed, and is now as it was before. */
  restored: Omit<ChangedPath, "diff">[];
  /** How many more paths are back than `restored` lists. */
  restored_omitted?: number;
  /** The paths that have changed since the call. */
  conflicts?: string[];
}

/** The result of `undo`. */
export interface Undone extends Batch<"undo", UndoRow> {
  /** Whether every host is as it was. */
  ok: boolean;
  /** The call that was undone. */
  undid: string;
  /** What an undo does not restore. */
  note: string;
}

export const documents: Record<string, z.ZodType> = {
  undo: conform<Undone>()(z.strictObject({
    event: z.literal("undo"),
    ok: z.boolean(),
    undid: z.uuidv7(),
    note: z.string(),
    ...batchHead,
    results: z.array(z.strictObject({
      ...row,
      state: z.enum([
        "undone",
        "already_undone",
        "nothing_changed",
        "conflict",
        "not_undoable",
        "failed",
      ]),
      restored: z.array(changedPath.omit({ diff: true })),
      restored_omitted: z.int().positive().optional(),
      conflicts: z.array(z.string()).optional(),
    })),
  })),
};
