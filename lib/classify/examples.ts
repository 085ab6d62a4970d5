import type { ProgramRules } from "../../rules/programs/rule.ts";
import type { RiskClass } from "../../schemas/classes.ts";
import { classify, type ClassifyOptions } from "./classify.ts";

/** An example that does not get the class that its rule promises. */
export interface FailedExample {
  /** The key of the rule. */
  program: string;
  /** The example's command. */
  command: string;
  /** The class that the example names. */
  expected: string;
  /** The class that it gets. */
  actual: RiskClass;
}

/**
 * Classifies the examples of `programs`, by default with those rules in force.
 *
 * @example Usage
 * ```ts
 * import { equal } from "node:assert/strict";
 * const programs = { shopctl: { read: "status", examples: ["read: shopctl stop"] } };
 * equal(failedExamples(programs)[0].actual, "unknown");
 * ```
 */
export function failedExamples(
  programs: ProgramRules,
  options: ClassifyOptions = { programs },
): FailedExample[] {
  return Object.entries(programs).flatMap(([program, { examples = [], forms = {} }]) => [
    ...examples.flatMap((example) => {
      const [expected] = example.split(": ", 1);
      const command = example.slice(expected.length + 2);
      const actual = classify(command, options).class;
      return actual === expected ? [] : [{ program, command, expected, actual }];
    }),
    ...failedExamples(forms, options).map((failed) => ({ ...failed, program })),
  ]);
}
