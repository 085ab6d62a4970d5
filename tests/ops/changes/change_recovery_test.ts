import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { sleep } from "../../../lib/base/abortable.ts";
import { next } from "../../../lib/ops/board/next.ts";
import {
  changeApply,
  changeResume,
  changeRollback,
  changeStatus,
} from "../../../lib/ops/changes/operations.ts";
import { planHash } from "../../../lib/ops/changes/record.ts";
import { listChanges } from "../../../lib/ops/changes/summary.ts";
import { halt, resume } from "../../../lib/gate/halt.ts";
import { addHost, editHost } from "../../../lib/ops/hosts/manage.ts";
import type { ChangeFile } from "../../../schemas/change_file.ts";
import { startCli } from "../../support/cli.ts";
import { CHANGE, startFleet, states } from "../../support/fleet.ts";
import { later } from "../../support/gate.ts";
import { startRelay } from "../../support/relay.ts";
import { eventually } from "../../support/temp.ts";

type Fleet = Awaited<ReturnType<typeof startFleet>>;

/** Starts `change apply`, and returns once a host is held at one of its marks. */
async function applyUntil(fleet: Fleet, at: number, mark: string, fields?: Partial<ChangeFile>) {
  const host = fleet.hosts[at];
  host.write(`hold-${mark}`);
  const call = fleet.cli.spawn(["change", "apply", fleet.change(fields)]);
  await eventually(() => host.read("steps")?.endsWith(`${mark}\n`) === true, 60_000);
  const { change_id } = listChanges({}, fleet.context).at(-1)!;
  return {
    ...call,
    ref: { change_id },
    release: () => host.remove(`hold-${mark}`),
    crash: () => (call.kill("SIGKILL"), call.done),
  };
}

for (const [phase, at, mark] of [["step", 0, "reload"], ["verify", 1, "verify"]] as const) {
  Deno.test(`killed in a ${phase}, a change resumes, and no step runs twice`, async () => {
    await using fleet = await startFleet(3);
    await using call = await applyUntil(fleet, at, mark, { wave: 1 });
    equal((await changeStatus(call.ref, fleet.context)).state, "running");
    await call.crash();
    const status = await fleet.cli.ok(["change", "status", call.ref.change_id]);
    deepEqual([status.state, status.results[at].state], ["stopped", "running"]);
    appendFileSync(`${fleet.cli.store}/changes/${call.ref.change_id}.jsonl`, '\n{"at":"20');

    const resumed = changeResume(call.ref, fleet.context);
    call.release();
    equal(states(await resumed), "verified verified verified");
    for (const host of fleet.hosts) equal(host.read("steps"), "reload\nverify\n");
  });
}

Deno.test("killed while it logs in, a change resumes; a repeated apply goes on with it", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts, context } = fleet;
  await using relay = await startRelay({ to: hosts[1] });
  await editHost({ name: "web2", port: relay.port }, context);
  relay.freeze();
  await using call = cli.spawn(["change", "apply", fleet.change()]);
  await eventually(() => relay.connections > 0, 60_000);
  call.kill("SIGKILL");
  await call.done;
  const [{ change_id, results }] = listChanges({}, context);
  equal(states({ results }), "verified unknown");
  relay.thaw();
  equal(states(await changeStatus({ change_id }, context)), "verified pending");

  await hosts[1].stop();
  const { error } = await cli.fails("partial_failure", ["change", "resume", change_id]);
  deepEqual([error.retryable, error.change_id], [false, change_id]);
  await hosts[1].restart();
  const repeated = await changeApply({ file: "change.yaml" }, context);
  deepEqual([repeated.change_id, repeated.state], [change_id, "applied"]);
  for (const host of hosts) equal(host.read("steps"), "reload\nverify\n");
});

Deno.test("killed in a step, a change rolls back without waiting for it", async () => {
  await using fleet = await startFleet(3);
  await using call = await applyUntil(fleet, 1, "reload", { wave: 1 });
  await call.crash();
  equal(states(await changeRollback(call.ref, fleet.context)), "rolled_back rolled_back pending");
  deepEqual(fleet.hosts.map((host) => host.read("app.conf")! + host.read("steps")), [
    "workers=2\nreload\nverify\nundo\n",
    "workers=2\nreload\nundo\n",
    "workers=2\nundefined",
  ]);
});

Deno.test("killed in a rollback, the host finishes it alone", async () => {
  await using fleet = await startFleet(2);
  fleet.hosts[0].write("broken");
  await using call = await applyUntil(fleet, 0, "undo");
  await call.crash();
  call.release();
  const result = await changeResume(call.ref, fleet.context);
  deepEqual([result.state, states(result)], ["failed", "rolled_back pending"]);
  equal(fleet.hosts[0].read("steps"), "reload\nverify\nundo\n");
});

