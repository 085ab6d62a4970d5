/** Tries a change, a stop and a halt with the store that is named, and prints how each ended. */
import { admit } from "../../lib/gate/gate.ts";
import { halt } from "../../lib/gate/halt.ts";
import { readHalt } from "../../lib/gate/halt_file.ts";
import { Targets } from "../../lib/hosts/targets.ts";

const context = { config_dir: Deno.args[0] };
const endOf = (call: Promise<unknown>) => call.then(() => "ok", ({ code }) => code);

async function pass(operation: string, recovery: boolean): Promise<void> {
  const effects = [{ kind: "command" as const, command: "touch /srv/x" }];
  const targets = await Targets.resolve({
    vps: "web1",
    idempotency_key: recovery ? "k" : undefined,
  }, context);
  await using admitted = await admit({ operation, effects, recovery }, targets, []);
  admitted.check();
}

console.log(JSON.stringify({
  change: await endOf(pass("exec", false)),
  stop: await endOf(pass("job-stop", true)),
  halt: await halt({ reason: "full" }, context).then(
    ({ stored }) => stored ?? "ok",
    ({ code }) => code,
  ),
  reason: readHalt(context)?.reason,
}));
