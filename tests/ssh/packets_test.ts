import { deepEqual, equal, match, ok } from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { KIB, MIB } from "../../lib/base/bytes.ts";
import { nonceAfter } from "../../lib/ssh/adapter/gcm.ts";
import { keyHop, lossOf, run, testDialer } from "../support/dialing.ts";
import { startRelay } from "../support/relay.ts";
import { startSshd } from "../support/servers.ts";

const only = (cipher, ...more) => startSshd({ config: [`Ciphers ${cipher}`, ...more] });

/** A relay that passes what the server sends through `change`, with its place in the stream. */
async function changingRelay(server, change) {
  const relay = createServer((client) => {
    const upstream = connect(server.port, server.host);
    let offset = 0;
    client.on("error", () => {}).on("close", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => {}).on("data", (chunk) => {
      if (client.writable) change(client, chunk, offset);
      offset += chunk.length;
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return { ...server, port: relay.address().port, [Symbol.dispose]: () => relay.close() };
}

Deno.test("a nonce counts in its last eight bytes alone", () => {
  const after = (hex, count) => nonceAfter(Buffer.from(hex, "hex"), count).toString("hex");
  equal(after("0102030400000000000000ff", 0), "0102030400000000000000ff");
  equal(after("010203040000000000fffffe", 300), "01020304000000000100012a");
  equal(after("01020304ffffffffffffffff", 1), "010203040000000000000000");
});

Deno.test("large and small packets keep their order through new keys, however they are split", async () => {
  await using server = await only("aes256-gcm@openssh.com", "RekeyLimit 64K");
  await using relay = await startRelay({ to: server, split: 7 });
  await using dialer = testDialer();
  const link = await dialer.dial(keyHop({ ...server, port: relay.port }));
  const inputs = [300 * KIB, 4 * KIB - 30, 4 * KIB, 1].map((size) => randomBytes(size));
  const outputs = await Promise.all(inputs.map((input) => run(link, "cat", input)));
  ok(outputs.every((output, index) => output.equals(inputs[index])));
});

Deno.test("a changed byte ends the connection, and only what came before it is passed on", async () => {
  await using server = await only("aes128-gcm@openssh.com");
  using relay = await changingRelay(server, (client, chunk, offset) => {
    if (offset <= MIB && MIB < offset + chunk.length) chunk[MIB - offset] ^= 1;
    client.write(chunk);
  });
  await using dialer = testDialer();
  const link = await dialer.dial(keyHop(relay));
  const output = await run(link, `head -c ${2 * MIB} /dev/zero`);
  match((await lossOf(link)).message, /authenticate|Bad packet length/);
  ok(output.length > MIB / 2 && output.length < MIB, `${output.length} bytes`);
  ok(output.every((byte) => byte === 0));
});

Deno.test("packets that are still being decrypted when the socket ends are not lost", async () => {
  await using server = await only("aes128-gcm@openssh.com");
  const held = [];
  using relay = await changingRelay(server, (client, chunk, offset) => {
    if (offset + chunk.length < 16 * KIB) return client.write(chunk);
    held.push(chunk);
    if (offset + chunk.length > 400 * KIB) client.end(Buffer.concat(held));
  });
  await using dialer = testDialer();
  const link = await dialer.dial(keyHop(relay));
  const output = await run(link, `head -c ${MIB} /dev/zero`);
  deepEqual([link.lost.aborted, output.length > 360 * KIB], [true, true]);
});
