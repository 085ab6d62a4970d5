import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { verifyAudit } from "../../lib/ops/audit/verify.ts";
import { exec } from "../../lib/ops/exec/exec.ts";
import { addHost } from "../../lib/ops/hosts/manage.ts";
import { ROOT, startCli } from "../support/cli.ts";
import { faultOf } from "../support/faults.ts";
import { requestOf } from "../support/gate.ts";
import { enrol, writePolicy } from "../support/operator.ts";
import { mustRun } from "../support/process.ts";
import { type Server, startSshd } from "../support/servers.ts";
import { eventually, exists } from "../support/temp.ts";
import { tool } from "../support/tools.ts";

const login = ({ host, port, user, keyPath: key }: Server) => ({ host, port, user, key });

Deno.test("on a protected host a read passes, and a delete is refused, signed elsewhere and run", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await addHost({ name: "db1", ...login(server), tag: ["prod"] }, cli.context);
  const { key } = await enrol(cli);
  const victim = `${server.dir}/victim`;
  await Deno.writeTextFile(victim, "data");
  const remove = ["exec", "db1", `rm ${victim}`];

  const { code, error } = await cli.fails("approval_required", remove);
  deepEqual([code, error.retryable, error.dispatched, error.stop_reason], [
    77,
    false,
    false,
    "PROTECTED_SCOPE_REQUIRED",
  ]);
  doesNotMatch(error.suggestion, /ssh-cli|enrol|sign/);
  doesNotMatch(await Deno.readTextFile(`${server.dir}/log`), /Connection from/);
  equal((await cli.ok(["exec", "db1", `cat ${victim}`])).stdout, "data");

  const { stdout: payload } = await cli.run(["approvals", "show", error.request_id, "--payload"]);
  const signature = await mustRun([
    await tool("ssh-keygen"),
    "-Y",
    "sign",
    "-n",
    "ssh-cli-approval",
    "-f",
    key.path,
  ], { stdin: payload });
  await Deno.writeTextFile(`${cli.cwd}/sig`, signature);
  equal((await cli.ok(["approve", error.request_id, "--signature", "sig"])).operator, "oncall");
  await cli.ok(remove);
  equal(exists(victim), false);
  const { items } = await cli.ok(["audit", "list"]);
  deepEqual(items.map((it: Record<string, string>) => it.event ?? it.kind), [
    "call",
    "approved",
    "call",
    "refusal",
    "operator-add",
  ]);
});

Deno.test("an approval does not cover an upload whose content changed", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await addHost({ name: "db1", ...login(server), tag: ["prod"] }, cli.context);
  const oncall = await enrol(cli);
  const upload = ["scp", "upload", "db1", "conf", `${server.dir}/conf`];
  const put = (text: string) => Deno.writeTextFile(`${cli.cwd}/conf`, text);
  await put("good");
  await oncall.approve((await cli.fails("approval_required", upload)).error.request_id);
  await put("evil");
  await cli.fails("approval_required", upload);
  await put("good");
  await cli.ok(upload);
});

Deno.test("racing processes share one approval, one budget and one chain", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await addHost({ name: "web1", ...login(server) }, cli.context);
  const oncall = await enrol(cli);
  await writePolicy(cli, `protected_paths = ["${server.dir}/a"]\n[[budgets]]\nchanges = 3`);
  const command = (file: string) => `echo x >> ${server.dir}/${file}`;
  const race = async (file: string) => {
    const results = await Promise.all(
      [1, 2, 3, 4].map(() => cli.run(["exec", "web1", command(file)])),
    );
    return results.map(({ error }) => error?.error_code ?? "ran").sort();
  };
  await oncall.approve(await requestOf(exec({ vps: "web1", command: command("a") }, cli.context)));
  deepEqual(await race("a"), [...Array(3).fill("approval_required"), "ran"]);
  deepEqual(await race("b"), ["budget_exceeded", "budget_exceeded", "ran", "ran"]);
  equal(await Deno.readTextFile(`${server.dir}/a`), "x\n");
  equal((await cli.ok(["approvals", "list"])).requests.length, 1);
  await verifyAudit({}, cli.context);
});

