import { deepEqual, equal, ok } from "node:assert/strict";
import { joinParts, utf8 } from "../../lib/base/bytes.ts";
import { Capture } from "../../lib/ssh/exec/capture.ts";
import { fc } from "../support/deps.ts";

function capture(bytes, limit, size) {
  const collector = new Capture(limit);
  for (let at = 0; at < bytes.length; at += size) collector.add(bytes.subarray(at, at + size));
  const { parts, cut, bytes: total } = collector.finish();
  return { ...joinParts(parts, cut?.mark ?? ""), bytes: total, truncated: cut !== undefined };
}

const limits = fc.integer({ min: 1, max: 400 });
const sizes = fc.integer({ min: 1, max: 700 });

Deno.test("text keeps its head and tail in whole characters, however it was split", async () => {
  const texts = fc.array(fc.constantFrom("a", "\n", "é", "€", "😀"), {
    maxLength: 3000,
    size: "max",
  });
  const property = fc.property(texts, limits, sizes, (chars, limit, size) => {
    const whole = chars.join("");
    const { text, base64, bytes, truncated } = capture(utf8(whole), limit, size);
    deepEqual([base64, bytes, truncated], [undefined, utf8(whole).length, chars.length > limit]);
    if (!truncated) return equal(text, whole);
    const room = limit >= 192 ? limit - 48 : limit;
    const head = chars.slice(0, Math.ceil(room / 2)).join("");
    const tail = chars.slice(chars.length - Math.floor(room / 2)).join("");
    const left = bytes - utf8(head + tail).length;
    equal(text, limit >= 192 ? `${head}\n[... ${left} bytes left out ...]\n${tail}` : head + tail);
    ok([...text].length <= limit);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

Deno.test("the tail of an output many times the size of what is kept is its real end", async () => {
  const lengths = fc.integer({ min: 50_000, max: 400_000 });
  const property = fc.property(lengths, fc.integer({ min: 50, max: 100_000 }), (length, size) => {
    const bytes = new Uint8Array(length).map((_, at) => (at ^ at >> 7 ^ at >> 14) & 127);
    const { text } = capture(bytes, 100, size);
    deepEqual(utf8(text), Uint8Array.of(...bytes.subarray(0, 50), ...bytes.subarray(-50)));
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

Deno.test("any bytes within the limit can be recovered", async () => {
  const property = fc.property(fc.uint8Array({ maxLength: 400 }), sizes, (bytes, size) => {
    const { text, base64 } = capture(bytes, 400, size);
    deepEqual(base64 ? Uint8Array.fromBase64(base64) : utf8(text), bytes);
  });
  await fc.assert(property, { seed: 2 });
});
