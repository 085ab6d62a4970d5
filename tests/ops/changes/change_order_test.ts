import { deepEqual, equal, match, ok } from "node:assert/strict";
import { symlinkSync } from "node:fs";
import {
  changeApply,
  changeResume,
  changeRollback,
  changeStatus,
} from "../../../lib/ops/changes/operations.ts";
import { CHANGE, startFleet, states } from "../../support/fleet.ts";
import { exists } from "../../support/temp.ts";
import { put } from "../../support/transfers.ts";

const release = (number: number, names: string[]) => ({
  file: {
    intent: `Release ${number}`,
    hosts: { names },
    steps: [
      { sync: { from: "dist", to: `~/releases/${number}` } },
      { link: { path: "~/current", target: `releases/${number}` } },
    ],
    verify: "test -e current/index",
    rollback: ["./mark undo"],
  },
});

Deno.test("a host is not rolled back under a later change to the same paths", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts, context } = fleet;
  for (const host of hosts) {
    put(host.path("releases/41/index"), "41");
    symlinkSync("releases/41", host.path("current"));
  }
  const apply = async (number: number, ...names: string[]) => {
    put(`${cli.cwd}/dist/index`, `${number}`);
    return (await changeApply(release(number, names), context)).change_id;
  };
  const rollBack = async (change_id: string) =>
    states(await changeRollback({ change_id }, context));
  const served = () => hosts.map((host) => host.read("current/index"));
  const [a, b, c] = [
    await apply(42, "web1", "web2"),
    await apply(43, "web2"),
    await apply(44, "web2"),
  ];
  await changeApply({ file: CHANGE }, context);

  const { error } = await cli.fails("conflict", ["change", "rollback", b]);
  equal(error.message, `web2: not rolled back: the later change ${c} also declares ~/current`);
  equal((await changeStatus({ change_id: b }, context)).state, "applied");

  const { json } = await cli.fails("conflict", ["change", "rollback", a]);
  equal(states(json), "rolled_back verified");
  match(json.results[1].suggestion, new RegExp(`rollback ${c}\`, then .*rollback ${b}\``));
  deepEqual(served(), ["41", "44"]);
  ok(exists(hosts[1].path("releases/42")) && !hosts[1].read("steps")!.includes("undo"));

  deepEqual([await rollBack(c), await rollBack(b)], ["rolled_back", "rolled_back"]);
  deepEqual(served(), ["41", "42"]);
  equal(await rollBack(a), "rolled_back rolled_back");
  deepEqual(served(), ["41", "41"]);
});

Deno.test("the later change is the one that reached the host last", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts: [, host], context } = fleet;
  await host.stop();
  const older = await changeApply({ file: CHANGE }, context);
  await host.restart();
  const steps = [{ exec: "echo workers=4 >~/app.conf" }];
  const younger = await changeApply(
    { file: { ...CHANGE, hosts: { names: ["web2"] }, steps } },
    context,
  );
  equal((await changeResume({ change_id: older.change_id }, context)).state, "applied");
  await cli.fails("conflict", ["change", "rollback", younger.change_id]);
  for (const { change_id } of [older, younger]) await cli.ok(["change", "rollback", change_id]);
  equal(host.read("app.conf"), "workers=2\n");
});

Deno.test("a later change holds neither what it restored nor a file in a folder that it declares", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  put(host.path("conf/a"), "old\n");
  const file = { ...CHANGE, files: ["~/conf/a"], steps: [{ exec: "echo new >conf/a" }] };
  const { change_id } = await changeApply({ file }, context);
  const failed = await changeApply(
    { file: { ...file, verify: "test -e no", rollback: ["false"] } },
    context,
  );
  equal(states(failed), "rollback_failed");
  const made = { ...CHANGE, files: ["~/conf"], steps: [{ exec: "cp app.conf ~/conf" }] };
  equal((await changeApply({ file: made }, context)).state, "applied");
  equal(states(await changeRollback({ change_id }, context)), "rolled_back");
  equal(host.read("conf/a"), "old\n");
});
