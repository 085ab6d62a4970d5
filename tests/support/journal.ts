import { journalItems } from "../../lib/gate/journal/read.ts";

/** Calls, refusals and events, newest first. */
export function readJournal({ since = 0, limit = Infinity }, context) {
  return journalItems(context, since).take(limit).toArray();
}
