import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { exec } from "../../../lib/ops/exec/exec.ts";
import { showHost } from "../../../lib/hosts/view.ts";
import { addHost, editHost, removeHost } from "../../../lib/ops/hosts/manage.ts";
import { importHosts } from "../../../lib/ops/import/import.ts";
import { syncHosts } from "../../../lib/ops/import/sync.ts";
import { readRegistry } from "../../../lib/hosts/registry.ts";
import { findDrift } from "../../../lib/hosts/sources/drift.ts";
import { startCli } from "../../support/cli.ts";
import { faultOf } from "../../support/faults.ts";
import { later, requestOf } from "../../support/gate.ts";
import { listed, notesOf, writeFiles } from "../../support/hosts.ts";
import { hostBlock, sshRuns } from "../../support/openssh.ts";
import { enrol } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { exists } from "../../support/temp.ts";

const LOGIN = "[all:vars]\nansible_user=ops\nansible_password=hunter2\n";

/** A user who has imported this inventory. */
async function imported(inventory: string, files = {}) {
  const cli = await startCli();
  const write = (text: string) => writeFiles(cli.cwd, { hosts: `${text}\n${LOGIN}` });
  await writeFiles(cli.cwd, files);
  await write(inventory);
  const result = await importHosts({ ansible: "hosts" }, cli.context);
  const hosts = async () => Object.fromEntries(await readRegistry(cli.context));
  const drift = async () =>
    (await findDrift(Object.values(await hosts()), cli.context))
      .map(({ summary }) => summary.replace(/ has changed in [^:]+/, ""));
  return { ...cli, result, write, hosts, drift, sync: (input) => syncHosts(input, cli.context) };
}

Deno.test("a host that was repointed is refused until it is synced", async () => {
  await using old = await startSshd();
  await using moved = await startSshd();
  await using cli = await startCli();
  const block = (name, { port, user, keyPath }) =>
    `Host ${name}\n HostName 127.0.0.1\n Port ${port}\n User ${user}\n IdentityFile ${keyPath}\n`;
  await writeFiles(cli.home, { ".ssh/config": block("web1", old) + block("web2", old) });
  const unknown = await cli.fails("vps_not_found", ["exec", "web2", "true"]);
  match(unknown.error.suggestion, /vps import --ssh-config/);
  await cli.ok(["vps", "import", "--ssh-config"]);
  const where = ["echo ${SSH_CONNECTION##* }"];
  const { job_id } = await cli.ok(["job", "start", "web2", "sleep 600"]);

  await writeFiles(cli.home, { ".ssh/config": block("web1", old) + block("web2", moved) });
  const { error } = await cli.fails("source_changed", ["exec", "web2", ...where]);
  match(`${error.reasons[0].summary} ${error.suggestion}`, /web2 .*: port .*vps sync/);
  await cli.fails("source_changed", ["exec", "--all", `touch ${cli.cwd}/ran`]);
  ok(!exists(`${cli.cwd}/ran`));
  equal((await cli.ok(["exec", "web1", ...where])).stdout, `${old.port}\n`);
  await cli.ok(["job", "stop", job_id]);
  const { json } = await cli.run(["doctor"]);
  equal(json.checks.find(({ name }) => name === "sources").status, "fail");

  const plan = await cli.ok(["vps", "sync", "--dry-run"]);
  deepEqual(plan.changes[0].fields[0], { field: "port", from: old.port, to: moved.port });
  equal((await listed(cli)).web2.port, old.port);
  match((await cli.terminal(["vps", "sync"])).screen, /^Changed web2\.\n {2}port: \d+ -> \d+/);
  equal((await cli.ok(["exec", "web2", ...where])).stdout, `${moved.port}\n`);

  // A source that cannot be read stops changes, and not diagnosis.
  await Deno.remove(`${cli.home}/.ssh/config`);
  await cli.fails("source_changed", ["exec", "web1", `touch ${cli.cwd}/ran`]);
  match((await cli.run(["exec", "web1", "true"])).stderr, /^warning: the source of web1 cannot/);
  match((await cli.fails("file_not_found", ["vps", "sync"])).error.suggestion, /--forget/);
  await cli.ok(["vps", "sync", "--forget", "~/.ssh/config"]);
  await cli.ok(["exec", "web1", `touch ${cli.cwd}/ran`]);
});

