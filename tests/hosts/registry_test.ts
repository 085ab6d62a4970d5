import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { addHost, editHost } from "../../lib/ops/hosts/manage.ts";
import { listHosts } from "../../lib/hosts/view.ts";
import { parseToml } from "../../lib/base/parse.ts";
import { ROOT, startCli } from "../support/cli.ts";
import { fleetToml, listed, pinned, revealed, writeFiles } from "../support/hosts.ts";
import { writeKey } from "../support/keys.ts";
import { spawnTied } from "../support/process.ts";
import { eventually, exists } from "../support/temp.ts";

const WEB = { host: "192.0.2.1", port: 22, user: "ops" };
const ADD = ["vps", "add", "--name", "web1", "--host", WEB.host, "--user", WEB.user];
const RUST_STORE = `${ROOT}/tests/fixtures/rust_store`;
const FINGERPRINT = `SHA256:${"A".repeat(43)}`;

const modeOf = (path) => Deno.statSync(path).mode & 0o777;
const read = (path) => Deno.readTextFileSync(path);

Deno.test("a host is added, shown, chosen and removed", async () => {
  await using cli = await startCli();
  await cli.fails("no_active_vps", ["health-check"]);
  const added = await cli.run([...ADD, "--password-stdin", "--tag", "web"], { stdin: "hunter2\n" });
  deepEqual([added.stderr, added.json.key_file], ["", `${cli.store}/secrets.key`]);
  equal(added.stdout.split("\n").length, 2);
  await cli.fails("vps_duplicate", [...ADD, "--use-agent"]);
  const { password, sudo_password, max_command_chars } = await cli.ok(["vps", "show", "web1"]);
  deepEqual([password, sudo_password, max_command_chars], ["***", null, 32768]);
  equal((await revealed(cli)).web1.password, "hunter2");
  equal((await cli.ok(["vps", "path"])).path, `${cli.store}/config.toml`);
  deepEqual(await cli.ok(["vps", "list", "--tag", "db"]), []);
  match(
    (await cli.fails("vps_not_found", ["connect", "web2"])).error.suggestion,
    /^See `ssh-cli vps list`/,
  );

  await cli.ok(["connect", "web1"]);
  equal(read(`${cli.store}/active`), "web1");
  equal(modeOf(cli.store), 0o700);
  for (const { name, isFile } of Deno.readDirSync(cli.store)) {
    if (!isFile) continue;
    equal(modeOf(`${cli.store}/${name}`), 0o600, name);
    ok(!read(`${cli.store}/${name}`).includes("hunter2"), name);
  }
  await cli.ok(["vps", "remove", "web1", "--dry-run"]);
  await cli.ok(["vps", "remove", "web1"]);
  deepEqual([await listed(cli), exists(`${cli.store}/active`)], [{}, false]);
});

Deno.test("in a terminal the password is asked for unseen, and the list is a table", async () => {
  await using cli = await startCli();
  match((await cli.terminal(["vps", "list"])).screen, /^No hosts/);
  const { screen } = await cli.terminal([...ADD, "--password-stdin"], [[/password:/, "hunter2"]]);
  match(screen, /^password: \nAdded web1\.\nCreated the secrets key /);
  await cli.add("db1", { ...WEB, host: "[::1]" }, "--use-agent", "--jump", "web1", "--tag", "a,b");
  equal(
    (await cli.terminal(["vps", "list"])).screen,
    "NAME  ADDRESS            USER  LOGIN     TAGS\n" +
      "db1   [::1]:22 via web1  ops   agent     a,b\n" +
      "web1  192.0.2.1:22       ops   password  -\n",
  );
});

Deno.test("only a secret in argv is warned about, and --no-input reads none", async () => {
  await using cli = await startCli();
  await cli.fails("invalid_argument", [...ADD, "--password-stdin", "--no-input"], { stdin: "x" });
  const twice = [...ADD, "--password-stdin", "--sudo-password-stdin"];
  await cli.fails("invalid_argument", twice, { stdin: "x" });
  match((await cli.run([...ADD, "--password", "x"])).stderr, /^warning: --password/);
  equal((await cli.run(["vps", "edit", "web1", "--port", "2"])).stderr, "");
  await cli.fails("invalid_argument", ["vps", "edit", "web1", "--password-stdin", "--no-input"]);
});

