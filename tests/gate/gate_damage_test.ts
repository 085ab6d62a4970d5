import { deepEqual, equal, match, notEqual } from "node:assert/strict";
import { DAY, HOUR } from "../../lib/base/duration.ts";
import { Fault } from "../../lib/base/fault.ts";
import { appendEvent } from "../../lib/gate/journal/write.ts";
import { verifyAudit } from "../../lib/ops/audit/verify.ts";
import { later, startGate } from "../support/gate.ts";
import { readJournal } from "../support/journal.ts";
import { enrol, writePolicy } from "../support/operator.ts";

const TOUCH = "touch /srv/x";
const WIPE = "rm -rf /srv/app";
const KEYED = { idempotency_key: "k" };

function keyFileIn(store: string): string {
  const first = (dir: string, isDirectory: boolean) =>
    `${dir}/${[...Deno.readDirSync(dir)].find((it) => it.isDirectory === isDirectory)!.name}`;
  return first(first(`${store}/idempotency`, true), false);
}

Deno.test("a policy that is emptied, or linked to nothing, stops changes", async () => {
  await using gate = await startGate();
  const path = `${gate.store}/policy.toml`;
  await Deno.writeTextFile(path, "");
  match((await gate.refuses("config", TOUCH)).message, /is empty/);
  await Deno.remove(path);
  await Deno.symlink(`${gate.home}/dotfiles/policy.toml`, path);
  match((await gate.refuses("config", TOUCH)).message, /leads nowhere/);
  await gate.passes("uptime");
});

Deno.test("a damaged ledger stops changes, and a damaged approval permits nothing", async () => {
  await using gate = await startGate();
  const oncall = await enrol(gate);
  const id = await gate.asks(WIPE);
  await oncall.approve(id);
  const path = `${gate.store}/approvals/${id}.json`;
  const good = await Deno.readTextFile(path);
  for (const field of ['"uses"', '"at"', '"rollouts"']) {
    await Deno.writeTextFile(path, good.replace(field, '"lost"'));
    notEqual(await gate.asks(WIPE), id);
  }

  await writePolicy(gate, "[[budgets]]\nchanges = 1");
  await gate.passes(TOUCH);
  const ledger = await Deno.readTextFile(`${gate.store}/budgets.json`);
  for (const text of [ledger.replace('"until"', '"lost"'), '{"state":[]}', ""]) {
    await Deno.writeTextFile(`${gate.store}/budgets.json`, text);
    equal((await gate.refuses("config", TOUCH)).details.dispatched, false);
  }
});

Deno.test("a damaged idempotency record runs nothing again", async () => {
  await using gate = await startGate();
  await gate.passes(TOUCH, KEYED);
  for (const text of ["\0".repeat(200), '\n{"v":1,"act', "{}"]) {
    await Deno.writeTextFile(keyFileIn(gate.store), text);
    const { replayed } = await gate.passes(TOUCH, KEYED);
    equal(replayed.get("web1")?.fault?.error_code, "outcome_unknown");
  }
});

Deno.test("a key lets a retryable failure be tried again", async () => {
  await using gate = await startGate();
  {
    await using pass = await gate.open("uptime", KEYED);
    pass.record("web1", { started: true, fault: new Fault("ssh_timeout", "too slow").toJSON() });
  }
  equal((await gate.passes("uptime", KEYED)).replayed.size, 0);
});

Deno.test("a clock that is put back lengthens no approval, and hides no key or entry", async () => {
  await using gate = await startGate();
  const oncall = await enrol(gate);
  await later(30 * DAY, async () => {
    await oncall.approve(await gate.asks(WIPE));
    await oncall.grant({ all: true, class: "destructive", count: 1 });
  });
  await gate.asks(WIPE);

  await gate.passes(TOUCH, KEYED);
  equal((await later(-2 * DAY, () => gate.passes(TOUCH, KEYED))).replayed.size, 1);

  const since = Date.now() - HOUR;
  const before = readJournal({ since }, gate.context);
  await later(-DAY, () => appendEvent("behind", {}, gate.context));
  deepEqual(readJournal({ since }, gate.context), before);
});

Deno.test("a journal whose last newline was taken loses no line", async () => {
  await using gate = await startGate();
  await appendEvent("first", {}, gate.context);
  const path = `${gate.store}/journal/current.jsonl`;
  await Deno.writeTextFile(path, (await Deno.readTextFile(path)).trimEnd());
  equal((await verifyAudit({}, gate.context)).entries, 1);
  await appendEvent("second", {}, gate.context);
  const events = readJournal({}, gate.context).map((it) => it.kind === "event" && it.event);
  deepEqual(events, ["second", "first"]);
  equal((await verifyAudit({}, gate.context)).entries, 2);
});
