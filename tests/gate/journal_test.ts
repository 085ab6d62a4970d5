import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { DAY } from "../../lib/base/duration.ts";
import { verifyAudit } from "../../lib/ops/audit/verify.ts";
import { exec } from "../../lib/ops/exec/exec.ts";
import { Fault } from "../../lib/base/fault.ts";
import { gateStatus } from "../../lib/gate/status.ts";
import { editHost } from "../../lib/ops/hosts/manage.ts";
import { listAudit } from "../../lib/ops/audit/audit.ts";
import { appendEvent } from "../../lib/gate/journal/write.ts";
import { SEGMENT_BYTES } from "../../lib/gate/journal/files.ts";
import { ROOT, startCli } from "../support/cli.ts";
import { faultOf } from "../support/faults.ts";
import { later, requestOf, startGate } from "../support/gate.ts";
import { readJournal } from "../support/journal.ts";
import { enrol, writePolicy } from "../support/operator.ts";
import { run } from "../support/process.ts";
import { startSshd } from "../support/servers.ts";
import { exists } from "../support/temp.ts";

const TOUCH = "touch /srv/x";
const calls = (context: object) => readJournal({}, context).filter((item) => item.kind === "call");

Deno.test("an intent is on disk before the pass is given, and reads unknown without an outcome", async () => {
  await using gate = await startGate();
  await editHost({ name: "web1", sudo_password: "swordfish" }, gate.context);
  const effects = [{ kind: "command" as const, command: `${TOUCH}-swordfish; mysql -phunter2` }];
  const pass = await gate.open({ operation: "exec", effects, description: "token=abc1" }, {
    tags: ["web"],
    task: "t1",
  }, { agent: "bot" });
  const states = () =>
    calls(gate.context).flatMap((
      call,
    ) => [call.finished, ...call.hosts.map(({ status }) => status)]);
  deepEqual(states(), [false, "unknown", "unknown"]);
  const fault = new Fault("command_failed", "no swordfish", { details: { stderr: "its output" } });
  pass.record("web2", { started: true, fault: fault.toJSON() });
  await pass[Symbol.asyncDispose]();
  deepEqual(states(), [true, "unknown", "failed"]);
  equal(listAudit({ task: "t1", host: "web2", since: "1h" }, gate.context).items[0].agent, "bot");
  deepEqual(readJournal({ since: Date.now() + 1000 }, gate.context), []);
  const path = `${gate.store}/journal/current.jsonl`;
  doesNotMatch(await Deno.readTextFile(path), /swordfish|hunter2|abc1|its output/);
  equal((await Deno.stat(path)).mode! & 0o777, 0o600);
});

Deno.test("a command that was stopped midway reads unknown, whatever stopped it", async () => {
  await using gate = await startGate();
  {
    await using pass = await gate.open(TOUCH);
    const fault = new Fault("cannot_write", "the disk is full").toJSON();
    pass.record("web1", { started: true, result: { remote_state: "stopped" }, fault });
  }
  equal(calls(gate.context)[0].hosts[0].status, "unknown");
});

Deno.test("an unwritable journal stops changes and no read", async () => {
  await using gate = await startGate();
  await Deno.mkdir(`${gate.store}/journal/current.jsonl`, { recursive: true });
  equal((await gate.refuses("cannot_write", TOUCH)).details.dispatched, false);
  (await gate.passes("uptime")).check();
  equal((await gateStatus(gate.context)).journal_writable, false);
});

Deno.test("verify finds an edited, removed or cut line, and forgives a torn last one", async () => {
  await using cli = await startCli();
  const { context } = cli;
  await Promise.all(
    [1, 2, 3, 4].map((n) => appendEvent("note", { n, text: "é".repeat(n * 3000) }, context)),
  );
  const path = `${cli.store}/journal/current.jsonl`;
  const good = await Deno.readTextFile(path);
  const lines = good.split(/(?<=\n)/);
  const { head, entries } = await cli.ok(["audit", "verify"]);
  equal(entries, 4);
  const damaged: [string[], number][] = [
    [lines.with(3, lines[3].replace("note", "nope")), 4],
    [lines.toSpliced(1, 1), 2],
    [lines.slice(1), 1],
    [lines.with(2, "junk\n"), 3],
  ];
  for (const [text, line] of damaged) {
    await Deno.writeTextFile(path, text.join(""));
    equal((await faultOf("journal_corrupt", verifyAudit({}, context))).details.line, line);
  }
  await Deno.writeTextFile(path, good.slice(0, -20));
  await faultOf("journal_corrupt", verifyAudit({ head }, context));
  equal((await verifyAudit({}, context)).torn_tail, true);
  equal(readJournal({}, context).length, 3);
  await appendEvent("after", {}, context);
  deepEqual(readJournal({ limit: 2 }, context).map((it) => it.kind === "event" && it.event), [
    "after",
    "torn-line-dropped",
  ]);
  equal((await verifyAudit({}, context)).entries, 5);
});

Deno.test("the chain runs on across rotation, and old files can be archived", async () => {
  await using gate = await startGate();
  const { context } = gate;
  const pass = await gate.open(TOUCH);
  for (const _ of [1, 2]) await appendEvent("big", { text: "x".repeat(SEGMENT_BYTES) }, context);
  pass.record("web1", { started: true });
  await pass[Symbol.asyncDispose]();
  equal(calls(context)[0].hosts[0].status, "ok");
  equal((await verifyAudit({}, context)).entries, 5);
  const [first, second] = [2, 3].map((seq) => `${gate.store}/journal/00000000000${seq}.jsonl`);
  await Deno.rename(second, `${second}.away`);
  await faultOf("journal_corrupt", verifyAudit({}, context));
  await Deno.remove(first);
  equal((await verifyAudit({}, context)).first, 4);
});

