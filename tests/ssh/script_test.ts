/** A shell that waits for the next script. */
import { equal, match, ok } from "node:assert/strict";
import { perform } from "../../lib/gate/run.ts";
import { shellOn } from "../../lib/gate/shell.ts";
import { Targets } from "../../lib/hosts/targets.ts";
import { startFleet } from "../support/fleet.ts";

async function withShell(fleet, work) {
  const targets = await Targets.resolve({ vps: "web1" }, fleet.context);
  const action = { operation: "exec", effects: [{ kind: "command", command: "true" }] };
  const { results: [{ value, fault }] } = await perform(action, targets, {
    run: async (session, host, signal) => ({
      value: await work(shellOn(session, host, targets, signal)),
    }),
    brief: () => undefined,
  });
  equal(fault, undefined);
  return value;
}

Deno.test("a script that outlives its shell is not sent again", async () => {
  await using fleet = await startFleet(1);
  const { fault } = await withShell(fleet, async (shell) => {
    await shell.script(":", { stays: true });
    return await shell.tryScript("echo once >>runs; kill -9 $$; sleep 5", { stays: true });
  });
  match(fault.message, /KILL/);
  equal(fleet.hosts[0].read("runs"), "once\n");
});

Deno.test("`pgrep -f` in a later script finds no word of one that came in the command line", async () => {
  await using fleet = await startFleet(1);
  const listed = await withShell(fleet, async (shell) => {
    await shell.script(": /etc/nginx", { stays: true, inline: true });
    return new TextDecoder().decode(await shell.script("tr -c a-z _ </proc/$$/cmdline"));
  });
  ok(listed.startsWith("sh") && !listed.includes("nginx"), listed);
});
