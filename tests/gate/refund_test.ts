import { deepEqual, equal } from "node:assert/strict";
import { DAY, HOUR } from "../../lib/base/duration.ts";
import { showRequest } from "../../lib/ops/approvals/requests.ts";
import { exec } from "../../lib/ops/exec/exec.ts";
import { previewOf } from "../../lib/ops/undo/commands.ts";
import { editHost } from "../../lib/ops/hosts/manage.ts";
import { freePort } from "../support/daemon.ts";
import { faultOf } from "../support/faults.ts";
import { later, requestOf, startGate } from "../support/gate.ts";
import { enrol, writePolicy } from "../support/operator.ts";

const REMOVE = "rm -rf /srv/data";
const WEB = { tags: ["web"] };

/** Takes an action through the gate, and records for each host whether anything was sent. */
async function attempt(gate, what, input, sent: Record<string, boolean>) {
  await using pass = await gate.open(what, input);
  for (const [name, started] of Object.entries(sent)) pass.record(name, { started });
}

Deno.test("a call that cannot connect keeps its approval and its budget for the retry", async () => {
  await using gate = await startGate();
  await writePolicy(gate, "[[budgets]]\nchanges = 1");
  await editHost({ name: "db1", port: freePort(), password: "swordfish" }, gate.context);
  const oncall = await enrol(gate);
  const call = () => exec({ vps: "db1", command: REMOVE }, gate.context);
  const id = await requestOf(call());
  await oncall.approve(id);
  for (const _ of [1, 2]) await faultOf("connection_failed", call());
  equal(showRequest({ id }, gate.context).uses_left, 1);
  const effects = [{ kind: "command" as const, command: REMOVE }];
  const same = { operation: "exec", effects, preview: (whole) => previewOf(whole, effects) };
  await attempt(gate, same, { vps: "db1" }, { db1: true });
  equal(showRequest({ id }, gate.context).state, "spent");
  await gate.refuses("budget_exceeded", "touch /srv/x");
});

Deno.test("an approval stays spent unless every host is known to have got nothing", async () => {
  await using gate = await startGate();
  const oncall = await enrol(gate);
  for (const sent of [{ web1: true, web2: false }, { web1: false }, {}]) {
    await oncall.approve(await gate.asks(REMOVE, WEB));
    await attempt(gate, REMOVE, WEB, sent);
  }
  await oncall.approve(await gate.asks(REMOVE, WEB));
  {
    await using pass = await gate.open(REMOVE, WEB);
    // It is spent while the call runs, which is also what a kill leaves.
    await gate.asks(REMOVE, WEB);
    pass.record("web1", { started: true });
    for (const name of ["web1", "web2"]) pass.record(name, { started: false });
  }
  await gate.asks(REMOVE, WEB);
});

Deno.test("calls that race for a grant get back just the uses that sent nothing", async () => {
  await using gate = await startGate();
  const { id } = await (await enrol(gate)).grant({ ...WEB, class: "destructive", count: 8 });
  await Promise.all(
    [0, 1, 2, 3, 4, 5, 6, 7].map((n) => attempt(gate, REMOVE, {}, { web1: n < 3 })),
  );
  equal(showRequest({ id }, gate.context).uses_left, 5);
});

Deno.test("an approval is kept when the intent cannot be written", async () => {
  await using gate = await startGate();
  const { id } = await (await enrol(gate)).approve(await gate.asks(REMOVE));
  const journal = `${gate.store}/journal/current.jsonl`;
  await Deno.remove(journal);
  await Deno.mkdir(journal);
  await gate.refuses("cannot_write", REMOVE);
  equal(showRequest({ id }, gate.context).state, "approved");
});

Deno.test("a rollout that reached no host is resumed or applied again, but not both", async () => {
  await using gate = await startGate();
  const oncall = await enrol(gate);
  const change = (verb: string, change_id: string) => ({
    operation: `change-${verb}`,
    effects: [{ kind: "command" as const, command: REMOVE }],
    details: { plan_hash: "a".repeat(64), change_id },
  });
  await oncall.approve(await gate.asks(change("apply", "c1")));
  for (const id of ["c1", "c2"]) await attempt(gate, change("apply", id), {}, { web1: false });
  await gate.asks(change("rollback", "c0"));
  await attempt(gate, change("resume", "c2"), {}, { web1: true });
  await gate.passes(change("rollback", "c2"));
  await gate.asks(change("resume", "c1"));
  await gate.asks(change("apply", "c3"));
});

Deno.test("a budget recovers from a change made while the clock was far ahead", async () => {
  for (const limit of ["changes = 1", "hosts = 1"]) {
    await using gate = await startGate();
    await writePolicy(gate, `[[budgets]]\n${limit}\nwindow = "1h"`);
    await later(365 * DAY, () => gate.passes("touch /srv/x"));
    await gate.passes("touch /srv/x", { vps: "web2" });
    // A clock that is put back a little frees nothing.
    const refusal = await later(-HOUR / 2, () => gate.refuses("budget_exceeded", "touch /srv/x"));
    deepEqual(refusal.details.dispatched, false);
  }
});
