import { deepEqual, equal, match, ok } from "node:assert/strict";
import { MIB } from "../lib/bytes.ts";
import { FROM_SOURCE } from "./support/cli.ts";
import { startNamespace } from "./support/namespace.ts";
import { rootTest } from "./support/needs.ts";
import { enrol } from "./support/operator.ts";
import { run } from "./support/process.ts";
import { startSshd } from "./support/servers.ts";
import { eventually, exists } from "./support/temp.ts";
import { holds, litter, put, startSite } from "./support/transfers.ts";

Deno.test("the commands, through the sandbox", async (t) => {
  await using site = await startSite(startSshd(), {});
  const { cli, here, there, relay } = site;
  await site.add("web2");
  const content = put(here("tree/big"), 12 * MIB);
  put(here("tree/\x1b[2Jsmall"), "small");
  Deno.symlinkSync("big", here("tree/link"));

  await t.step("print the documents of the contract", async () => {
    const up = await cli.ok(["scp", "upload", "web1", "tree/big", "big"]);
    deepEqual([up.event, up.direction, up.vps, up.local, up.remote, up.bytes], [
      ...["scp-transfer", "upload", "web1", "tree/big", "big", 12 * MIB],
    ]);
    await cli.ok(["sftp", "upload", "-r", "web1", "tree", "tree"]);
    await cli.ok(["sftp", "download", "-r", "--hosts", "web2,web1", "tree", "back"]);
    holds(here("back/web2/big"), content);
    await cli.ok(["sftp", "ls", "web1", "tree"]);
    await cli.ok(["sftp", "stat", "web1", "tree"]);
    const args = ["--scp-file-concurrency", "2", "scp", "download", "--all", "big", "no", "in"];
    const { json } = await cli.fails("partial_failure", args);
    deepEqual(json.results.map(({ name, ok }) => [name, ok]), [
      ["web1:big", true],
      ["web1:no", false],
      ["web2:big", true],
      ["web2:no", false],
    ]);
  });

  await t.step("show progress and harmless names in a terminal", async () => {
    const { screen } = await cli.terminal(["sftp", "upload", "-r", "web1", "tree", "shown"]);
    match(screen, /of 12\.6 MB, .*\/s, .* left/);
    match(screen, /Copied tree to web1:shown \(files: 2, .*\nSkipped link \(symlink\)/);
    match((await cli.terminal(["sftp", "ls", "web1", "shown"])).screen, /0644 .* \\x1b\[2Jsmall/);
  });

  await t.step("are judged by the paths that they could touch", async () => {
    const connections = relay.connections;
    put(here("authorized_keys"), "key");
    put(here("dotfiles/.ssh/authorized_keys"), "key");
    put(here("sudoers"), "rule");
    Deno.symlinkSync(cli.store, here("innocent"));
    const { vps, remote } = await cli.ok(["sftp", "rm", "web1", "big", "--dry-run"]);
    deepEqual([vps, remote], ["web1", "big"]);
    for (
      const args of [
        ["scp", "upload", "web1", "sudoers", "/etc"],
        ["scp", "upload", "web1", "authorized_keys", "tree/../.ssh/"],
        ["sftp", "upload", "-r", "web1", "dotfiles", "~"],
        ["scp", "download", "web1", "big", "innocent/config.toml"],
        ["sftp", "rename", "web1", "big", ".ssh/authorized_keys"],
      ]
    ) ok((await cli.ok([...args, "--dry-run"])).verdict !== "allow", args.join(" "));
    equal(relay.connections, connections);
  });

  await t.step("need no more approval than the same shell command", async () => {
    for (const args of [["rename", "web1", "/srv/a", "/srv/b"], ["rmdir", "web1", "/srv/a"]]) {
      equal((await cli.ok(["sftp", ...args, "--dry-run"])).class, "write");
    }
  });

  await t.step("are approved for one content only", async () => {
    const operator = await enrol(cli);
    const args = ["scp", "upload", "web1", "sudoers", ".ssh/note"];
    await operator.approve((await cli.fails("approval_required", args)).error.request_id);
    put(here("sudoers"), "swap");
    await cli.fails("approval_required", args);
    put(here("sudoers"), "rule");
    await cli.ok(args);
    holds(there(".ssh/note"), "rule");
  });

  await t.step("leave nothing behind at SIGINT, even on a frozen link", async () => {
    put(there("huge"), "");
    Deno.truncateSync(there("huge"), 4096 * MIB);
    await using call = cli.spawn(["scp", "download", "web1", "huge", "huge"]);
    await eventually(() => litter(here()).length > 0);
    relay.freeze();
    call.kill("SIGINT");
    equal((await call.done).code, 130);
    deepEqual([litter(here()), exists(here("huge"))], [[], false]);
  });
});

rootTest("a full local disk leaves the old file whole", async () => {
  await using namespace = await startNamespace();
  await using site = await startSite(startSshd());
  const disk = await namespace.tmpfs(MIB);
  put(site.there("big"), 3 * MIB);
  const script = 'cd "$0"; echo old >f; "$@"; echo $?; ls -A; cat f';
  const args = ["--config-dir", site.cli.store, "scp", "download", "web1", "big", "f"];
  const { stdout } = await run([
    ...namespace.enter,
    "sh",
    "-c",
    script,
    disk,
    ...FROM_SOURCE,
    ...args,
  ]);
  equal(stdout, "73\nf\nold\n");
});
