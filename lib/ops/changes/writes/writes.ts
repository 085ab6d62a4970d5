/** Works out what the steps that write files come to on one host. */
import type { ChangeFile, Edit } from "../../../../schemas/change_file.ts";
import type { Host } from "../../../../schemas/host.ts";
import { sha256 } from "../../../base/bytes.ts";
import { Fault, toFault } from "../../../base/fault.ts";
import type { Masker } from "../../../base/masking/masker.ts";
import type { RunOptions, Shell } from "../../../gate/shell.ts";
import { fileNotFound } from "../../../store/files.ts";
import { replaceMasked } from "../../files/replace_text.ts";
import { commandWrites } from "../backups.ts";
import { accountOf, type FileStep, fileSteps, overlap } from "../declared.ts";
import { type Difference, differenceOf } from "./difference.ts";
import { bytesOf, type Content, contentOf, MAX_TEXT_BYTES, type Sources } from "./sources.ts";
import { type Found, lookCommand, survey } from "./survey.ts";

/** What one step is to do on a host. */
export interface Write {
  step: FileStep;
  /** What the host has now. */
  found: Found;
  /** What the step will find, after the uploads, edits and syncs before it. */
  before: Found;
  /** The new file of an upload or an edit. */
  content?: Content;
  difference?: Difference;
  /** Why it cannot be done as things stand. */
  fault?: Fault;
  /** Whether a step before it may change what it depends on, in a way that is not known yet. */
  uncertain?: boolean;
  /** Whether one is known to, so that sending the `difference` would be a waste. */
  stale?: boolean;
}

/** A host, and what reads it. */
export interface Place {
  shell: Shell;
  host: Host;
  masker: Masker;
}

/** A change, and its local files. */
export interface Inputs {
  change: ChangeFile;
  sources: Sources;
}

/**
 * Reads the host and changes nothing. The steps before number `first` have been taken, and those
 * that are not `wanted` are left out.
 */
export async function planWrites(
  { shell, host, masker }: Place,
  { change, sources }: Inputs,
  { first = 1, wanted = () => true, ...options }:
    & { first?: number; wanted?(step: FileStep): boolean }
    & Pick<RunOptions, "timeout_ms" | "stays"> = {},
): Promise<Write[]> {
  const steps = fileSteps(change).filter((step) => step.number >= first && wanted(step));
  const uploads = await Promise.all(
    steps.map((step) => "upload" in step ? sources.file(step.upload, host) : undefined),
  );
  const commands = steps.map((step, at) => lookCommand(step, sources, uploads[at]?.size));
  const { elevation } = accountOf(change);
  const founds = await survey(shell, commands, { ...options, elevation });

  const writes: Write[] = [];
  for (const [at, step] of steps.entries()) {
    const found = founds[at];
    const earlier = writes.filter((write) => overlap(write.step.path, step.path));
    const commands = change.steps.slice(first - 1, step.number - 1).filter((it) => "exec" in it);
    const write: Write = { step, found, before: found, content: uploads[at] };
    write.uncertain = commands.length > 0 || earlier.some((it) => "sync" in step || it.uncertain);
    try {
      if ("sync" in step) {
        write.stale = earlier.length > 0 ||
          commandWrites(commands).deep.values().some((path) => overlap(path, step.path));
        if (found.kind === "other") throw unusable(step, "a folder");
        if (found.no_parent && !write.uncertain) {
          throw new Fault("file_not_found", `the folder above ${step.path} does not exist`, {
            suggestion: "Make it in an `exec` step before this one, and name it in `files`.",
          });
        }
        const listing = new TextDecoder().decode(found.body);
        write.difference = differenceOf(step.sync, sources.tree(step.sync), listing);
      } else if ("link" in step) {
        if (found.kind === "other") throw unusable(step, "a symlink or a file");
      } else {
        write.before = earlier.reduce((last, it) => leftBy(it, step.path) ?? last, found);
        if ("edit" in step) write.content = await edited(step, step.edit, write.before, masker);
      }
    } catch (cause) {
      write.fault = toFault(cause);
    }
    writes.push(write);
  }
  return writes;
}

/** The hash of what was found: of a file, a symlink's target or a folder's listing. */
export async function hashOf({ kind, sha256: known, body }: Found): Promise<string | undefined> {
  return known ?? (body && kind !== "absent" && kind !== "other" ? await sha256(body) : undefined);
}

/** What an earlier step leaves at a path, if it writes there. */
function leftBy({ step, content, difference }: Write, path: string): Found | undefined {
  const isAt = (entry: { path: string }) => `${step.path}/${entry.path}` === path;
  if (difference && [...difference.before, ...difference.after].some(isAt)) {
    if (!difference.created.some(isAt)) return { kind: "absent" };
  }
  const file = difference
    ? [...difference.created, ...difference.changed].find((it) => it.kind === "file" && isAt(it))
    : step.path === path && content;
  if (!file) return undefined;
  const body = file.size <= MAX_TEXT_BYTES ? bytesOf(file) : undefined;
  return { kind: "file", sha256: file.sha256, body };
}

async function edited(
  step: FileStep,
  edit: Edit,
  { kind, body: bytes }: Found,
  masker: Masker,
): Promise<Content> {
  if (kind === "absent") throw fileNotFound(step.path);
  if (kind !== "file" || !bytes) throw unusable(step, "a file of up to 8 MiB");
  const file = { path: step.path, bytes, masker };
  try {
    return await contentOf(replaceMasked(file, edit).bytes);
  } catch (cause) {
    const fault = toFault(cause).toJSON();
    throw Fault.from({
      ...fault,
      suggestion: fault.suggestion?.replace("pass --replace-all", "set `replace_all`"),
    });
  }
}

function unusable({ path }: FileStep, what: string): Fault {
  return new Fault("invalid_argument", `${path} is not ${what} that this account may read`, {
    suggestion: "Check the path, or set `sudo`.",
  });
}
