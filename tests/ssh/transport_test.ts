import { deepEqual, equal, match, ok } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { sha256 } from "../../lib/base/bytes.ts";
import { MLKEM, offerFor } from "../../lib/ssh/connect/algorithms.ts";
import { startCli } from "../support/cli.ts";
import {
  assertFault,
  assertWorks,
  keyHop,
  run,
  testDialer,
  timesLogged,
} from "../support/dialing.ts";
import { testWith } from "../support/namespace.ts";
import { sshRunsOn } from "../support/openssh.ts";
import { SERVERS, startSshd } from "../support/servers.ts";

const MODERN = offerFor({});
const ALL = offerFor({ legacy_algorithms: true });

/** Sends data there and back under a server that keeps asking for new keys. */
async function assertSurvivesRekeying(start, lines, fields = {}) {
  await using server = await start({ config: [...lines, "RekeyLimit 256K", "LogLevel DEBUG1"] });
  await using dialer = testDialer();
  const data = randomBytes(2 ** 20);
  ok(
    data.equals(await run(await dialer.dial(keyHop(server, {}, fields)), "cat", data)),
    `${lines}`,
  );
  ok(timesLogged(server, "SSH2_MSG_NEWKEYS received") > 2, `${lines}`);
}

for (const name of ["sshd", "sshd-current"]) {
  testWith([name], `${name}: every cipher carries data through new key exchanges`, async () => {
    for (const cipher of ALL.cipher) {
      const legacy_algorithms = !MODERN.cipher.includes(cipher);
      await assertSurvivesRekeying(SERVERS[name], [`Ciphers ${cipher}`], { legacy_algorithms });
    }
  });
}

Deno.test("every key exchange, MAC and type of host key that we offer works", async () => {
  for (const [index, kex] of ALL.kex.filter((kex) => kex !== MLKEM).entries()) {
    const hmac = ALL.hmac[index % ALL.hmac.length];
    const signature =
      ["ssh-ed25519", "ecdsa-sha2-nistp256", ...ALL.serverHostKey.slice(-3)][index % 5];
    const type = /ed25519|ecdsa|rsa/.exec(signature)[0];
    const config = [
      ...[`KexAlgorithms ${kex}`, `HostKeyAlgorithms ${signature}`],
      ...["Ciphers aes128-ctr", `MACs ${hmac}`],
    ];
    await using server = await startSshd({ config, hostKeys: [type] });
    const legacy_algorithms = /sha1|ssh-rsa/.test(`${config}`);
    await assertWorks(keyHop(server, {}, { legacy_algorithms, pins: [server.fingerprint] }));
  }
});

Deno.test("a server without Curve25519 is asked again after a wrong guess, and can rekey", async () => {
  const known_offer = { kex: "curve25519-sha256" };
  await assertSurvivesRekeying(startSshd, ["KexAlgorithms ecdh-sha2-nistp256"], { known_offer });
});

Deno.test("old algorithms are refused clearly, until the host opts in", async () => {
  const config = [
    ...["HostKeyAlgorithms ssh-rsa", "KexAlgorithms diffie-hellman-group14-sha1"],
    ...["Ciphers aes128-cbc", "MACs hmac-sha1"],
  ];
  await using server = await startSshd({ config, hostKeys: ["rsa"] });
  await using cli = await startCli();
  await cli.add("old", server);
  const { error } = await cli.fails("protocol_mismatch", ["health-check", "old"]);
  match(error.message, /it offers diffie-hellman-group14-sha1; we offer mlkem768x25519-sha256/);
  match(error.suggestion, /vps edit old --legacy-algorithms/);
  await cli.ok(["vps", "edit", "old", "--legacy-algorithms"]);
  await cli.ok(["health-check", "old"]);
});

testWith(
  ["sshd-current"],
  "ML-KEM carries data through new key exchanges, guessed or not",
  async () => {
    const only = [`KexAlgorithms ${MLKEM}`];
    await assertSurvivesRekeying(SERVERS["sshd-current"], only);
    await assertSurvivesRekeying(SERVERS["sshd-current"], only, { known_offer: { kex: MLKEM } });
  },
);

testWith(["sshd-current"], "every new key comes from ML-KEM, as it does for ssh", async () => {
  await using server = await SERVERS["sshd-current"]({
    config: ["RekeyLimit 256K", "LogLevel DEBUG1"],
  });
  await using cli = await startCli();
  await cli.add("a", server);
  const stdin = randomBytes(2 ** 19).toString("hex");
  const clients = [
    () => sshRunsOn(server, "sha256sum", { stdin, current: true }),
    () => cli.ok(["exec", "a", "sha256sum", "--stdin"], { stdin }),
  ];
  for (const client of clients) {
    const before = server.log().length;
    equal((await client()).stdout, `${await sha256(stdin)}  -\n`);
    const used = server.log().slice(before).match(/(?<=kex: algorithm: )\S+/g);
    ok(used.length > 1);
    deepEqual([...new Set(used)], [MLKEM]);
  }
});

testWith(["sshd-current"], "a server with nothing in common names both offers", async () => {
  const server_offer = ["sntrup761x25519-sha512"];
  await using server = await SERVERS["sshd-current"]({ config: [`KexAlgorithms ${server_offer}`] });
  await using dialer = testDialer();
  const fault = await assertFault(dialer.dial(keyHop(server)), "protocol_mismatch");
  deepEqual(fault.details, { server_offer, client_offer: MODERN.kex });
  equal(fault.retryable, false);
});

for (const [name, start] of Object.entries(SERVERS)) {
  testWith([name], `${name}: IPv6 addresses and names are reached from the sandbox`, async () => {
    await using server = await start({ listen: ["::1", "127.0.0.1"] });
    await using cli = await startCli();
    await cli.add("six", { ...server, host: "[::1]" });
    await cli.add("named", { ...server, host: "LocalHost" });
    const { results } = await cli.ok(["health-check", "--all"]);
    deepEqual(
      results.map(({ host_key }) => host_key.endpoint),
      [`localhost:${server.port}`, `::1:${server.port}`],
    );
  });
}
