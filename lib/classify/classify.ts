import type { ProgramRules } from "../../rules/programs/rule.ts";
import { Fault } from "../base/fault.ts";
import { CommandAnalysis } from "./analysis.ts";
import { ruleProblems } from "./check_rules.ts";
import type { Classification, ClassifyOptions } from "./classification.ts";
import { UNKNOWN } from "./site.ts";

export type {
  Classification,
  ClassifyOptions,
  EnteredFolder,
  RiskFinding,
} from "./classification.ts";

/** The most characters of a command, or of the text piped to it, that are looked at. */
export const MAX_COMMAND_CHARS = 131_072;

const checked = new WeakSet<ProgramRules>();

/**
 * Says what a shell command can do, without running it.
 *
 * @example Usage
 * ```ts
 * import { equal } from "node:assert/strict";
 * equal(classify("sudo journalctl -u nginx | grep reboot").class, "read");
 * equal(classify("cd /srv && rm -rf data").class, "destructive");
 * equal(classify("psql shop", { stdin: "select 1" }).class, "read");
 * ```
 *
 * @throws {Fault} `invalid_argument`, when a pattern in `options.programs` is malformed.
 */
export function classify(command: string, options: ClassifyOptions = {}): Classification {
  if (options.programs) checkRules(options.programs);
  const analysis = new CommandAnalysis(command, options, true);
  const result = run(analysis, options);
  // A variable that was taken for the host's own may have been set elsewhere in the command.
  const { assigned, inherited } = analysis.variables;
  return inherited!.isDisjointFrom(assigned)
    ? result
    : run(new CommandAnalysis(command, options), options);
}

function checkRules(programs: ProgramRules): void {
  if (checked.has(programs)) return;
  const [problem] = ruleProblems(programs);
  if (problem) {
    throw new Fault("invalid_argument", `${problem.path.join(".")}: ${problem.message}`, {
      suggestion: "Fix that pattern.",
    });
  }
  checked.add(programs);
}

function run(analysis: CommandAnalysis, { stdin }: ClassifyOptions): Classification {
  const { command, findings } = analysis;
  // These private characters would make unknown text pass for a harmless kind.
  const legible = (text: string) =>
    text.length <= MAX_COMMAND_CHARS && !text.includes("\0") && !/[\uE002\uE003]/.test(text);
  if (!legible(command)) {
    findings.raise(
      "opaque",
      "too_complex",
      `is over ${MAX_COMMAND_CHARS} characters, or holds a NUL or a reserved character`,
    );
    return findings.classification();
  }
  try {
    analysis.run(
      stdin === undefined
        ? undefined
        : stdin !== null && legible(stdin)
        ? { text: stdin, exact: true }
        : UNKNOWN,
    );
  } catch (cause) {
    // Our own limits and the engine's limit on its stack both arrive as this.
    if (!(cause instanceof RangeError)) throw cause;
    findings.within = [];
    findings.raise(
      "opaque",
      "too_complex",
      "is nested too deeply, or has too many parts, to follow",
    );
  }
  return findings.classification();
}