Deno.test("a bad host is refused, and leaves nothing behind", async () => {
  await using cli = await startCli();
  const key = await writeKey(`${cli.cwd}/key`);
  await writeFiles(cli.cwd, { garbage: "hello", shared: read(key.path) });
  await Deno.chmod(`${cli.cwd}/shared`, 0o644);
  const names = ["", "a b", "../x", "a/b", "a:b", "dot.", "NUL.txt", "x".repeat(256)];
  for (
    const [input, code] of [
      ...names.map((name) => [{ name }, "domain_validation"]),
      [{ port: 0 }, "domain_validation"],
      [{ port: 65536 }, "domain_validation"],
      [{ host: "ops@web:22" }, "domain_validation"],
      [{ user: "a\nb" }, "domain_validation"],
      [{ tag: ["a/b"] }, "domain_validation"],
      [{ password: undefined }, "domain_validation"],
      [{ key: "key" }, "domain_validation"],
      [{ use_agent: true }, "domain_validation"],
      [{ tls_sni: "plain.example" }, "domain_validation"],
      [{ tls: true, tls_identity: "absent" }, "file_not_found"],
      [{ tls: true, tls_identity: "a", tls_client_key: "key" }, "invalid_argument"],
      [{ tls: true, tls_client_cert: "key.pub" }, "domain_validation"],
      [{ password: undefined, key: "absent" }, "file_not_found"],
      [{ password: undefined, key: "garbage" }, "invalid_argument"],
      [{ password: undefined, key: "key.pub" }, "invalid_argument"],
      [{ password: undefined, key: "shared" }, "invalid_argument"],
      [{ jump: ["absent"] }, "vps_not_found"],
      [{ jump: ["web1"] }, "domain_validation"],
      [{ host_key: "MD5:00" }, "invalid_argument"],
    ]
  ) {
    const adding = addHost({ name: "web1", ...WEB, password: "x", ...input }, cli.context);
    await rejects(adding, { code }, JSON.stringify(input));
  }
  deepEqual([...Deno.readDirSync(cli.store)].map(({ name }) => name), ["config.toml.lock"]);
});

Deno.test("an edit changes tags and credentials, and unsets what is optional", async () => {
  await using cli = await startCli();
  await writeKey(`${cli.home}/key`);
  await cli.add("edge", WEB, "--use-agent");
  await cli.add("web1", { ...WEB, keyPath: "~/key" }, "--key-passphrase", "p", "--tag", "a,b");
  const edit = async (...flags) => {
    await cli.ok(["vps", "edit", "web1", ...flags]);
    return await cli.ok(["vps", "show", "web1"]);
  };
  let host = await edit("--add-tag", "c", "--remove-tag", "a", "--jump", "edge", "--disable-sudo");
  deepEqual([host.tags, host.jump, host.key_path], [["b", "c"], ["edge"], `${cli.home}/key`]);
  await cli.fails("domain_validation", ["vps", "remove", "edge"]);
  host = await edit("--password", "x", "--unset", "jump,tags", "--enable-sudo", "--max-chars", "9");
  deepEqual(
    [host.password, host.key_path, host.key_passphrase, host.jump, host.tags, host.disable_sudo],
    ["***", null, null, undefined, undefined, false],
  );
  deepEqual([host.max_command_chars, host.max_output_chars], [9, 100_000]);
  await cli.fails("domain_validation", ["vps", "edit", "web1", "--password", ""]);
  await cli.fails("invalid_argument", ["vps", "edit", "web1", "--tls", "--no-tls"]);
  await cli.fails("invalid_argument", ["vps", "edit", "web1", "--jump", "edge", "--unset", "jump"]);
  host = await edit("--key", "../home/key");
  deepEqual([host.password, host.key_path], [null, `${cli.home}/key`]);
});

Deno.test("the Rust tool's store opens, and stays readable by it", async () => {
  await using cli = await startCli();
  const original = read(`${RUST_STORE}/config.toml`);
  await writeFiles(cli.store, { "config.toml": original });
  // Without the key, only what needs a secret fails.
  deepEqual(Object.keys(await listed(cli)), ["orchard", "quarry.eu"]);
  match((await cli.fails("config", ["health-check", "orchard"])).error.message, /key is missing/);
  await writeFiles(cli.store, { "secrets.key": read(`${RUST_STORE}/secrets.key`) });
  const { password, sudo_password } = (await revealed(cli)).orchard;
  deepEqual([password, sudo_password], ["maçã-demo-42", "maçã-demo-42"]);

  await cli.ok(["vps", "edit", "quarry.eu", "--jump", "orchard", "--legacy-algorithms"]);
  const written = read(`${cli.store}/config.toml`);
  equal(JSON.stringify(parseToml(written, "")), JSON.stringify(parseToml(original, "")));
});

