import { deepEqual, equal } from "node:assert/strict";
import { sha256 } from "../../lib/base/bytes.ts";
import { ROOT } from "../support/cli.ts";
import { keyHop, lossOf, testDialer } from "../support/dialing.ts";
import { startSshd } from "../support/servers.ts";

/** Each source file of ssh2 whose private parts we use: its hash, and our files that rest on it. */
const REVIEWED = {
  "client.js": ["f4c276f7d9b4", "connection session inbox outbox"],
  "utils.js": ["0f5243b2a48d", "session"],
  "Channel.js": ["101f94ec3b90", "session window"],
  "keygen.js": ["bdc7be5cfedb", "keygen"],
  "protocol/Protocol.js": ["efd6089560f1", "handshake key_exchange session inbox outbox"],
  "protocol/kex.js": ["a56681299ba3", "handshake key_exchange"],
  "protocol/crypto.js": ["a5afddceaf8d", "chacha_finisher handshake key_exchange inbox outbox"],
  "protocol/keyParser.js": ["ba4f40a5a9ed", "keys load"],
};

Deno.test("ssh2 is the code that the adapter was read against", async () => {
  const [library] = /npm:ssh2@[\d.]+\/lib\//.exec(
    Deno.readTextFileSync(`${ROOT}/lib/deps/ssh2.ts`),
  );
  const stale = [];
  for (const [file, [reviewed, users]] of Object.entries(REVIEWED)) {
    const hash = await sha256(Deno.readFileSync(new URL(import.meta.resolve(library + file))));
    if (!hash.startsWith(reviewed)) {
      stale.push(`${file} is now ${hash.slice(0, 12)}: reread ${users}`);
    }
  }
  deepEqual(stale, []);
});

Deno.test("a session's output stops at its window, and goes on once that is released", async () => {
  await using server = await startSshd();
  await using dialer = testDialer();
  const link = await dialer.dial(keyHop(server));
  const session = await link.openSession({ window: 4096 }, link.lost);
  const full = Promise.withResolvers();
  let received = 0;
  session.onData = (_, bytes) => (received += bytes.length) >= 4096 && full.resolve();
  equal(
    await session.start({ command: "head -c 3000 /dev/zero; head -c 3000 /dev/zero >&2" }),
    true,
  );
  await Promise.race([full.promise, lossOf(link)]);
  await link.roundTrip();
  equal(received, 4096);
  session.release(4096);
  deepEqual([await session.closed, await session.exited, received], [true, {
    code: 0,
    signal: null,
  }, 6000]);
});
