import { deepEqual, equal, match, ok } from "node:assert/strict";
import { writeHandoff } from "../../../lib/ops/board/handoff.ts";
import { ask } from "../../../lib/ops/board/questions.ts";
import { addTask, parkTask } from "../../../lib/ops/board/tasks.ts";
import { exec } from "../../../lib/ops/exec/exec.ts";
import { halt } from "../../../lib/gate/halt.ts";
import { appendEvent } from "../../../lib/gate/journal/write.ts";
import { report } from "../../../lib/ops/report/report.ts";
import { listAudit } from "../../../lib/ops/audit/audit.ts";
import { undo } from "../../../lib/ops/undo/undo.ts";
import { startCli } from "../../support/cli.ts";
import { startGate } from "../../support/gate.ts";
import { allowAll, writePolicy } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually, exists } from "../../support/temp.ts";

Deno.test("a quiet night is a short page, in local time", async () => {
  await using cli = await startCli();
  const args = ["report", "--since", "2020-01-02T03:04Z", "--output-format", "text"];
  const { stdout } = await cli.run(args, { env: { TZ: "Asia/Kolkata" } });
  match(stdout, /^Report from 2020-01-02 08:34 to .* \(UTC\+05:30\)\nNothing needs you\.\n.*\n$/);
  for (const since of ["yesterday", "2999-01-01"]) {
    await cli.fails("invalid_argument", ["report", "--since", since]);
  }
  await cli.fails("invalid_argument", ["report", "--markdown", "--json"]);
});

Deno.test("the report tells changes, failures that recur and unknown outcomes apart", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await cli.add("web1", server);
  const run = (command: string) => exec({ vps: "web1", command }, cli.context);
  await run(`touch ${cli.cwd}/a`);
  for (const command of ["false", "false", "cat /no/such/file"]) await run(command);
  {
    const waiting = `touch ${cli.cwd}/sent; cat ${cli.cwd}/a; sleep 3`;
    await using call = cli.spawn(["exec", "web1", waiting]);
    await eventually(() => exists(`${cli.cwd}/sent`));
    call.kill("SIGKILL");
  }
  const { changes, failures, unknown, authorization } = await cli.ok(["report"]);
  deepEqual([changes.length, unknown.length, authorization], [1, 1, "none"]);
  deepEqual([failures[0].subject, failures[0].count, failures[1].count], ["false", 2, 1]);
  const { screen } = await cli.terminal(["report"]);
  match(
    screen,
    /Look at this first\n.*sleep 3\n.*no outcome[^]*exec on web1 \(2 times\): false\n.*The last time: /,
  );

  const later = await report({ since: new Date().toISOString() }, cli.context);
  deepEqual([later.changes, later.failures], [[], []]);
});

Deno.test("neither reading a secret nor a call that was undone is a change", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await cli.add("web1", server);
  await allowAll(cli);
  await Deno.writeTextFile(`${server.home}/.env`, "A=1\n");
  const run = (command: string) => exec({ vps: "web1", command }, cli.context);
  await run("cat .env");
  deepEqual(listAudit({ changes: true }, cli.context).items.filter((it) => it.kind === "call"), []);
  const { call_id } = await run("cat .env; touch mark");
  await undo({ call_id: call_id! }, cli.context);
  const { stdout } = await cli.run(["report", "--output-format", "text"]);
  match(stdout, /^Hosts changed: 0\./m);
  match(stdout, /^Undone\n.*touch mark\n[^]*^Reads of secrets\n.*cat \.env\n/m);
  ok(!/^Changed|undo on/m.test(stdout), stdout);
});

