import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { sleep, within } from "../../../lib/base/abortable.ts";
import { MIB, sha256 } from "../../../lib/base/bytes.ts";
import { assertFits } from "../../support/cli.ts";
import { freePort } from "../../support/daemon.ts";
import { mockSsh } from "../../support/mock_servers.ts";
import { startRelay } from "../../support/relay.ts";
import { startDropbear, startSshd } from "../../support/servers.ts";
import { eventually, exists } from "../../support/temp.ts";
import {
  dial,
  exchange,
  mirror,
  readAll,
  send,
  startService,
  startUser,
} from "../../support/tunnels.ts";

const to = (port: number) => ({ remote_host: "127.0.0.1", remote_port: port });
const backTo = (port: number) => ({ ...to(0), local_port: port, reverse: true });
const socksTo = (
  port: number,
  ...address: number[]
) => [5, 1, 0, 5, 1, 0, ...address, port >> 8, port & 255];
const socksName = (name: string) => [3, name.length, ...new TextEncoder().encode(name)];
const SOCKS_OK = [5, 0, 5, 0, 0, 1, 0, 0, 0, 0, 0, 0];

/** Writes until a write stalls, and gives how much was taken. */
async function fill(conn: Deno.Conn, most: number): Promise<number> {
  const block = new Uint8Array(MIB);
  let taken = 0;
  for (let size; taken < most && (size = await within(300, conn.write(block)));) taken += size;
  return taken;
}

