import { equal } from "node:assert/strict";
import { matchRules } from "../../lib/rules/match.ts";
import { rule, writeRules } from "../support/rules.ts";
import type { Fleet } from "./fleet.ts";
import { compare } from "./measure.ts";

const patterns = (at: number) => [`/srv/app${at}/**`, `src/m${at}/**/*.{ts,tsx}`, `*.x${at}`];

/** What 200 rule files add to a call, and 1,000 rules against 1,000 paths in the library. */
export async function rules({ dir, store }: Fleet): Promise<void> {
  const { cli } = await store(1);
  const files = Array.from({ length: 200 }, (_, at) => [
    `${at}.md`,
    rule(`description: Rule ${at}\npaths:${patterns(at).map((one) => `\n  - "${one}"`).join("")}`),
  ]);
  writeRules(dir.join("rules"), Object.fromEntries(files));
  const call = [...cli, "exec", "h0", "test ! -e /srv/app7/a"];
  await compare("One command, with 200 path rules", [
    { name: "ssh-cli", work: [...call, "--rules-dir", dir.join("rules")] },
    { name: "ssh-cli with no rules", work: call },
  ], { rounds: 21 });

  const paths = Array.from(
    { length: 1000 },
    (_, at) => [`/srv/app${at}/a.conf`, `src/m${at}/ui/a.tsx`, `lib/a.x${at}`][at % 3],
  );
  const many = paths.map((_, at) => ({ paths: patterns(at) }));
  const work = () => Promise.resolve(matchRules(many, { paths }).length);
  // One round, as a later one would find the patterns compiled.
  await compare("1,000 rules against 1,000 paths", [{ name: "ssh-cli", work }], {
    rounds: 1,
    check: (count) => equal(count, "1000"),
  });
}
