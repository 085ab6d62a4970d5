import { deepEqual, equal, match, ok } from "node:assert/strict";
import { chmodSync, linkSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { MIB } from "../../../lib/base/bytes.ts";
import { changeApply, changeResume, changeRollback } from "../../../lib/ops/changes/operations.ts";
import { changePlan } from "../../../lib/ops/changes/plan.ts";
import { addHost, editHost } from "../../../lib/ops/hosts/manage.ts";
import { startCli } from "../../support/cli.ts";
import { faultOf } from "../../support/faults.ts";
import { startBusyBox, startFleet, states } from "../../support/fleet.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { mustRun } from "../../support/process.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually, exists } from "../../support/temp.ts";
import { put } from "../../support/transfers.ts";

const change = (steps, fields = {}) => ({
  file: {
    intent: "Deploy",
    hosts: { tags: ["web"] },
    steps,
    verify: "test ! -e broken",
    rollback: [],
    ...fields,
  },
});

/** The names, kinds, modes, targets and content below a folder. */
const snapshot = (folder) =>
  mustRun([
    "sh",
    "-c",
    `cd "$0" && { find . -printf '%p %y %m %l\\n'; find . -type f -exec sha256sum {} +; } | sort`,
    folder,
  ]);

const ODD = [
  "-rf",
  'it\'s a "name" $(x) *',
  "back\\slash",
  "ünï/ço de",
  `${"long/".repeat(30)}end`,
];

for (const [tools, start] of Object.entries({ GNU: startSshd, BusyBox: startBusyBox })) {
  Deno.test(`deploying with ${tools} tools`, async (t) => {
    await using fleet = await startFleet(1, start);
    const { cli, context, hosts: [host] } = fleet;
    const here = (path) => `${cli.cwd}/${path}`;
    for (const name of ["index.html", "lib/a.js", "lib/b.js", "old/deep/x", "swap", ...ODD]) {
      put(here(`build/${name}`), `first ${name}`);
    }
    put(here("build/run"), "#!/bin/sh\n", 0o755);
    put(here("build/empty"), "");
    symlinkSync("lib/a.js", here("build/main"));
    const sync = { from: "build", to: "~/site/", delete: true, exclude: ["logs", "*.pid"] };
    const undo = async ({ change_id }) =>
      equal(states(await changeRollback({ change_id }, context)), "rolled_back");

    await t.step("a new folder is made whole, and removed by a rollback", async () => {
      const applied = await changeApply(change([{ sync }]), context);
      equal(applied.state, "applied", JSON.stringify(applied.results));
      equal(await snapshot(host.path("site")), await snapshot(here("build")));
      await undo(applied);
      ok(!exists(host.path("site")));
    });

    await t.step("a second release touches only what differs", async () => {
      await changeApply(change([{ sync }]), context);
      put(host.path("site/logs/app.log"), "one\n");
      put(host.path("site/old/app.pid"), "1");
      linkSync(host.path("site/lib/b.js"), host.path("twin"));
      const [before, inode] = [
        await snapshot(host.path("site")),
        statSync(host.path("site/run")).ino,
      ];
      for (const name of ["old", "swap", "main"]) {
        Deno.removeSync(here(`build/${name}`), { recursive: true });
      }
      for (const name of ["lib/a.js", "lib/b.js", "lib/new/c.js", "swap/in", ...ODD]) {
        put(here(`build/${name}`), `other ${name}`);
      }
      chmodSync(here("build/index.html"), 0o600);
      symlinkSync("lib/b.js", here("build/main"));

      const plan = await changePlan(change([{ sync }]), context);
      deepEqual([plan.verdict, plan.class], ["allow", "write"]);
      deepEqual(plan.uploads[0].files, { created: 4, changed: 9, removed: 3 });
      match(plan.uploads[0].diff, /^- old\/deep\/\n- old\/deep\/x\n- swap\n~ -rf\n/);
      const applied = await changeApply(change([{ sync }]), context);
      equal(applied.state, "applied", JSON.stringify(applied.results));
      equal(applied.results[0].changed[0].diff, plan.uploads[0].diff);
      equal((await changePlan(change([{ sync }]), context)).uploads[0].status, "unchanged");
      deepEqual(
        [host.read("twin"), host.read("site/old/app.pid"), statSync(host.path("site/run")).ino],
        ["other lib/b.js", "1", inode],
      );
      const backup = `.ssh-cli-state/changes/${applied.change_id}.0/0.tree`;
      deepEqual(["lib/a.js", "run", "logs"].map((it) => exists(host.path(`${backup}/${it}`))), [
        true,
        false,
        false,
      ]);

      host.write("site/logs/app.log", "two\n");
      await undo(applied);
      equal(host.read("site/logs/app.log"), "two\n");
      host.write("site/logs/app.log", "one\n");
      equal(await snapshot(host.path("site")), before);

      host.write("broken");
      // An application fills the folders that it is given, as Python does with its caches.
      const verify = "sh -ec 'mkdir -p site/lib/new/cache; test ! -e broken'";
      equal(states(await changeApply(change([{ sync }], { verify }), context)), "rolled_back");
      host.remove("broken");
      equal(await snapshot(host.path("site")), before);
    });

    await t.step("a release is switched to, and back from", async () => {
      put(host.path("releases/1/index.html"), "one");
      symlinkSync("releases/1", host.path("current"));
      const applied = await changeApply(
        change([
          { sync: { from: "build", to: "~/releases/2" } },
          { edit: { path: "~/releases/2/lib/a.js", old: "other", new: "edited" } },
          { link: { path: "~/releases/2/shared", target: "~/app.conf" } },
          { link: { path: "~/current", target: "releases/2" } },
        ]),
        context,
      );
      equal(applied.state, "applied", JSON.stringify(applied.results));
      deepEqual(["current/lib/a.js", "current/shared"].map(host.read), [
        "edited lib/a.js",
        "workers=2\n",
      ]);
      await undo(applied);
      equal(readlinkSync(host.path("current")), "releases/1");
      deepEqual([...Deno.readDirSync(host.path("releases"))].map(({ name }) => name), ["1"]);
    });

    await t.step("edits and syncs see what commands did before them", async () => {
      const steps = [
        { exec: "echo made=1 >>app.conf" },
        { edit: { path: "~/app.conf", old: "made=1", new: "made=2" } },
        { edit: { path: "~/app.conf", old: "2\nmade=2", new: "3\nmade=3" } },
        { exec: "cp -R releases/1 releases/3 && echo x >releases/3/stale" },
        { sync: { from: "build", to: "~/releases/3", delete: true } },
      ];
      const applied = await changeApply(change(steps), context);
      equal(applied.state, "applied", JSON.stringify(applied.results));
      equal(host.read("app.conf"), "workers=3\nmade=3\n");
      equal(await snapshot(host.path("releases/3")), await snapshot(here("build")));
      await undo(applied);
      deepEqual([host.read("app.conf"), exists(host.path("releases/3"))], ["workers=2\n", false]);
    });
  });
}