for (const [name, start] of [["OpenSSH", startSshd], ["Dropbear", startDropbear]] as const) {
  for (const [mode, inputFor] of [["local", to], ["reverse", backTo]] as const) {
    Deno.test(`a ${mode} tunnel on ${name}`, async (t) => {
      await using server = await start();
      await using user = await startUser(server);

      await t.step("carries every size both ways, each way closing by itself", async () => {
        using service = startService(mirror);
        await using tunnel = await user.open(inputFor(service.port));
        const sizes = [0, 1, 32767, 32768, 32769, 5 * MIB];
        await Promise.all(sizes.map(async (size) => {
          const data = randomBytes(size);
          equal(await sha256(await exchange(tunnel.port, data)), await sha256(data), `${size}`);
        }));
        const closed = await tunnel.close();
        assertFits(closed, "tunnel-closed");
        const { forwards_served, forwards_failed, forwards_cut } = closed;
        deepEqual([forwards_served, forwards_failed, forwards_cut], [sizes.length, 0, 0]);
      });

      await t.step("goes on sending after the target's half-close", async () => {
        const heard = Promise.withResolvers<Uint8Array>();
        using service = startService(async (conn) => {
          await send(conn, "hello");
          await conn.closeWrite();
          heard.resolve(await readAll(conn));
        });
        await using tunnel = await user.open(inputFor(service.port));
        using conn = await dial(tunnel.port);
        equal((await readAll(conn)).length, 5);
        await send(conn, new Uint8Array(3 * MIB));
        conn.close();
        equal((await heard.promise).length, 3 * MIB);
      });

      await t.step("holds back a sender whose reader has stopped, and only that one", async () => {
        const down = Promise.withResolvers<number>();
        using service = startService(async (conn) => {
          if (service.conns.length > 1) return await mirror(conn);
          down.resolve(await fill(conn, 128 * MIB));
          await new Promise(() => {});
        });
        await using tunnel = await user.open(inputFor(service.port));
        using conn = await dial(tunnel.port);
        for (const taken of await Promise.all([fill(conn, 128 * MIB), down.promise])) {
          ok(taken < 64 * MIB, `${taken} bytes were buffered`);
        }
        equal(await exchange(tunnel.port, "still here"), "still here");
        await server.restart();
      });

      await t.step("reports a target that is down, and serves it once it is up", async () => {
        const port = freePort();
        await using tunnel = await user.open(inputFor(port));
        for (const _ of [1, 2]) equal(await exchange(tunnel.port, "x").catch(() => ""), "");
        match(user.warnings[0], new RegExp(`127.0.0.1:${port}.*(refused|nothing listens)`));
        using _service = startService(mirror, { port });
        equal(await exchange(tunnel.port, "up"), "up");
        equal((await tunnel.close()).forwards_failed, 2);
      });

      await t.step("makes connections beyond the limit wait, and says so", async () => {
        using service = startService(mirror);
        await using tunnel = await user.open({ ...inputFor(service.port), max_concurrency: 1 });
        using first = await dial(tunnel.port);
        await eventually(() => service.conns.length === 1);
        const others = ["a", ""].map((text) => exchange(tunnel.port, text));
        await eventually(() => user.warnings.some((line) => line.includes("limit of 1")));
        equal(service.conns.length, 1);
        first.close();
        deepEqual(await Promise.all(others), ["a", ""]);
        ok((await tunnel.close()).capacity_waits >= 1);
      });

      // Dropbear never tells that such a client has left, to OpenSSH's own client either.
      if (name === "Dropbear" && mode === "reverse") return;
      await t.step("frees the place of a client that leaves in mid-download", async () => {
        using service = startService(async (conn) => {
          if (service.conns.length > 1) return await mirror(conn);
          while (true) await send(conn, new Uint8Array(MIB));
        });
        await using tunnel = await user.open({ ...inputFor(service.port), max_concurrency: 1 });
        {
          using conn = await dial(tunnel.port);
          await conn.read(new Uint8Array(1));
        }
        equal(await exchange(tunnel.port, "next"), "next");
      });
    });
  }

  Deno.test(`SOCKS5 on ${name} takes every kind of address, and answers each refusal`, async () => {
    await using server = await start();
    await using user = await startUser(server);
    using service = startService(mirror);
    using service6 = startService(mirror, { hostname: "::1" });
    await using tunnel = await user.open({ socks5: true });
    const ask = async (bytes: number[]) => [...await exchange(tunnel.port, Uint8Array.from(bytes))];
    const replyTo = async (bytes: number[]) => (await ask(bytes))[3];

    equal(await replyTo(socksTo(freePort(), 1, 127, 0, 0, 1)), 5, "refused");
    equal(await replyTo(socksTo(service.port, 1, 127, 0, 0, 1).with(4, 2)), 7, "BIND");
    equal(await replyTo(socksTo(service.port, ...socksName("localhost\0"))), 8, "a NUL");
    equal(await replyTo(socksTo(0, ...socksName("localhost"))), 8, "port 0");
    equal(await replyTo([5, 1, 0, 5, 1, 0, 9]), 8, "an unknown kind of address");
    deepEqual(await ask([5, 1, 2]), [5, 255]);
    for (const garbage of [[], [5], [4, 1, 0, 80]]) {
      deepEqual(await ask(garbage).catch(() => []), []);
    }

    for (
      const request of [
        socksTo(service.port, 1, 127, 0, 0, 1),
        socksTo(service.port, ...socksName("localhost")),
        socksTo(service6.port, 4, ...Array(15).fill(0), 1),
      ]
    ) deepEqual(await ask([...request, 42]), [...SOCKS_OK, 42]);

    using slow = await dial(tunnel.port);
    slow.setNoDelay(true);
    for (const byte of [...socksTo(service.port, ...socksName("localhost")), 7]) {
      await Promise.all([send(slow, Uint8Array.of(byte)), sleep(2)]);
    }
    await slow.closeWrite();
    deepEqual([...await readAll(slow)], [...SOCKS_OK, 7]);
  });

  Deno.test(`${name} is not believed about a port that is taken on IPv4 alone`, async () => {
    await using server = await start();
    await using user = await startUser(server);
    using taken = startService(mirror);
    for (const remote_host of ["127.0.0.1", "localhost"]) {
      const input = { ...backTo(taken.port), remote_host, remote_port: taken.port };
      await rejects(user.open(input), { code: "io", message: /in use on web1/ });
    }
    const remote_port = freePort();
    await using _tunnel = await user.open({ ...backTo(taken.port), remote_port });
    equal(await exchange(remote_port, "free"), "free");
  });

  Deno.test(`a dead connection to ${name} fails the tunnel, and resets its clients`, async () => {
    await using server = await start();
    await using relay = await startRelay({ to: server });
    await using user = await startUser({ ...server, port: relay.port });
    using service = startService(mirror);
    await using tunnel = await user.open(to(service.port));
    using conn = await dial(tunnel.port);
    await eventually(() => service.conns.length === 1);
    relay.cut();
    await rejects(readAll(conn), Deno.errors.ConnectionReset);
    await rejects(tunnel.closed, { message: /the connection to web1 ended/ });
    await rejects(dial(tunnel.port), Deno.errors.ConnectionRefused);
  });
}

Deno.test("a Unix socket is reached through OpenSSH, and left in place", async () => {
  await using server = await startSshd();
  await using user = await startUser(server);
  const path = `${server.dir}/a b.sock`;
  using _service = startService(mirror, { transport: "unix", path });
  await using tunnel = await user.open({ remote_socket: path });
  equal(await exchange(tunnel.port, "ping"), "ping");
  const { mode, remote_host, remote_port } = tunnel.listening;
  deepEqual([mode, remote_host, remote_port], ["streamlocal", path, 0]);
  await tunnel.close();
  ok(exists(path));
});

