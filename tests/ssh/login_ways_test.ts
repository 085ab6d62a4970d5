import { equal, match, ok, rejects } from "node:assert/strict";
import { addHost, healthCheck } from "../../mod.ts";
import { startCli } from "../support/cli.ts";
import { writeFiles } from "../support/hosts.ts";
import { startAgent, writeKey } from "../support/keys.ts";
import { mockSsh } from "../support/mock_servers.ts";
import { startNamespace } from "../support/namespace.ts";
import { testWith } from "../support/needs.ts";
import { sshReaches, sshRunsOn } from "../support/openssh.ts";
import { mustRun } from "../support/process.ts";
import { startSshd } from "../support/servers.ts";

testWith(["sshd"], "a .pub picks one key from a crowded agent", async () => {
  await using server = await startSshd({ config: ["MaxAuthTries 2"] });
  await using cli = await startCli();
  const keys = await Promise.all([..."abcdefgh"].map((name) => writeKey(`${cli.home}/${name}`)));
  await using agent = await startAgent(keys.slice(1));
  const [absent, wrong, right] = [keys[0], keys[1], keys[7]];
  await server.authorize(right.publicKey);
  await Deno.remove(right.path);
  const block = (name, ...lines) => [`Host ${name}`, ...lines, ""].join("\n");
  await writeFiles(cli.home, {
    ".ssh/config": block("pub", `IdentityFile ${right.path}.pub`, "IdentitiesOnly yes") +
      block("half", `IdentityFile ${right.path}`) +
      block(
        "*",
        ...[`HostName ${server.host}`, `Port ${server.port}`, `User ${server.user}`],
        ...[
          `IdentityAgent ${agent.socket}`,
          "UserKnownHostsFile /dev/null",
          "StrictHostKeyChecking no",
        ],
      ),
  });
  for (const name of ["pub", "half"]) ok(await sshReaches(`${cli.home}/.ssh/config`, name), name);
  await cli.ok(["vps", "import", "--ssh-config"]);
  await cli.add(
    "added",
    { ...server, keyPath: `${right.path}.pub` },
    "--agent-socket",
    agent.socket,
  );
  await cli.ok(["exec", "--all", "true"]);

  const using = ({ path }) => healthCheck({ vps: "added", key: `${path}.pub` }, cli.context);
  await rejects(using(absent), {
    message: /a.pub is a public key, and the agent .* does not hold/,
  });
  await rejects(using(wrong), { code: "authentication_failed" });
  equal(server.log().match(/Failed publickey/g).length, 1);
});

testWith(
  ["root", "google-authenticator"],
  "a one-time code comes from stdin or the terminal",
  async () => {
    const codes = ["11111111", "22222222", "33333333", "44444444"];
    const second = "auth required pam_google_authenticator.so secret=/srv/otp user=root";
    await using namespace = await startNamespace({
      users: [{ name: "ann", password: "ann's password" }],
      tools: ["google-authenticator"],
      files: { "/etc/pam.d/sshd": `${second}\n@include common-account\n` },
    });
    await namespace.write(
      "/srv/otp",
      ["A".repeat(26), '" TOTP_AUTH', ...codes, ""].join("\n"),
      0o400,
    );
    const config = ["AuthenticationMethods publickey,keyboard-interactive"];
    await using server = await startSshd({ namespace, config });
    await using cli = await startCli();
    await cli.add("a", server);
    const call = ["exec", "a", "whoami"];
    const { error } = await cli.fails("authentication_failed", call);
    match(`${error.message} ${error.suggestion}`, /Verification code.* --otp-stdin/);
    equal((await cli.ok([...call, "--otp-stdin"], { stdin: `${codes[0]}\r\n` })).stdout, "ann\n");
    await cli.fails("authentication_failed", [...call, "--otp-stdin"], { stdin: codes[0] });
    const askpass = `${cli.home}/askpass`;
    for (const [code, said] of [[codes[0], ""], [codes[3], "ann\n"]]) {
      await Deno.writeTextFile(askpass, `#!/bin/sh\necho ${code}\n`, { mode: 0o700 });
      const { stdout } = await sshRunsOn(server, "whoami", {
        env: { SSH_ASKPASS: askpass, SSH_ASKPASS_REQUIRE: "force" },
        options: ["BatchMode=no", "NumberOfPasswordPrompts=1"],
      });
      equal(stdout, said);
    }
    const { screen } = await cli.terminal(call, [[/a: Verification code/, codes[1]]]);
    match(screen, /^ann$/m);
    ok(!screen.includes(codes[1]));

    await namespace.write(
      "/etc/pam.d/sshd",
      `@include common-auth\n${second}\n@include common-account\n`,
    );
    await healthCheck({ vps: "a", password: "ann's password", otp: codes[2] }, cli.context);
    equal(await mustRun(["sh", "-c", `grep -rlE '${codes.join("|")}' "$0"; :`, cli.store]), "");
  },
);

testWith(
  ["root"],
  "an account with no credential logs in, and a refusal shows the banner",
  async () => {
    await using namespace = await startNamespace({
      users: [{ name: "open" }, { name: "shut" }],
      files: {
        "/srv/banner": `${"Legal notice. ".repeat(99)}\r\n\x1b[2JEnrol at https://id.example/a1\n`,
      },
    });
    await namespace.run(["passwd", "-d", "open"]);
    const config = ["UsePAM no", "PermitEmptyPasswords yes", "Banner /srv/banner"];
    await using server = await startSshd({ namespace, config });
    const options = ["User=open", `Port=${server.port}`, "PubkeyAuthentication=no"];
    ok(
      await sshReaches(
        "none",
        server.host,
        ...options,
        "UserKnownHostsFile=/dev/null",
        "StrictHostKeyChecking=no",
      ),
    );
    await using cli = await startCli();
    await cli.add("open", { ...server, keyPath: undefined }, "--no-credential", "--check");
    equal((await cli.ok(["exec", "open", "whoami"])).stdout, "open\n");
    await cli.ok(["vps", "edit", "open", "--user", "shut"]);
    const { error } = await cli.fails("authentication_failed", ["exec", "open", "whoami"]);
    match(error.message, /^\P{Cc}*the server said: .*Enrol at https:..id.example.a1$/u);
  },
);

Deno.test("a login that waits for a person shows the server's banner", async () => {
  const config = { banner: "To authenticate, visit: https://login.example/a/1" };
  await using server = await mockSsh({ config, authenticate() {} });
  await using cli = await startCli();
  const host = { name: "a", host: "127.0.0.1", port: server.port, user: "u", no_credential: true };
  await addHost(host, cli.context);
  const warnings = [];
  await rejects(
    healthCheck({ vps: "a", timeout: 8000 }, { ...cli.context, warn: (it) => warnings.push(it) }),
    { code: "ssh_timeout", message: /the login .* visit: https:..login.example.a.1$/ },
  );
  match(warnings.join(), /login.example/);
});
