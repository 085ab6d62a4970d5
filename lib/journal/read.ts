/** Reads the journal from its end, so that the cost follows what is asked for and not its length. */
import type { JournalItem, JournalOutcome } from "../../schemas/journal.ts";
import type { Context } from "../context.ts";
import { journalLines, linkOf } from "../store/journal.ts";
import { parseObject } from "../store/state.ts";
import type { Entry } from "./entry.ts";

/** Which part of the journal to read. */
export interface JournalRange {
  /** Only what began at or after this moment, in milliseconds since 1970. */
  since?: number;
  /** At most this many items. */
  limit?: number;
}

/** Calls, refusals and events, newest first. */
export function readJournal(
  { since, limit = Infinity }: JournalRange = {},
  context: Context = {},
): JournalItem[] {
  return journalItems(context, since).take(limit).toArray();
}

/** Like {@linkcode readJournal}, one item at a time. Damaged lines are left to `audit verify`. */
export function* journalItems(context: Context = {}, since = 0): Generator<JournalItem> {
  const from = new Date(since).toISOString();
  const outcomes = new Map<string, Map<string, Omit<JournalOutcome, "protected">>>();
  const ended = new Set<string>();
  const seen = new Set<string>();
  for (const line of journalLines(context)) {
    const link = linkOf(line, "the journal");
    const parsed = link && parseObject(line);
    // A file that is closed while we read it comes round a second time.
    if (!parsed || seen.has(link.hash)) continue;
    seen.add(link.hash);
    const { v: _, seq: __, hash: ___, follows: ____, ...fields } = parsed;
    const entry = fields as Entry & { at: string };
    if (entry.at < from) return;
    if (entry.kind === "end") ended.add(entry.id);
    else if (entry.kind === "outcome") {
      const { kind: _, at: __, id, ...outcome } = entry;
      // A host may be visited several times, and the last visit is the first that we meet.
      outcomes.getOrInsertComputed(id, () => new Map()).getOrInsert(outcome.name, outcome);
    } else if (entry.kind === "intent") {
      const known = outcomes.get(entry.id);
      outcomes.delete(entry.id);
      yield {
        ...entry,
        kind: "call",
        finished: ended.delete(entry.id),
        hosts: entry.hosts.map((host) => ({
          ...host,
          status: "unknown",
          ...known?.get(host.name),
        })),
      };
    } else yield entry;
  }
}
