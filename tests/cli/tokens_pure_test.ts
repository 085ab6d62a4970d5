import { deepEqual } from "node:assert/strict";
import { parseArgs } from "node:util";
import { tokenize } from "../../cli/tokens.ts";
import { fc } from "../support/deps.ts";

const options = {
  lines: { type: "string", short: "n" },
  key: { type: "string" },
  verbose: { type: "boolean", short: "v" },
};
const known = new Map(
  Object.entries(options)
    .map(([name, { type, short }]) => [name, { takes_value: type === "string", short }]),
);

Deno.test("a command line is split as Node's parseArgs splits it", async () => {
  const name = fc.constantFrom("lines", "key", "verbose", "other");
  const text = fc.constantFrom("", "-", "--", "x", "a=b", "a b\n", "5");
  const letters = fc.string({ unit: fc.constantFrom(..."nvx5"), minLength: 1, maxLength: 4 });
  const word = fc.oneof(
    text,
    name.map((it) => `--${it}`),
    fc.tuple(name, text).map(([it, value]) => `--${it}=${value}`),
    letters.map((it) => `-${it}`),
  );
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 6 }), (args) => {
      const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
      deepEqual(tokenize(args, known), JSON.parse(JSON.stringify(tokens)));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
