import { deepEqual, equal } from "node:assert/strict";
import { MIB } from "../../lib/base/bytes.ts";
import { ReceiveWindow, WindowBudget } from "../../lib/ssh/adapter/window.ts";

/** A window, after a server has sent all that it may, many times over, to a reader that keeps up. */
function afterTraffic(budget) {
  const channel = {
    readableLength: 0,
    incoming: { window: 2 * MIB },
    outgoing: { state: "open" },
    _client: { _protocol: { channelWindowAdjust() {} } },
  };
  const window = new ReceiveWindow(channel, budget);
  for (let burst = 0; burst < 40; burst++) {
    channel.incoming.window -= MIB;
    window.refill(MIB);
  }
  return { window, size: channel.incoming.window / MIB };
}

Deno.test("a tunnel's window grows only when a round trip holds more than half of it", () => {
  const sizeAt = (roundTripMs) => afterTraffic(new WindowBudget({ roundTripMs })).size;
  // A negative time stands for a round trip that is over between any two bursts.
  deepEqual([sizeAt(-1), sizeAt(3_600_000)], [2, 16]);
});

Deno.test("the windows of a tunnel share their growth, and give it back", () => {
  const budget = new WindowBudget({ roundTripMs: 3_600_000 });
  const all = Array.from({ length: 4 }, () => afterTraffic(budget));
  deepEqual(all.map(({ size }) => size), [16, 16, 6, 2]);
  all[0].window[Symbol.dispose]();
  equal(afterTraffic(budget).size, 16);
});