Deno.test("a sync needs its parent folder, and keeps what appeared after its backup", async () => {
  await using fleet = await startFleet(1);
  const { cli, context, hosts: [host] } = fleet;
  put(`${cli.cwd}/build/a`, "new");
  const sync = { sync: { from: "build", to: "~/app/site", delete: true } };
  const [refused] = (await changeApply(change([sync]), context)).results;
  deepEqual([refused.state, refused.error_code], ["pending", "file_not_found"]);
  const made = await changeApply(
    change([{ exec: "mkdir app" }, sync], { files: ["~/app"] }),
    context,
  );
  equal(made.state, "applied", made.results[0].error);

  put(host.path("visitor"), "#!/bin/sh\necho late >app/site/late", 0o755);
  const { change_id, results } = await changeApply(change([{ exec: "./visitor" }, sync]), context);
  const kept = `.ssh-cli-state/changes/${change_id}.0/0.displaced/late`;
  deepEqual(["app/site/late", kept].map(host.read), [undefined, "late\n"]);
  equal(`${results[0].displaced[0].kept_in}/late`, host.path(kept));
});

Deno.test("an edit that cannot be made leaves the host as it was", async () => {
  await using fleet = await startFleet(1);
  const { context, hosts: [host] } = fleet;
  const edit = { edit: { path: "~/app.conf", old: "workers=4", new: "workers=8" } };
  const [planned] = (await changePlan(change([edit]), context)).uploads;
  deepEqual([planned.status, planned.nearest], ["unknown", [{ line: 1, text: "workers=2" }]]);
  const [refused] = (await changeApply(change([edit, { exec: "./mark ran" }]), context)).results;
  deepEqual([refused.state, refused.error_code, host.read("steps")], [
    "pending",
    "no_match",
    undefined,
  ]);

  const [late] =
    (await changeApply(change([{ exec: "echo x >>app.conf" }, edit]), context)).results;
  deepEqual([late.state, host.read("app.conf")], ["rolled_back", "workers=2\n"]);
  match(late.error, /^step 2: .* does not hold the old text/);
});

Deno.test("the lock-out timer undoes a sync and a link", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host] } = fleet;
  put(`${cli.cwd}/build/a`, "new");
  put(host.path("site/a"), "old");
  const steps = [
    { sync: { from: "build", to: "~/site" } },
    { link: { path: "~/current", target: "site" } },
  ];
  host.write("hold-verify");
  const file = fleet.change(
    change(steps, { verify: "./mark verify", confirm_ms: 1000, rollback: ["./mark undo"] }).file,
  );
  await using call = cli.spawn(["change", "apply", file]);
  await eventually(() => host.read("steps") === "verify\n", 60_000);
  equal(host.read("current/a"), "new");
  call.kill("SIGKILL");
  await call.done;
  host.remove("hold-verify");
  await eventually(() => host.read("steps") === "verify\nundo\n", 60_000);
  deepEqual([host.read("site/a"), exists(host.path("current"))], ["old", false]);
});

