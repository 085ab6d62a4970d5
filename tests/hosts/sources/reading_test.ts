import { deepEqual, equal, match } from "node:assert/strict";
import { SourceReader } from "../../../lib/hosts/sources/source.ts";
import { notesOf, reasons, writeFiles } from "../../support/hosts.ts";
import { writeKey } from "../../support/keys.ts";
import { testWith } from "../../support/needs.ts";
import { mustRun } from "../../support/process.ts";
import { tempDir } from "../../support/temp.ts";
import { tool } from "../../support/tools.ts";

/** Reads `.ssh/config`, or else `hosts`, in a new home that holds these files. */
async function read(files, env = {}) {
  await using dir = await tempDir();
  await writeFiles(dir.path, files);
  const [kind, file] = "hosts" in files ? ["ansible", "hosts"] : ["ssh_config", ".ssh/config"];
  const source = { kind, path: dir.join(file), cwd: dir.path, env: { HOME: dir.path, ...env } };
  const reader = await new SourceReader(source, { systemFolder: dir.join("etc") }).read();
  return Object.assign(reader.findings, { env: reader.env });
}

/** `user@host:port` of each hop to a host, and of the host. */
function route({ hosts }, name) {
  const hops = [...hosts.get(name).jump ?? [], name].map((hop) => hosts.get(hop));
  return hops.map(({ username, host, port }) => `${username}@${host}:${port}`).join(" ");
}

const EDGE = "Host edge\n HostName edge.example\n User ops\nHost *\n User me\n";

Deno.test("ssh as a ProxyCommand is a jump host, however it is spelt", async () => {
  for (
    const [command, first = "ops@edge.example:22", last = "me@10.0.0.1:2200"] of [
      ["ssh -W %h:%p edge"],
      ["ssh edge -W %h:%p"],
      ["exec /usr/bin/ssh -q -W '[%h]:%p' edge 2>/dev/null"],
      ["ssh -qaW%h:%p -o ConnectTimeout=5 edge # the way in"],
      ["ssh -F ~/.ssh/config -W %h:%p -- edge"],
      ["ssh -F $HOME/.ssh/config edge nc -q0 %h %p"],
      ['ssh edge "exec netcat -w 5 %h %p"'],
      ["ssh -W %h:%p -p 2222 %r@edge", "me@edge.example:2222"],
      ["ssh -l root -o User=late -W %h:%p ssh://edge:23", "root@edge.example:23"],
      ["ssh -W localhost:2022 edge", undefined, "me@localhost:2022"],
    ]
  ) {
    const config = `Host db\n HostName 10.0.0.1\n Port 2200\n ProxyCommand ${command}\n${EDGE}`;
    equal(route(await read({ ".ssh/config": config }), "db"), `${first} ${last}`, command);
  }
  const hosts = `db ansible_ssh_common_args='-o ProxyCommand="ssh -W %h:%p -q edge"'`;
  equal(route(await read({ hosts, ".ssh/config": EDGE }), "db"), "ops@edge.example:22 me@db:22");
});

Deno.test("a ProxyCommand that does more is skipped, and never quoted", async () => {
  for (
    const command of [
      "TOKEN=hunter2 relay %h %p",
      "sh -c 'knock hunter2 && nc %h %p'",
      "ssh -W %h:%p $(pick hunter2)",
      "ssh edge knock hunter2; nc %h %p",
      "ssh edge nc -x hunter2:1080 %h %p",
      "ssh -W %h:%p",
    ]
  ) {
    const { db } = reasons(await read({ ".ssh/config": `Host db\n ProxyCommand ${command}` }));
    match(db, /^(?!.*hunter2).*ProxyCommand cannot be carried over/);
  }
});

Deno.test("a relay's command line is a direct connection, a proxy, or a program to run", async () => {
  const aws = "aws ssm start-session --target %h --parameters 'portNumber=%p'";
  for (
    const [command, expected] of [
      ["nc -q0 -w 5 %h %p", {}],
      ["/bin/nc -4 other 2022", { host: "other", port: 2022 }],
      ["nc -x Gate %h %p", { proxy: "socks5://gate:1080" }],
      ["nc -X5 -x [::1]:9050 %h %p", { proxy: "socks5://[::1]:9050" }],
      ["nc -X connect -P me -x gate %h %p", { proxy: "http://me@gate:3128" }],
      ["nc --proxy gate:8080 %h %p", { proxy: "http://gate:8080" }],
      [
        "ncat %h %p --proxy-type=socks5 --proxy gate --proxy-auth 'a@b:p;w:d'",
        { proxy: "socks5://a%40b@gate:1080", proxy_password: "p;w:d" },
      ],
      ["connect -5 -S me@gate:1081 %h %p", { proxy: "socks5://me@gate:1081" }],
      ["connect.exe -H http://gate/ %h %p", { proxy: "http://gate:80" }],
      ["corkscrew gate 8080 %h %p ~/auth", { proxy: "http://me@gate:8080", proxy_password: "pw" }],
      ["socat STDIO TCP:%h:%p 2>&-", {}],
      ["socat - PROXY:gate:%h:%p,proxyport=3128", { proxy: "http://gate:3128" }],
      ["socat - OPENSSL:%h:443", { proxy_command: ["socat", "-", "OPENSSL:db:443"] }],
      ["ssh edge socat - tcp:other:2022", { host: "other", port: 2022 }],
      ["nc -X 4 -x gate %h %p", { proxy_command: ["nc", "-X", "4", "-x", "gate", "db", "22"] }],
      ["connect %h %p", { proxy_command: ["connect", "db", "22"] }],
      ["relay 5%% %n", { proxy_command: ["relay", "5%%", "db"] }],
      [`sh -c "${aws}"`, {
        proxy_command: "aws ssm start-session --target db --parameters portNumber=22".split(" "),
      }],
    ]
  ) {
    const files = { ".ssh/config": `Host db\n ProxyCommand ${command}`, "auth": "me:pw\r\n" };
    const { host, port, proxy, proxy_password, proxy_command } = (await read(files)).hosts.get(
      "db",
    );
    const found = JSON.parse(JSON.stringify({ host, port, proxy, proxy_password, proxy_command }));
    deepEqual(found, { host: "db", port: 22, ...expected }, command);
  }
  const hosts = `db ansible_ssh_common_args='-o ProxyCommand="nc -x gate:9 %h %p"'`;
  equal((await read({ hosts })).hosts.get("db").proxy, "socks5://gate:9");
  const bySix = await read({ ".ssh/config": "Host db\n ProxyJump [::1]:2222" });
  deepEqual(bySix.hosts.get("db").jump, ["0--1_2222"]);
});

