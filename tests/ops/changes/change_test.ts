import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { readChange } from "../../../lib/ops/changes/file.ts";
import { changeApply, changeRollback } from "../../../lib/ops/changes/operations.ts";
import { changePlan } from "../../../lib/ops/changes/plan.ts";
import { listChanges } from "../../../lib/ops/changes/summary.ts";
import { addHost } from "../../../lib/ops/hosts/manage.ts";
import { startCli } from "../../support/cli.ts";
import { CHANGE, startFleet, states } from "../../support/fleet.ts";
import { readJournal } from "../../support/journal.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { startSshd } from "../../support/servers.ts";
import { exists } from "../../support/temp.ts";

const YAML = `intent: Raise the worker count
hosts: { tags: [web] }
files: [~/app.conf]
steps:
  - upload: { from: app.conf, to: ~/app.conf }
  - exec: |
      ./mark reload
verify: grep -q workers=8 app.conf
rollback: [./mark undo]
wave: 2
`;

const TOML = `intent = "Raise the worker count"
wave = 2
hosts.tags = ["web"]
files = ["~/app.conf"]
steps = [{ upload = { from = "app.conf", to = "~/app.conf" } }, { exec = "./mark reload\\n" }]
verify = "grep -q workers=8 app.conf"
rollback = ["./mark undo"]
`;

Deno.test("a change is planned, applied over one login to each host, and rolled back", async () => {
  await using fleet = await startFleet(4);
  const { cli, hosts, context } = fleet;
  Deno.mkdirSync(`${cli.cwd}/ops`);
  writeFileSync(`${cli.cwd}/ops/app.conf`, "workers=8\n");
  writeFileSync(`${cli.cwd}/ops/a.yaml`, YAML);
  writeFileSync(`${cli.cwd}/ops/a.TOML`, `\uFEFF${TOML.replaceAll("\n", "\r\n")}`);
  hosts[2].write("app.conf", "workers=8\n");
  hosts[3].remove("app.conf");

  const plan = await cli.ok(["change", "plan", "ops/a.yaml"]);
  deepEqual([plan.verdict, plan.waves], ["allow", [["web1"], ["web2", "web3"], ["web4"]]]);
  deepEqual(
    plan.uploads.map((upload: { hosts: string[]; status: string }) =>
      `${upload.hosts} ${upload.status}`
    ),
    [
      "web1,web2 changed",
      "web3 unchanged",
      "web4 created",
    ],
  );
  match(plan.uploads[0].diff, /^--- .*\n\+\+\+ .*\n@@.*\n-workers=2\n\+workers=8\n$/);
  equal((await changePlan({ file: "ops/a.TOML" }, context)).plan_hash, plan.plan_hash);
  await cli.ok(["change", "apply", "ops/a.yaml", "--dry-run"]);
  for (const file of ["ops/a.yaml", fleet.change()]) {
    equal((await cli.ok(["change", "plan", file, "--dry-run"])).class, "unknown");
  }
  ok(!exists(hosts[0].path(".ssh-cli-state")) && !exists(`${cli.store}/changes`));

  const logins = () => hosts.map((host) => host.log().split("Accepted publickey").length);
  const before = logins();
  const applied = await cli.ok(["change", "apply", "ops/a.yaml"]);
  deepEqual([applied.state, applied.plan_hash], ["applied", plan.plan_hash]);
  deepEqual(logins(), before.map((count) => count + 1));
  for (const host of hosts) {
    equal(host.read("app.conf")! + host.read("steps"), "workers=8\nreload\n");
  }
  equal(statSync(hosts[0].path(".ssh-cli-state")).mode & 0o777, 0o700);
  for (const verb of ["status", "list"]) {
    equal((await cli.ok(["change", verb])).changes[0].change_id, applied.change_id);
  }

  const { screen } = await cli.terminal(["change", "rollback", applied.change_id]);
  match(screen, /of 4 hosts +rollback[^]*web4 +3 +rolled_back/);
  deepEqual(hosts.map((host) => host.read("app.conf")), [
    "workers=2\n",
    "workers=2\n",
    "workers=8\n",
    undefined,
  ]);
  equal((await cli.ok(["change", "rollback", applied.change_id])).state, "rolled_back");
  equal(hosts[0].read("steps"), "reload\nundo\n");
  await cli.fails("conflict", ["change", "resume", applied.change_id]);
});

