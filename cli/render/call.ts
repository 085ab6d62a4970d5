/** One call of the journal, for a person. */
import type { AuditShown, ShownHost } from "../../schemas/journal.ts";
import { timeText } from "./cells.ts";
import { changesLines } from "./changed.ts";
import type { Ui } from "./ui.ts";

/** What was asked and decided, and then what happened on each host. */
export function callText({ call, results, undo }: AuditShown, ui: Ui): string {
  const isRefusal = call.kind === "refusal";
  const facts = {
    call_id: call.id,
    at: timeText(call.at),
    operation: call.operation,
    hosts: call.hosts.map(({ name }) => name),
    agent: call.agent,
    task: call.task,
    description: call.description,
    elevation: call.elevation,
    as: call.as,
    paths: call.paths.length > 0 ? call.paths : undefined,
    class: call.class,
    verdict: call.verdict,
    approval: isRefusal ? undefined : call.approval,
    refused: isRefusal ? call.error_code : undefined,
    reasons: isRefusal ? call.reasons.map(({ summary }) => summary) : undefined,
  };
  const errors = new Map(isRefusal ? [] : call.hosts.map(({ name, error }) => [name, error]));
  return [
    ui.fields(facts),
    ...call.commands.map((command) => ui.block(command).replace(/^/gm, "$ ")),
    ...results.map((host) => hostText(host, errors.get(host.name), ui)),
    ...undo ? [ui.t`To undo it: ${undo}`] : [],
  ].join("\n");
}

function hostText(host: ShownHost, error: string | undefined, ui: Ui): string {
  const { name, status, pruned } = host;
  const lines = [
    ...(["stdout", "stderr"] as const).filter((stream) => host[stream]).flatMap((stream) => [
      ui.paint("dim", `--- ${stream} ---`),
      ui.block(host[stream]!).replace(/\n$/, "").replace(/^/gm, "| "),
    ]),
    ...changesLines(host, ui),
    ...pruned ? [ui.t`Its output and its diffs are no longer kept.`] : [],
  ];
  const heading = [[name, "cyan"], [ui.translate(status), status === "ok" ? "green" : "red"]];
  // Indented, so that one host's output cannot pass for another's heading.
  return [ui.table([], [[...heading, error ?? ""]]), ...lines.map((it) => it.replace(/^/gm, "  "))]
    .join("\n");
}
