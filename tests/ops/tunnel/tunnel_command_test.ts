import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { halt } from "../../../lib/gate/halt.ts";
import { addHost } from "../../../lib/ops/hosts/manage.ts";
import { freePort } from "../../support/daemon.ts";
import { startAgent } from "../../support/keys.ts";
import { mockTcp } from "../../support/mock_servers.ts";
import { enrol, writePolicy } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually } from "../../support/temp.ts";
import {
  dial,
  exchange,
  mirror,
  readAll,
  send,
  startService,
  startUser,
} from "../../support/tunnels.ts";

const LONG = ["--timeout-ms", "60000"];
const local = (port: number, from = 0) => ["tunnel", "web1", `${from}`, "127.0.0.1", `${port}`];
const listening = (child) => eventually(() => JSON.parse(child.stdout()));

Deno.test("the command prints one document once it listens, and drains on SIGTERM", async () => {
  await using server = await startSshd();
  await using user = await startUser(server);
  using service = startService(mirror);
  await using child = user.spawn([...local(service.port), ...LONG]);
  const { local_port, host_key, call_id, ...rest } = await listening(child);
  ok(call_id);
  equal(host_key.fingerprint, server.fingerprint);
  deepEqual(rest, {
    ...{ ok: true, event: "tunnel_listening", vps: "web1", mode: "local", listens_on: "client" },
    ...{
      bind: "127.0.0.1",
      remote_host: "127.0.0.1",
      remote_port: service.port,
      timeout_ms: 60000,
    },
  });
  await rejects(dial(local_port, "127.0.0.2"), Deno.errors.ConnectionRefused);

  using conn = await dial(local_port);
  await eventually(() => service.conns.length === 1);
  child.kill("SIGTERM");
  await eventually(() => dial(local_port).then((other) => void other.close() ?? false, () => true));
  await send(conn, "late");
  await conn.closeWrite();
  equal((await readAll(conn)).length, 4);
  const { code, json } = await child.done;
  deepEqual([code, json.local_port], [143, local_port]);
});

Deno.test("the deadline is exit 0 after listening, and cuts what is open", async () => {
  await using server = await startSshd();
  await using user = await startUser(server);
  using service = startService(mirror);
  // A loaded machine may need longer to log in.
  for (let life = 1500;; life *= 2) {
    await using child = user.spawn([...local(service.port), "--timeout-ms", `${life}`]);
    await eventually(() => child.stdout() !== "", life + 5000).catch(() => {});
    const conn = await Promise.try(() => dial(JSON.parse(child.stdout()).local_port)).catch(
      () => {},
    );
    const { code, stderr } = await child.done;
    if (!conn && life < 10_000) continue;
    equal(code, 0, stderr);
    match(stderr, /cut as the tunnel ended: 1/);
    await rejects(readAll(conn), Deno.errors.ConnectionReset);
    return conn.close();
  }
});

Deno.test("the deadline covers connecting, where it is exit 74", async () => {
  await using keys = await startSshd();
  await using silent = await mockTcp(() => {});
  await using user = await startUser({ ...keys, port: silent.port });
  const { code, stdout, error } = await user.run([...local(silent.port), "--timeout-ms", "400"]);
  deepEqual([code, stdout, error.error_code, error.retryable], [74, "", "ssh_timeout", true]);
  match(error.message, /within 400 ms/);
});

Deno.test("a busy port is 74, an absent address 64, and a dead connection a failure", async () => {
  await using server = await startSshd();
  await using user = await startUser(server);
  using service = startService(mirror);
  const busy = await user.fails("io", [...local(service.port, service.port), ...LONG]);
  deepEqual([busy.code, busy.stdout], [74, ""]);
  const absent = ["--bind", "192.0.2.1", "--i-accept-network-exposure"];
  await user.fails("invalid_argument", [...local(service.port), ...LONG, ...absent]);

  await using child = user.spawn([...local(freePort()), ...LONG, "--bind", "::1"]);
  await exchange((await listening(child)).local_port, "x", "::1").catch(() => {});
  await server.stop();
  const { code, stderr, error } = await child.done;
  equal(code, 1);
  match(stderr, /^warning: web1 cannot forward to .*refused/);
  match(error.message, /the connection to web1 ended/);
});

Deno.test("a reverse tunnel names the server's port, and logs in by the agent's flags", async () => {
  await using server = await startSshd();
  await using agent = await startAgent([server.keyPath]);
  await using user = await startUser(server);
  await addHost({ ...server, name: "web2", password: "wrong", key: undefined }, user.context);
  using service = startService(mirror);
  const words = ["tunnel", "web2", `${service.port}`, "localhost", "0", "--reverse", ...LONG];
  await using child = user.spawn([...words, "--agent-socket", agent.socket]);
  const { listens_on, local_port, remote_port } = await listening(child);
  deepEqual([listens_on, remote_port], ["server", service.port]);
  equal(await exchange(local_port, "back"), "back");
  child.kill("SIGINT");
  equal((await child.done).code, 130);
});

Deno.test("exposure without consent, and a missing deadline, fail before any dial", async () => {
  await using keys = await startSshd();
  await using server = await mockTcp(() => {});
  await using user = await startUser({ ...keys, port: server.port });
  const { error } = await user.fails("invalid_argument", [
    ...local(1),
    ...LONG,
    "--bind",
    "0.0.0.0",
  ]);
  match(error.suggestion, /--i-accept-network-exposure/);
  match((await user.fails("invalid_argument", local(1))).error.message, /--timeout-ms/);
  const plan = await user.ok([...local(5432, 15432), ...LONG, "--dry-run"]);
  deepEqual([plan.target, plan.net], ["127.0.0.1:5432", [
    `127.0.0.1:${server.port}`,
    "127.0.0.1:15432",
  ]]);
  ok(server.sockets.length === 0);
});

Deno.test("SOCKS waits for an approval, and a halt ends a tunnel that is open", async () => {
  await using server = await startSshd();
  await using user = await startUser(server);
  await writePolicy(user, "# The defaults\n");
  const operator = await enrol(user);
  const refusal = await user.open({ socks5: true }).catch((fault) => fault);
  equal(refusal.code, "approval_required");
  await operator.approve(refusal.details.request_id);
  await rejects(user.open({ socks5: true, timeout_ms: 70_000 }), { code: "approval_required" });
  await using tunnel = await user.open({ socks5: true });
  await halt({ reason: "a test" }, user.context);
  const { code, details } = await tunnel.closed.catch((fault) => fault);
  deepEqual([code, details.dispatched], ["halted", true]);
  await rejects(dial(tunnel.port), Deno.errors.ConnectionRefused);
});
