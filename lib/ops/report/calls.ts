/** Folds the journal's calls into the few lines that a person wants of them. Pure. */
import type {
  JournalCall,
  JournalEvent,
  JournalHost,
  JournalItem,
  JournalRefusal,
} from "../../../schemas/journal.ts";
import type { CallGroup, Report, Write } from "../../../schemas/report.ts";
import { mayChange, subjectOf } from "../../gate/journal/entry.ts";

/** The part of a report that comes from the journal. */
export type Calls = Pick<
  Report,
  "changes" | "secret_reads" | "unknown" | "failures" | "refusals" | "events" | "reads"
>;

type Tally = Omit<CallGroup, "hosts"> & { hosts: Set<string>; counted: string };

/**
 * Groups items that come newest first. Left out are refusals whose request is in `waiting` or was
 * used later, and the calls of `rollouts`, which gives the time of each one's last record by its
 * id. `writeOf` says what a call wrote.
 */
export function foldCalls(
  items: Iterable<JournalItem>,
  waiting: ReadonlySet<string>,
  rollouts: ReadonlyMap<string, string> = new Map(),
  writeOf: (call: JournalCall) => Write | undefined = () => undefined,
): Calls {
  const [changes, secretReads, unknown, failures, refusals] = Array.from(
    { length: 5 },
    () => new Map<string, Tally>(),
  );
  const used = new Set<unknown>();
  const events: Calls["events"] = [];
  let reads = 0;
  for (const item of items) {
    if (item.kind === "event") {
      if (item.details.approval) used.add(item.details.approval);
      // The call that it is about has a line of its own.
      if (item.event === "decided-again") continue;
      events.push({ at: item.at, event: item.event, summary: summaryOf(item) });
      continue;
    }
    if (item.kind === "refusal") {
      if (waiting.has(item.request_id ?? "") || used.has(item.request_id)) continue;
      const failure = { error_code: item.error_code, error: item.reasons[0]?.summary };
      tally(refusals, item, item.hosts, failure);
      continue;
    }
    if (item.approval) used.add(item.approval);
    const isRead = !mayChange(item);
    if (isRead) reads++;
    const write = isRead ? undefined : writeOf(item);
    // A rollout's own record says more about its hosts, as long as it keeps up with the journal.
    const recorded = rollouts.get(`${item.details?.change_id}`);
    if (!isRead && recorded !== undefined && recorded >= item.at) continue;
    const done = item.hosts.filter(({ status }) => status === "ok");
    if (!isRead && item.operation !== "tunnel" && done.length > 0) {
      tally(changes, item, done, {}, write);
    }
    if (item.secret_read && done.length > 0) tally(secretReads, item, done, {});
    // A command that failed halfway has written too.
    const halfway = done.length === 0 ? write : undefined;
    for (const host of item.hosts) {
      const { status, error_code, error } = host;
      if (status === "unknown" && !isRead) {
        tally(unknown, item, [host], { error_code, error: error ?? NO_OUTCOME }, halfway);
      } else if (error_code && !TOLD_ELSEWHERE.test(error_code)) {
        tally(failures, item, [host], { error_code, error }, halfway);
      }
    }
  }
  return {
    changes: listed(changes),
    secret_reads: listed(secretReads),
    unknown: listed(unknown),
    failures: listed(failures).sort((a, b) => b.count - a.count),
    refusals: listed(refusals),
    events: events.reverse(),
    reads,
  };
}

/** An answer to a request begins with what was asked for. */
function summaryOf({ details }: JournalEvent): string {
  const { operation, hosts, summary, reason, id = "" } = details;
  const asked = Array.isArray(hosts) && hosts.length > 0 && operation &&
    `${operation} on ${hosts.join(", ")}`;
  return [asked, summary ?? reason ?? id].filter(Boolean).join(": ");
}

/** Another host's failure, or a refusal of its own, tells of these. */
const TOLD_ELSEWHERE = /^(not_attempted|approval_required)$/;

const NO_OUTCOME = "no outcome was recorded: the call was killed, or is still running";

function tally(
  groups: Map<string, Tally>,
  call: JournalCall | JournalRefusal,
  hosts: JournalHost[],
  failure: Pick<CallGroup, "error_code" | "error">,
  write?: Write,
): void {
  const { id, at, operation, as, task, description } = call;
  const { undoes, job_id = "" } = call.details ?? {};
  const subject = `${undoes ?? (subjectOf(call) || job_id)}`;
  const group = groups.getOrInsertComputed(
    `${operation}\0${as}\0${failure.error_code}\0${subject}`,
    () => (
      {
        operation,
        subject,
        hosts: new Set(),
        as,
        count: 0,
        last_at: at,
        run_id: id,
        task,
        description,
        ...failure,
        counted: "",
      }
    ),
  );
  for (const { name } of hosts) group.hosts.add(name);
  if (group.counted !== id) group.count++;
  if (group.counted !== id && write) (group.writes ??= []).push(write);
  group.counted = id;
  if (call.kind === "call" && call.approval) group.approved = true;
}

/** Oldest first, as the night went. */
function listed(groups: Map<string, Tally>): CallGroup[] {
  return [...groups.values()].reverse()
    .map(({ counted: _, ...group }) => ({
      ...group,
      hosts: [...group.hosts].sort(),
      ...group.writes && { writes: group.writes.toReversed() },
    }));
}