Deno.test("a host whose route has changed is refused, and after a sync goes as ssh goes", async () => {
  await using edges = await startSshd({ listen: ["127.0.0.1", "127.0.0.2"] });
  await using spare = await startSshd();
  await using inner = await startSshd();
  await using cli = await startCli();
  const config = `${cli.cwd}/config`;
  const block = (name, server, ...lines) =>
    hostBlock(name, server, "/dev/null", "StrictHostKeyChecking no", ...lines);
  const write = (edge, ...route) =>
    Deno.writeTextFile(
      config,
      block("db", inner, ...route) + block("edge", edge) + block("spare", spare),
    );
  const call = () => exec({ vps: "db", command: "pwd" }, cli.context);
  const refusal = async () => (await faultOf("source_changed", call())).details.reasons[0].summary;
  /** How many logins each jump server saw while a client reached the host. */
  const passed = async (client) => {
    const logins = () => [edges, spare].map((it) => it.log().split("Accepted publickey").length);
    const before = logins();
    equal((await client()).stdout, `${inner.home}\n`);
    return logins().map((count, at) => count - before[at]);
  };
  await write(edges, "ProxyJump edge");
  await importHosts({ ssh_config: config }, cli.context);
  for (
    const [edge, route, changed, expected] of [
      [{ ...edges, host: "127.0.0.2" }, "ProxyJump edge", /edge has changed .*: host/, [1, 0]],
      [edges, "ProxyJump spare", /db has changed .*: jump/, [0, 1]],
      [edges, "HostKeyAlias db", /: jump, host_key_alias/, [0, 0]],
    ]
  ) {
    await write(edge, route);
    match(await refusal(), changed);
    await syncHosts({}, cli.context);
    deepEqual([await passed(call), await passed(() => sshRuns(config, "db", "pwd"))], [
      expected,
      expected,
    ]);
  }
  await write(edges, "HostKeyAlias db", `ProxyCommand nc -x 127.0.0.1:${spare.port} %h %p`);
  match(await refusal(), /: proxy/);
});

Deno.test("a name that only a wildcard matches is told how to import it, and then followed", async () => {
  await using server = await startSshd();
  await using cli = await startCli();
  const write = (...lines) =>
    writeFiles(cli.home, {
      ".ssh/config": hostBlock("node-* !node-0", server, "/dev/null", ...lines) +
        "Host *\nServerAliveInterval 9\n",
    });
  await write();
  const hint = async (name) =>
    (await cli.fails("vps_not_found", ["vps", "show", name])).error.suggestion;
  for (const name of ["other", "node-0"]) match(await hint(name), /^See `ssh-cli vps list`/);
  await cli.ok((await hint("node-7")).match(/`ssh-cli (.*)`/)[1].split(" "));
  await cli.ok(["vps", "import", "--ssh-config", "--also", "node-8"]);
  equal((await exec({ vps: "node-7", command: "pwd" }, cli.context)).stdout, `${server.home}\n`);
  await write("User other");
  const { changes } = await cli.ok(["vps", "sync"]);
  deepEqual(changes.map(({ name, change }) => `${change} ${name}`), [
    "changed node-7",
    "changed node-8",
  ]);
});

Deno.test("a name or a tag that only a changed source has names the sync", async () => {
  await using cli = await imported("[web]\nweb1\nweb2\n[old]\nweb2");
  await removeHost({ name: "web2" }, cli.context);
  await cli.write("[quarantine]\nweb1\n[db]\ndb1\n[old]\nweb2");
  const call = (selection) => exec({ ...selection, command: "id" }, cli.context);
  for (
    const selection of [{ tags: ["quarantine"] }, { tags: ["d*"] }, { hosts: ["web1", "db1"] }]
  ) {
    await rejects(call(selection), { suggestion: /vps sync/ });
  }
  await rejects(showHost({ name: "db1" }, cli.context), { suggestion: /vps sync/ });
  for (const selection of [{ tags: ["old"] }, { tags: ["none"] }, { vps: "web2" }]) {
    await rejects(call(selection), { suggestion: /^See `ssh-cli vps list`/ });
  }
});

