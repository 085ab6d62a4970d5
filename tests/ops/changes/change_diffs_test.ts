import { deepEqual, equal, match, ok } from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { changeApply, changeRollback } from "../../../lib/ops/changes/operations.ts";
import { exec } from "../../../lib/ops/exec/exec.ts";
import { report } from "../../../lib/ops/report/report.ts";
import { CHANGE, startBusyBox, startFleet, states } from "../../support/fleet.ts";
import { allowAll } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually } from "../../support/temp.ts";
import { put } from "../../support/transfers.ts";

Deno.test("a plan lists its steps, with their secrets masked", async () => {
  await using fleet = await startFleet(1);
  const link = { path: "~/current", target: "releases/1" };
  const file = fleet.change({
    steps: [{ link }, { exec: "./mark a --password=Winter2027xQ\n./mark b" }],
  });
  const { steps, verify, rollback } = await fleet.cli.ok(["change", "plan", file]);
  deepEqual([steps, verify, rollback], [
    [
      { step: 1, kind: "link", path: "~/current" },
      { step: 2, kind: "exec", command: "./mark a --password=***\n./mark b" },
    ],
    CHANGE.verify,
    CHANGE.rollback,
  ]);
  const { screen } = await fleet.cli.terminal(["change", "plan", file]);
  match(screen, /1\. link: ~\/current\s+2\. exec: \.\/mark a \S+\s+\.\/mark b\s+verify: /);
});

for (const [tools, start] of Object.entries({ GNU: startSshd, BusyBox: startBusyBox })) {
  Deno.test(`what commands did to declared files is shown, with ${tools} tools`, async () => {
    await using fleet = await startFleet(1, start);
    const { hosts: [host], context } = fleet;
    await allowAll(fleet.cli);
    for (const name of ["conf/gone", "same/a", "target"]) put(host.path(name), "old\n");
    symlinkSync("target", host.path("link"));
    const file = {
      ...CHANGE,
      files: ["~/app.conf", "~/conf", "~/conf/gone", "~/link", "~/same"],
      steps: [
        { edit: { path: "~/app.conf", old: "=2", new: "=4" } },
        { exec: "sed -i s/4/8/ app.conf; echo new >link; rm conf/gone; cp target conf" },
        { exec: "echo password=Winter2027xQ >>app.conf" },
      ],
    };
    const { change_id, results: [{ changed, error }] } = await changeApply({ file }, context);
    deepEqual(changed?.map(({ kind, path }) => [kind, path]), [
      ["modified", host.path("app.conf")],
      ["deleted", host.path("conf/gone")],
      ["created", host.path("conf/target")],
      ["modified", host.path("target")],
    ], error);
    match(changed[0].diff!, /\n-workers=2\n\+workers=8\n\+password=/);
    match(changed[3].diff!, /\n-old\n\+new\n/);
    const { rollouts } = await report({}, context);
    equal(rollouts[0].changed![0].diff, changed[0].diff);
    ok(!JSON.stringify([changed, rollouts]).includes("Winter2027xQ"));
    equal(states(await changeRollback({ change_id }, context)), "rolled_back");
    deepEqual(["app.conf", "conf/gone", "target"].map(host.read), [
      "workers=2\n",
      "old\n",
      "old\n",
    ]);
  });
}

Deno.test("diffs are bounded, and there is none of a file that may not be read", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  put(host.path(".aws/credentials"), "old\n");
  symlinkSync(".aws", host.path("folder"));
  put(
    host.path("tool"),
    "#!/bin/sh\necho new >folder/credentials; mkdir many; cd many; touch $(seq 60)",
    0o755,
  );
  const file = {
    ...CHANGE,
    files: ["~/folder/credentials", "~/many"],
    steps: [{ exec: "./tool" }],
  };
  const [{ changed, changed_omitted }] = (await changeApply({ file }, context)).results;
  deepEqual(changed![0], { path: host.path(".aws/credentials"), kind: "modified" });
  deepEqual([changed!.length, changed_omitted], [50, 12]);
});

Deno.test("a host that finished alone gives its diffs to the resume, except of later work", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts: [host], context } = fleet;
  const file = fleet.change({
    files: ["~/notes"],
    steps: [{ edit: { path: "~/app.conf", old: "=2", new: "=8" } }, { exec: "echo ours >notes" }],
  });
  host.write("hold-verify");
  await using call = cli.spawn(["change", "apply", file]);
  await eventually(() => host.read("steps") === "verify\n", 60_000);
  call.kill("SIGKILL");
  await call.done;
  host.remove("hold-verify");
  const [{ change_id }] = (await cli.ok(["change", "list"])).changes;
  const log = `.ssh-cli-state/changes/${change_id}.0/log`;
  await eventually(() => host.read(log)!.includes("state verified"), 60_000);
  host.write("notes", "theirs\n");

  const [edited, notes] = (await changeApply({ file }, context)).results[0].changed!;
  match(edited.diff!, /\n-workers=2\n\+workers=8\n/);
  deepEqual(notes, { path: host.path("notes"), kind: "created" });
  const { rollouts: [{ changed }] } = await report({}, context);
  deepEqual(new Set(changed!.flatMap(({ hosts }) => hosts)), new Set(["web1", "web2"]));
});

Deno.test("a symlink's file has a diff, unless the symlink has the name of a secret", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context, cli } = fleet;
  await allowAll(cli);
  for (const [link, target] of [["enabled", "available"], [".env", "production"]]) {
    host.write(target, "plain words\n");
    symlinkSync(target, host.path(link));
  }
  const diffsOf = async (link) => {
    const command = `echo more >>~/${link}`;
    const file = fleet.change({ files: [`~/${link}`], steps: [{ exec: command }], verify: "cd ~" });
    const { results: [row] } = await changeApply({ file }, context);
    const { changed } = await exec({ vps: "web1", command }, context);
    return [...row.changed, ...changed].map(({ diff }) => diff?.includes("plain words"));
  };
  deepEqual(await diffsOf("enabled"), [true, true]);
  deepEqual(await diffsOf(".env"), [undefined, undefined]);

  put(host.path("app/own"), "");
  symlinkSync("../production", host.path("app/.env"));
  put(`${cli.cwd}/env`, "new\n");
  const steps = [{ upload: { from: "env", to: "~/app/.env" } }, { exec: "cp app.conf app" }];
  const file = { ...CHANGE, files: ["~/app"], steps, verify: "cd ~" };
  const { state, results } = await changeApply({ file }, context);
  deepEqual([state, JSON.stringify(results).includes("plain words")], ["applied", false]);
});
