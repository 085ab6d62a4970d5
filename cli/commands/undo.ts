import * as z from "../../lib/deps/zod.ts";
import { undo, undoFault } from "../../lib/ops/undo/undo.ts";
import type { UndoRow } from "../../schemas/undo.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag, list, toggle } from "../flags.ts";
import type { Ui } from "../render/ui.ts";
import { CONNECTION, FLEET, GATE, SU, SUDO } from "./remote_flags.ts";

const command = defineCommand({
  name: "undo",
  summary: "Put back the files that a call changed",
  risk: "operational",
  network: "ssh",
  positionals: ["call_id"],
  input: z.strictObject({
    call_id: flag(z.string(), "The call_id of its result", { value: "CALL_ID" }),
    hosts: list("HOST", "Only on these of its hosts, separated by commas", { commas: true }),
    partial: toggle("Restore what was backed up, although the call may have changed more"),
    max_concurrency: FLEET.max_concurrency,
    ...SUDO,
    ...SU,
    ...CONNECTION,
    ...GATE,
  }),
  output: ["undo"],
  examples: [
    ["undo", "01a2d6aa-277f-7d3c-af74-3f9c2a71b0de"],
    ["undo", "01a2d6aa-277f-7d3c-af74-3f9c2a71b0de", "--hosts", "web1"],
  ],
  run: (input, { context }) => undo(input, context),
  failure: undoFault,
  text: ({ results }, ui) =>
    ui.table(
      ["HOST", "STATUS", "DETAIL"],
      results.map((row) => [
        [row.name, "cyan"],
        [ui.translate(row.state), row.ok ? "green" : "red"],
        row.error ?? restoredText(row, ui),
      ]),
    ) +
    (results.some(({ state }) => state === "undone")
      ? `\n${ui
        .t`Only files are restored. A service that has read them keeps its state: reload it.`}`
      : ""),
});

export const commands: Command[] = [command];

function restoredText({ restored, restored_omitted = 0 }: UndoRow, ui: Ui): string | undefined {
  const more = restored.length - 1 + restored_omitted;
  return more > 0 ? ui.t`${restored[0].path} and ${more} more` : restored[0]?.path;
}