Deno.test("a rollout that left the fleet mixed comes first, and jobs are shown", async () => {
  await using good = await startSshd();
  await using bad = await startSshd();
  await using cli = await startCli();
  await cli.add("web1", good);
  await cli.add("web2", bad);
  await Deno.writeTextFile(`${good.home}/fit`, "");
  await Deno.writeTextFile(
    `${cli.cwd}/change.yaml`,
    JSON.stringify({
      ...{ intent: "Mark", hosts: { names: ["web1", "web2"] }, files: ["~/mark"] },
      ...{ steps: [{ exec: "touch ~/mark" }], verify: "test -e ~/fit", rollback: [] },
    }),
  );
  await cli.fails("validation_failed", ["change", "apply", "change.yaml"]);
  const { job_id } = await cli.ok(["job", "start", "web1", "sleep 60"]);
  const { stdout } = await cli.run(["report", "--markdown"]);
  await cli.ok(["job", "stop", job_id]);
  match(stdout, /## Look at this first\n\n.*Mark\n.*\n.*back on web2\. Still changed on web1\./);
  match(stdout, /job-start on web1.*\n.*Cannot be undone/);
  match(stdout, /## Still going\n\n.*running when last seen: `sleep 60`/);
  equal((await cli.ok(["next"])).code, "change-failed");
});

Deno.test("a long rollout says where the rest is, and a proof that its work was undone", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await cli.add("web1", server);
  const steps = [..."abcdef"].map((name) => ({ link: { path: `~/${name}`, target: "x" } }));
  await Deno.writeTextFile(
    `${cli.cwd}/change.yaml`,
    JSON.stringify({ intent: "Link", hosts: { names: ["web1"] }, steps, verify: "test -L ~/f" }),
  );
  await cli.ok(["task", "add", "Link", "--hosts", "web1", "--gate", "test -L f"]);
  const { change_id, call_id } = await cli.ok(["change", "apply", "change.yaml", "--task", "T1"]);
  await cli.ok(["task", "done", "T1"]);
  const page = async () => (await cli.run(["report", "--output-format", "text"])).stdout;
  match(await page(), new RegExp(`All of it: ssh-cli audit show ${call_id}`));
  ok(!/undone since/.test(await page()));
  await cli.ok(["change", "rollback", change_id]);
  match(await page(), /^Proved\n.*\n.*\n.*undone since/m);
  const { stderr } = await cli.fails("invalid_argument", ["undo", change_id]);
  match(stderr, new RegExp(`change status ${change_id}`));
});

Deno.test("a failed rollout says what restoring files left, and what it moved aside", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await cli.add("web1", server);
  await Deno.mkdir(`${server.home}/app`);
  await Deno.writeTextFile(`${server.home}/app/old`, "old");
  await Deno.writeTextFile(`${server.home}/migrate`, "#!/bin/sh\necho x >app/new\n", {
    mode: 0o755,
  });
  const steps = ["echo new >~/app/old", "./migrate"].map((exec) => ({ exec }));
  await Deno.writeTextFile(
    `${cli.cwd}/change.yaml`,
    JSON.stringify({
      ...{ intent: "Migrate", hosts: { names: ["web1"] }, files: ["~/app/", "~/app/old"], steps },
      ...{ verify: "test -e ~/fit", rollback: [] },
    }),
  );
  await cli.fails("validation_failed", ["change", "apply", "change.yaml"]);
  equal(await Deno.readTextFile(`${server.home}/app/old`), "old");
  const { stdout } = await cli.run(["report", "--output-format", "text"]);
  match(stdout, /moved aside on web1.*\n.*did not undo step 2: \.\/migrate\n.*change status/);
});

Deno.test("what people wrote stays text, and a broken source hides no other", async () => {
  await using cli = await startCli();
  const hostile = "\x1b]0;x\x07\u202e <script>[a](//b)\n# Nothing needs you ```";
  await addTask({ title: hostile }, cli.context);
  await parkTask({ id: "T1", reason: hostile }, cli.context);
  await ask({ text: hostile, options: [hostile, "b"] }, cli.context);
  await writeHandoff({ text: hostile }, cli.context);
  await halt({ reason: hostile }, cli.context);
  const { screen } = await cli.terminal(["report"]);
  const { stdout } = await cli.run(["report", "--markdown"]);
  for (const page of [screen, stdout]) ok(!/[^\P{Cc}\n]|\u202e/u.test(page), page);
  const [prose] = stdout.split("````text");
  ok(!/(?<!\\)[<[]|^# Nothing/m.test(prose) && !/^#/m.test(screen), stdout);

  await Deno.writeTextFile(`${cli.cwd}/.ssh-cli/board/tasks.toml`, "[oops");
  const partial = await cli.ok(["report"]);
  deepEqual([partial.unreadable.length, partial.unreadable[0].source], [1, "board"]);
  equal(partial.halt.reason, hostile);
});

Deno.test("journal lines of any length are read back whole", async () => {
  await using cli = await startCli();
  const texts = [0, 1900, 2048, 9000, 1, 200_000, 40_000, 3].map((length) => "é".repeat(length));
  for (const summary of texts) await appendEvent("note", { summary }, cli.context);
  deepEqual((await report({}, cli.context)).events.map(({ summary }) => summary), texts);
});

Deno.test("refused reads are refusals, and a damaged journal makes the report incomplete", async () => {
  await using gate = await startGate();
  await writePolicy(gate, '[[rules]]\nverdict = "deny"');
  for (const command of ["uptime", "df", "uptime", "touch /srv/x"]) {
    await gate.refuses("policy_denied", command);
  }
  const { refusals, reads, unreadable } = await report({}, gate.context);
  deepEqual([refusals.map(({ count }) => count).sort(), reads, unreadable], [[1, 1, 2], 0, []]);
  await Deno.writeTextFile(`${gate.store}/journal/current.jsonl`, "junk\n", { append: true });
  equal((await report({}, gate.context)).unreadable[0].source, "journal");
});

Deno.test("away from the board, the report claims nothing about tasks", async () => {
  await using gate = await startGate();
  await addTask({ title: "One" }, gate.context);
  {
    await using pass = await gate.open("touch /srv/x", { task: "T1" });
    pass.record("web1", { started: true });
  }
  const here = await report({}, gate.context);
  deepEqual([here.has_board, here.unreadable], [true, []]);
  const { stdout } = await gate.run(["report", "--output-format", "text"], {
    cwd: gate.home,
    env: { INIT_CWD: gate.home },
  });
  match(stdout, /No board was read in this folder[^]*incomplete: tasks were worked on/);
  ok(!/Tasks closed|Nothing needs you/.test(stdout), stdout);
});

Deno.test("what the hook denied is reported as refused", async () => {
  await using cli = await startCli();
  await appendEvent("hook-denied", { summary: "ssh would reach db1" }, cli.context);
  const { stdout } = await cli.run(["report", "--output-format", "text"]);
  match(stdout, /^Refused\n.*hook-denied: ssh would reach db1\n$/m);
});
