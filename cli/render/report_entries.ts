/** The entries of the morning report, in words. */
import { DAY } from "../../lib/base/duration.ts";
import { headlineOf } from "../../lib/gate/approvals/headline.ts";
import type { QuestionView, TaskView } from "../../schemas/board.ts";
import type {
  CallGroup,
  FleetChange,
  Rollout,
  SeenJob,
  WaitingApproval,
  Write,
} from "../../schemas/report.ts";
import { changedText } from "./changed.ts";
import type { Entry, Line } from "./page.ts";
import { answersText, holdText } from "./tasks.ts";
import type { Ui } from "./ui.ts";

const MAX_HOSTS = 6;
const MAX_CODE_CHARS = 160;
const MAX_WRITES = 10;
const MAX_PATHS = 5;
const MAX_DIFF_LINES = 20;

/** The words for each kind of entry. */
export class Wording {
  constructor(private readonly ui: Ui, private readonly now: string) {}

  /** The time of day, with the date when that is more than a day ago. */
  time = (at: string): string =>
    Date.parse(this.now) - Date.parse(at) < DAY ? stamp(at).slice(-5) : stamp(at);

  hosts = (names: string[]): string => {
    const shown = names.slice(0, names.length > MAX_HOSTS ? MAX_HOSTS - 1 : MAX_HOSTS).join(", ");
    const more = names.length - MAX_HOSTS + 1;
    return names.length > MAX_HOSTS ? this.ui.t`${shown} and ${more} more` : shown;
  };

  calls = (group: CallGroup): Entry => {
    const { ui } = this;
    const { operation, subject, as, count, task, approved, description, error, writes = [] } =
      group;
    const remarks = [
      as && ui.t`as ${as}`,
      count > 1 && ui.t`${count} times`,
      approved && ui.t`approved`,
    ].filter(Boolean);
    const outcome = [description, error].filter(Boolean).join(": ");
    const text =
      (group.hosts.length > 0 ? ui.t`${operation} on ${this.hosts(group.hosts)}` : operation) +
      (remarks.length > 0 ? ` (${remarks.join(", ")})` : "") + (subject && ":");
    return {
      text: `${this.time(group.last_at)} ${about(task, text)}`,
      code: clip(subject),
      details: [
        note(count > 1 && error ? ui.t`The last time: ${outcome}` : outcome),
        writes.length > MAX_WRITES && note(ui.t`The last ${MAX_WRITES} of them:`),
        ...writes.slice(-MAX_WRITES).flatMap((write) => this.write(write, group.hosts)),
      ],
    };
  };

  write = (write: Write, hosts: string[]): Line[] => {
    const { ui } = this;
    const { call_id, undo, undoable_reason, undone } = write;
    return [
      ...this.changes({ ...write, call_ids: [call_id] }, hosts),
      ...undone ? [{ text: ui.t`Undone since, on ${this.hosts(undone)}.` }] : [],
      ...undo ? [{ text: ui.t`To undo it:`, code: undo }] : [],
      ...undoable_reason ? [{ text: ui.t`Cannot be undone: ${undoable_reason}` }] : [],
    ];
  };

  /** The first changes, and where the rest is. */
  changes = (
    { changed = [], changed_omitted, call_ids = [] }: Pick<
      Rollout,
      "changed" | "changed_omitted" | "call_ids"
    >,
    hosts: string[],
  ): Line[] => {
    const isCut = changed_omitted || changed.length > MAX_PATHS ||
      changed.some(({ diff = "" }) => clipDiff(diff) !== diff);
    const whole = (id: string) => ({
      text: this.ui.t`All of it:`,
      code: `ssh-cli audit show ${id}`,
    });
    return [
      ...changed.slice(0, MAX_PATHS).map((change) => this.change(change, hosts)),
      ...isCut ? call_ids.map(whole) : [],
    ];
  };

  /** It names its hosts when they are not all of `hosts`. */
  change = (change: FleetChange, hosts: string[]): Line => ({
    text: changedText(change, this.ui) +
      (change.hosts.length < hosts.length ? ` (${this.hosts(change.hosts)})` : ""),
    diff: change.diff && clipDiff(change.diff),
  });