for (
  const [mark, state, steps] of [
    ["reload", "rolled_back", "reload\nundo\n"],
    ["verify", "verified", "reload\nverify\nverify\n"],
    ["undo", "rollback_failed", "reload\nverify\nundo\n"],
  ]
) {
  Deno.test(`a host that went down in ${mark} ends as ${state}, with no step repeated`, async () => {
    await using fleet = await startFleet(1);
    const [host] = fleet.hosts;
    if (mark === "undo") host.write("broken");
    await using call = await applyUntil(fleet, 0, mark);
    await host.restart();
    equal(states((await call.done).json), "unknown");
    call.release();
    equal(states(await changeResume(call.ref, fleet.context)), state);
    equal(host.read("steps"), steps);
    equal(host.read("app.conf"), state === "verified" ? "workers=8\n" : "workers=2\n");
  });
}

Deno.test("Ctrl-C stops the step, and the rollback keeps what it displaces", async () => {
  await using fleet = await startFleet(2);
  const [host] = fleet.hosts;
  await using call = await applyUntil(fleet, 0, "reload");
  call.kill("SIGINT");
  const { code, json } = await call.done;
  deepEqual([code, states(json)], [130, "unknown pending"]);
  host.write("app.conf", "theirs\n");
  equal(states(await changeRollback(call.ref, fleet.context)), "rolled_back pending");
  equal(host.read("app.conf"), "workers=2\n");
  const kept = `.ssh-cli-state/changes/${call.ref.change_id}.0/0.displaced`;
  equal(host.read(kept), "theirs\n");
  deepEqual((await changeStatus(call.ref, fleet.context)).results[0].displaced, [
    { path: "~/app.conf", kept_in: host.path(kept) },
  ]);
});

Deno.test("a step that outlasts the timebox is stopped and rolled back", async () => {
  await using fleet = await startFleet(1);
  const [host] = fleet.hosts;
  host.write("hold-reload");
  // A busy machine may use the timebox up before the step, and then gets a longer one.
  for (let timebox_ms = 1500; !host.read("steps")?.includes("reload"); timebox_ms *= 3) {
    ok(timebox_ms < 200_000);
    host.write("steps");
    await resume(fleet.context);
    await changeApply({ file: { ...CHANGE, timebox_ms } }, fleet.context);
  }
  const [result] = listChanges({}, fleet.context).at(-1)!.results;
  deepEqual([result.state, result.error], ["rolled_back", "the timebox ran out during step 2"]);
  equal(host.read("app.conf")! + host.read("steps"), "workers=2\nreload\nundo\n");
});

Deno.test("a host whose link is lost as the timebox ends is not called untouched", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  await using relay = await startRelay({ to: host });
  await editHost({ name: host.name, port: relay.port }, context);
  host.write("hold-reload");
  const call = changeApply({ file: { ...CHANGE, timebox_ms: 6000 } }, context);
  await eventually(() => host.read("steps") === "reload\n");
  relay.freeze();
  await sleep(6200);
  relay.cut();
  const [{ state, error_code, retryable }] = (await call).results;
  deepEqual([state, error_code, retryable], ["unknown", "outcome_unknown", false]);
});

Deno.test("a jump of the clock does not use up the timebox", async () => {
  await using fleet = await startFleet(2);
  const [canary] = fleet.hosts;
  canary.write("hold-reload");
  const call = changeApply({ file: CHANGE }, fleet.context);
  await eventually(() => canary.read("steps") === "reload\n", 60_000);
  await later(3_600_000, async () => {
    canary.remove("hold-reload");
    equal(states(await call), "verified verified");
  });
});

Deno.test("a halt from another process stops a rollout before the next host", async () => {
  await using fleet = await startFleet(2);
  await using call = await applyUntil(fleet, 0, "verify");
  await fleet.cli.ok(["halt"]);
  call.release();
  const { json, error } = await call.done;
  deepEqual([error.error_code, json.state, states(json)], [
    "halted",
    "stopped",
    "verified pending",
  ]);
  await rejects(changeResume(call.ref, fleet.context), { code: "halted" });
  equal((await fleet.cli.terminal(["resume"])).code, 0);
  equal((await changeResume(call.ref, fleet.context)).state, "applied");
});

