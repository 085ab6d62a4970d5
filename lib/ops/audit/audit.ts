/** Lists the journal. */
import type { AuditList, JournalEvent, JournalItem } from "../../../schemas/journal.ts";
import type { Context } from "../../base/context.ts";
import { parseSince } from "../../base/duration.ts";
import { mayChange } from "../../gate/journal/entry.ts";
import { journalItems } from "../../gate/journal/read.ts";

/** Which items to list. */
export interface AuditInput {
  /** A time ago, such as `8h`, or a date. */
  since?: string;
  /** At most this many. Default 50. */
  last?: number;
  /** Only what was aimed at this host. */
  host?: string;
  /** Only what was part of this task. */
  task?: string;
  /** Only what was done under this `--agent`. */
  by?: string;
  /** Leaves out the calls that only read. */
  changes?: boolean;
}

/**
 * The newest items of the journal.
 *
 * @example Usage
 * ```ts ignore
 * await exec({ vps: "web1", command: "uname" }, context);
 * const [item] = listAudit({ last: 1 }, context).items;
 * deepEqual(item.kind === "call" && item.commands, ["uname"]);
 * ```
 */
export function listAudit(input: AuditInput = {}, context: Context = {}): AuditList {
  const { since, last: limit = 50, host, task, by, changes } = input;
  const wanted = (item: JournalItem) =>
    item.kind === "event" ? task === undefined && (host === undefined || isAbout(item, host)) : (
      (host === undefined || item.hosts.some(({ name }) => name === host)) &&
      (task === undefined || item.task === task) &&
      !(changes && item.kind === "call" && !mayChange(item))
    );
  const items = journalItems(context, since === undefined ? 0 : parseSince(since, Date.now()))
    .filter((item) => wanted(item) && (by === undefined || item.agent === by)).take(limit + 1)
    .toArray();
  return {
    ok: true,
    event: "audit-list",
    items: items.slice(0, limit).map(withoutBlanks),
    truncated: items.length > limit,
  };
}

/** An edit has each host as a key of its details. Other events list their hosts. */
function isAbout({ details }: JournalEvent, host: string): boolean {
  return [details.hosts, details.host].flat().includes(host) ||
    (Object.hasOwn(details, host) && typeof details[host] === "object");
}

/** Output is stored as a blank, for a repeat under the same key. Shown, it would pass for none. */
export function withoutBlanks<Item extends JournalItem>(item: Item): Item {
  if (item.kind !== "call") return item;
  const isBlank = (key: string, value: unknown) =>
    ["stdout", "stderr", "content", "command", "skipped"].includes(key) &&
    (value === "" || (Array.isArray(value) && value.length === 0));
  const hosts = JSON.stringify(item.hosts, (key, value) => isBlank(key, value) ? undefined : value);
  return { ...item, hosts: JSON.parse(hosts) };
}