Deno.test("a sync adds, moves and removes, and keeps what was done by hand", async () => {
  await using cli = await imported("[web]\nweb1 a=1 b=1 c=1\nweb2\nweb3\nweb4\n");
  const edit = { add_tag: ["mine", "late"], port: 2200, vars: { b: "own", d: "own" } };
  await editHost({ name: "web1", ...edit }, cli.context);
  await removeHost({ name: "web4" }, cli.context);
  deepEqual([await cli.drift(), (await cli.sync()).changes], [[], []]);

  await cli.write("[web]\nweb2\nweb4\nweb5\n[quarantine]\nweb1 a=2 b=1\n[late]\nweb1");
  deepEqual(await cli.drift(), ["web1: tags", "web3: it is no longer there"]);
  const { changes } = await cli.sync();
  deepEqual(changes.map(({ name, change }) => `${change} ${name}`), [
    "changed web1",
    "removed web3",
    "added web5",
  ]);
  deepEqual(changes[0].fields.map(({ field }) => field), ["tags", "vars.a", "vars.c"]);
  await cli.write("[web]\nweb2\nweb4\nweb5\n[quarantine]\nweb1 a=2 b=1");
  await cli.sync();
  const { web1, ...others } = await cli.hosts();
  deepEqual([web1.tags, web1.port, web1.vars, Object.keys(others), await cli.drift()], [
    ["mine", "late", "quarantine"],
    2200,
    { a: "2", b: "own", d: "own" },
    ["web2", "web5"],
    [],
  ]);
});

Deno.test("a fleet is refused while a host has left or joined it in the source", async () => {
  await using cli = await imported("[web]\nweb1\n[db]\ndb1\n[spare]\nweb2");
  const plan = async (tag) => (await cli.run(["exec", "--tags", tag, "id", "--dry-run"])).stdout;
  await cli.write("[web]\nweb1\nweb2\n[db]\ndb1");
  match(await plan("web"), /"deny".*web2 has changed/);
  match(await plan("spare"), /"deny".*web2 has changed/);
  match(await plan("db"), /"allow"/);
  await addHost({ name: "own", host: "own", user: "u", password: "x", tag: ["lab"] }, cli.context);
  await cli.write("[web]\nweb1\n[db]\ndb1\n[lab]\nweb2");
  match(await plan("lab"), /"deny".*web2 has changed/);
});

