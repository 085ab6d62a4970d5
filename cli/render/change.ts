/** Changes, for people. */
import type {
  ChangeHost,
  ChangeList,
  ChangePlan,
  ChangeResult,
  UploadDiff,
} from "../../schemas/changes.ts";
import { timeText } from "./cells.ts";
import { diffText } from "./changed.ts";
import { outputsText } from "./outputs.ts";
import type { Cell, Style, Ui } from "./ui.ts";

const STYLES: Record<string, Style> = {
  allow: "green",
  applied: "green",
  verified: "green",
  pending: "dim",
  running: "cyan",
  approve: "yellow",
  stopped: "yellow",
  rolled_back: "yellow",
  unconfirmed: "yellow",
};

/** A plan: its verdict, waves and steps, then what each step that writes would do. */
export function planText(plan: ChangePlan, ui: Ui): string {
  const label = (english: string): Cell => [ui.translate(english), "dim"];
  const facts: Cell[][] = [
    [label("plan"), plan.plan_hash],
    [label("verdict"), [`${ui.translate(plan.verdict)} (${plan.class})`, styleOf(plan.verdict)]],
    ...plan.verdict === "allow" ? [] : plan.reasons.map(({ summary }) => ["", summary]),
    ...plan.lockout ? [[label("timer"), ui.t`undoes it unless a fresh login confirms`]] : [],
    ...plan.waves.map((hosts, at) => [label(at ? `wave ${at + 1}` : "canary"), hosts.join(", ")]),
    ...plan.findings.filter(({ blocking }) => !blocking)
      .map(({ summary }) => [label("note"), summary]),
  ];
  return [
    `${ui.paint("bold", ui.block(plan.intent.trim()))}\n${ui.table([], facts)}`,
    stepsText(plan, ui),
    ...plan.uploads.map((upload) => uploadText(upload, ui)),
  ].join("\n\n");
}

/** Every host of a change, what a rollback left on them, then the output of what failed. */
export function resultText(result: ChangeResult, ui: Ui): string {
  const { change_id, intent, state, results } = result;
  const rows = results.map(({ name, wave, state, verify, error }) => [
    name,
    wave,
    stateCell(state, ui),
    verify && ui.translate(verify),
    error ?? "",
  ]);
  return [
    `${ui.t`Change ${change_id}: ${intent.trim()}`}  ${
      ui.paint(styleOf(state), ui.translate(state))
    }`,
    ui.table(["HOST", "WAVE", "STATE", "VERIFY", ""], rows),
    ...sideEffectsText(results, ui),
    ...displacedText(results, ui),
    ...outputsText(results, ui),
  ].join("\n");
}

/** One line for each change. */
export function listText({ changes }: ChangeList, ui: Ui): string {
  if (changes.length === 0) return ui.t`No changes. Begin with \`ssh-cli change plan FILE\`.`;
  return ui.table(
    ["CHANGE", "STATE", "VERIFIED", "STARTED", "INTENT"],
    changes.map(({ change_id, state, results, started_at, intent }) => [
      change_id,
      stateCell(state, ui),
      `${results.filter(({ state }) => state === "verified").length}/${results.length}`,
      timeText(started_at),
      intent.trim(),
    ]),
  );
}

/** The words are those of the change file, in any language. A command is shown whole. */
function stepsText({ steps, verify, rollback }: ChangePlan, ui: Ui): string {
  return [
    ...steps.map(({ step, kind, command, path }) => [`${step}. ${kind}`, command ?? path!]),
    ...verify ? [["verify", verify]] : [],
    ...rollback.map((command) => ["rollback", command]),
  ].map(([label, text]) => `${ui.paint("dim", `${label}:`)} ${hanging(text, ui)}`).join("\n");
}

/** Hosts that ran the same steps share a block. */
function sideEffectsText(results: ChangeHost[], ui: Ui): string[] {
  const lists = Map.groupBy(
    results.filter(({ side_effects }) => side_effects),
    ({ side_effects }) =>
      side_effects!.map(({ step, command }) => `  ${step}. ${hanging(command, ui)}`).join("\n"),
  );
  return [...lists].map(([list, hosts]) => {
    const names = hosts.map(({ name }) => name).join(", ");
    const title = ui
      .t`Restoring files does not undo these steps on ${names}, though a rollback command may have:`;
    return `\n${ui.paint("yellow", title)}\n${list}`;
  });
}

function displacedText(results: ChangeHost[], ui: Ui): string[] {
  const rows = results.flatMap(({ name, displaced = [] }) =>
    displaced.map(({ path, kept_in }) => `  ${ui.t`${path} on ${name}: kept in ${kept_in}`}`)
  );
  if (rows.length === 0) return [];
  const title = ui.t`Files were moved aside, and may include files that others wrote:`;
  return [`\n${ui.paint("yellow", title)}`, ...rows];
}

/** Further lines are indented, so that none passes for another step. */
function hanging(text: string, ui: Ui): string {
  return ui.block(text.trim()).replaceAll("\n", "\n      ");
}

function uploadText(write: UploadDiff, ui: Ui): string {
  const { path, hosts, status, diff = "", files, nearest = [], error } = write;
  const outcome = status === "withheld"
    ? ui.t`not shown, as it may hold secrets`
    : files
    ? ui.t`${files.created} to create, ${files.changed} to change, ${files.removed} to remove`
    : error ?? ui.translate(status);
  const hunks = diff.split("\n").slice(files ? 0 : 2, -1);
  const lines = [
    ...hunks.length > 0 ? [diffText(hunks.join("\n"), ui)] : [],
    ...nearest.map(({ line, text }) => ui.block(`${line}: ${text}`)),
  ];
  return [ui.paint("bold", ui.t`${path} on ${hosts.join(", ")}: ${outcome}`), ...lines].join("\n");
}

function stateCell(state: string, ui: Ui): Cell {
  return [ui.translate(state), styleOf(state)];
}

function styleOf(state: string): Style {
  return STYLES[state] ?? "red";
}
