/** Finds one call in the journal, with the details that are kept beside it. */
import { createHash } from "node:crypto";
import type { JournalCall, JournalRefusal } from "../../../schemas/journal.ts";
import type { FleetChange } from "../../../schemas/report.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { quoteIfNeeded } from "../../base/quote.ts";
import {
  DETAILS_FORMAT,
  detailsFile,
  earliestLineOf,
  type HostDetails,
} from "../../gate/journal/details.ts";
import { journalItems } from "../../gate/journal/read.ts";
import { readText } from "../../store/files.ts";
import { isId } from "../../store/ids.ts";
import { parseRecord } from "../../store/records.ts";

const CALL_ID = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

/** The call or the refusal with this id, as a person may have typed it. */
export function findCall(typed: string, context: Context): JournalCall | JournalRefusal {
  const id = typed.trim().toLowerCase();
  const suggestion = "Each result has a `call_id`, and `ssh-cli audit list --changes` lists them.";
  if (!CALL_ID.test(id)) {
    throw new Fault("invalid_argument", `${typed} is not the id of a call`, {
      suggestion: isId(id)
        ? `For a change, use \`ssh-cli change status ${id}\` or \`change rollback\`. ${suggestion}`
        : suggestion,
    });
  }
  for (const item of journalItems(context, earliestLineOf(id), (call) => call.id === id)) {
    if (item.kind !== "event" && item.id === id) return item;
  }
  throw new Fault("not_found", `the journal has no call ${id}`, { suggestion });
}

/** The lines of a call's details, by their hashes. There are none once they are pruned. */
export function detailLines(call_id: string, context: Context): Map<string, string> {
  const text = readText(detailsFile(call_id, context), DETAILS_FORMAT.maxBytes, "journal_corrupt");
  // What follows the last line break was cut short by a crash.
  const lines = text?.split("\n").slice(0, -1) ?? [];
  return new Map(lines.map((line) => [createHash("sha256").update(line).digest("hex"), line]));
}

/** The details of each host that still has any. Throws if they are not what the journal says. */
export function detailsOf({ id, hosts }: JournalCall, context: Context): Map<string, HostDetails> {
  const kept = hosts.filter(({ details_sha256 }) => details_sha256);
  const lines = kept.length > 0 ? detailLines(id, context) : new Map<string, string>();
  if (lines.size === 0) return new Map();
  const path = detailsFile(id, context);
  return new Map(kept.map(({ name, details_sha256 }) => {
    const line = lines.get(details_sha256!);
    if (line === undefined) throw alteredDetails(path);
    const { v: _, ...details } = parseRecord<HostDetails & { v: 1 }>(line, DETAILS_FORMAT, path)!;
    return [name, details];
  }));
}

/** The fault for details that do not have the hash that the journal gives them. */
export function alteredDetails(path: string): Fault {
  return new Fault("journal_corrupt", `${path} was changed or removed since it was written`, {
    suggestion: "Keep the files as they are, and tell the operator.",
  });
}

/** The command that undoes a call on the hosts where it can be undone, if there are any. */
export function undoCommand(call: JournalCall, details: Iterable<HostDetails>): string | undefined {
  if (/^change-(apply|resume)$/.test(call.operation) && call.details?.change_id) {
    return `ssh-cli change rollback ${call.details.change_id}`;
  }
  const all = [...details];
  const names = all.filter(({ backup, undoable }) => backup && undoable).map(({ name }) => name);
  if (names.length === 0) return undefined;
  const isWhole = call.hosts.every(({ name, status }) =>
    status === "not_started" || all.some((it) => it.name === name && it.undoable)
  );
  return `ssh-cli undo ${call.id}${isWhole ? "" : ` --hosts ${quoteIfNeeded(names.join(","))}`}`;
}

/** What hosts changed. Those with the same change share one entry. */
export function alikeChanges(details: HostDetails[]): FleetChange[] {
  const each = details.flatMap(({ name, changed = [] }) => changed.map((it) => ({ name, it })));
  return Array.from(
    Map.groupBy(each, ({ it }) => JSON.stringify(it)).values(),
    (alike) => ({ hosts: [...new Set(alike.map(({ name }) => name))], ...alike[0].it }),
  );
}