Deno.test("a store that is broken or newer is refused, and not rewritten", async () => {
  await using cli = await startCli();
  for (
    const [file, text, code, message] of [
      ["config.toml", "[hosts.a", "config", /config.toml:1:/],
      ["config.toml", `${fleetToml(1)}colour = 1`, "config", /host h0: .*colour/],
      ["config.toml", `${fleetToml(1)}porta = 1`, "config", /porta and port/],
      ["config.toml", "[host.a]", "config", /config.toml: .*"host"/],
      ["config.toml", "hosts = []", "config", /hosts: expected a table/],
      ["config.toml", "hosts.a = 1", "config", /host a: expected a table/],
      ["config.toml", 'schema_version = "4"', "config", /schema_version: expected an integer/],
      ["config.toml", "schema_version = 4", "schema_incompatible", /version 4/],
      ["connections.toml", "format_version = 2", "schema_incompatible", /version 2/],
      ["secrets.key", "é".repeat(32), "config", /64 hex digits/],
    ]
  ) {
    await writeFiles(cli.store, { [file]: text });
    await rejects(addHost({ name: "web1", ...WEB, password: "x" }, cli.context), { code, message });
    equal(read(`${cli.store}/${file}`), text);
    await Deno.remove(`${cli.store}/${file}`);
  }
});

Deno.test("--config-dir may name a file, and two in one folder stay apart", async () => {
  await using cli = await startCli();
  await cli.add("a", WEB, "--config-dir", "a.toml", "--password", "x", "--strict-host-keys");
  await cli.add("b", WEB, "--config-dir", "b.toml", "--use-agent");
  ok(exists(`${cli.cwd}/secrets.key`) && !exists(cli.store));
  const hosts = await cli.ok(["vps", "list", "--config-dir", "a.toml"]);
  deepEqual(hosts.map((host) => [host.name, host.strict_host_keys]), [["a", true]]);
});

Deno.test("parallel adds lose no host and no secret", async () => {
  await using cli = await startCli();
  const names = [..."abcdefgh"];
  const added = await Promise.all(names.map((name) => cli.add(name, WEB, "--password", name)));
  equal(added.filter((one) => one.secrets_key_auto_created).length, 1);
  deepEqual(Object.values(await revealed(cli)).map(({ password }) => password), names);
});

Deno.test("a writer that is killed at any moment loses no host", async () => {
  await using cli = await startCli();
  await writeFiles(cli.store, { "config.toml": fleetToml(20) });
  const writer = `
    import { addHost } from ${JSON.stringify(`${ROOT}/lib/ops/hosts/manage.ts`)};
    for (let index = 0;; index++) {
      const name = Deno.pid + "-" + index;
      const input = { name, host: "h", user: "u", password: name, jump: ["h0"] };
      await addHost(input, ${JSON.stringify(cli.context)});
      console.log(name);
    }`;
  const confirmed = [];
  for (let round = 0; round < 5; round++) {
    await using child = spawnTied([Deno.execPath(), "eval", writer], { stdout: "piped" });
    let printed = "";
    const reading = child.stdout.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (printed += text) }));
    await eventually(() => printed !== "");
    // The temporary file exists only in the middle of a write.
    const temp = `${cli.store}/.${round % 2 ? "config" : "connections"}.toml.new.tmp`;
    for await (const { paths } of Deno.watchFs(cli.store)) if (paths.includes(temp)) break;
    child.kill("SIGKILL");
    await reading;
    confirmed.push(...printed.trim().split("\n"));
  }
  const hosts = await revealed(cli);
  for (const name of confirmed) deepEqual([hosts[name].password, hosts[name].jump], [name, ["h0"]]);
  equal(Object.values(hosts).filter(({ jump }) => !jump).length, 20);
});

Deno.test("a large registry is cached, and its files stay the truth", async () => {
  await using cli = await startCli();
  const [config, cache] = [`${cli.store}/config.toml`, `${cli.store}/config.toml.cache`];
  await writeFiles(cli.store, { "config.toml": fleetToml(300) });
  await editHost({ name: "h1", jump: ["h0"] }, cli.context);
  const list = () => listHosts({}, cli.context);
  // A write leaves the cache ready, and it says what the files say.
  const { ino } = Deno.statSync(cache);
  const cached = await list();
  deepEqual([Deno.statSync(cache).ino, modeOf(cache)], [ino, 0o600]);
  await Deno.remove(cache);
  deepEqual([await list(), await list()], [cached, cached]);

  await Deno.writeTextFile(config, read(config).replace("h1.example", "x1.example"));
  equal((await list())[1].host, "x1.example.net");
  const extras = `${cli.store}/connections.toml`;
  await Deno.writeTextFile(extras, read(extras).replace("h0", "h2"));
  deepEqual((await list())[1].jump, ["h2"]);
  await Deno.writeTextFile(cache, read(cache).slice(0, 500));
  equal((await list()).length, 300);
});

