import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import * as ssh from "../../../mod.ts";
import { startCli } from "../../support/cli.ts";
import { readJournal } from "../../support/journal.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { showRequest } from "../../../lib/ops/approvals/requests.ts";
import { startGate } from "../../support/gate.ts";
import { enrol } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually, exists } from "../../support/temp.ts";

const PASSWORD = `s3'$" cr\\et`;

/** A server with these accounts, each registered under its name with its password for sudo. */
async function accounts(users, options = {}) {
  const stack = new AsyncDisposableStack();
  const namespace = stack.use(
    await startNamespace({
      users: users.map((user) => ({ password: PASSWORD, ...user })),
      ...options,
    }),
  );
  const { host, port, keyPath: key } = stack.use(await startSshd({ namespace }));
  const cli = stack.use(await startCli());
  for (const { name } of users) {
    await Deno.chmod(namespace.home(name), 0o700);
    await ssh.addHost({ name, host, port, user: name, key, sudo_password: PASSWORD }, cli.context);
  }
  return {
    namespace,
    cli,
    context: cli.context,
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

const DBA = [{ name: "dba", sudoers: "ALL=(pg,nobody) ALL" }, { name: "pg" }];
const AS_PG = { vps: "dba", as: "pg" };

rootTest(
  "--as runs a command as that account, which is journalled and bound to a key",
  async () => {
    const tty = { name: "term", sudoers: "Defaults:term requiretty\nALL=(pg) ALL" };
    const one = { name: "one", sudoers: "ALL=(pg) NOPASSWD: /usr/bin/whoami" };
    await using site = await accounts([...DBA, tty, one]);
    const { cli, context, namespace } = site;
    for (const vps of ["dba", "term"]) {
      const { stdout } = await ssh.exec(
        { vps, as: "pg", command: "whoami; pwd; cat", stdin: "in" },
        context,
      );
      equal(stdout, `pg\n${namespace.home("pg")}\nin`, vps);
    }
    equal((await ssh.exec({ vps: "one", as: "pg", command: "whoami" }, context)).stdout, "pg\n");
    await cli.fails("elevation_failed", ["sudo-exec", "dba", "whoami"]);

    const keyed = ["exec", "dba", "whoami", "--idempotency-key", "k", "--as"];
    const { call_id, stdout } = await cli.ok([...keyed, "pg"]);
    equal(stdout, "pg\n");
    equal(readJournal({}, context).find(({ id }) => id === call_id).as, "pg");
    match((await cli.run([...keyed, "nobody"])).error.message, /key/);
    for (const as of ["#0", "0", "-s", "a b", ""]) {
      await rejects(ssh.exec({ vps: "dba", as, command: "id" }, context), {
        code: "invalid_argument",
      });
    }
    const bySu = { ...AS_PG, command: "id", elevation: "su", su_password: "x" };
    await rejects(ssh.exec(bySu, context), { code: "invalid_argument" });
    const stopped = await ssh.exec({ ...AS_PG, command: "sleep 600", timeout: 5000 }, context);
    equal(stopped.remote_state, "stopped");
  },
);

rootTest("a task's gate runs as its account", async () => {
  await using site = await accounts(DBA);
  const { cli, context } = site;
  const add = ["task", "add", "Be pg", "--hosts", "dba", "--gate", "whoami | grep pg", "--as"];
  await cli.fails("invalid_argument", [...add, "#0"]);
  const { id } = (await cli.ok([...add, "pg"])).task;
  const { task, results } = await ssh.finishTask({ id }, context);
  deepEqual([task.status, task.as, results[0].output], ["done", "pg", "pg"]);
  await rejects(ssh.addTask({ title: "No gate", as: "pg" }, context), /no gate/);
});

rootTest("--as writes, uploads and undoes as that account, in its own home", async () => {
  await using site = await accounts(DBA);
  const { cli, context, namespace } = site;
  const home = namespace.home("pg");
  await Deno.writeTextFile(`${cli.cwd}/up`, "up");
  const calls = [
    await ssh.writeFile({ ...AS_PG, path: "~/written", content: "a" }, context),
    await cli.ok(["scp", "upload", "dba", "up", "~/uploaded", "--as", "pg"]),
    await ssh.exec({ ...AS_PG, command: "echo a >~/echoed" }, context),
  ];
  equal((await cli.ok(["file", "read", "dba", "written", "--as", "pg"])).content, "a");
  for (const [at, name] of ["written", "uploaded", "echoed"].entries()) {
    equal(Deno.statSync(`${home}/${name}`).uid, Deno.statSync(home).uid);
    ok((await ssh.undo({ call_id: calls[at].call_id }, context)).ok, name);
    ok(!exists(`${home}/${name}`), name);
  }

  const path = `${await namespace.tmpfs(1e6)}/homeless`;
  const { call_id } = await ssh.writeFile(
    { vps: "dba", as: "nobody", path, content: "a" },
    context,
  );
  equal((await namespace.run(["stat", "-c%U", path])).stdout, "nobody\n");
  await ssh.undo({ call_id }, context);
  equal((await namespace.run(["test", "-e", path])).code, 1);
});

rootTest("a job and a change keep the account that they began with", async () => {
  await using site = await accounts(DBA);
  const { cli, context, namespace } = site;
  const { job_id } = await cli.ok(["job", "start", "dba", "whoami; sleep 600", "--as", "pg"]);
  const plain = await ssh.jobStart({ vps: "dba", command: "sleep 600" }, context);
  await eventually(async () => (await ssh.jobTail({ job_id }, context)).output === "pg\n");
  const { jobs } = await ssh.jobList({}, context);
  deepEqual(jobs.map(({ as, state }) => `${as} ${state}`).sort(), [
    "pg running",
    "undefined running",
  ]);
  for (const job of [{ job_id }, plain]) {
    equal((await ssh.jobStop({ job_id: job.job_id }, context)).state, "stopped");
  }

  const file = {
    version: 1,
    intent: "note the account",
    hosts: { names: ["dba"] },
    files: ["~/who"],
    steps: [{ exec: "whoami >~/who" }],
    verify: "grep -x pg ~/who",
    rollback: [],
  };
  await rejects(
    ssh.changeApply({ file: { ...file, as: "nobody" }, as: "pg" }, context),
    /runs as nobody/,
  );
  const { change_id } = await ssh.changeApply({ file, as: "pg" }, context);
  equal(Deno.readTextFileSync(`${namespace.home("pg")}/who`), "pg\n");
  await ssh.changeStatus({ change_id }, context);
  await ssh.changeRollback({ change_id }, context);
  ok(!exists(`${namespace.home("pg")}/who`));
});

rootTest("doas stands in for a missing sudo, with or without a password", async () => {
  const rules = "permit asks\npermit nopass free\npermit nopass one cmd whoami\n";
  const users = ["asks", "free", "one", "none", "pg"].map((name) => ({ name }));
  await using site = await accounts(users, { tools: ["doas"], files: { "/etc/doas.conf": rules } });
  const { context, namespace } = site;
  await namespace.run(["rm", "/usr/bin/sudo"]);
  const run = (vps, command, more = {}) =>
    ssh.exec({ vps, command, elevation: "sudo", ...more }, context);
  for (const vps of ["asks", "free"]) {
    const whole = await run(vps, "whoami; echo e >&2; cat; exit 9", { stdin: "a\r\x04b" });
    deepEqual([whole.stdout, whole.stderr, whole.exit_code], ["root\na\r\x04b", "e\n", 9], vps);
    equal((await run(vps, "whoami", { as: "pg" })).stdout, "pg\n");
    await ssh.writeFile({ vps, path: "~/f", content: "a", sudo: true }, context);
    equal(Deno.statSync(`${namespace.home(vps)}/f`).uid, 0);
  }
  equal((await run("one", "whoami")).stdout, "root\n");
  equal((await run("asks", "sleep 600", { timeout: 8000 })).remote_state, "stopped");
  await rejects(run("asks", "id", { sudo_password: "wrong" }), /doas rejected the password/);
  await rejects(run("asks", "id", { sudo_password: "" }), /doas refused .* required/);
  await rejects(run("none", "id"), { code: "elevation_failed", message: /not permitted/ });
});

Deno.test("an approval names the account, and covers no other", async () => {
  await using gate = await startGate();
  const operator = await enrol(gate);
  const effects = [{ kind: "command", command: "rm -r /srv/app" }];
  const action = { operation: "sudo-exec", effects, elevation: "sudo" };
  const id = await gate.asks({ ...action, as: "pg" }, { vps: "db1" });
  match(showRequest({ id }, gate.context).payload, /as pg by sudo/);
  await operator.approve(id);
  for (const as of [undefined, "www"]) await gate.asks({ ...action, as }, { vps: "db1" });
  await gate.passes({ ...action, as: "pg" }, { vps: "db1" });
});
