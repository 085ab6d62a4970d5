import { deepEqual, ok } from "node:assert/strict";
import { rank } from "../../lib/classify/classification.ts";
import { classify } from "../../lib/classify/classify.ts";
import { plainPipeline } from "../../lib/classify/plain_pipeline.ts";
import { quote } from "../../lib/base/quote.ts";
import { FAMILIES } from "../../rules/programs/index.ts";
import { fc } from "../support/deps.ts";

const RUNS = { seed: 4, numRuns: 3000 };

const example = fc.constantFrom(
  ...FAMILIES.flatMap((family) => Object.values(family())).flatMap(({ examples }) =>
    examples as string[]
  )
    .map((text) => text.slice(text.indexOf(": ") + 2)),
);

const WRAPPERS: ((command: string) => string)[] = [
  ...[
    "",
    "sudo -u app ",
    "env A=1 ",
    "timeout 5 ",
    "nohup nice ",
    "xargs ",
    "docker exec web ",
    "find . -maxdepth 0 -exec ",
  ]
    .map((prefix) => (command: string) =>
      `${prefix}sh -c ${quote(command)}${prefix.startsWith("find") ? " \\;" : ""}`
    ),
  (command) => `su -c ${quote(command)}`,
  (command) => `eval ${quote(command)}`,
  (command) => `( ${command}\n)`,
  (command) => `{ ${command}\n} 2>&1`,
  (command) => `echo "$( ${command}\n)"`,
  (command) => `if true; then ${command}\nfi`,
  (command) => `for i in 1 2; do ${command}\ndone`,
  (command) => `true && ${command}`,
];

Deno.test("wrapping a command never lowers its class", async () => {
  const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 3 });
  const prefix = fc.constantFrom("", "sudo ", "env ", "timeout 5 ", "xargs ", "command ", "nohup ");
  await fc.assert(
    fc.property(example, prefix, wrappers, (command, first, wraps) => {
      const wrapped = wraps.reduce((text, wrap) => wrap(text), first + command);
      ok(rank(classify(wrapped).class) >= rank(classify(command).class), wrapped);
    }),
    RUNS,
  );
});

Deno.test("a plain pipeline is judged the same with the parser and without", async () => {
  const plain = example.filter((command) => plainPipeline(command) !== undefined);
  await fc.assert(
    fc.property(fc.array(plain, { minLength: 1, maxLength: 3 }), (stages) => {
      const command = stages.join(" | ");
      const parsed = classify(`${command}\n`);
      if (parsed.bounded) parsed.bounded = parsed.bounded.trimEnd();
      deepEqual(classify(command), parsed, command);
    }),
    RUNS,
  );
});

Deno.test("any text gets a class and a reason, with no internal marker in the result", async () => {
  const noise = fc.constantFrom(
    ..."' \" ` \\ $( ${ $(( ( ) { } [[ ]] [ < > << <<< <( | & ; \n # * ? ~ = , -- - $x $@ .. / do done if fi -c -exec"
      .split(" "),
  );
  const word = example.chain((command) => fc.constantFrom(...command.split(" ")));
  const tail = fc.array(
    fc.tuple(fc.oneof(noise, word, fc.string()), fc.constantFrom(" ", " ", "")),
  );
  await fc.assert(
    fc.property(example, fc.nat(60), tail, (command, at, pieces) => {
      const text = command.slice(0, at) + pieces.flat().join("") + command.slice(at);
      const result = classify(text);
      ok(result.reasons.length > 0 && !/[\uE000-\uE003]/.test(JSON.stringify(result)), text);
    }),
    RUNS,
  );
});
