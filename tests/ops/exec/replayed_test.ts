import { deepEqual, equal } from "node:assert/strict";
import { rmSync } from "node:fs";
import { showAudit } from "../../../lib/ops/audit/show.ts";
import { exec } from "../../../lib/ops/exec/exec.ts";
import { readFile } from "../../../lib/ops/files/read.ts";
import { undo } from "../../../lib/ops/undo/undo.ts";
import { startFleet } from "../../support/fleet.ts";

Deno.test("a replay gives the output that the journal kept, and marks what it did not", async () => {
  await using fleet = await startFleet(1);
  const command = "echo done | tee -a log; seq 5000 >&2";
  const run = () => exec({ vps: "web1", command, idempotency_key: "k" }, fleet.context);
  await run();
  const { replayed, stdout, truncated_stdout, stderr, truncated_stderr } = await run();
  deepEqual([replayed, stdout, truncated_stdout], [true, "done\n", false]);
  deepEqual([stderr.endsWith("\n5000\n"), truncated_stderr], [true, true]);

  rmSync(`${fleet.cli.store}/journal/details`, { recursive: true });
  const bare = await run();
  deepEqual([bare.stdout, bare.truncated_stdout], ["[... 5 bytes left out ...]\n", true]);
  const read = () => readFile({ vps: "web1", path: "log", idempotency_key: "r" }, fleet.context);
  deepEqual([(await read()).content, (await read()).content], ["done\n", "done\n"]);
});

Deno.test("a replay and the journal say on which hosts a call has been undone since", async () => {
  await using fleet = await startFleet(2);
  const warnings: string[] = [];
  const context = { ...fleet.context, warn: (text) => warnings.push(text) };
  const run = () => exec({ all: true, command: "echo 1 >made", idempotency_key: "k" }, context);
  const { call_id } = await run();
  const undone = await undo({ call_id, hosts: ["web1"] }, context);
  for (const { results } of [await run(), showAudit({ call_id }, context)]) {
    deepEqual(results.map(({ undoable }) => undoable), [false, true]);
    equal(results[0].undoable_reason, `it was undone already, by the call ${undone.call_id}`);
  }
  deepEqual(warnings, ["what this key did was undone since: use a new key to redo it"]);
  await undo({ call_id }, context);
  equal(showAudit({ call_id }, context).undo, undefined);
});
