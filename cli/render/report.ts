/** The morning report: first what needs a person, then what happened, then what goes on. */
import { keyOf } from "../../lib/ops/board/board.ts";
import type { CallGroup, Report, Rollout } from "../../schemas/report.ts";
import type { Entry, Page, Section } from "./page.ts";
import { about, clip, note, run, stamp, Wording } from "./report_entries.ts";
import { statusText } from "./tasks.ts";
import type { Style, Ui } from "./ui.ts";

const MAX_ENTRIES = 15;

/** Lays a report out as a page. */
export function reportPage(report: Report, ui: Ui): Page {
  const say = new Wording(ui, report.until);
  // A failure that left hosts changed has split the fleet in two.
  const isUnsettled = ({ state, verified, unsettled }: Rollout) =>
    state === "stopped" || (state === "failed" && verified.length + unsettled.length > 0);
  const settled = report.rollouts.filter((rollout) => !isUnsettled(rollout));
  const rollouts = (...states: string[]) =>
    settled.filter(({ state }) => states.includes(state)).map(say.rollout);
  const jobs = (...states: string[]) =>
    report.jobs.filter(({ state }) => states.includes(state)).map(say.job);
  const { standing, undone } = sortChanges(report);
  const questions = Object.groupBy(
    report.questions,
    ({ state }) => state === "default" ? "assumed" : "open",
  );

  const urgent: Entry[] = [
    ...report.unreadable.map(({ error }) => (
      { text: ui.t`This report is incomplete: ${error}`, details: [run("doctor")] }
    )),
    ...(report.halt ? [report.halt] : []).map(({ at, reason }) => ({
      text: ui.t`All changes are halted since ${say.time(at)}: ${reason}`,
      details: [run("resume")],
    })),
    ...report.rollouts.filter(isUnsettled).map(say.rollout),
    ...report.unknown.map(say.calls),
    ...jobs("unknown"),
  ];
  const decisions: Entry[] = [
    ...report.approvals.map(say.approval),
    ...(questions.open ?? []).map(say.question),
    ...report.waiting_tasks.map(say.waitingTask),
  ];

  const events = (denials: boolean): Entry[] =>
    report.events.filter(({ event }) => (event === "hook-denied") === denials)
      .map(({ at, event, summary }) => (
        { text: `${say.time(at)} ${[event, summary].filter(Boolean).join(": ")}` }
      ));

  const section = (title: string, style: Style, entries: Entry[]): Section => {
    const more = entries.length - MAX_ENTRIES;
    const rest = more > 0 ? [{ text: ui.t`And ${more} more:`, code: "ssh-cli report --json" }] : [];
    return { title, style, entries: [...entries.slice(0, MAX_ENTRIES), ...rest] };
  };
  return {
    title: ui.t`Report from ${stamp(report.since)} to ${stamp(report.until)} (${zone()})`,
    lead: lead(report, standing, urgent.length + decisions.length, ui),
    sections: [
      section(ui.t`Look at this first`, "red", urgent),
      section(ui.t`Waiting for you`, "yellow", decisions),
      section(ui.t`Changed`, "green", [...rollouts("applied"), ...standing.map(say.calls)]),
      section(
        ui.t`Proved`,
        "green",
        report.closed_tasks.map(({ id, title, at, gate, hosts }) => ({
          text: `${say.time(at)} ${about(id, title ?? "-")}`,
          details: [
            { text: ui.t`Passed on ${say.hosts(hosts)}:`, code: gate && clip(gate) },
            isUndoneSince(report, id, at) && note(ui.t`Some of its work has been undone since.`),
          ],
        })),
      ),
      section(ui.t`Undone`, "yellow", [
        ...rollouts("failed", "rolled_back"),
        ...undone.map(say.calls),
      ]),
      section(ui.t`Failed`, "red", [...report.failures.map(say.calls), ...jobs("failed")]),
      section(ui.t`Refused`, "yellow", [...report.refusals.map(say.calls), ...events(true)]),
      section(ui.t`Reads of secrets`, "yellow", report.secret_reads.map(say.calls)),
      section(ui.t`Still going`, "cyan", [
        ...report.started_tasks.map((task) => ({
          text: about(task.id, task.title),
          details: [note(statusText(task, ui))],
        })),
        ...rollouts("running"),
        ...jobs("running"),
      ]),
      section(
        ui.t`Assumed, until you say otherwise`,
        "cyan",
        (questions.assumed ?? []).map(say.question),
      ),
      section(ui.t`Signatures and settings`, "cyan", events(false)),
      {
        title: ui.t`Handoff of ${say.time(report.handoff?.written_at ?? report.until)}`,
        style: "cyan",
        quote: report.handoff?.text,
      },
    ],
  };
}

/**
 * Parts the changes that were undone whole from those that stand. Of these, what needed a signature
 * comes first, as a section is cut short. An undo is told by the call that it undid, if that is here.
 */
function sortChanges({ changes }: Report): Record<"standing" | "undone", CallGroup[]> {
  const told = new Set(changes.flatMap(({ writes = [] }) => writes.map(({ call_id }) => call_id)));
  const isUndone = ({ count, writes = [] }: CallGroup) =>
    writes.filter((it) => it.undone && !it.undo && !it.undoable_reason).length === count;
  const calls = changes.filter(({ operation, subject }) =>
    operation !== "undo" || !told.has(subject)
  );
  return {
    standing: calls.filter((group) => !isUndone(group))
      .sort((a, b) => Number(!a.approved) - Number(!b.approved)),
    undone: calls.filter(isUndone),
  };
}

/** Whether a change or a call of a task was taken back after the time of its proof. */
function isUndoneSince({ rollouts, changes }: Report, id: string, at: string): boolean {
  const isOfTask = ({ task }: { task?: string }) => task !== undefined && keyOf(task) === keyOf(id);
  const calls = changes.filter(isOfTask).flatMap(({ writes = [] }) =>
    writes.map((it) => it.call_id)
  );
  return rollouts.some((it) => isOfTask(it) && it.state === "rolled_back" && it.at > at) ||
    changes.some((it) => it.operation === "undo" && calls.includes(it.subject) && it.last_at > at);
}

function lead(report: Report, changes: CallGroup[], waiting: number, ui: Ui): string[] {
  const { closed_tasks, eligible_tasks, rollouts, gates, reads } = report;
  const changed = new Set([
    ...rollouts.flatMap(({ verified }) => verified),
    ...changes.flatMap(({ hosts }) => hosts),
  ]);
  const runs = gates.passed + gates.failed;
  return [
    waiting === 0
      ? ui.t`Nothing needs you.`
      : waiting === 1
      ? ui.t`One thing needs you.`
      : ui.t`${waiting} things need you.`,
    !report.has_board
      ? ui
        .t`Hosts changed: ${changed.size}. No board was read in this folder, so tasks and questions are not shown.`
      : ui
        .t`Hosts changed: ${changed.size}. Tasks closed: ${closed_tasks.length}, with ${eligible_tasks} ready to work on.`,
    [
      runs > 0 && ui.t`Gates passed: ${gates.passed} of ${runs} (${gates.pass_percent}%).`,
      reads > 0 && ui.t`Calls that only read: ${reads}.`,
    ].filter(Boolean).join(" "),
  ].filter(Boolean);
}

function zone(): string {
  const minutes = -new Date().getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return minutes === 0 ? "UTC" : `UTC${minutes < 0 ? "-" : "+"}${offset}`;
}
