/** Loopback servers that misbehave in ways that no real one can be made to. */

import { createServer } from "node:net";
import { generateKeyPairSync } from "node:crypto";
import ssh2 from "npm:ssh2@2.0.0";

/** A TCP server that runs `serve(socket, index)` for each connection. */
export async function mockTcp(serve) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket.on("error", () => {}));
    serve(socket, sockets.length - 1);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    port: server.address().port,
    sockets,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** A new host key for {@link mockSsh}. */
export function mockHostKey() {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return privateKey.export({ type: "sec1", format: "pem" });
}

/**
 * An SSH server that records every login request in `logins`. `authenticate` answers them,
 * `hostKey(index)` gives each connection's key, and `admit(socket, index)` may delay or refuse it.
 */
export async function mockSsh({
  authenticate = (request) => request.accept(),
  hostKey = undefined,
  admit = (_socket, _index) => true,
  onReady = (_client) => {},
  config = {},
} = {}) {
  const logins = [];
  const idents = [];
  const fixedKey = mockHostKey();
  const tcp = await mockTcp(async (socket, index) => {
    if (!await admit(socket, index)) return;
    const hostKeys = [hostKey?.(index) ?? fixedKey];
    new ssh2.Server({ hostKeys, ...config }, (client, { header }) => {
      idents.push(header.identRaw);
      client.on("error", () => {}).on("ready", () => onReady(client));
      client.on("authentication", (request) => {
        logins.push(request);
        authenticate(request, client);
      });
    }).injectSocket(socket);
  });
  return { ...tcp, logins, idents };
}
