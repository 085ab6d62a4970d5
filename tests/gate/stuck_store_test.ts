import { deepEqual, equal, match, ok } from "node:assert/strict";
import { halt } from "../../lib/gate/halt.ts";
import { readHalt } from "../../lib/gate/halt_file.ts";
import { updatePins } from "../../lib/hosts/known_hosts.ts";
import { initPolicy } from "../../lib/ops/policy/drafts.ts";
import { lock } from "../../lib/store/lock.ts";
import { faultOf } from "../support/faults.ts";
import { startGate } from "../support/gate.ts";
import { rootTest, startNamespace } from "../support/namespace.ts";
import { tempDir } from "../support/temp.ts";

const TOUCH = "touch /srv/x";
const STOP = {
  operation: "job-stop",
  effects: [{ kind: "command" as const, command: TOUCH }],
  recovery: true,
};

Deno.test("a wait for a lock ends, naming the lock and its holder, or with the signal", async () => {
  await using dir = await tempDir();
  using _held = await lock(dir.join("file"));
  const { message } = await faultOf("conflict", lock(dir.join("file"), { wait_ms: 50 }));
  equal(message, `process ${Deno.pid} holds the lock ${dir.join("file.lock")}`);
  const signal = AbortSignal.abort("cancelled");
  equal(await lock(dir.join("file"), { signal }).catch((reason) => reason), "cancelled");
});

Deno.test("a signal ends the wait for the pins and for the policy", async () => {
  await using gate = await startGate();
  using _pins = await lock(`${gate.store}/known_hosts`);
  using _policy = await lock(`${gate.store}/policy.toml`);
  const context = { ...gate.context, signal: AbortSignal.abort("cancelled") };
  const calls = [updatePins(context, () => {}), initPolicy(context)];
  deepEqual(await Promise.all(calls.map((it) => it.catch(String))), ["cancelled", "cancelled"]);
});

Deno.test("a process stuck in the journal stops changes, and no read, stop or halt", async () => {
  await using gate = await startGate();
  using _journal = await lock(`${gate.store}/journal/current.jsonl`);
  using _halt = await lock(`${gate.store}/halt.json`);
  const warnings: string[] = [];
  const context = { ...gate.context, warn: (text: string) => warnings.push(text) };
  const [refusal] = await Promise.all([
    gate.refuses("conflict", TOUCH, { timeout: 1000 }),
    gate.passes("uptime", {}, context),
    gate.passes(STOP, {}, context).then((pass) => pass.check()),
    halt({ reason: "stuck" }, context),
  ]);
  equal(refusal.details.dispatched, false);
  equal(warnings.length, 3);
  for (const text of [refusal.message, ...warnings]) match(text, /current\.jsonl\.lock$/);
  equal(readHalt(context)?.reason, "stuck");
});

rootTest(
  "on a full or read-only disk, changes stop, and a stop and a halt still work",
  async () => {
    await using gate = await startGate();
    await gate.passes(TOUCH);
    await using namespace = await startNamespace();
    const disk = await namespace.tmpfs(256 * 1024);
    const sh = (script: string) => namespace.run(["sh", "-c", script], { cwd: disk });
    const deno = [
      namespace.deno,
      "run",
      "-Aq",
      "--no-check",
      `${namespace.project}/tests/support/on_bad_disk.ts`,
    ];
    const outcomes = async () => {
      const { stdout, stderr } = await namespace.run([...deno, `${disk}/store`]);
      ok(stdout, stderr);
      return JSON.parse(stdout);
    };
    await sh(`cp -a ${gate.store} store`);
    equal((await sh(`mount -n -o remount,ro -t tmpfs tmpfs ${disk}`)).code, 0);
    deepEqual(await outcomes(), { change: "cannot_write", stop: "ok", halt: false });
    const writable = await namespace.tmpfs(256 * 1024);
    equal((await sh(`mount -n --bind ${writable} store/journal`)).code, 0);
    deepEqual(await outcomes(), { change: "ok", stop: "ok", halt: "cannot_write" });
    await sh("umount -n store/journal");

    await sh(
      `mount -n -o remount,rw -t tmpfs tmpfs ${disk}; rm store/journal/current.jsonl; cat /dev/zero >fill`,
    );
    deepEqual(await outcomes(), { change: "cannot_write", stop: "ok", halt: "ok", reason: "full" });
    await sh("rm fill");
    equal((await outcomes()).change, "halted");
  },
);
