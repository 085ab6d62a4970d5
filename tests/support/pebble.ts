/** Let's Encrypt's test authority on loopback, with a DNS server whose records the test sets. */
import { freePort, startDaemon } from "./daemon.ts";
import { makeAuthority } from "./pki.ts";
import { eventually, tempDir } from "./temp.ts";
import { tool } from "./tools.ts";

/** Starts both. `ca` is the root of the authority's own HTTPS. */
export async function startPebble() {
  await using stack = new AsyncDisposableStack();
  const dir = stack.use(await tempDir());
  const authority = stack.use(await makeAuthority());
  const { cert, key } = await authority.issue("pebble", { names: "IP:127.0.0.1" });
  const [pebble, dnsServer] = [await tool("pebble"), await tool("pebble-challtestsrv")];
  const loopback = { host: "127.0.0.1", isSession: () => false };
  const dnsAddress = `127.0.0.1:${freePort()}`;
  const dns = await startDaemon({
    ...loopback,
    logPath: dir.join("dns.log"),
    argv: (port) => [
      ...[dnsServer, "-management", `127.0.0.1:${port}`, "-dns01", dnsAddress],
      ...["-http01", "", "-https01", "", "-tlsalpn01", ""],
    ],
    isReady: (log) => log.includes("Starting management server"),
  });
  stack.defer(dns.stop);
  const server = await startDaemon({
    ...loopback,
    logPath: dir.join("pebble.log"),
    argv(port) {
      const config = { listenAddress: `127.0.0.1:${port}`, certificate: cert, privateKey: key };
      Deno.writeTextFileSync(dir.join("config.json"), JSON.stringify({ pebble: config }));
      return [
        ...["env", "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0", "PEBBLE_AUTHZREUSE=100"],
        ...[pebble, "-config", dir.join("config.json"), "-dnsserver", dnsAddress],
      ];
    },
    isReady: (log) => log.includes("ACME directory available"),
  });
  stack.defer(server.stop);
  for (const { port } of [dns, server]) {
    await eventually(async () => (await Deno.connect({ hostname: "127.0.0.1", port })).close());
  }
  const owned = stack.move();
  return {
    directory: `https://127.0.0.1:${server.port}/dir`,
    ca: authority.cert,
    /** Publishes the TXT record of a challenge. */
    async publish({ dns_name, dns_value }: { dns_name: string; dns_value: string }) {
      const body = JSON.stringify({ host: `${dns_name}.`, value: dns_value });
      await (await fetch(`http://127.0.0.1:${dns.port}/set-txt`, { method: "POST", body })).bytes();
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
