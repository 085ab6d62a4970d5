import { equal, ok } from "node:assert/strict";
import { dirname, join } from "node:path";
import { generatedDocs } from "../cli/tasks/docs.ts";
import { assertParses, ROOT, startCli } from "./support/cli.ts";
import { installedCommand } from "./support/installed.ts";
import { rootTest, startNamespace } from "./support/namespace.ts";
import { mustRun } from "./support/process.ts";
import { startSshd } from "./support/servers.ts";
import { exists, filesUnder } from "./support/temp.ts";

const pages = [
  `${ROOT}/README.md`,
  ...filesUnder(`${ROOT}/docs`).filter((path) => path.endsWith(".md")),
]
  .map((path) => ({ path, text: Deno.readTextFileSync(path) }));

/** The lines of a page's `sh` blocks that begin with the command. */
function commandsIn(text) {
  return [...text.matchAll(/^```sh\n([^]*?)^```/gm)]
    .flatMap(([, block]) => block.replaceAll("\\\n", " ").split("\n"))
    .filter((line) => line.startsWith("ssh-cli "));
}

Deno.test("the generated docs are current", async () => {
  const generated = await generatedDocs();
  for (const [path, text] of Object.entries(generated)) {
    ok(await Deno.readTextFile(`${ROOT}/${path}`) === text, `${path} is stale: run deno task docs`);
  }
  equal(filesUnder(`${ROOT}/docs/schemas`).length, Object.keys(generated).length - 1);
});

Deno.test("every link in the docs leads somewhere", () => {
  for (const { path, text } of pages) {
    for (const [, target] of text.matchAll(/\]\((?!https?:|#)([^)#\s]+)[^)]*\)/g)) {
      ok(exists(join(dirname(path), target)), `${path} links to ${target}`);
    }
  }
});

Deno.test("every command in the docs parses", async () => {
  for (const { path, text } of pages) {
    for (const line of commandsIn(text)) {
      const words = line.match(/^(?:'[^']*'|"[^"]*"|[^'"|<>;&#])*/)[0].replaceAll(
        /\$\w+|\$\([^)]*\)/g,
        "x",
      );
      const args = (await mustRun(["sh", "-fc", `printf '%s\\0' ${words}`])).split("\0").slice(
        1,
        -1,
      );
      await assertParses(args).catch((fault) => ok(false, `${path}: ${line}: ${fault.message}`));
    }
  }
});

rootTest("the commands of the README, the skill and the exec page run as shown", async () => {
  await using namespace = await startNamespace({
    users: [{ name: "deploy", sudoers: "ALL=(ALL) NOPASSWD: ALL" }],
  });
  await using server = await startSshd({ namespace });
  await using installed = await installedCommand();
  await using cli = await startCli(installed);
  await Deno.mkdir(`${cli.home}/.ssh`);
  await Deno.copyFile(server.keyPath, `${cli.home}/.ssh/id_ed25519`);
  await Deno.writeTextFile(`${cli.cwd}/check.sh`, "uname\n");
  const env = { PATH: `${installed.join("bin")}:${Deno.env.get("PATH")}` };
  for (const page of ["README.md", "docs/skill/SKILL.md", "docs/exec.md"]) {
    for (const line of commandsIn(await Deno.readTextFile(`${ROOT}/${page}`))) {
      const here = line.replace(/--host \S+/, `--host ${server.host} --port ${server.port}`);
      const expected = Number(line.match(/# .*exit (\d+)/)?.[1] ?? 0);
      const { code, stderr } = await cli.run(["text"], { command: ["sh", "-c", here], env });
      equal(code, expected, `${page}: ${line}: ${stderr}`);
    }
  }
});
