/** Generated configurations and inventories, read by us and by the programs that they are for. */
import { deepEqual, ok } from "node:assert/strict";
import { dirname } from "node:path";
import { quote } from "../../../lib/base/quote.ts";
import { SourceReader } from "../../../lib/hosts/sources/source.ts";
import { writeFiles } from "../../support/hosts.ts";
import { testWith } from "../../support/needs.ts";
import { mustRun, run } from "../../support/process.ts";
import { tempDir } from "../../support/temp.ts";
import { tool } from "../../support/tools.ts";

/** A repeatable source of choices. */
function dice(seed: number) {
  const below = (count: number) => (seed = (seed * 48271 + 11) % 0x7fffffff) % count;
  const pick = (choices) => choices[below(choices.length)];
  const some = (choices) => choices.filter(() => below(3) === 0);
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  return { below, pick, some, times };
}

/** A setting in the output of `ssh -G`. */
const printed = (text: string, key: string) => RegExp(`^${key} (.*?)\r?$`, "m").exec(text)?.[1];

/** Where a host leads, as `ssh -G` would print it. */
function routeOf({ host, port, username, jump }, hosts) {
  return [host, `${port}`, username, jump?.map((name) => hosts.get(name).host).join()];
}

const NAMES = ["web1", "web2", "db1", "Mixed", "a.lan"];

function sshConfig({ below, pick, some, times }, dir: string): Record<string, string> {
  const quoted = (text) => pick([text, text, `"${text}"`, `'${text}'`]);
  const line = (key, value) =>
    pick(["", "  ", "\t"]) + pick([key, key.toLowerCase(), key.toUpperCase()]) +
    pick([" ", "=", " = ", "\t"]) + value + pick(["", "", " # café", " \r"]);
  const pattern = () =>
    pick([...NAMES, "*", "web?", "*.lan", "!web2", "d*", "*.example", "web[12]"]);
  const condition = () =>
    below(3) > 0 ? line("Host", times(1 + below(3), () => quoted(pattern())).join(" ")) : line(
      "Match",
      times(1 + below(2), () =>
        pick([
          `host ${pattern()},${pattern()}`,
          `!host ${pattern()}`,
          `originalhost=${pattern()}`,
          `user '${pick(["ops", "o*", "!ops,*"])}'`,
          "tagged blue",
          "final host *.example",
          "originalhost nowhere exec 'test -e \"/a b\"'",
        ])).join(" "),
    );
  const setting = () =>
    pick([
      () => line("HostName", quoted(pick(["%h.Example", "10.0.0.7", "b.lan", "2001:db8::7"]))),
      () => line("Port", quoted(`${2200 + below(9)}`)),
      () => line("User", quoted(pick(["ops", String.raw`DOM\\bob`, String.raw`DOM\al`, "a#b"]))),
      () => line("Tag", pick(["blue", "green"])),
      () => line("IdentityFile", quoted("/no/key#1")),
      () => line("RemoteCommand", `echo 'it is' "so"`),
      () => pick(["", "# it's a comment"]),
    ])();
  const body = (includes = []) =>
    times(5, () => [condition(), ...times(below(4), setting), ...some(includes)]).flat().join("\n");
  const includes = ["${HOME}/conf.d/*.conf", `'${dir}/one file'`, `${dir}/by-name/%n`]
    .map((path) => line("Include", path));
  return {
    "config": `${body(includes)}\nHost ${NAMES.join(" ")}\n`,
    "conf.d/10.conf": body(),
    "conf.d/9.conf": `${setting()}\n${body()}`,
    "one file": setting(),
    "by-name/web1": `${setting()}\n${body()}`,
  };
}

testWith(["sshd-current"], "generated configurations agree with ssh -G", async () => {
  const ssh = `${dirname(await tool("sshd-current"))}/ssh`;
  for (let seed = 1; seed <= Number(Deno.env.get("SSH_CLI_SEEDS") ?? 25); seed++) {
    await using dir = await tempDir();
    const files = sshConfig(dice(seed * 7919), dir.path);
    await writeFiles(dir.path, files);
    const [path, env] = [dir.join("config"), { HOME: dir.path }];
    await Deno.writeFile(path, Uint8Array.of(0x23, 0xe9, 0x0a), { append: true });
    const source = { kind: "ssh_config", path, cwd: dir.path, env };
    const { findings } = await new SourceReader(source, { routesOnly: true }).read();
    deepEqual(findings.skipped, []);
    for (const name of NAMES) {
      const text = await mustRun([ssh, "-G", "-F", path, name], { env });
      const host = findings.hosts.get(name);
      deepEqual(
        [seed, name, ...routeOf(host, findings.hosts), host.tags[0]],
        [
          seed,
          name,
          ...["hostname", "port", "user", "proxyjump", "tag"].map((it) => printed(text, it)),
        ],
      );
    }
  }
});

const GROUPS = ["app", "db", "eu", "prod"];
const HOSTS = ["h1", "h2", "h3", "h4.lan"];

/** Inventories by where they are and how they are written. */
const LAYOUTS = [
  ["inventory/hosts", "ini"],
  ["inventories/live/hosts", "yaml", "inventories/live"],
  ["production.yml", "ini"],
  ["hosts.json", "json"],
  ["inventory/hosts.toml", "toml"],
];

