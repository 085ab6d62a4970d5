import { subjectOf } from "../../lib/gate/journal/entry.ts";
import * as z from "../../lib/deps/zod.ts";
import type { JournalCall, JournalItem } from "../../schemas/journal.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag, option, toggle } from "../flags.ts";
import { callText } from "../render/call.ts";
import { columnText, namesText, timeText } from "../render/cells.ts";
import type { Cell, Ui } from "../render/ui.ts";

const list = defineCommand({
  name: "audit list",
  summary: "List what was done, refused and approved, newest first",
  risk: "advisory",
  input: z.strictObject({
    since: option("TIME", "How far back: a time such as 8h, or a date"),
    last: flag(z.int().min(1).max(100_000).optional(), "At most this many; 50 by default"),
    host: option("HOST", "Only what was aimed at this host", { aliases: ["vps"] }),
    task: option("ID", "Only what was part of this task"),
    by: option("ID", "Only what was done under this --agent"),
    changes: toggle("Leave out the calls that only read"),
  }),
  output: ["audit-list"],
  examples: [["audit", "list"], ["audit", "list", "--since", "8h", "--host", "db1", "--changes"]],
  run: async (input, { context }) =>
    (await import("../../lib/ops/audit/audit.ts")).listAudit(input, context),
  text: ({ items, truncated }, ui) =>
    items.length === 0 ? ui.t`The journal has nothing of that kind.` : ui.table(
      ["WHEN", "WHAT", "OUTCOME", "HOSTS", "CALL", "DETAIL"],
      items.map((item) => rowOf(item, ui)),
    ) +
      (truncated ? `\n${ui.t`There is more: raise --last.`}` : ""),
});

const show = defineCommand({
  name: "audit show",
  summary: "Print what one call asked, was allowed, changed and saw",
  risk: "advisory",
  positionals: ["call_id"],
  input: z.strictObject({
    call_id: flag(z.string(), "The call_id of its result", { value: "CALL_ID" }),
  }),
  output: ["audit-show"],
  examples: [["audit", "show", "01a2d6aa-277f-7d3c-af74-3f9c2a71b0de"]],
  run: async (input, { context }) =>
    (await import("../../lib/ops/audit/show.ts")).showAudit(input, context),
  text: callText,
});

const verify = defineCommand({
  name: "audit verify",
  summary: "Check the journal's chain of hashes",
  risk: "advisory",
  input: z.strictObject({
    head: option("HASH", "The head of an earlier check, which must still be there"),
    recent: toggle("Check only the newest two files"),
  }),
  output: ["audit-verified"],
  examples: [["audit", "verify"]],
  run: async (input, { context }) =>
    await (await import("../../lib/ops/audit/verify.ts")).verifyAudit(input, context),
  text: ({ entries, first = 1, head, torn_tail }, ui) =>
    [
      head
        ? ui.t`The chain holds. Entries: ${entries}. Head: ${head}`
        : ui.t`The journal is empty.`,
      first > 1 && ui.t`The check began at entry ${first}.`,
      torn_tail && ui.t`A crash cut the last line short. The next write drops it.`,
    ].filter(Boolean).join("\n"),
});

export const commands: Command[] = [list, show, verify];

function rowOf(item: JournalItem, ui: Ui): Cell[] {
  const when = timeText(item.at);
  if (item.kind === "event") {
    const { summary, reason, id, operator } = item.details;
    const detail = columnText([id, operator, summary ?? reason].filter(Boolean).join(" "));
    return [when, item.event, undefined, undefined, undefined, detail];
  }
  const isRefusal = item.kind === "refusal";
  return [
    when,
    item.operation,
    isRefusal ? [item.error_code, "yellow"] : outcomeCell(item, ui),
    namesText(item.hosts.map(({ name }) => name)),
    [item.id, "dim"],
    columnText(subjectOf(item) || (isRefusal ? item.reasons[0].summary : "")),
  ];
}

function outcomeCell({ hosts }: JournalCall, ui: Ui): Cell {
  const counts = [...Map.groupBy(hosts, ({ status }) => status)].map(([status, { length }]) =>
    hosts.length > 1 ? `${length} ${ui.translate(status)}` : ui.translate(status)
  );
  return [counts.join(", "), hosts.every(({ status }) => status === "ok") ? "green" : "red"];
}
