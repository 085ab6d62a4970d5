import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { utf8 } from "../../lib/base/bytes.ts";
import { exec } from "../../lib/ops/exec/exec.ts";
import { perform } from "../../lib/gate/run.ts";
import { type Shell, shellOn } from "../../lib/gate/shell.ts";
import { Targets } from "../../lib/hosts/targets.ts";
import type { Action } from "../../schemas/plan.ts";
import { startFleet } from "../support/fleet.ts";

Deno.test("a shell runs only the commands, input and elevation that were judged", async () => {
  await using fleet = await startFleet(1);
  const targets = await Targets.resolve({ vps: "web1" }, fleet.context);
  const action: Action = { operation: "exec", effects: [{ kind: "command", command: "./mark a" }] };
  const file = { name: "x", interpreter: "/bin/sh", text: "./mark b" };
  const attempts: ((shell: Shell) => Promise<unknown>)[] = [
    (shell) => shell.run("./mark b"),
    (shell) => shell.run("./mark a", { stdin: utf8("more") }),
    (shell) => shell.run("./mark a", { elevation: "sudo" }),
    (shell) => shell.runFile(file),
    (shell) => shell.script(":", { elevation: "sudo" }),
    async (shell) => await shell.script(shell.invocation("./mark b")),
  ];
  const { results: [{ value, fault }] } = await perform<string[]>(action, targets, {
    async run(session, host, signal) {
      const shell = shellOn(session, host, targets, signal);
      action.effects.push({ kind: "command", command: "./mark b" });
      const value = [];
      for (const attempt of attempts) value.push(await attempt(shell).then(String, String));
      await shell.run("./mark a");
      await shell.script(shell.invocation("./mark a"));
      return { value };
    },
    brief: () => undefined,
  });
  deepEqual([fault, value?.length], [undefined, attempts.length]);
  for (const message of value!) match(message, /did not judge/);
  equal(fleet.hosts[0].read("steps"), "a\na\n");
});

Deno.test("no operation has a way of its own to hand text to a shell", () => {
  const root = new URL("../../lib/ops/", import.meta.url);
  const ways =
    /\bsh -\w*c\b|\| *sh\b|\beval (?!"\$program")|\binSh\b|\bpackScript\b|call\(\s*"exec"/;
  const offenders = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts") && ways.test(readFileSync(new URL(name, root), "utf8")));
  deepEqual(offenders, []);
});

Deno.test("dry_run in a remote operation's input is refused, and not passed over", async () => {
  await using fleet = await startFleet(1);
  const input = { vps: "web1", command: "id", dry_run: true };
  await rejects(exec(input, fleet.context), { code: "invalid_argument", suggestion: /planOf/ });
});