Deno.test("a server that cannot forward to sockets is refused before anything listens", async () => {
  await using server = await mockSsh();
  await using real = await startDropbear();
  await using user = await startUser({ ...real, port: server.port });
  const input = { remote_socket: `${real.dir}/none.sock` };
  await rejects(user.open(input), { code: "operation_failed", message: /Unix sockets/ });
});

Deno.test("Dropbear gives a socket tunnel that works, or none", async () => {
  await using server = await startDropbear();
  await using user = await startUser(server);
  const path = `${server.dir}/s.sock`;
  using _service = startService(mirror, { transport: "unix", path });
  // Only its newer releases forward to sockets.
  await using tunnel = await user.open({ remote_socket: path })
    .catch((fault) => match(fault.message, /does not forward to Unix sockets/));
  if (tunnel) equal(await exchange(tunnel.port, "ping"), "ping");
});

Deno.test("a server that forbids forwarding is named as the cause", async () => {
  await using server = await startSshd({ config: ["AllowTcpForwarding no"] });
  await using user = await startUser(server);
  using service = startService(mirror);
  await rejects(user.open(backTo(service.port)), { code: "operation_failed" });
  await using tunnel = await user.open({ socks5: true });
  const request = Uint8Array.from(socksTo(service.port, 1, 127, 0, 0, 1));
  equal((await exchange(tunnel.port, request))[3], 2);
  match(user.warnings[0], /does not allow it/);
});

Deno.test("channels that a server opens unasked are refused", async () => {
  const peer = Promise.withResolvers();
  await using server = await mockSsh({
    onReady: (client) => peer.resolve(client.on("request", (accept) => accept(4000))),
  });
  await using keys = await startSshd();
  await using user = await startUser({ ...keys, port: server.port });
  using service = startService(mirror);
  await using _tunnel = await user.open(backTo(service.port));
  const client = await peer.promise;
  const refusal = (open) => new Promise((resolve) => open((error) => resolve(error?.reason)));
  ok(await refusal((done) => client.forwardOut("127.0.0.1", 4001, "127.0.0.1", 1, done)));
  ok(await refusal((done) => client.x11("127.0.0.1", 1, done)));
  ok(await refusal((done) => client.openssh_forwardOutStreamLocal(`${keys.dir}/s`, done)));
  equal(service.conns.length, 0);
});

Deno.test("an early answer arrives whole although the client is still sending", async () => {
  const answer = randomBytes(MIB);
  await using server = await mockSsh({
    onReady: (client) => client.on("tcpip", (accept) => accept().end(answer)),
  });
  await using keys = await startSshd();
  await using user = await startUser({ ...keys, port: server.port });
  await using tunnel = await user.open(to(1));
  using conn = await dial(tunnel.port);
  await send(conn, new Uint8Array(16 * MIB));
  equal(await sha256(await readAll(conn)), await sha256(answer));
});

Deno.test("a download's window holds the server back for a stalled reader", async () => {
  const opened = Promise.withResolvers();
  await using server = await mockSsh({
    onReady: (client) => client.on("tcpip", (accept) => opened.resolve(accept())),
  });
  await using keys = await startSshd();
  await using user = await startUser({ ...keys, port: server.port });
  await using tunnel = await user.open(to(1));
  using conn = await dial(tunnel.port);
  const channel = await opened.promise;
  const data = randomBytes(40 * MIB);
  channel.end(data);
  await eventually(() => channel.outgoing.window === 0);
  equal(await sha256(await readAll(conn)), await sha256(data));
});

Deno.test("a reverse tunnel is refused unless the server listens where it was asked to", async () => {
  const cases = [
    ["no", "0.0.0.0", /only on its loopback/],
    ["no", "127.0.0.3", /only on its loopback/],
    ["yes", "127.0.0.1", /on every address/],
    ["clientspecified", "127.0.0.3"],
  ];
  for (const [setting, remote_host, refusal] of cases) {
    await using server = await startSshd({ config: [`GatewayPorts ${setting}`] });
    await using user = await startUser(server);
    using service = startService(mirror);
    const where = { remote_host, remote_port: 0, i_accept_network_exposure: true };
    const opening = user.open({ reverse: true, local_port: service.port, ...where });
    if (refusal) await rejects(opening, refusal);
    else equal((await (await opening).close()).forwards_served, 0);
  }
});