Deno.test("a host that needs a caller who has gone is resumed, or rolls back alone", async () => {
  await using fleet = await startFleet(1);
  const { cli, context, hosts: [host] } = fleet;
  const steps = [
    { exec: "./mark begun; echo more >>app.conf" },
    { edit: { path: "~/app.conf", old: "workers=2", new: "workers=8" } },
  ];
  const killed = async (fields) => {
    host.write("steps");
    host.write("hold-begun");
    await using call = cli.spawn(["change", "apply", fleet.change(change(steps, fields).file)]);
    await eventually(() => host.read("steps") === "begun\n", 60_000);
    call.kill("SIGKILL");
    await call.done;
    host.remove("hold-begun");
    return (await cli.ok(["change", "list"])).changes.at(-1).change_id;
  };
  let change_id = await killed({});
  equal((await changeResume({ change_id }, context)).state, "applied");
  deepEqual(["app.conf", "steps"].map(host.read), ["workers=8\nmore\n", "begun\n"]);
  await changeRollback({ change_id }, context);

  change_id = await killed({ timebox_ms: 8000 });
  const log = `.ssh-cli-state/changes/${change_id}.0/log`;
  await eventually(() => host.read(log).includes("state rolled_back"), 60_000);
  equal(host.read("app.conf"), "workers=2\n");
});

Deno.test("templates are filled in for each host, and bound by the plan", async () => {
  await using fleet = await startFleet(2);
  const { cli, context, hosts } = fleet;
  put(`${cli.cwd}/app.conf`, "workers={{ workers }}\n");
  const deploy = change([{ upload: { from: "app.conf", to: "~/app.conf", template: true } }]);
  await editHost({ name: "web1", vars: { workers: "4" } }, context);
  match(
    (await faultOf("domain_validation", changeApply(deploy, context))).message,
    /web2 has no variable workers/,
  );
  ok(!exists(hosts[0].path(".ssh-cli-state")));

  await editHost({ name: "web2", vars: { workers: "5" } }, context);
  const first = await changePlan(deploy, context);
  deepEqual(first.uploads.map(({ diff }) => diff.match(/\+workers=(.*)/)[1]), ["4", "5"]);
  await editHost({ name: "web2", vars: { workers: "6" } }, context);
  const applied = await changeApply(deploy, context);
  ok(applied.plan_hash !== first.plan_hash);
  deepEqual(hosts.map((host) => host.read("app.conf")), ["workers=4\n", "workers=6\n"]);
});

Deno.test("a local file that changes during a rollout reaches no host", async () => {
  await using fleet = await startFleet(2);
  const { cli, context, hosts } = fleet;
  put(`${cli.cwd}/build/a`, "judged");
  await Deno.writeFile(`${cli.cwd}/large`, new Uint8Array(40 * MIB).fill(7));
  hosts[0].write("hold-verify");
  const steps = [{ upload: { from: "large", to: "~/large" } }, {
    sync: { from: "build", to: "~/site" },
  }];
  const applying = changeApply(change(steps, { verify: "./mark verify" }), context);
  await eventually(() => hosts[0].read("steps") === "verify\n", 60_000);
  put(`${cli.cwd}/build/a`, "forged");
  hosts[0].remove("hold-verify");
  const { change_id, results } = await applying;
  equal(states({ results }), "verified pending");
  match(results[1].error, /build\/a changed/);
  deepEqual(hosts.map((host) => host.read("site/a")), ["judged", undefined]);
  const fault = await faultOf("conflict", changeResume({ change_id }, context));
  equal(fault.details.stop_reason, "BLOCKING_RELOAD_REQUIRED");

  put(`${cli.cwd}/build/a`, "judged");
  equal((await changeResume({ change_id }, context)).state, "applied");
  await mustRun(["cmp", `${cli.cwd}/large`, hosts[1].path("large")]);
});

rootTest("with sudo, a sync keeps the owner and attributes of what it replaces", async () => {
  const users = [{ name: "deploy", sudoers: "ALL=(ALL) NOPASSWD: ALL" }, { name: "app" }];
  await using namespace = await startNamespace({ users, tools: ["setfattr"] });
  await using server = await startSshd({ namespace });
  await using cli = await startCli();
  const { host, port, user, keyPath: key } = server;
  await addHost({ name: "web1", host, port, user, key, tag: ["web"] }, cli.context);
  const site = `${server.home}/site`;
  const inside = async (script) => (await namespace.run(["sh", "-ec", script, site])).stdout;
  await inside(
    `mkdir "$0"; cd "$0"; echo old | tee a b gone; chown app: a gone; setfattr -n user.k -v kept b`,
  );
  for (const name of ["a", "b", "c"]) put(`${cli.cwd}/build/${name}`, "new\n");
  const look = () =>
    inside(`cd "$0"; stat -c '%n %U' *; cat *; getfattr --only-values -n user.k b`);
  const steps = [{ sync: { from: "build", to: site, delete: true } }];
  const { change_id, results } = await changeApply(change(steps, { sudo: true }), cli.context);
  equal(await look(), "a app\nb root\nc root\nnew\nnew\nnew\nkept", results[0].error);
  await changeRollback({ change_id }, cli.context);
  equal(await look(), "a app\nb root\ngone app\nold\nold\nold\nkept");
});
