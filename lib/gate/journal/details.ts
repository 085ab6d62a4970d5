/**
 * What is too large for the journal: `journal/details/DAY/CALL_ID.jsonl` has a line for each host,
 * and that host's outcome in the journal has the line's SHA-256.
 */
import { dirname } from "node:path";
import type { HostChanges } from "../../../schemas/common.ts";
import type { SeenOutput } from "../../../schemas/journal.ts";
import { KIB, MIB, sha256, utf8 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { HOUR } from "../../base/duration.ts";
import { toFault } from "../../base/fault.ts";
import { formatRecord } from "../../store/records.ts";
import { dayOf, isPast, pruneDays } from "../../store/days.ts";
import { makeFolder, removeFile, statOf, writeAll, writing } from "../../store/files.ts";
import { inStore } from "../../store/location.ts";

/** How the lines are stored. */
export const DETAILS_FORMAT = { versionKey: "v", version: 1, maxBytes: 256 * MIB };

const KEEP_DAYS = 30;

/** Enough for one host's diffs and output. */
const RESERVED_BYTES = 32 * KIB;

/** How much is kept of each end of an output. */
const END_CHARS = 2000;

/** What `undo` needs to find a backup, and to ask the policy about it. */
export interface BackupRecord {
  /** The hash of the backup's list of paths, so that a list altered on the host is not followed. */
  paths_sha256: string;
  /** The paths as the call named them. */
  paths: string[];
  elevation?: "sudo" | "su";
}

/** What a call changed on one host, and where its backup is. */
export interface RecordedChanges extends HostChanges {
  backup?: BackupRecord;
}

/** One line. */
export interface HostDetails extends RecordedChanges, SeenOutput {
  name: string;
}

/** How far back a call's first line may be. The clock may have been put back since it got its id. */
export function earliestLineOf(call_id: string): number {
  return timeOf(call_id) - HOUR;
}

/** When a call began, which is the start of its id. */
function timeOf(call_id: string): number {
  return parseInt(call_id.replace("-", "").slice(0, 12), 16);
}

/** The file that holds a call's details. */
export function detailsFile(call_id: string, context: Context): string {
  return inStore(context, "journal", "details", dayOf(timeOf(call_id)), `${call_id}.jsonl`);
}

/** Whether a call is so old that its details may have been pruned. */
export function mayBePruned(call_id: string): boolean {
  return isPast(dayOf(timeOf(call_id)), KEEP_DAYS);
}

/** The head and the tail of each output in an operation's value. */
export function seenOutput(value: unknown): SeenOutput {
  const fields: Record<string, unknown> = Object(value);
  const ends = (text: unknown) => typeof text === "string" && text ? endsOf(text) : undefined;
  return { stdout: ends(fields.stdout ?? fields.content), stderr: ends(fields.stderr) };
}

/** Whether {@linkcode seenOutput} left out the middle of this output. */
export function isCut(seen: string): boolean {
  return seen.length > 2 * END_CHARS;
}

/** Writes the details of one call. Failing to add one is only a warning: the work is done by then. */
export class DetailsWriter {
  #file?: Deno.FsFile;
  #hasFailed = false;
  /** Whether the file holds nothing but the room that was reserved. */
  #isBlank = false;

  constructor(private readonly call_id: string, private readonly context: Context) {}

  /** Takes room for the first lines, or throws: without them, a change could not be undone. */
  reserve(): void {
    writing(detailsFile(this.call_id, this.context), undefined, () => {
      this.#file = this.#open();
      this.#isBlank = true;
      writeAll(this.#file, utf8(" ".repeat(RESERVED_BYTES)));
    });
  }

  /** Adds a line, and gives its hash. */
  async add(details: HostDetails): Promise<string | undefined> {
    if (this.#hasFailed) return undefined;
    const line = formatRecord(details, DETAILS_FORMAT);
    this.#try(() => {
      this.#file ??= this.#open();
      if (this.#isBlank) this.#file.truncateSync(0);
      this.#isBlank = false;
      writeAll(this.#file, utf8(`${line}\n`));
    });
    return this.#hasFailed ? undefined : await sha256(line);
  }

  /** With `durable`, the lines survive a power cut once this returns. */
  close(durable: boolean): void {
    using file = this.#file;
    if (this.#isBlank) this.#try(() => removeFile(detailsFile(this.call_id, this.context)));
    else if (durable) this.#try(() => file?.syncSync());
  }

  #open(): Deno.FsFile {
    const path = detailsFile(this.call_id, this.context);
    const day = dirname(path);
    if (!statOf(day)) {
      try {
        pruneDays(dirname(day), KEEP_DAYS);
      } catch {
        // Another call is pruning too, and tomorrow's first call tries again.
      }
      makeFolder(day);
    }
    return Deno.openSync(path, { append: true, create: true, mode: 0o600 });
  }

  #try(write: () => void): void {
    try {
      write();
    } catch (cause) {
      this.#hasFailed = true;
      this.context.warn?.(`not journalled: the details of this call: ${toFault(cause).message}`);
    }
  }
}

function endsOf(text: string): string {
  const omitted = text.length - 2 * END_CHARS;
  if (omitted <= 0) return text;
  return `${text.slice(0, END_CHARS)}\n[… ${omitted} characters …]\n${text.slice(-END_CHARS)}`
    .toWellFormed();
}