Deno.test("a fleet is refused while it lacks a new host, until a sync has seen that", async () => {
  await using cli = await imported("[web]\nweb1\n[db]\ndb1");
  const plan = async (tag) => (await cli.run(["exec", "--tags", tag, "id", "--dry-run"])).stdout;
  await cli.write("[web]\nweb1\nweb2\nweb3 ansible_password=\n[db]\ndb1");
  match(await plan("web"), /"deny".*web2 has changed in [^"]+: it is new/);
  match(await plan("db"), /"allow"/);
  deepEqual(await cli.drift(), []);
  deepEqual((await cli.sync()).skipped.map(({ name }) => name), ["web3"]);
  await removeHost({ name: "web2" }, cli.context);
  match(await plan("web"), /"allow"/);
});

Deno.test("the variables of a host whose name has a combining accent are followed", async () => {
  const file = "host_vars/cafe\u0301.yml";
  await using cli = await imported("cafe\u0301 ansible_host=a", { [file]: "ansible_port: 1" });
  deepEqual(await later(60_000, cli.drift), []);
  await writeFiles(cli.cwd, { [file]: "ansible_port: 22" });
  deepEqual(await later(60_000, cli.drift), ["caf\u00e9: port"]);
});

Deno.test("a change is noticed in any file that counts, also in one that is new", async () => {
  await using cli = await imported("[web]\nweb1\nweb2", {
    "host_vars/web1.yml": "ansible_port: 1",
  });
  const edits = [
    [{ "host_vars/web1.yml": "ansible_port: 2" }, ["web1: port"]],
    [{ "host_vars/web2/main.yml": "ansible_host: b" }, ["web2: host"]],
    [{ "group_vars/web": "ansible_user: x" }, ["web1: username", "web2: username"]],
    [{ "ansible.cfg": "[defaults]\nremote_port=3" }, ["web2: port"]],
    [{ "group_vars/all": "workers: 4" }, []],
  ];
  for (const [files, expected] of edits) {
    // Only files that have been still for a while are taken on trust.
    deepEqual(await later(60_000, cli.drift), []);
    await writeFiles(cli.cwd, files);
    deepEqual(await later(60_000, cli.drift), expected);
    await cli.sync();
  }
});

Deno.test("a call looks at no other host's variables", async () => {
  const files = { "host_vars/web1.yml": "a: 1", "host_vars/web10.yml": "a: 1" };
  await using cli = await imported("web1\nweb10\nweb2", files);
  const hosts = await cli.hosts();
  const drifted = async (...names) =>
    (await later(60_000, () => findDrift(names.map((name) => hosts[name]), cli.context))).length;
  equal(await drifted("web1"), 0);
  await writeFiles(cli.cwd, { "host_vars/web10.yml": "{ not yaml" });
  equal(await drifted("web2", "web1"), 0);
  equal(await drifted("web2", "web10"), 2);
});

Deno.test("a sync of a protected host needs an approval, and only if it changes", async () => {
  await using cli = await imported("[prod]\ndb1 workers=1");
  const operator = await enrol(cli);
  deepEqual((await cli.sync()).changes, []);
  await cli.write("[web]\ndb1 workers=1");
  const request = await requestOf(cli.sync());
  deepEqual((await cli.hosts()).db1.tags, ["prod"]);
  await requestOf(editHost({ name: "db1", vars: { workers: "9" } }, cli.context));
  await requestOf(editHost({ name: "db1", unset: ["sources"] }, cli.context));
  await operator.approve(request);
  await cli.sync();
  deepEqual((await cli.hosts()).db1.tags, ["web"]);
});

Deno.test("a sync sends no secret to another machine, and empties no fleet", async () => {
  await using cli = await imported("web1\nweb2");
  await editHost({ name: "web1", sudo_password: "by hand" }, cli.context);
  await cli.write("web1 ansible_host=elsewhere\nweb2 ansible_connection=winrm");
  const result = await cli.sync();
  match(notesOf(result), /web1: .* sudo_password is dropped/);
  deepEqual(result.changes[0].fields.map(({ field }) => field), ["host", "sudo_password"]);
  ok(!/hunter2|sshcli-enc/.test(JSON.stringify(result)));
  deepEqual([result.ok, result.stale, (await cli.hosts()).web1.sudo_password], [
    false,
    ["web2"],
    undefined,
  ]);
  deepEqual(await cli.drift(), ["web2: its connection is winrm, not SSH"]);
  await cli.fails("partial_failure", ["vps", "sync"]);
  await cli.write("");
  await rejects(cli.sync(), /no longer names any host/);
  deepEqual(Object.keys(await cli.hosts()), ["web1", "web2"]);
});

Deno.test("a dump of an inventory may be deleted once it is imported", async () => {
  await using cli = await imported("web1");
  const dump = { _meta: { hostvars: { db1: { ansible_password: "x" } } } };
  await writeFiles(cli.cwd, { dump: JSON.stringify(dump) });
  await importHosts({ ansible: "dump" }, cli.context);
  await Deno.remove(`${cli.cwd}/dump`);
  deepEqual([await cli.drift(), (await cli.sync()).changes], [[], []]);
});

Deno.test("import and doctor name hosts that look like production, and are not protected", async () => {
  await using cli = await imported("a env=prod\n[prod_db]\nb\n[prod]\nc\n[preprod]\nproducts");
  deepEqual(cli.result.unprotected, ["a", "b"]);
  const { checks } = (await cli.run(["doctor"])).json;
  match(checks.find(({ summary }) => /look like production/.test(summary)).summary, /: a, b$/);
});