Deno.test("a failure in the third wave leaves later hosts alone, and a second failure halts", async () => {
  await using fleet = await startFleet(6);
  const { cli, hosts } = fleet;
  hosts[3].write("broken");
  const { json, error } = await cli.fails("validation_failed", ["change", "apply", fleet.change()]);
  deepEqual([error.exit_code, error.stop_reason, json.state], [1, "VALIDATION_FAILED", "failed"]);
  equal(states(json), "verified verified verified rolled_back verified pending");
  deepEqual([json.results[3].verify, json.results[3].error], ["failed", "verify exited with 1"]);
  equal(hosts[3].read("app.conf")! + hosts[3].read("steps"), "workers=2\nreload\nverify\nundo\n");
  ok(!hosts[5].log().includes("Accepted"));
  const [call] = readJournal({}, fleet.context);
  ok(call.kind === "call");
  equal(call.hosts.map(({ status }) => status).join(" "), "ok ok ok failed ok not_started");
  await cli.fails("validation_failed", ["change", "resume", json.change_id]);
  equal(hosts[5].read("steps"), undefined);

  const file = fleet.change({ steps: [{ exec: "echo no such $((1 + 1))nd unit >&2; exit 3" }] });
  const second = (await cli.fails("validation_failed", ["change", "apply", file])).json;
  const { error: why, output } = second.results[0];
  deepEqual([second.halted, why, output], [true, "step 1 exited with 3", "no such 2nd unit\n"]);
  ok(!JSON.stringify(listChanges({}, fleet.context)).includes("2nd unit"));
  await cli.fails("halted", ["change", "apply", fleet.change()]);
  equal((await cli.ok(["change", "rollback", json.change_id])).state, "rolled_back");
});

Deno.test("a change that passed parts two failures, even once it is withdrawn", async () => {
  await using fleet = await startFleet(1);
  const { context } = fleet;
  const bad = { file: { ...CHANGE, verify: "false" } };
  await changeApply(bad, context);
  const { change_id } = await changeApply({ file: CHANGE }, context);
  await changeRollback({ change_id }, context);
  equal((await changeApply(bad, context)).halted, undefined);
});

Deno.test("a leading ! in YAML stays part of its command", async () => {
  await using cli = await startCli();
  const text = YAML.replace("verify: ", "verify:\n  ! ").replace("undo]", "undo, ! false, '! a!']");
  writeFileSync(`${cli.cwd}/a.yaml`, text);
  const { verify, rollback } = await readChange("a.yaml", cli.context);
  deepEqual([verify, rollback], ["! grep -q workers=8 app.conf", [
    "./mark undo",
    "! false",
    "! a!",
  ]]);
});

Deno.test("hosts that share an account keep their own markers, and old backups go", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  for (const name of ["web2", "web3"]) {
    const { port, user, keyPath: key } = host;
    await addHost({ name, host: host.host, port, user, key, tag: ["web"] }, context);
  }
  const first = await changeApply({ file: fleet.change({ wave: 1 }) }, context);
  equal(host.read("steps"), "reload\nverify\n".repeat(3));
  equal(
    states(await changeRollback({ change_id: first.change_id }, context)),
    "rolled_back rolled_back rolled_back",
  );
  equal(host.read("app.conf"), "workers=2\n");

  const { change_id } = await changeApply({ file: fleet.change({ wave: 1 }) }, context);
  const folder = host.path(".ssh-cli-state/changes");
  utimesSync(`${folder}/${change_id}.0/turn.1`, 1e9, 1e9);
  Deno.removeSync(`${folder}/${change_id}.1`, { recursive: true });
  const other = { files: ["~/other"], steps: [{ exec: "touch ~/other" }] };
  await changeApply({ file: fleet.change({ hosts: { names: ["web1"] }, ...other }) }, context);
  deepEqual(readdirSync(`${folder}/${change_id}.0`), ["log"]);
  const late = await changeRollback({ change_id }, context);
  deepEqual([late.ok, states(late)], [false, "verified verified rolled_back"]);
  deepEqual(late.results.map(({ error_code }) => error_code), [
    "not_found",
    "not_found",
    undefined,
  ]);
});