Deno.test("two rollouts cannot take one host, from one store or from two", async () => {
  await using fleet = await startFleet(2);
  const { hosts: [host], context } = fleet;
  await using other = await startCli();
  const { port, user, keyPath: key } = host;
  await addHost({ name: "alias", host: host.host, port, user, key, tag: ["web"] }, other.context);
  await using call = await applyUntil(fleet, 0, "reload");
  const message = new RegExp(`held by the change ${call.ref.change_id}`);
  const later = { ...CHANGE, hosts: { names: ["web2"] } };
  await rejects(changeApply({ file: later }, context), { code: "conflict", message });
  await rejects(changeResume(call.ref, context), { code: "conflict" });

  await call.crash();
  const refused = await changeApply({ file: CHANGE }, other.context);
  equal(states(refused), "pending");
  match(refused.results[0].error!, message);
  equal(host.read("steps"), "reload\n");
  call.release();
  await changeResume(call.ref, context);
  equal((await changeResume({ change_id: refused.change_id }, other.context)).state, "applied");
  deepEqual(readdirSync(host.path(".ssh-cli-state/held")), []);
});

Deno.test("a resume refuses other uploads or hosts, and a repeat under one key takes no step", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  const steps = [{ upload: { from: "new", to: "~/app.conf" } }, { exec: "./mark reload" }];
  const input = { file: fleet.change({ steps }), idempotency_key: "night-1" };
  writeFileSync(`${cli.cwd}/new`, "one");
  const { change_id } = await changeApply(input, context);
  const again = await changeApply(input, context);
  deepEqual([again.ok, again.change_id, host.read("steps")], [true, change_id, "reload\nverify\n"]);

  writeFileSync(`${cli.cwd}/new`, "two");
  const { error } = await cli.fails("conflict", ["change", "resume", change_id]);
  equal(error.stop_reason, "BLOCKING_RELOAD_REQUIRED");
  writeFileSync(`${cli.cwd}/new`, "one");
  ok((await changeResume({ change_id }, context)).ok);
  await editHost({ name: "web1", host: "localhost" }, context);
  await rejects(changeResume({ change_id }, context), { code: "conflict" });
});

Deno.test("a record that was edited runs nothing, by apply, resume or rollback", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts, context } = fleet;
  await hosts[1].stop();
  const { change_id } = await changeApply({ file: CHANGE }, context);
  await hosts[1].restart();
  const path = `${cli.store}/changes/${change_id}.jsonl`;
  const [first, ...rest] = readFileSync(path, "utf8").split("\n");
  const head = JSON.parse(first);
  const save = () => writeFileSync(path, [JSON.stringify(head), ...rest].join("\n"));
  head.change.steps = [{ exec: "./mark forged" }];
  head.change.rollback = ["./mark forged"];
  save();
  const damaged = { code: "config", message: /is damaged/ };
  await rejects(changeApply({ file: CHANGE }, context), damaged);
  await rejects(changeResume({ change_id }, context), damaged);
  await rejects(changeRollback({ change_id }, context), damaged);

  // A rollback passes a halt, so the host itself has to know the plan.
  head.plan_hash = await planHash(head);
  save();
  await halt({}, context);
  const { results } = await changeRollback({ change_id }, context);
  deepEqual([states({ results }), results[0].error_code], ["verified pending", "conflict"]);
  deepEqual(hosts.map((host) => host.read("steps")), ["reload\nverify\n", undefined]);

  writeFileSync(path, "{");
  equal((await next({}, context)).code, "state-unreadable");
});

Deno.test("two stores with one key do not share a change", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [{ host, port, user, keyPath: key }], context } = fleet;
  await using other = await startCli();
  await addHost({ name: "web1", host, port, user, key, tag: ["web"] }, other.context);
  await changeApply({ file: CHANGE, idempotency_key: "k" }, context);
  const file = { ...CHANGE, steps: [{ exec: "echo workers=9 >~/app.conf" }] };
  ok((await changeApply({ file, idempotency_key: "k" }, other.context)).ok);
  equal(fleet.hosts[0].read("app.conf"), "workers=9\n");
});

Deno.test("a record that cannot be written stops the next wave, and loses no result", async () => {
  await using fleet = await startFleet(2);
  await using call = await applyUntil(fleet, 0, "verify");
  const path = `${fleet.cli.store}/changes/${call.ref.change_id}.jsonl`;
  Deno.renameSync(path, `${path}.aside`);
  call.release();
  const { json, error } = await call.done;
  deepEqual([states(json), error.change_id], ["verified pending", call.ref.change_id]);
  equal(fleet.hosts[1].read("steps"), undefined);
  Deno.renameSync(`${path}.aside`, path);
  equal(states(await changeResume(call.ref, fleet.context)), "verified verified");
});
