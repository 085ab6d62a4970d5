import { equal, match } from "node:assert/strict";
import { sleep } from "../../lib/base/abortable.ts";
import { exec } from "../../lib/ops/exec/exec.ts";
import { writeFiles } from "../support/hosts.ts";
import { mustRun } from "../support/process.ts";
import { put } from "../support/transfers.ts";
import type { Fleet } from "./fleet.ts";
import { compare } from "./measure.ts";

const PLACES = [["h0", "loopback"], ["far", "50 ms"]];
const ran = (stdout: string) => match(stdout, /uid=/);

/** The library, masking, and commands that need no network. */
export async function short({ config, dir, store }: Fleet): Promise<void> {
  const { cli, config_dir } = await store(1);
  await compare("One `exec` through the library, warm", [
    { name: "library", work: () => exec({ vps: "h0", command: "id" }, { config_dir }) },
    { name: "`ssh`", work: ["ssh", "-F", config, "h0", "id"] },
  ], { rounds: 15, check: ran });

  const secret = crypto.randomUUID();
  const lines = (last: string, count: number) => "listen_port=8080\n".repeat(count) + `${last}\n`;
  const cat = (name: string, text: string) => {
    put(dir.join(name), text);
    return [...cli, "exec", "h0", `cat ${dir.join(name)}`];
  };
  for (const [size, count, rounds] of [["one line", 0, 31], ["1 MB", 60_000, 7]] as const) {
    await compare(`One \`exec\` that prints a secret in ${size}`, [
      { name: "ssh-cli", work: cat("first.conf", lines(`db_password=${secret}`, count)) },
      { name: "no secret", work: cat("second.conf", lines("workers=8", count)) },
    ], {
      rounds,
      check(stdout) {
        match(stdout, /db_password=\[redacted|workers=8/);
        equal(stdout.includes(secret), false);
      },
    });
  }

  const empty = { name: "an empty Deno", work: [Deno.execPath(), "run", dir.join("empty.js")] };
  put(dir.join("empty.js"), "");
  const { call_id } = JSON.parse(await mustRun([...cli, "exec", "h0", "id"]));
  const event = (command: string) =>
    JSON.stringify({
      session_id: "bench",
      cwd: dir.path,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
    });
  const hook = [cli[0], "hook", "claude", ...cli.slice(1)];
  for (
    const [title, work, answer, stdin] of [
      ["`hook`, on a local command", hook, /^$/, event("git status")],
      ["`hook`, on a bare `ssh` that it denies", hook, /"deny"/, event("ssh h0 reboot")],
      ["`audit show`", [...cli, "audit", "show", call_id], /"h0"/],
      ["`vps list`", [...cli, "vps", "list"], /"h0"/],
    ] as const
  ) {
    await compare(title, [{ name: "ssh-cli", work: [...work], stdin }, empty], {
      rounds: 15,
      check: (stdout, name) => name === empty.name || match(stdout, answer),
    });
  }
}

/** What the backup adds to a command that writes, and what taking it back costs. */
export async function undoable({ config, dir, store }: Fleet): Promise<void> {
  const { cli } = await store(1);
  const path = dir.join("undoable.conf");
  const write = `echo workers=8 >>${path}; id`;
  for (const [host, place] of PLACES) {
    equal(JSON.parse(await mustRun([...cli, "exec", host, write])).undoable, true);
    await compare(`One undoable \`exec\`, ${place}`, [
      { name: "ssh-cli", work: [...cli, "exec", host, write] },
      { name: "a read", work: [...cli, "exec", host, "id"] },
      { name: "`ssh`", work: ["ssh", "-F", config, host, write] },
    ], { rounds: 7, check: ran });

    const undo = [...cli, "undo", ""];
    await compare(`\`undo\`, ${place}`, [{ name: "ssh-cli", work: undo }], {
      rounds: 5,
      async reset() {
        put(path, "port=80\n");
        undo[undo.length - 1] = JSON.parse(await mustRun([...cli, "exec", host, write])).call_id;
      },
      check: () => equal(Deno.readTextFileSync(path), "port=80\n"),
    });
  }
}

/** One line of a file, changed on one host and compared on 64. */
export async function files({ config, dir, names, store }: Fleet): Promise<void> {
  const { cli } = await store(64);
  const path = dir.join("app.conf");
  for (const [host, place] of PLACES) {
    const change = ["--old", "workers=2", "--new", "workers=8"];
    await compare(`\`file edit\`, ${place}`, [
      { name: "ssh-cli", work: [...cli, "file", "edit", host, path, ...change] },
      { name: "`ssh sed -i`", work: ["ssh", "-F", config, host, `sed -i s/=2/=8/ ${path}`] },
    ], {
      rounds: 7,
      reset: () => put(path, "port=80\nworkers=2\n"),
      check: () => equal(Deno.readTextFileSync(path), "port=80\nworkers=8\n"),
    });
  }
  const pssh = ["parallel-ssh", "-i", "-p", "64", "-H", names.join(" "), "-x", `-F ${config}`];
  await compare("`file diff`, 64 hosts", [
    { name: "ssh-cli", work: [...cli, "file", "diff", "--tags", "web", path] },
    { name: "`parallel-ssh cat`", work: [...pssh, `cat ${path}`] },
  ], { rounds: 3, check: (stdout) => equal(new Set(stdout.match(/\bh\d+\b/g)).size, 64) });
}

/** What it costs to know that a host's inventory has not changed. */
export async function drift({ command, dir, endpoints: [server] }: Fleet): Promise<void> {
  for (const count of [9, 1000]) {
    const names = Array.from({ length: count }, (_, at) => `h${at}`);
    const inventory = dir.join(`inventory${count}/hosts`);
    await writeFiles(dir.join(`inventory${count}`), {
      "hosts": `[web]\n${names.join("\n")}`,
      "group_vars/web.yml": `ansible_private_key_file: ${server.keyPath}`,
      ...Object.fromEntries(names.map((it) => [`host_vars/${it}`, `ansible_host: ${server.host}`])),
    });
    const [followed, forgotten] = ["followed", "forgotten"]
      .map((store) => [...command, "--config-dir", dir.join(`${store}${count}`)]);
    for (const cli of [followed, forgotten]) {
      await mustRun([...cli, "vps", "import", "--ansible", inventory]);
    }
    await mustRun([...forgotten, "vps", "sync", "--forget", inventory]);
    // A file that was written in the last two seconds is always read again.
    await sleep(3000);
    const call = ["exec", "h7", "id", "--dry-run"];
    await compare(`A dry run on a host of an inventory with ${count} \`host_vars\` files`, [
      { name: "ssh-cli", work: [...followed, ...call] },
      { name: "the source forgotten", work: [...forgotten, ...call] },
    ], { rounds: 61, check: (stdout) => match(stdout, /"verdict":"allow"/) });
  }
}