function project({ below, pick, some, times }, [file, form, source = file]) {
  let count = 0;
  const variables = () =>
    Object.fromEntries(
      some([
        ["ansible_host", pick([`10.0.0.${++count}`, "{{ inventory_hostname_short }}.{{ zone }}"])],
        [pick(["ansible_port", "ansible_ssh_port"]), `${2000 + ++count}`],
        [
          "ansible_user",
          pick([`u${++count}`, "{{ lookup('env', 'DEPLOYER') }}", "{{ nobody | default('d') }}"]),
        ],
        ["ansible_ssh_common_args", `-o ProxyJump=j${++count}`],
        ["zone", `z${++count}`],
      ]),
    );
  const yaml = (value, indent = "") =>
    Object.entries(value).map(([key, item]) =>
      typeof item === "object"
        ? `${indent}"${key}":\n${yaml(item, `${indent}  `)}`
        : `${indent}${key}: ${JSON.stringify(item)}\n`
    ).join("");
  const groups = Object.fromEntries(GROUPS.map((name, index) => [name, {
    hosts: Object.fromEntries((index === 0 ? HOSTS : some(HOSTS)).map((it) => [it, variables()])),
    vars: { ...variables(), ...below(3) === 0 && { ansible_group_priority: 1 + below(3) } },
    children: Object.fromEntries(some(GROUPS.slice(0, index)).map((child) => [child, {}])),
  }]));
  groups.all = { hosts: {}, vars: { zone: "z0" }, children: {} };
  const pairs = (values, shown) => Object.entries(values).map(([key, it]) => `${key}=${shown(it)}`);
  const ini = Object.entries(groups).flatMap(([name, { hosts, vars, children }]) => [
    `[${name}]`,
    ...Object.entries(hosts).map(([host, own]) => [host, ...pairs(own, JSON.stringify)].join(" ")),
    `[${name}:vars]`,
    ...pairs(vars, String),
    `[${name}:children]`,
    ...Object.keys(children),
  ]).join("\n");
  const toml = Object.entries(groups).flatMap(([name, { hosts, vars, children }]) => [
    `[${name}]\nchildren = ${JSON.stringify(Object.keys(children))}`,
    `[${name}.vars]`,
    ...pairs(vars, JSON.stringify),
    ...Object.entries(hosts)
      .flatMap(([host, own]) => [`[${name}.hosts."${host}"]`, ...pairs(own, JSON.stringify)]),
  ]).join("\n");
  const files = { [file]: { ini, toml, yaml: yaml(groups), json: JSON.stringify(groups) }[form] };
  for (const folder of new Set([dirname(file), "."])) {
    for (const [kind, names] of [["group", ["all", ...GROUPS]], ["host", HOSTS]]) {
      for (const name of new Set([...some(names), ...some(names)])) {
        const endings = pick([[""], [".yml"], [".yaml"], ["/b.yml", "/a/deep"]]);
        for (const ending of endings) {
          files[`${folder}/${kind}_vars/${name}${ending}`] = yaml(variables());
        }
      }
    }
  }
  const config = pick(["ansible.cfg", "etc/other.cfg"]);
  files["ansible.cfg"] = "[defaults]\nremote_user = unread\n";
  files[config] = [
    "[defaults]\n  remote_user: cfg ; a comment\n  Remote_Port = 2999\n[ssh_connection]",
    ...times(1, () => pick(["ssh_args = -C\n  # why\n  -o Port=2998", "ssh_args = -qC -l first"])),
    "ssh_extra_args = -o ControlMaster=no\n\t-o ProxyJump=last",
  ].join("\n");
  return { files, source, config };
}

testWith(
  ["ansible", "ssh"],
  "generated projects agree with Ansible, and with the ssh that it runs",
  async () => {
    const rounds = Number(Deno.env.get("SSH_CLI_SEEDS") ?? LAYOUTS.length);
    for (let seed = 0; seed < rounds; seed++) {
      await using dir = await tempDir();
      const { files, source, config } = project(
        dice(seed * 104729 + 1),
        LAYOUTS[seed % LAYOUTS.length],
      );
      // This ssh prints its settings, and connects to nothing.
      files["bin/ssh"] = `#!/bin/sh\nexec ${quote(await tool("ssh"))} -G -F /dev/null "$@"\n`;
      await writeFiles(dir.path, files);
      await Deno.chmod(dir.join("bin/ssh"), 0o700);
      const env = {
        HOME: dir.path,
        LC_ALL: "C.UTF-8",
        DEPLOYER: "from-env",
        ANSIBLE_CONFIG: dir.join(config),
        ANSIBLE_SSH_EXECUTABLE: dir.join("bin/ssh"),
      };
      const ansible = async (program, ...args) => {
        const { code, stdout, stderr } = await run([await tool(program), "-i", source, ...args], {
          cwd: dir.path,
          env,
        });
        ok(code === 0, stdout + stderr);
        return stdout;
      };
      const [listing] = await Promise.all([
        ansible("ansible-inventory", "--list", "--playbook-dir", ".").then(JSON.parse),
        ansible("ansible", "all", "-m", "raw", "-a", "true", "--tree", "seen"),
      ]);
      const from = { kind: "ansible", path: dir.join(source), cwd: dir.path, env };
      const { findings } = await new SourceReader(from, { routesOnly: true }).read();
      deepEqual(findings.skipped, []);
      const has = (group, name) =>
        listing[group]?.hosts?.includes(name) ||
        listing[group]?.children?.some((it) => has(it, name));
      for (const name of HOSTS) {
        const { stdout } = JSON.parse(await Deno.readTextFile(dir.join(`seen/${name}`)));
        const host = findings.hosts.get(name);
        deepEqual([seed, name, ...routeOf(host, findings.hosts), host.tags, host.vars], [
          seed,
          name,
          ...["hostname", "port", "user", "proxyjump"].map((key) => printed(stdout, key)),
          GROUPS.filter((group) => has(group, name)),
          { zone: listing._meta.hostvars[name].zone },
        ]);
      }
    }
  },
);
