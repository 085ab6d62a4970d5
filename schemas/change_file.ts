/** The change file, which a person or an agent writes. */
import * as z from "../lib/deps/zod.ts";
import { conform } from "./conform.ts";

/** A local file, and where it goes on each host. */
export interface Upload {
  /** The local file, from the folder of the change file. */
  from: string;
  /** The file to replace or create: absolute, or under `~/`. */
  to: string;
  /** Replaces each `{{ name }}` in it with that variable of the host. */
  template?: boolean;
}

/** A literal replacement in a file on each host. */
export interface Edit {
  /** The file: absolute, or under `~/`. */
  path: string;
  /** The text to find, exactly as the file has it. */
  old: string;
  /** The text to put in its place. */
  new: string;
  /** Replaces every occurrence. Otherwise there must be exactly one. */
  replace_all?: boolean;
}

/** A symlink that is made, or switched in one step. */
export interface Link {
  /** The symlink: absolute, or under `~/`. */
  path: string;
  /** Where it leads: absolute, under `~/`, or from the symlink's folder. */
  target: string;
}

/** A local folder, and its copy on each host. */
export interface Sync {
  /** The local folder, from the folder of the change file. */
  from: string;
  /** The folder to fill or create: absolute, or under `~/`. */
  to: string;
  /** Removes from it what the local folder lacks. */
  delete?: boolean;
  /** Globs for what is neither sent nor removed. */
  exclude?: string[];
}

/** One step of a change: a command for `sh`, or a write that declares its own path. */
export type Step =
  | { exec: string }
  | { upload: Upload }
  | { edit: Edit }
  | { link: Link }
  | { sync: Sync };

/** A change, as a person or an agent writes it. */
export interface ChangeFile {
  /** The format's version. */
  version?: 1;
  /** What the change is for, in a line. */
  intent: string;
  /** The hosts. The first one is the canary. */
  hosts: { names: string[] } | { tags: string[] };
  /** Runs everything through sudo. */
  sudo?: boolean;
  /** Runs everything as this account, through sudo. */
  as?: string;
  /** Every file or folder that the commands change. Each is backed up first, and restored by a rollback. */
  files?: string[];
  /** What to do, in order. */
  steps: Step[];
  /** The command whose success proves the change. */
  verify?: string;
  /** The commands to run after the files are restored. */
  rollback?: string[];
  /** How many hosts change at once after the canary. Default 5. */
  wave?: number;
  /** How long one call may take over the whole rollout. Default ten minutes. */
  timebox_ms?: number;
  /** Arms the lock-out timer with this wait. Default a minute, for changes that need the timer. */
  confirm_ms?: number;
}

const HOUR_MS = 3_600_000;
const text = z.string().regex(/^[^\0]*$/, "must not hold a NUL").regex(/\S/, "must not be blank");
const names = z.array(text).min(1);
const remotePath = text.regex(
  /^~?(\/+(?!\.\.?(\/|$))[^/\n]+)+$/,
  "must be a file's path that starts with / or ~/, without . or .. in it",
);
const remoteFolder = text.regex(
  /^~?(\/+(?!\.\.?(\/|$))[^/\n]+)+\/*$/,
  "must be a path that starts with / or ~/, without . or .. in it",
);
const flag = z.boolean().optional();

const step = z.union([
  z.strictObject({ exec: text }),
  z.strictObject({ upload: z.strictObject({ from: text, to: remotePath, template: flag }) }),
  z.strictObject({
    edit: z.strictObject({ path: remotePath, old: z.string(), new: z.string(), replace_all: flag }),
  }),
  z.strictObject({
    link: z.strictObject({ path: remotePath, target: text.regex(/^.*$/, "must be one line") }),
  }),
  z.strictObject({
    sync: z.strictObject({
      from: text,
      to: remoteFolder,
      delete: flag,
      exclude: z.array(text).max(200).optional(),
    }),
  }),
], {
  error: "must be one of exec: COMMAND, upload: {from, to, template}, edit: {path, old, new}, " +
    "link: {path, target} or sync: {from, to, delete, exclude}, with quotes around each text",
});

export const changeFile = conform<ChangeFile>()(z.strictObject({
  version: z.literal(1).optional(),
  intent: text.max(500).describe("What the change is for, in a line"),
  hosts: z.union([z.strictObject({ names }), z.strictObject({ tags: names })], {
    error: "must have either a list of names or a list of tags",
  }).describe("The hosts; the first one is the canary"),
  sudo: z.boolean().optional().describe("Run everything through sudo"),
  as: z.string().optional().describe("Run everything as this account, through sudo"),
  files: z.array(remoteFolder).max(200).optional()
    .describe(
      "Every file or folder that the commands change: backed up first, restored by a rollback",
    ),
  steps: z.array(step).min(1).max(200).describe("What to do, in order"),
  verify: text.optional().describe("The command whose success proves the change"),
  rollback: z.array(text).max(200).optional()
    .describe("The commands to run after the files are restored; [] when none is needed"),
  wave: z.int().min(1).optional().describe("Hosts changed at once after the canary; default 5"),
  timebox_ms: z.int().min(1000).max(12 * HOUR_MS).optional()
    .describe("The limit for the whole rollout; default 600000"),
  confirm_ms: z.int().min(1000).max(HOUR_MS).optional()
    .describe("Undo the change on a host unless a fresh login confirms it within this time"),
}));
