import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { changeApply, changeRollback, changeStatus } from "../../../lib/ops/changes/operations.ts";
import { CHANGE, startBusyBox, startFleet, states } from "../../support/fleet.ts";
import { allowAll } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { put } from "../../support/transfers.ts";

for (const [tools, start] of Object.entries({ GNU: startSshd, BusyBox: startBusyBox })) {
  Deno.test(`displaced files are named, and outlast pruning, with ${tools} tools`, async () => {
    await using fleet = await startFleet(1, start);
    const { cli, hosts: [host], context } = fleet;
    put(host.path("shared/old"), "old");
    put(host.path("application"), "#!/bin/sh\necho theirs >shared/upload; exit 1", 0o755);
    const steps = [{ exec: "cp app.conf shared" }];
    const file = { ...CHANGE, files: ["~/shared"], steps, verify: "./application" };
    const { change_id, results } = await changeApply({ file }, context);
    const slot = host.path(`.ssh-cli-state/changes/${change_id}.0`);
    const displaced = [{ path: "~/shared", kept_in: `${slot}/0.displaced` }];
    deepEqual(results[0].displaced, displaced);
    deepEqual((await changeStatus({ change_id }, context)).results[0].displaced, displaced);
    const { screen } = await cli.terminal(["change", "status", change_id]);
    match(screen, /files that others wrote:\s+~\/shared on web1: kept in \S+0\.displaced/);

    for (const name of readdirSync(slot)) utimesSync(`${slot}/${name}`, 1e9, 1e9);
    await changeApply({ file: CHANGE }, context);
    deepEqual(readdirSync(slot).sort(), ["0.displaced", "log"]);
    equal(readFileSync(`${slot}/0.displaced/upload`, "utf8"), "theirs\n");
  });

  Deno.test(`what others wrote during a verified change is kept, with ${tools} tools`, async () => {
    await using fleet = await startFleet(1, start);
    const { cli, hosts: [host], context } = fleet;
    put(host.path("shared/log"), "old\n");
    put(
      host.path("application"),
      "#!/bin/sh\necho theirs | tee -a shared/log >shared/upload",
      0o755,
    );
    put(`${cli.cwd}/page`, "new\n");
    const steps = [{ exec: "cp app.conf shared" }, {
      upload: { from: "page", to: "~/shared/page" },
    }];
    const file = { ...CHANGE, files: ["~/shared"], steps, verify: "./application" };
    const { change_id, results: [{ changed }] } = await changeApply({ file }, context);
    equal(changed.filter(({ path }) => path.endsWith("/page")).length, 1);
    const { results: [{ state, displaced }] } = await changeRollback({ change_id }, context);
    deepEqual([state, readdirSync(host.path("shared"))], ["rolled_back", ["log"]]);
    const kept = (name) => readFileSync(`${displaced[0].kept_in}/${name}`, "utf8");
    deepEqual([kept("upload"), kept("log")], ["theirs\n", "old\ntheirs\n"]);
  });

  Deno.test(`a folder's conflict names what is in the way, with ${tools} tools`, async () => {
    await using fleet = await startFleet(1, start);
    const { cli, hosts: [host], context } = fleet;
    put(`${cli.cwd}/dist/lib/a`, "new");
    const sync = async (to: string) => {
      const file = { ...CHANGE, files: [to], steps: [{ sync: { from: "dist", to } }] };
      const { change_id } = await changeApply({ file }, context);
      return async () => (await changeRollback({ change_id }, context)).results[0];
    };

    let rollBack = await sync("~/release");
    const odd = "release/lib/x\\nstate verified";
    for (const name of ["release/uploads/u1", odd]) put(host.path(name), "theirs");
    const first = await rollBack();
    deepEqual([first.state, first.in_the_way], ["conflict", [
      `~/${odd}`,
      "~/release/uploads",
      "~/release/uploads/u1",
    ]]);
    match(first.error!, /in the way: .*uploads\/u1$/);
    for (let n = 0; n < 30; n++) host.write(`release/uploads/more${n}`);
    const second = await rollBack();
    equal(second.in_the_way!.length, 20);
    match(second.error!, / and more$/);
    for (const name of ["release/uploads", odd]) host.remove(name);
    const last = await rollBack();
    deepEqual([last.state, last.in_the_way], ["rolled_back", undefined]);

    put(host.path("site/lib/a"), "old");
    rollBack = await sync("~/site");
    for (const name of ["site/lib/a", "site/lib/unrelated"]) host.write(name, "theirs");
    deepEqual((await rollBack()).in_the_way, ["~/site/lib/a"]);
    host.write("site/lib/a", "new");
    equal((await rollBack()).state, "rolled_back");
  });
}

Deno.test("a rollback names the steps that ran, and that restoring files does not undo", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  await allowAll(cli);
  for (const name of ["psql", "nginx"]) put(host.path(`bin/${name}`), "#!/bin/sh\n", 0o755);
  host.write(".bashrc", "PATH=$HOME/bin:$PATH\n");
  const steps = [
    "sed -i s/2/8/ ~/app.conf",
    "cat app.conf",
    "nginx -t && nginx -s reload",
    `psql app -c "alter role deploy password 'Winter2027xQ'"`,
    "./mark migrate; test ! -e broken",
    "./mark last",
  ].map((exec) => ({ exec }));
  const numbers = ({ results }) => results[0].side_effects?.map(({ step }) => step);
  const file = fleet.change({ steps, rollback: [] });

  const applied = await changeApply({ file }, context);
  equal(numbers(applied), undefined);
  deepEqual(numbers(await changeRollback({ change_id: applied.change_id }, context)), [4, 5, 6]);

  host.write("broken");
  const { json, error } = await cli.fails("validation_failed", ["change", "apply", file]);
  deepEqual([states(json), numbers(json)], ["rolled_back", [4, 5]]);
  match(error.suggestion, /does not undo step 4, 5/);
  const { screen } = await cli.terminal(["change", "status", json.change_id]);
  match(screen, /does not undo these steps on web1.*\s+4\. psql app/);
  const record = readFileSync(`${cli.store}/changes/${json.change_id}.jsonl`, "utf8");
  ok(!(JSON.stringify(json) + screen + record).includes("Winter2027xQ"));
});
