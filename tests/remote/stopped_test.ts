import { deepEqual, equal } from "node:assert/strict";
import { appendFileSync, chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { undo } from "../../lib/ops/undo/undo.ts";
import { SWITCH_LINK } from "../../lib/remote/replace.ts";
import { run } from "../support/process.ts";
import { eventually, exists, tempDir } from "../support/temp.ts";
import { startUndoHost } from "../support/undo.ts";

const litterIn = (dir: string) => readdirSync(dir).filter((name) => name.startsWith(".ssh-cli."));

Deno.test("an undo that is interrupted leaves no temporary file", async () => {
  await using host = await startUndoHost();
  const { call_id } = await host.run("echo workers=8 >app.conf");
  // The old content is flushed while it is still under its temporary name.
  mkdirSync(host.path("bin"));
  const sync = "#!/bin/sh\ncase $1 in */.ssh-cli.*) touch ~/held; exec sleep 300; esac\n";
  Deno.writeTextFileSync(host.path("bin/sync"), sync, { mode: 0o755 });
  appendFileSync(host.path(".bashrc"), "PATH=~/bin:$PATH\n");
  const stop = new AbortController();
  const undoing = undo({ call_id }, { ...host.context, signal: stop.signal });
  await eventually(() => exists(host.path("held")), 60_000);
  stop.abort();
  await undoing;
  await eventually(() => deepEqual(litterIn(host.home), []));
});

Deno.test("an undo that was killed between a file's mode and its content can be repeated", async () => {
  await using host = await startUndoHost();
  const path = host.path("app.conf");
  const facts = () => [statSync(path).mode, readFileSync(path, "utf8")] as const;
  const old = facts();
  const call = await host.run("echo more >>app.conf && chmod 700 app.conf");
  chmodSync(path, 0o750);
  equal((await host.undo(call)).results[0].state, "conflict");
  chmodSync(path, old[0]);
  equal((await host.undo(call)).results[0].state, "undone");
  deepEqual(facts(), old);
});

Deno.test("a switch of a link that is terminated leaves no temporary folder", async () => {
  await using dir = await tempDir();
  const script = `${SWITCH_LINK}mv() { sh -c 'kill $PPID'; :; }; switch_link new "$PWD/current"`;
  await run(["sh", "-c", script], { cwd: dir.path });
  deepEqual(litterIn(dir.path), []);
});
