import { deepEqual } from "node:assert/strict";
import { classify } from "../../lib/classify/classify.ts";

/** Asserts that each command gets the class under which it is listed, in an array or one a line. */
export function assertClasses(expected) {
  const wrong = Object.entries(expected).flatMap(([risk, commands]) =>
    (Array.isArray(commands) ? commands : commands.trim().split(/\n\s*/)).map((
      command,
    ) => [command, classify(command).class]).filter(([, got]) => got !== risk)
  );
  deepEqual(wrong, []);
}