Deno.test("a halt from another process stops a fan-out, and a repeat runs only the rest", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  for (const name of ["web1", "web2"]) await addHost({ name, ...login(server) }, cli.context);
  const [log, go] = [`${server.dir}/ran`, `${server.dir}/go`];
  const command = `echo x >> ${log}; until test -e ${go}; do sleep 0.05; done`;
  const input = { all: true as const, command, max_concurrency: 1, idempotency_key: "k" };
  const running = exec(input, cli.context);
  await eventually(() => exists(log));
  await cli.ok(["halt", "--reason", "stop"]);
  await Deno.writeTextFile(go, "");
  deepEqual((await running).results.map((row) => row.error_code), [undefined, "halted"]);
  equal((await cli.terminal(["resume"])).code, 0);
  deepEqual((await exec(input, cli.context)).results.map((row) => [row.ok, row.replayed]), [[
    true,
    true,
  ], [true, undefined]]);
  equal(await Deno.readTextFile(log), "x\nx\n");
});

Deno.test("a host that shows a protected host's key is decided again before any login", async () => {
  await using server = await startSshd({ listen: ["127.0.0.1", "127.0.0.2"] });
  await using cli = await startCli();
  const { context } = cli;
  await addHost(
    { name: "db1", ...login(server), tag: ["prod"], host_key: server.fingerprint },
    context,
  );
  await addHost({ name: "disguise", ...login(server), host: "127.0.0.2" }, context);
  const oncall = await enrol(cli);
  const input = { vps: "disguise", command: `touch ${server.dir}/x` };
  await faultOf("policy_denied", exec({ ...input, strict_host_keys: true }, context));
  const id = await requestOf(exec(input, context));
  doesNotMatch(await Deno.readTextFile(`${server.dir}/log`), /Accepted/);
  await oncall.approve(id);
  await exec(input, context);
  ok(exists(`${server.dir}/x`));
});

Deno.test("a person enrols, approves on the spot and grants, at a terminal", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  await addHost({ name: "db1", ...login(server), tag: ["prod"] }, cli.context);
  const phrase = "correct horse";
  await cli.fails("policy_denied", ["operator", "init", "oncall", "--passphrase-stdin"], {
    stdin: phrase,
  });
  const enrolled = await cli.terminal(["operator", "init", "oncall"], [
    [/New passphrase:/, phrase],
    [/again:/, phrase],
  ]);
  match(enrolled.screen, /Enrolled oncall: SHA256:/);

  const marker = `${server.dir}/x`;
  const touch = ["exec", "db1", `touch ${marker}`];
  equal((await cli.terminal(touch, [[/decline\):/, ""]])).code, 77);
  const { code, screen } = await cli.terminal(touch, [[/decline\):/, phrase]]);
  match(screen, /^\| touch /m);
  deepEqual([code, exists(marker), screen.includes(phrase)], [0, true, false]);

  const grant = ["grant", "--all", "--class", "write", "--count", "1", "--passphrase-stdin"];
  await cli.fails("signature_invalid", grant, { stdin: "a wrong guess" });
  equal((await cli.ok(grant, { stdin: phrase })).state, "approved");
  await cli.ok(touch);
});

Deno.test("an allowed call loads neither node:crypto nor the code of approvals", async () => {
  const loaded = new Set([new URL(`file://${ROOT}/lib/gate/gate.ts`).href]);
  for (const url of loaded) {
    const text = url.startsWith("file:") ? await Deno.readTextFile(new URL(url)) : "";
    for (const [, name] of text.matchAll(/^import (?!type )[^;]*from "(.*)";/gm)) {
      loaded.add(new URL(name, url).href);
    }
  }
  ok(loaded.has(`file://${ROOT}/lib/policy/decide.ts`));
  deepEqual(
    [...loaded].filter((url) => /node:crypto|lib\/(gate\/approvals|keys|ssh)\//.test(url)),
    [],
  );
});
