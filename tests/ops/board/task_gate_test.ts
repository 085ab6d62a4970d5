import { equal, match, rejects } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { finishTask } from "../../../lib/ops/board/gate.ts";
import { addTask, listTasks } from "../../../lib/ops/board/tasks.ts";
import { startFleet } from "../../support/fleet.ts";

Deno.test("a gate fails with its first command, and one that cannot fail closes nothing", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  const add = (id: string, gate: string) =>
    addTask({ id, title: id, hosts: ["web1"], gate }, context);
  await add("two", "test -e ready; test -d .");
  equal((await finishTask({ id: "two" }, context)).ok, false);
  host.write("ready");
  equal((await finishTask({ id: "two" }, context)).ok, true);

  await add("loud", "echo 'ERROR: no such column'; echo '   ^'; test -e missing");
  const { stdout } = await cli.run(["task", "done", "loud", "--output-format", "text"]);
  match(stdout, /Output on web1:\nERROR: no such column\n +\^/);

  await rejects(add("piped", "cat missing | head -1"), { code: "invalid_argument" });
  await add("edited", "cat missing");
  const file = `${cli.cwd}/.ssh-cli/board/tasks.toml`;
  writeFileSync(file, readFileSync(file, "utf8").replace("cat missing", "cat missing | head -1"));
  equal((await listTasks({}, context)).items.length, 3);
  await rejects(finishTask({ id: "edited" }, context), { code: "not_ready" });
});