Deno.test("a change that is malformed or breaks its contract dials nothing", async () => {
  await using fleet = await startFleet(1);
  const { cli } = fleet;
  const file = fleet.change({ verify: undefined, steps: [{ exec: "echo x > /etc/motd" }] });
  const plan = await cli.fails("domain_validation", ["change", "plan", file]);
  const apply = await cli.fails("domain_validation", ["change", "apply", file]);
  for (const found of [plan.json.findings, apply.error.reasons]) {
    deepEqual(found.map(({ code }: { code: string }) => code), [
      "validation-gate-missing",
      "undeclared-path",
    ]);
  }
  const table = [
    ["intent: [hunter2", "config", /invalid YAML.*line 1/],
    [YAML.replace("verify", "verfy"), "config", /verfy/],
    [`version: 2\n${YAML}`, "schema_incompatible", /version 2/],
    [YAML, "file_not_found", /app\.conf/],
    ["", "config", /expected object/],
  ] as const;
  for (const [text, code, message] of table) {
    writeFileSync(`${cli.cwd}/bad.yml`, text);
    const fault = await changeApply({ file: "bad.yml" }, fleet.context).catch((fault) => fault);
    equal(fault.code, code);
    match(fault.message, message);
    ok(!fault.message.includes("hunter2"));
  }
  await cli.fails("not_found", ["change", "status", "../../config"]);
  ok(!fleet.hosts[0].log().includes("Accepted"));
});

rootTest("a full disk stops rollouts and jobs, and not reads or rollbacks", async () => {
  await using namespace = await startNamespace({ users: [{ name: "deploy" }] });
  await using fleet = await startFleet(1, () => startSshd({ namespace }));
  const { cli, context } = fleet;
  const sh = (script: string) =>
    namespace.run(["sh", "-c", script, "sh", namespace.home("deploy")]);
  await sh(
    `cp -a "$1" /srv/h; mount -nt tmpfs -o size=4m tmpfs "$1"; cp -a /srv/h/. "$1"; chown -R deploy "$1"`,
  );
  const { change_id } = await changeApply({ file: fleet.change() }, context);
  await sh(`cd "$1"; head -c 300k /dev/urandom >big; chown deploy big; cp big /srv/big`);
  const shrinking = { ...CHANGE, files: ["~/big"], steps: [{ exec: "echo small >big" }] };
  const shrunk = { change_id: (await changeApply({ file: shrinking }, context)).change_id };
  await sh(`head -c 4m /dev/zero >"$1/filler"`);

  const { resources } = await cli.ok(["health-check", "web1", "--resources"]);
  match(resources.level, /pause|block/);
  const kinds = resources.checks.map(({ resource }: { resource: string }) => resource);
  deepEqual([...new Set(kinds)], ["memory", "disk", "inodes", "load"]);
  const { json } = await cli.fails("capacity_exceeded", ["change", "apply", fleet.change()]);
  deepEqual([json.state, states(json)], ["stopped", "pending"]);
  await cli.fails("capacity_exceeded", ["job", "start", "web1", "true"]);
  equal(states(await changeRollback({ change_id }, context)), "rolled_back");
  equal(states(await changeRollback(shrunk, context)), "conflict");
  equal((await sh(`cat "$1/big"; rm "$1/filler"`)).stdout, "small\n");
  equal(states(await changeRollback(shrunk, context)), "rolled_back");
  equal((await sh(`cmp "$1/big" /srv/big`)).code, 0);
  equal((await cli.ok(["change", "resume", json.change_id])).state, "applied");
});
