import { deepEqual, equal, match, notEqual, ok, rejects } from "node:assert/strict";
import { linkSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { changeApply, changeRollback } from "../../../lib/ops/changes/operations.ts";
import { listChanges } from "../../../lib/ops/changes/summary.ts";
import { removeHost } from "../../../lib/ops/hosts/manage.ts";
import { jobStart } from "../../../lib/ops/jobs/control.ts";
import { FROM_SOURCE } from "../../support/cli.ts";
import { CHANGE, isAlive, startFleet, states } from "../../support/fleet.ts";
import { installedCommand } from "../../support/installed.ts";
import { readJournal } from "../../support/journal.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { allowAll } from "../../support/operator.ts";
import { mustRun } from "../../support/process.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually } from "../../support/temp.ts";

Deno.test("the installed command journals every outcome of a rollout and its rollback", async () => {
  await using fleet = await startFleet(2);
  const { cli, context } = fleet;
  await using installed = await installedCommand();
  const { command } = installed;
  const { json: { change_id } } = await cli.run(["change", "apply", fleet.change()], { command });
  const { json: { results } } = await cli.run(["change", "rollback", change_id], { command });
  const calls = [...readJournal({}, context)].filter((entry) => entry.kind === "call");
  deepEqual(
    calls.map(({ finished, hosts }) => `${finished} ${hosts.map(({ status }) => status)}`),
    ["true ok,ok", "true ok,ok"],
  );
  for (const host of [...results, ...listChanges({}, context)[0].results]) {
    deepEqual([host.state, host.verify], ["rolled_back", undefined]);
  }
});

Deno.test("a change under a key that has expired runs again", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  const input = { file: CHANGE, idempotency_key: "k" };
  const first = await changeApply(input, context);
  equal((await changeApply(input, context)).results[0].replayed, true);
  host.write("app.conf", "drifted\n");
  const keys = `${cli.store}/idempotency`;
  renameSync(`${keys}/${readdirSync(keys).find((name) => /^\d/.test(name))}`, `${keys}/2020-01-01`);
  notEqual((await changeApply(input, context)).change_id, first.change_id);
  equal(host.read("app.conf"), "workers=8\n");
});

Deno.test("a verify fails with its first command, and a copy into a folder is undone", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  mkdirSync(host.path("conf.d"));
  host.write("conf.d/app.conf", "old\n");
  const steps = [{ exec: "cp ~/app.conf ~/conf.d" }];
  const file = { ...CHANGE, files: ["~/conf.d"], steps, verify: "test -e missing; test -d ." };
  const { results } = await changeApply({ file }, context);
  deepEqual([states({ results }), results[0].verify], ["rolled_back", "failed"]);
  equal(host.read("conf.d/app.conf"), "old\n");
});

Deno.test("a step that kills its process group is rolled back", async () => {
  await using fleet = await startFleet(1);
  await allowAll(fleet.cli);
  const steps = [{ exec: "echo 8 >app.conf; kill -9 0" }];
  equal(states(await changeApply({ file: { ...CHANGE, steps } }, fleet.context)), "rolled_back");
  equal(fleet.hosts[0].read("app.conf"), "workers=2\n");
});

Deno.test("a host bounds a step's output, and does not wait for its daemon", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  host.write("hold-daemon");
  const exec = "./mark daemon & head -c 20000000 /dev/zero; du -sk .ssh-cli-state; exit 3";
  const { results } = await changeApply({ file: { ...CHANGE, steps: [{ exec }] } }, context);
  host.remove("hold-daemon");
  equal(results[0].error, "step 1 exited with 3");
  ok(Number(results[0].output!.match(/(\d+)\t/)![1]) < 3000);
});

Deno.test("a host keeps the timebox after the caller is killed", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  // The step kills the caller itself, so that no load can make the timebox end first.
  const exec = "echo 8 >app.conf; ./hang";
  const hang = "until [ -s caller ]; do sleep 0.1; done; kill -9 $(cat caller); echo $$ >pid";
  writeFileSync(host.path("hang"), `#!/bin/sh\n${hang}; exec sleep 300\n`, { mode: 0o755 });
  for (let timebox_ms = 4000; !host.read("pid"); timebox_ms *= 3) {
    ok(timebox_ms < 200_000);
    await using call = cli.spawn([
      "change",
      "apply",
      fleet.change({ steps: [{ exec }], timebox_ms }),
    ]);
    host.write("caller", `${call.pid}`);
    await call.done;
    await eventually(() => host.read("pid") || host.read("app.conf") === "workers=2\n", 60_000);
  }
  await eventually(() => host.read("steps") === "undo\n", 240_000);
  ok(!isAlive(host.read("pid")!));
  equal(host.read("app.conf"), "workers=2\n");
  equal(listChanges({}, context).at(-1)!.state, "stopped");
});