  rollout = (rollout: Rollout): Entry => {
    const { ui } = this;
    const { change_id, state, verified, rolled_back, untouched, unsettled, error } = rollout;
    const { side_effects = [], displaced_on = [] } = rollout;
    const on = (names: string[], words: (hosts: string) => string) =>
      names.length > 0 && words(this.hosts(names));
    const hosts = [
      on(unsettled, (hosts) => ui.t`Not settled on ${hosts}.`),
      on(rolled_back, (hosts) => ui.t`Rolled back on ${hosts}.`),
      state === "applied"
        ? on(verified, (hosts) => ui.t`Rolled out and verified on ${hosts}.`)
        : on(verified, (hosts) => ui.t`Still changed on ${hosts}.`),
      on(untouched, (hosts) => ui.t`Never reached ${hosts}.`),
      on(
        displaced_on,
        (hosts) =>
          ui.t`Files were moved aside on ${hosts}, and may include files that others wrote.`,
      ),
    ];
    const isOver = state === "applied" || verified.length + unsettled.length === 0;
    return {
      text: `${this.time(rollout.at)} ${about(rollout.task, rollout.intent)}`,
      details: [
        note(error),
        note(hosts.filter(Boolean).join(" ")),
        ...side_effects.map(({ step, command }) => ({
          text: ui.t`Restoring files did not undo step ${step}:`,
          code: clip(command),
        })),
        ...this.changes(rollout, verified),
        rollout.undo && { text: ui.t`To undo it:`, code: rollout.undo },
        (!isOver || state === "stopped" || displaced_on.length > 0) &&
        run(`change status ${change_id}`),
      ],
    };
  };

  job = ({ job_id, vps, command, state, exit_code, at }: SeenJob): Entry => {
    const { ui } = this;
    const text = state === "running"
      ? ui.t`A job on ${vps} was running when last seen:`
      : state === "failed"
      ? ui.t`A job on ${vps} failed with status ${exit_code}:`
      : ui.t`A job on ${vps} ended in an unknown way:`;
    const details = [run(`job ${state === "running" ? "status" : "tail"} ${job_id}`)];
    return { text: `${this.time(at)} ${text}`, code: clip(command), details };
  };

  approval = (request: WaitingApproval): Entry => {
    const { ui } = this;
    const { id, operation, hosts, commands, summary, task, expires_at } = request;
    const text = hosts.length > 0
      ? ui.t`Approve ${operation} on ${this.hosts(hosts)}?`
      : ui.t`Approve ${operation}?`;
    return {
      text: about(task, text),
      code: commands.length > 0 ? clip(headlineOf(request)) : undefined,
      details: [
        { text: ui.t`Reason: ${summary}. It lapses at ${stamp(expires_at)}.` },
        run(`approve ${id}`),
      ],
    };
  };

  question = (question: QuestionView): Entry => {
    const { id, text, task, state, value } = question;
    const answers = state === "default"
      ? this.ui.t`Taken as ${value}.`
      : `(${answersText(question, this.ui)})`;
    return { text: about(task, `${text} ${answers}`), details: [run(`answer ${id} VALUE`)] };
  };

  waitingTask = (task: TaskView): Entry => {
    const { ui } = this;
    const { id, title, parked_reason, gate_failure } = task;
    return {
      text: about(id, title),
      details: [
        note(
          parked_reason ? ui.t`Parked: ${parked_reason}` : ui.t`Not picked: ${holdText(task, ui)}`,
        ),
        note(gate_failure && ui.t`Its gate failed: ${gate_failure}`),
      ],
    };
  };
}

export function about(task: string | undefined, text: string): string {
  return task ? `(${task}) ${text}` : text;
}

export function note(text?: string): Line | undefined {
  return text ? { text } : undefined;
}

export function run(words: string): Line {
  return { text: "", code: `ssh-cli ${words}` };
}

export function clip(text: string): string {
  const chars = [...text];
  return chars.length > MAX_CODE_CHARS ? `${chars.slice(0, MAX_CODE_CHARS).join("")}…` : text;
}

function clipDiff(diff: string): string {
  const lines = diff.split("\n");
  return lines.length > MAX_DIFF_LINES + 1
    ? `${lines.slice(0, MAX_DIFF_LINES).join("\n")}\n…`
    : diff;
}

/** Local time, as `2027-01-02 09:15`. */
export function stamp(at: string): string {
  const date = new Date(at);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}