Deno.test("an idempotency key replays what started, for its own action, for a week", async () => {
  await using gate = await startGate();
  const input = { tags: ["web"], idempotency_key: "k" };
  const first = await gate.open(TOUCH, input);
  const waiting = gate.passes(TOUCH, input);
  first.record("web1", { started: true, result: { exit_code: 0 } });
  first.record("web2", { started: false });
  await first[Symbol.asyncDispose]();
  const outcome = { started: true, result: { exit_code: 0 }, changes: {}, call_id: first.id };
  deepEqual([...(await waiting).replayed], [["web1", outcome]]);
  deepEqual(calls(gate.context)[0].hosts.map(({ name }) => name), ["web2"]);

  const { replayed } = await later(6 * DAY, () => gate.passes(TOUCH, input));
  equal(replayed.get("web2")?.fault?.error_code, "outcome_unknown");
  await gate.refuses("invalid_argument", `${TOUCH}y`, input);
  await gate.refuses("invalid_argument", TOUCH, { idempotency_key: "k" });
  equal((await later(9 * DAY, () => gate.passes(TOUCH, input))).replayed.size, 0);
  for (let day = 10; day < 20; day++) {
    await later(day * DAY, () => gate.passes(TOUCH, { idempotency_key: `${day}` }));
  }
  const days = [...Deno.readDirSync(`${gate.store}/idempotency`)].filter((it) => it.isDirectory);
  equal(days.length, 9);
  // One call with the clock a year ahead forgets no key that is still good.
  await later(400 * DAY, () => gate.passes(TOUCH, { idempotency_key: "ahead" }));
  await later(
    19 * DAY,
    () => gate.refuses("invalid_argument", "touch b", { idempotency_key: "12" }),
  );
});

Deno.test("killed at any write, the journal never says that what ran did not, and nothing runs twice", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  const { context } = cli;
  await cli.add("db1", server, "--tag", "prod", "--host-key", server.fingerprint);
  const oncall = await enrol(cli);
  await writePolicy(cli, "[[budgets]]\nchanges = 100");
  const seen = new Set<string>();
  for (let step = 1, code = 1; code !== 0; step++) {
    const marker = `${server.dir}/ran-${step}`;
    const input = { vps: "db1", command: `echo ran >> ${marker}`, idempotency_key: `k${step}` };
    await oncall.approve(await requestOf(exec(input, context)));
    const args = [step, input, context].map((arg) => JSON.stringify(arg));
    const child = await run([
      Deno.execPath(),
      "run",
      "-Aq",
      "--no-check",
      `${ROOT}/tests/support/killed_exec.ts`,
      ...args,
    ]);
    code = child.code;
    ok(code === 0 || code === 137, child.stderr);

    const ran = exists(marker);
    const status = calls(context).find(({ commands }) => commands[0] === input.command)?.hosts[0]
      .status;
    seen.add(`${ran} ${status}`);
    await exec(input, context).catch(({ code }) =>
      match(code, /approval_required|outcome_unknown/)
    );
    if (exists(marker)) equal(await Deno.readTextFile(marker), "ran\n");
    if (ran) await requestOf(exec({ ...input, idempotency_key: undefined }, context));
    await verifyAudit({}, context);
  }
  deepEqual([...seen].sort(), ["false undefined", "false unknown", "true ok", "true unknown"]);
});

Deno.test("a reader that a rotation overtakes sees every line once", async () => {
  for (const overtaken of [1, 2]) {
    await using cli = await startCli();
    const dir = `${cli.store}/journal`;
    const note = () => appendEvent("note", {}, cli.context);
    await note();
    await Deno.rename(`${dir}/current.jsonl`, `${dir}/000000000001.jsonl`);
    await note();
    await note();
    const [second, third] = Deno.readTextFileSync(`${dir}/current.jsonl`).split(/(?<=\n)/);
    Deno.writeTextFileSync(`${dir}/current.jsonl`, second);
    // Another process closes the file and starts the next, just after we listed the folder.
    const { readDirSync } = Deno;
    let listings = 0;
    Deno.readDirSync = (path) => {
      const entries = [...readDirSync(path)];
      if (++listings === overtaken) {
        Deno.renameSync(`${dir}/current.jsonl`, `${dir}/000000000002.jsonl`);
        Deno.writeTextFileSync(`${dir}/current.jsonl`, third);
      }
      return entries.values();
    };
    const verified = await verifyAudit({}, cli.context).finally(() =>
      Deno.readDirSync = readDirSync
    );
    equal(verified.entries, overtaken === 1 ? 3 : 2);
  }
});

Deno.test("a wrong clock neither hides an outcome nor keeps a line recent for ever", async () => {
  await using gate = await startGate();
  await later(365 * DAY, () => appendEvent("ahead", {}, gate.context));
  await later(-2 * DAY, () => appendEvent("old", {}, gate.context));
  const pass = await gate.open(TOUCH);
  await later(-365 * DAY, async () => {
    pass.record("web1", { started: true });
    await pass[Symbol.asyncDispose]();
  });
  const { items } = listAudit({ since: "1d" }, gate.context);
  deepEqual(items.map((item) => item.kind === "call" && item.hosts[0].status), ["ok"]);
});