Deno.test("a rollback restores the hosts that are left, and reports one that was removed", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts, context } = fleet;
  const { change_id } = await changeApply({ file: CHANGE }, context);
  await removeHost({ name: "web2" }, context);
  const { json } = await cli.fails("partial_failure", ["change", "rollback", change_id]);
  deepEqual([states(json), json.results[1].error_code], ["rolled_back verified", "vps_not_found"]);
  deepEqual(hosts.map((host) => host.read("app.conf")), ["workers=2\n", "workers=8\n"]);
});

Deno.test("a FIFO is refused as an upload, and so is a verify that cannot fail", async () => {
  await using fleet = await startFleet(1);
  await mustRun(["mkfifo", `${fleet.cli.cwd}/pipe`]);
  const steps = [{ upload: { from: "pipe", to: "~/app.conf" } }];
  await fleet.cli.fails("invalid_argument", ["change", "apply", fleet.change({ steps })]);
  await rejects(changeApply({ file: { ...CHANGE, verify: "ls | head -1" } }, fleet.context), {
    code: "domain_validation",
  });
});

Deno.test("an upload and its rollback reach a file's other name", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  linkSync(host.path("app.conf"), host.path("twin"));
  writeFileSync(`${cli.cwd}/new`, "new\n");
  const steps = [{ upload: { from: "new", to: "~/app.conf" } }];
  const { change_id } = await changeApply({ file: { ...CHANGE, steps } }, context);
  equal(host.read("twin"), "new\n");
  await changeRollback({ change_id }, context);
  equal(host.read("twin"), "workers=2\n");
});

rootTest("a mounted file and a group's file are changed and restored", async () => {
  await using namespace = await startNamespace({
    users: [{ name: "deploy" }],
    files: { "/srv/source": "old", "/srv/mounted": "", "/srv/shared": "old" },
  });
  const sh = async (script: string) => (await namespace.run(["sh", "-ec", script])).stdout;
  await sh(`cd /srv; chown deploy source; mount -n --bind source mounted
chgrp "$(id -g deploy)" shared; chmod 664 shared`);
  await using fleet = await startFleet(1, () => startSshd({ namespace }));
  const look = () => sh("cd /srv; stat -c '%U %a' source shared; cat source shared");
  const before = await look();
  writeFileSync(`${fleet.cli.cwd}/new`, "newer");
  const files = ["/srv/mounted", "/srv/shared"];
  const file = { ...CHANGE, files, steps: files.map((to) => ({ upload: { from: "new", to } })) };
  const { change_id } = await changeApply({ file }, fleet.context);
  equal(await look(), before.replaceAll("old", "newer"));
  equal(states(await changeRollback({ change_id }, fleet.context)), "rolled_back");
  equal(await look(), before);
});

const UNWRITABLE = {
  "read-only": `mount -n --bind -o ro "$0" "$0"`,
  full:
    `cp -a "$0" "$0.copy"; mount -nt tmpfs -o size=1m,mode=700 tmpfs "$0"; cp -a "$0.copy/." "$0"
head -c 1m /dev/zero >"$0/filler" 2>/dev/null || :`,
};

for (const [name, script] of Object.entries(UNWRITABLE)) {
  rootTest(`a rollback and a job's stop run when the store is ${name}`, async () => {
    await using fleet = await startFleet(1);
    const { cli, hosts: [host], context } = fleet;
    const { change_id } = await changeApply({ file: CHANGE }, context);
    const { job_id } = await jobStart({ vps: "web1", command: "sleep 300" }, context);
    const command = [
      "unshare",
      "-m",
      "sh",
      "-ec",
      `${script}\nexec "$@"`,
      cli.store,
      ...FROM_SOURCE,
    ];
    const stopped = await cli.run(["job", "stop", job_id], { command });
    equal(stopped.json?.state, "stopped", stopped.stderr);
    match(stopped.stderr, /not recorded/);
    const undone = await cli.run(["change", "rollback", change_id], { command });
    equal(undone.json?.state, "rolled_back", undone.stderr);
    equal(host.read("app.conf"), "workers=2\n");
  });
}