Deno.test("pins are listed with their hosts, and forgotten by name or address", async () => {
  await using cli = await startCli();
  const lines = ["# ssh-cli known_hosts (TOFU)", "", "::1:22", "Old.Example:22", "[::2]:2200"];
  const known_hosts = lines.map((line) => line.replace(/\d$/, `$& ${FINGERPRINT}`)).join("\r");
  await writeFiles(cli.store, { known_hosts });
  await cli.add("web1", WEB, "--use-agent", "--host-key", FINGERPRINT);
  await cli.add("alias", WEB, "--use-agent");
  const other = ["vps", "edit", "alias", "--host-key", FINGERPRINT.replace(/A$/, "E")];
  await cli.fails("host_key_changed", other);
  match(
    (await cli.terminal(["known-hosts", "list"])).screen,
    /\n192.0.2.1:22 +SHA256:A+ +alias,web1\n/,
  );

  const forget = (...args) => cli.ok(["known-hosts", "forget", ...args]);
  deepEqual((await forget("web1", "--dry-run")).hosts, ["alias", "web1"]);
  for (const name of ["web1", "OLD.example", "[::2]:2200"]) await forget(name);
  deepEqual(await pinned(cli), { "::1:22": FINGERPRINT });
  await cli.fails("not_found", ["known-hosts", "forget", "web1"]);
  await writeFiles(cli.store, { known_hosts: "web:22 ssh-ed25519 AAAA\n" });
  match((await cli.fails("config", ["known-hosts", "list"])).error.message, /known_hosts:1:/);
});

Deno.test("a stored timeout of less than a second warns", async () => {
  await using cli = await startCli();
  await cli.add("web1", { host: "127.0.0.1", port: 1, user: "ops" }, "--use-agent");
  const { stderr } = await cli.run(["vps", "edit", "web1", "--timeout", "500"]);
  match(stderr, /warning: the timeout is 500 milliseconds/);
});

Deno.test("an edit keeps the comments and order of a file that was written by hand", async () => {
  await using cli = await startCli();
  const table = (name) => `[hosts.${name}]\nhost = "${name}" # rack 4\nport = 22\nusername = "u"\n`;
  await writeFiles(cli.store, { "config.toml": `# Europe\n${table("z")}\n# Asia\n${table("a")}` });
  await cli.ok(["vps", "edit", "z", "--host", "moved"]);
  match(
    read(`${cli.store}/config.toml`),
    /# Europe\n\[hosts.z\][^]*"moved" # rack 4\n[^]*# Asia\n/,
  );
});

Deno.test("a stored tag with a comma is two tags, and protects its host", async () => {
  await using cli = await startCli();
  await writeFiles(cli.store, { "config.toml": fleetToml(1).replace('"t0"', '"prod, web"') });
  deepEqual((await listed(cli)).h0.tags, ["prod", "web"]);
  deepEqual((await cli.run(["doctor"])).json.protected_hosts, ["h0"]);
});

Deno.test("an unknown name never leads to another host", async () => {
  await using cli = await startCli();
  await writeFiles(cli.store, { "config.toml": fleetToml(2) });
  for (
    const args of [["exec", "h5", "true"], ["vps", "show", "H1"], ["exec", "--hosts", "h5", "id"]]
  ) {
    const { code, stderr } = await cli.run(args);
    ok(code !== 0 && !/h[01]/.test(stderr), stderr);
  }
});

Deno.test("variables are set, shown, exported and taken away", async () => {
  await using cli = await startCli();
  const edit = (...flags) => ["vps", "edit", "web1", ...flags];
  const shown = async () => (await cli.ok(["vps", "show", "web1"])).vars;
  const server = { host: "web1.example", port: 22, user: "ops" };
  await cli.add("web1", server, "--use-agent", "--var", "b=x=1,2", "--var", "a=");
  deepEqual(await shown(), { a: "", b: "x=1,2" });
  await cli.ok(["vps", "export", "-o", "hosts.toml"]);
  await cli.ok(edit("--var", "c=ç\n", "--unset-var", "a"));
  deepEqual(await shown(), { b: "x=1,2", c: "ç\n" });
  for (
    const [code, ...flags] of [
      ["invalid_argument", "--var", "b"],
      ["invalid_argument", "--unset-var", "a"],
      ["domain_validation", "--var", "a-b=1"],
      ["domain_validation", "--var", "__proto__=1"],
      ["domain_validation", "--var", "db_password=hunter2"],
    ]
  ) ok(!(await cli.fails(code, edit(...flags))).stderr.includes("hunter2"));
  await cli.ok(edit("--unset", "vars"));
  equal(await shown(), undefined);
  await cli.ok(["vps", "import", "--file", "hosts.toml"]);
  deepEqual(await shown(), { a: "", b: "x=1,2" });
});
