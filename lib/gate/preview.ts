/** How an operation tells the gate what to show a person who is asked to approve it. */
import type { Action } from "../../schemas/plan.ts";
import { Fault } from "../base/fault.ts";
import type { Masker } from "../base/masking/masker.ts";
import type { Classification } from "../classify/classification.ts";

/** An action as the gate takes it. */
export interface GatedAction extends Action {
  /** Called only when the action needs an approval. It dials nothing: the gate reads the files. */
  preview?(classification: Classification): Preview | Promise<Preview>;
}

/** What an action does, in a person's terms. The gate masks its secrets. */
export interface Preview {
  /** In order. By default there is one for each effect. */
  steps?: PreviewStep[];
  /** By default a change cannot be undone. */
  undo?: Undo;
  /** In order. Several may go to one path. */
  writes?: PlannedWrite[];
  /** What it changes that neither a step nor a diff shows in full. */
  gaps?: string[];
}

/** One step: what is done, and the command or text that it is done with. */
export interface PreviewStep {
  title: string;
  text?: string;
  /** Lines that each start with `+`, `-`, `@` or `|`, for a text that it replaces. Masked already. */
  diff?: string[];
}

/** Whether an action can be undone, and how or why not. */
export interface Undo {
  possible: boolean | "in part";
  reason: string;
}

/** A file as a host has it, or as an earlier write leaves it. With no `sha256` there is none. */
export interface Present {
  sha256?: string;
  /** Left out for a file that is too large to compare. */
  bytes?: Uint8Array;
}

/** One file that an action writes, or with `keeps` one folder that it removes files from. */
export interface PlannedWrite {
  /** Absolute, or under `~/`. */
  path: string;
  /** The file inside `path`, should that turn out to be a folder. */
  name?: string;
  /** All of the new content, unless it is too large to show. */
  content?(host: string): Uint8Array | undefined;
  /** For an edit, the text that goes and the text that comes: shown when the file cannot be read. */
  replaces?(host: string): { old: string; new: string };
  /** The new content where it depends on the present one. Throws what the write would throw. */
  over?(present: Present, on: { host: string; masker: Masker }): Uint8Array | undefined;
  /** Whether a file stays, by its place in the folder. */
  keeps?(path: string): boolean;
}

/** The answer for what `undo` restores. `gap` says why that is not all that the action changes. */
export function undoable(gap?: string): Undo {
  return gap === undefined
    ? { possible: true, reason: "The old files are saved first, if they fit, for `ssh-cli undo`." }
    : { possible: false, reason: `${gap.charAt(0).toUpperCase()}${gap.slice(1)}.` };
}

/** The fault for a file that is no longer the one whose diff was signed. */
export function changedSinceSigned(path: string): Fault {
  return new Fault("conflict", `${path} has changed since its diff was made`, {
    suggestion: "Nothing was written here. Repeat the command to ask again, with a new diff.",
    details: { dispatched: false, approval_outdated: true },
  });
}