Deno.test("old algorithms are allowed only where the user's own file asks for them", async () => {
  const findings = await read({
    ".ssh/config": "Host modern\nHost old\n  MACs +hmac-sha1",
    "etc/ssh_config": "Include ssh_config.d/*.conf",
    "etc/ssh_config.d/50-redhat.conf":
      "Match final all\n MACs hmac-sha2-256,hmac-sha1\n GSSAPIKexAlgorithms gss-x\n Port 2200",
  });
  deepEqual(
    [...findings.hosts.values()].map(({ port, legacy_algorithms }) => [port, legacy_algorithms]),
    [[2200, undefined], [2200, true]],
  );
  match(notesOf(findings), /^old: old algorithms[^\n]*$/);
});

Deno.test("a known_hosts line without a port counts when none has the port", async () => {
  await using dir = await tempDir();
  const [a, b] = [await writeKey(dir.join("a")), await writeKey(dir.join("b"))];
  const { keys } = await read({
    ".ssh/config": "Host bare both\n  Port 2222",
    ".ssh/known_hosts": `[both]:2222 ${b.publicKey}\nbare,both ${a.publicKey}\n`,
  });
  deepEqual([keys.get("bare").trusted, keys.get("both").trusted], [[a.fingerprint], [
    b.fingerprint,
  ]]);
});

Deno.test("templates are filled in, and one that cannot be says what it needs", async () => {
  const findings = await read({
    hosts: `
all:
  vars:
    ansible_user: "{{ lookup('env', 'TEST_LOGIN') | default('ops', true) }}"
    net: { prefix: "10.0" }
    loop: "{{ loop }}"
  children:
    bastions: { hosts: { edge: { ansible_host: "{{ net.prefix ~ '.0.1' }}" } } }
  hosts:
    inner:
      ansible_password: "{{ lookup('ansible.builtin.env', 'TEST_PASSWORD') }}"
      ansible_ssh_common_args: -J j@{{ hostvars[groups['bastions'][0]].ansible_host }}
    unset: { ansible_host: "{{ lookup('env', 'TEST_UNSET') }}.example" }
    piped: { ansible_host: "{{ lookup('pipe', 'hostname') }}" }
    branch: { ansible_port: "{% if x %}1{% endif %}" }
    endless: { ansible_host: "{{ loop }}" }`,
  }, { TEST_PASSWORD: "hunter2" });
  equal(route(findings, "inner"), "j@10.0.0.1:22 ops@inner:22");
  equal(findings.hosts.get("inner").password, "hunter2");
  equal("TEST_PASSWORD" in findings.env, false);
  deepEqual(reasons(findings), {
    unset: "ansible_host needs $TEST_UNSET: set it, and import again",
    piped: "ansible_host is a template that only Ansible can fill in",
    branch: "ansible_port is a template that only Ansible can fill in",
    endless: "ansible_host refers to itself",
  });
});

Deno.test("plain variables are kept, and nothing that is or draws on a secret", async () => {
  const { hosts } = await read({
    "hosts": "web1 workers=4 site={{inventory_hostname}}.example ansible_password=hunter2",
    "group_vars/all.yml": [
      "db_password: hunter2\napiKey: hunter2\nkey_file: /etc/key\nports: [1]",
      "conn: 'pg://app:hunter2@db/app'\nhello: 'x{{ db_password }}'\nlogin: '{{ ansible_password }}'",
      "home: \"{{ lookup('env', 'HOME') }}\"\nsealed: !vault x",
    ].join("\n"),
  });
  deepEqual(hosts.get("web1").vars, { key_file: "/etc/key", site: "web1.example", workers: "4" });
});

testWith(
  ["ansible-vault"],
  "a vault opens with Ansible's password file, and is never guessed at",
  async () => {
    await using dir = await tempDir();
    await writeFiles(dir.path, { pw: "open sesame\n", vars: "ansible_host: 10.0.0.9\nplain: x\n" });
    const encrypt = [await tool("ansible-vault"), "encrypt", "--vault-password-file", "pw", "vars"];
    await mustRun(encrypt, { cwd: dir.path, env: { HOME: dir.path, LC_ALL: "C.UTF-8" } });
    const files = {
      "hosts": "web1",
      "host_vars/web1.yml": await Deno.readTextFile(dir.join("vars")),
    };
    const config = { "ansible.cfg": "[defaults]\nvault_password_file = pw" };
    const { host, vars } = (await read({ ...files, ...config, pw: "open sesame\n" })).hosts.get(
      "web1",
    );
    deepEqual([host, vars], ["10.0.0.9", undefined]);
    for (const locked of [files, { ...files, ...config, pw: "another" }]) {
      match(reasons(await read(locked)).web1, /web1.yml is encrypted/);
    }
  },
);
