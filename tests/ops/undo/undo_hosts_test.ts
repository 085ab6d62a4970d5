/** Undo on hosts that are root's, restricted, or short of room. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as ssh from "../../../mod.ts";
import { DAY } from "../../../lib/base/duration.ts";
import { startCli } from "../../support/cli.ts";
import { faultOf } from "../../support/faults.ts";
import { startFleet } from "../../support/fleet.ts";
import { later, requestOf } from "../../support/gate.ts";
import { writeKey } from "../../support/keys.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { allowAll, enrol } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { startUndoHost } from "../../support/undo.ts";

Deno.test("a key's forced command runs once, and is given the command unchanged", async () => {
  await using host = await startUndoHost();
  const key = host.path("forced_key");
  await writeKey(key);
  const forced = 'echo \\"$SSH_ORIGINAL_COMMAND\\" >>runs; exit 3';
  await host.authorize(`command="${forced}" ${readFileSync(`${key}.pub`, "utf8").trim()}`);
  const result = await host.run("echo a >file", { key });
  deepEqual([result.exit_code, result.undoable, host.read("runs")], [3, false, "echo a >file\n"]);
});

Deno.test("a server's forced command gets the first write, and is probed once only", async () => {
  const config = ['ForceCommand echo "$SSH_ORIGINAL_COMMAND" >>runs; echo queued'];
  await using host = await startUndoHost(() => startSshd({ config }));
  for (const days of [0, 30]) {
    const { stdout, undoable } = await later(days * DAY, () => host.run("echo a >file"));
    deepEqual([stdout, undoable], ["queued\n", false]);
  }
  await faultOf("operation_failed", ssh.readFile({ vps: "web1", path: "runs" }, host.context));
  deepEqual(host.read("runs").split("\n").slice(1), ["echo a >file", "echo a >file", ""]);
});

Deno.test("--delete needs an approval only where it cannot be undone", async () => {
  const configs = [[], ["ForceCommand internal-sftp"]];
  await using fleet = await startFleet(2, () => startSshd({ config: configs.shift() }));
  const { cli, context, hosts } = fleet;
  mkdirSync(`${cli.cwd}/site`);
  writeFileSync(`${cli.cwd}/site/new`, "new");
  const mirror = (host) => {
    mkdirSync(host.path("site"));
    host.write("site/old", "old");
    const input = { local: "site", remote: host.path("site"), recursive: true, delete: true };
    return ssh.sftpUpload({ vps: host.name, ...input }, context);
  };
  const { call_id, undoable } = await mirror(hosts[0]);
  deepEqual([undoable, hosts[0].read("site/old")], [true, undefined]);
  await ssh.undo({ call_id }, context);
  await faultOf("approval_required", mirror(hosts[1]));
  for (const host of hosts) {
    deepEqual([host.read("site/old"), host.read("site/new")], ["old", undefined]);
  }

  const input = { vps: "web2", local: "site/new", remote: hosts[1].path("new") };
  const plain = await ssh.sftpUpload(input, context);
  deepEqual([plain.undoable, hosts[1].read("new")], [false, "new"]);
  match(plain.undoable_reason, /no usable shell/);
});

rootTest("--delete needs an approval to remove what only root could give back", async () => {
  await using namespace = await startNamespace({ users: [{ name: "deploy" }] });
  await using server = await startSshd({ namespace });
  await using cli = await startCli();
  const { host, port, keyPath: key } = server;
  await ssh.addHost({ name: "web", host, port, user: "deploy", key }, cli.context);
  const inside = async (line: string) =>
    (await namespace.run(["sh", "-c", `cd ~deploy; ${line}`])).stdout;
  await inside("mkdir -p www/logs; touch www/own www/logs/a; chown -R deploy: www");
  await inside("chgrp root www www/logs/a");
  mkdirSync(`${cli.cwd}/site`);
  writeFileSync(`${cli.cwd}/site/new`, "new");
  const input = { vps: "web", local: "site", remote: "www", recursive: true, delete: true };

  await faultOf("approval_required", ssh.sftpUpload(input, cli.context));
  equal(await inside("find www | sort"), "www\nwww/logs\nwww/logs/a\nwww/own\n");
  ok((await ssh.sftpUpload({ ...input, exclude: ["logs"] }, cli.context)).undoable);
  equal(await inside("find www | sort"), "www\nwww/logs\nwww/logs/a\nwww/new\n");

  const operator = await enrol(cli);
  const ask = () => requestOf(ssh.sftpUpload(input, cli.context));
  const id = await ask();
  match(ssh.showRequest({ id }, cli.context).payload, /undone\? No[^]*logs\/a/);
  await operator.approve(id);
  await inside("touch www/late; chown deploy: www/late");
  await faultOf("conflict", ssh.sftpUpload(input, cli.context));
  await operator.approve(await ask());
  await ssh.sftpUpload(input, cli.context);
  equal(await inside("find www | sort"), "www\nwww/new\n");
  const { failures } = await ssh.report({}, cli.context);
  deepEqual(failures.map(({ error_code }) => error_code), ["conflict"]);
});

rootTest("what is done as root is undone as root, with its owner", async (t) => {
  const users = [
    { name: "deploy", sudoers: "ALL=(ALL) NOPASSWD: ALL" },
    { name: "narrow", sudoers: "ALL=(ALL) NOPASSWD: /usr/bin/touch" },
  ];
  const files = { "/srv/app/app.conf": "old\n" };
  await using namespace = await startNamespace({ users, files, rootPassword: "swordfish" });
  await using server = await startSshd({ namespace });
  await using cli = await startCli();
  const { context } = cli;
  const { host, port, keyPath: key } = server;
  for (const { name } of users) {
    await ssh.addHost({ name, host, port, user: name, key, su_password: "swordfish" }, context);
  }
  await allowAll(cli);
  const inside = async (line: string) => (await namespace.run(["sh", "-c", line])).stdout;
  await inside("chown narrow /srv/app/app.conf; chmod 640 /srv/app/app.conf");
  await inside("ln -s app.conf /srv/app/link; chown -h narrow /srv/app/link");
  const state = () => inside("cd /srv/app; stat -c '%n %U %a' *; cat *; ls ~deploy ~root");
  const before = await state();
  writeFileSync(`${cli.cwd}/new`, "new\n");
  const vps = "deploy";
  const run = (command: string, elevation?) => () => ssh.exec({ vps, command, elevation }, context);

  for (
    const [name, call] of Object.entries({
      "sudo-exec": run("cd /srv/app && rm link app.conf && touch here ~/there", "sudo"),
      "a relative path under sudo": run("touch relative", "sudo"),
      "su-exec": run("chown root /srv/app/app.conf", "su"),
      "a sudo in the command": run("echo new | sudo tee /srv/app/app.conf ~/mine"),
      "an upload": () =>
        ssh.sftpUpload({ vps, sudo: true, local: "new", remote: "/srv/app/app.conf" }, context),
    })
  ) {
    await t.step(name, async () => {
      const { call_id, undoable, undoable_reason } = await call();
      ok(undoable, undoable_reason);
      ok(await state() !== before);
      ok((await ssh.undo({ call_id }, context)).ok);
      equal(await state(), before);
    });
  }

  await t.step("a sudo that allows one program still runs it", async () => {
    for (
      const more of [{ command: "sudo touch /srv/a" }, {
        command: "touch /srv/b",
        elevation: "sudo",
      }]
    ) {
      const { exit_code, undoable } = await ssh.exec({ vps: "narrow", ...more }, context);
      deepEqual([exit_code, undoable], [0, false]);
    }
  });

  await t.step("a partial undo that cannot give back a group says why", async () => {
    await inside("cd ~deploy; mkdir www; echo old >www/page; chown -R deploy:root www");
    const { call_id, undoable } = await run("rm www/page")();
    equal(undoable, false);
    const { results: [row] } = await ssh.undo({ call_id, partial: true }, context);
    equal(row.state, "failed");
    match(row.suggestion, /only root can give a file back/);
    equal((await run("cat www/page")()).stdout, "old\n");
  });

  await t.step("a file of another owner cannot be given back", async () => {
    await inside("echo theirs >~deploy/theirs");
    match((await run("rm -f theirs")()).undoable_reason, /only root/);
  });

  await t.step("a backup leaves a small disk its room", async () => {
    const disk = await namespace.tmpfs(2 ** 20);
    await inside(`rm -rf ~deploy/.ssh-cli-state; ln -s ${disk} ~deploy/.ssh-cli-state`);
    await inside("head -c 700000 /dev/zero >~deploy/big; chown deploy: ~deploy/big");
    const { exit_code, undoable_reason } = await run("echo more >>big")();
    equal(exit_code, 0);
    match(undoable_reason, /nearly full/);
    equal(await inside(`find ${disk} -type f`), "");
  });
});
