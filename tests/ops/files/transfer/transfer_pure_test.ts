import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { MIB } from "../../../../lib/base/bytes.ts";
import { reader } from "../../../../lib/keys/wire.ts";
import { Window } from "../../../../lib/ssh/files/budget.ts";
import { message, readWide, splitter, wide } from "../../../../lib/ssh/files/sftp_packets.ts";
import { missingPieces } from "../../../../lib/ssh/files/resume.ts";
import { isSafeName } from "../../../../lib/ssh/files/shared/names.ts";
import { remoteEffect, remotePath } from "../../../../lib/ops/files/transfer/paths.ts";
import { parentOf, planRemovals, treeLimits } from "../../../../lib/ssh/files/shared/tree.ts";
import { modeOfCopy } from "../../../../lib/ssh/files/shared/mode.ts";
import { fc } from "../../../support/deps.ts";

const SEEDED = { seed: 3, numRuns: 300 };
const text = (...units) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 7 });

Deno.test("a safe name is one entry of its folder", async () => {
  await fc.assert(
    fc.property(text(".", "..", "/", "\\", "a", "C:", " "), (name) => {
      if (isSafeName(name)) deepEqual(posix.join("/r", name).split("/").slice(1), ["r", name]);
    }),
    SEEDED,
  );
});

Deno.test("the path that is judged is the path that is sent", async () => {
  await fc.assert(
    fc.property(text("/", "..", ".", "a", "~", "~root"), (typed) => {
      const sent = remotePath(typed);
      if (/^\.\.(\/|$)/.test(sent)) return;
      const { path } = remoteEffect(sent, "write");
      equal(path.replace(/^~/, "/home/u"), posix.resolve("/home/u", sent));
    }),
    SEEDED,
  );
});

Deno.test("messages come out whole however the stream is cut", async () => {
  const sent = fc.array(fc.tuple(fc.constantFrom(101, 103), fc.uint8Array({ maxLength: 40 })));
  await fc.assert(
    fc.property(sent, fc.integer({ min: 1, max: 60 }), (messages, step) => {
      const whole = messages.map(([type, bytes]) => message(type, [bytes]));
      const [stream, received] = [Buffer.concat(whole), []];
      const take = splitter((body) => received.push(body));
      for (let at = 0; at < stream.length; at += step) take(stream.subarray(at, at + step));
      deepEqual(received, whole.map((bytes) => bytes.subarray(4)));
    }),
    SEEDED,
  );
});

Deno.test("offsets beyond 4 GiB keep their value", () => {
  for (const offset of [2 ** 31, 2 ** 32 - 1, 2 ** 32, 5e9, 2 ** 53 - 1]) {
    equal(readWide(reader(message(0, wide(offset)), 5)), offset);
  }
});

Deno.test("an upload's window grows with the distance or a slow server, and not with its own queue", () => {
  const settled = (roundTripMs, answerMs, msPerMib = 0) => {
    const window = new Window("upload", 16 * MIB, roundTripMs);
    for (let count = 0; count < 100; count++) {
      window.take(MIB / 4);
      window.release(MIB / 4, answerMs + msPerMib * window.limit / MIB);
    }
    return window.limit / MIB;
  };
  deepEqual(
    [settled(1, 12), settled(1, 2, 30), settled(50, 55), settled(1, 80), settled(50, 3000)],
    [1.5, 1.5, 16, 16, 0.25],
  );
});

Deno.test("missing pieces and kept blocks cover a file exactly once", async () => {
  await fc.assert(
    fc.property(fc.array(fc.boolean()), fc.nat(MIB), (blocks, tail) => {
      const size = blocks.length * MIB + tail;
      const kept = blocks.flatMap((isKept, index) => isKept ? [[index * MIB, MIB]] : []);
      let at = 0;
      for (
        const [offset, length] of [...kept, ...missingPieces(size, kept)].sort(([a], [b]) => a - b)
      ) {
        ok(offset === at && length > 0);
        at += length;
      }
      equal(at, size);
    }),
    SEEDED,
  );
});

Deno.test("a replaced file opens to nobody, and keeps its special bits", async () => {
  await fc.assert(
    fc.property(fc.nat(0o7777), fc.nat(0o7777), (source, old) => {
      const mode = modeOfCopy(source, old);
      deepEqual([mode & ~old & 0o666, mode & ~source & 0o777, mode >> 9], [0, 0, old >> 9]);
    }),
    SEEDED,
  );
});

Deno.test("a tree has a limit on its entries", () => {
  const check = treeLimits("t");
  for (let count = 0; count < 500_000; count++) check("");
  throws(() => check(""), { code: "capacity_exceeded" });
});

Deno.test("deleting takes nothing of the source, nothing spared, and last no name that the copy has", async () => {
  const paths = fc.array(fc.array(fc.constantFrom("a", "A", "b"), { minLength: 1, maxLength: 3 }));
  const treeOf = (lists) => {
    const all = [
      ...new Set(lists.flatMap((names) => names.map((_, at) => names.slice(0, at + 1).join("/")))),
    ];
    return all.map((path) => ({ path, kind: all.map(parentOf).includes(path) ? "dir" : "file" }));
  };
  await fc.assert(
    fc.property(paths, paths, (there, here) => {
      const [present, source] = [treeOf(there), treeOf(here)];
      const spared = present.filter(({ kind }) => kind === "dir").slice(-1).map(({ path }) =>
        `${path}/x`
      );
      const { before, after } = planRemovals(present, source, spared);
      for (const entry of present) {
        const stays = source.some(({ path, kind }) => path === entry.path && kind === entry.kind) ||
          spared.some((path) => path.startsWith(`${entry.path}/`));
        equal([...before, ...after].includes(entry), !stays);
      }
      const names = source.map(({ path }) => path.toLowerCase());
      ok(after.every(({ path }) => !names.includes(path.toLowerCase())));
    }),
    SEEDED,
  );
});
