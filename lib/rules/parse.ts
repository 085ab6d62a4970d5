/**
 * Understands rule files: ours, and those written for ChatCLI, Claude Code, Cursor and Copilot.
 * The YAML library, which only unusual frontmatter needs, reads the environment variables
 * `LOG_TOKENS` and `LOG_STREAM`.
 *
 * @module
 */
import { RULE_EFFECTS, type RuleEffect, type Selectors } from "../../schemas/rules.ts";
import { didYouMean } from "../suggest.ts";
import { type Entry, proseOf, RuleSyntaxError, splitRule, valuesOf } from "./frontmatter.ts";
import { alternatives, compileGlob } from "./glob.ts";
import { ACCESSES, isKnownOp, operationName, OPERATIONS } from "./operations.ts";

export { RuleSyntaxError };

/** What a rule file says. */
export interface ParsedRule extends Selectors {
  /** What it is about. */
  description?: string;
  /** What it does to a matching action. */
  effect: RuleEffect;
  /** Set for a Cursor or Copilot file that names no paths and is not marked always. */
  manual?: boolean;
  /** The instructions, with LF line ends. */
  body: string;
  /** What looks like a mistake, but does not keep the rule from being used. */
  warnings: { line: number; message: string }[];
}

/** Where a rule file comes from. */
export interface ParseRuleOptions {
  /** Its path, which tells whose format it is in. */
  source?: string;
  /** Refuses unknown keys. A file with an `effect` is always read strictly. */
  strict?: boolean;
}

const SELECTORS = ["paths", "hosts", "tags", "ops", "commands"] as const;
const KEYS = [...SELECTORS, "effect", "description", "globs", "applyTo", "alwaysApply"];
const BY_LOWER_CASE = new Map(KEYS.map((key) => [key.toLowerCase(), key]));
/** Keys that other tools use, and that say nothing about when a rule applies. */
const LABELS = /^(name|title|id|authors?|owner|version|date|created|updated|excludeAgent|x-.*)$/i;
const MEANT_AS_PATHS = /^(files?|(file|path|glob)?_?patterns?|includes?|applies_?to|match)$/i;
const MAX_GLOBS = 1024;

/**
 * Reads one rule file.
 *
 * @example Usage
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * const rule = await parseRule("---\nglobs: *.ts, *.tsx\n---\nNo default exports.\n");
 * deepEqual([rule.paths, rule.body], [["*.ts", "*.tsx"], "No default exports."]);
 * ```
 * @throws {RuleSyntaxError} With the line that cannot be understood.
 */
export async function parseRule(text: string, options: ParseRuleOptions = {}): Promise<ParsedRule> {
  const { source = "" } = options;
  const { entries, body } = splitRule(text);
  const rule: ParsedRule = { effect: "advise", body, warnings: [] };
  const binds = entries.some(({ key }) => key.toLowerCase() === "effect");
  const strict = options.strict || binds;
  const known = knownEntries(entries, strict, rule.warnings);
  const optIn = /\.mdc$|\.instructions\.md$|[/\\]\.cursor[/\\]/i.test(source) ||
    ["globs", "applyTo", "alwaysApply"].some((key) => known.has(key));
  // In other tools' files, tags are topics and not the tags of hosts.
  if (!strict && (optIn || /[/\\]\.claude[/\\]/.test(source))) known.delete("tags");

  let always = false;
  for (const entry of known.values()) {
    const { key } = entry;
    if (key === "description") rule.description = proseOf(entry) || undefined;
    else if (key === "effect") rule.effect = await choice(entry, RULE_EFFECTS);
    else if (key === "alwaysApply") {
      always = proseOf(entry) !== "" && await choice(entry, ["true", "false"]) === "true";
    } else {
      const selector = SELECTORS.find((name) => name === key);
      const values = await valuesOf(entry);
      if (values.length > 0) {
        const into = selector ?? "paths";
        rule[into] = (rule[into] ?? []).concat(checked(into, values, entry));
      } else if (selector) throw new RuleSyntaxError(entry.line, `${key} names nothing`);
    }
  }
  if (always) delete rule.paths;
  else if (optIn && !SELECTORS.some((key) => rule[key])) rule.manual = true;
  if (rule.manual && rule.effect !== "advise") {
    throw new RuleSyntaxError(known.get("effect")!.line, "it has an effect, but applies nowhere");
  }
  const loose = rule.effect === "approve" || rule.effect === "deny"
    ? rule.paths?.find((path) => path[0] !== "!" && compileGlob(path)[0]?.anchor === "anywhere")
    : undefined;
  if (loose !== undefined) {
    const message =
      `${loose} is not matched by a recursive operation on a server's folder above it`;
    rule.warnings.push({ line: known.get("paths")?.line ?? 1, message });
  }
  rule.body ||= rule.description ?? "";
  if (rule.body === "") rule.warnings.push({ line: 1, message: "the rule has no text" });
  return rule;
}

/** A misspelt selector must not leave a rule that applies everywhere. */
function knownEntries(
  entries: Entry[],
  strict: boolean,
  warnings: ParsedRule["warnings"],
): Map<string, Entry> {
  const known = new Map<string, Entry>();
  for (const entry of entries) {
    const { key: typed, line } = entry;
    const key = KEYS.includes(typed)
      ? typed
      : BY_LOWER_CASE.get(typed.toLowerCase().replace(/[-_]/g, ""));
    if (key && known.has(key)) throw new RuleSyntaxError(line, `${typed} is given twice`);
    if (key) known.set(key, { key, line, lines: entry.lines });
    else if (!LABELS.test(typed)) {
      const hint = MEANT_AS_PATHS.test(typed) ? "Did you mean paths?" : didYouMean(typed, KEYS);
      if (hint) throw new RuleSyntaxError(line, `unknown key ${typed}. ${hint}`);
      if (strict) throw new RuleSyntaxError(line, `unknown key ${typed}`);
      warnings.push({ line, message: `the key ${typed} is ignored` });
    }
  }
  return known;
}

async function choice<T extends string>(entry: Entry, choices: readonly T[]): Promise<T> {
  const typed = (await valuesOf(entry)).join().toLowerCase();
  const found = choices.find((one) => one === typed);
  if (found) return found;
  throw new RuleSyntaxError(entry.line, `${entry.key} must be one of ${choices.join(", ")}`);
}

function checked(key: keyof Selectors, values: string[], { line, lines }: Entry): string[] {
  let globs = 0;
  for (const value of values) {
    try {
      globs += globsIn(key, value);
      if (globs > MAX_GLOBS) {
        throw new RangeError(`it makes more than ${MAX_GLOBS} patterns in all`);
      }
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      const at = line + Math.max(lines.findIndex((text) => text.includes(value)), 0);
      throw new RuleSyntaxError(at, `${value.slice(0, 80)} cannot be used: ${cause.message}`);
    }
  }
  if (key === "paths" && values.every((value) => value[0] === "!")) {
    throw new RuleSyntaxError(line, "every pattern takes paths out, and none brings one in");
  }
  return key === "ops" ? values.map(operationName) : values;
}

/** How many plain globs a value stands for. Throws a RangeError for one that cannot be meant. */
function globsIn(key: keyof Selectors, value: string): number {
  if (/^[“”‘’`]|[“”‘’`]$/.test(value)) throw new RangeError("quotes must be straight");
  if (key === "ops") {
    if (isKnownOp(operationName(value))) return 1;
    throw new RangeError(`expected one of ${[...ACCESSES, ...OPERATIONS].join(", ")}`);
  }
  const runTogether = key === "paths" ? /;|\s(\*\*?[./]|~?\/)/ : key === "hosts" ? /[;\s]/ : /;/;
  if (runTogether.test(value)) throw new RangeError("values are separated by commas");
  if (key === "paths") return compileGlob(value[0] === "!" ? value.slice(1) : value).length;
  if (value[0] === "!") throw new RangeError("only paths can be taken out with !");
  const plain = alternatives(value);
  for (const word of plain.flatMap((text) => text.split(/[\s/]+/))) compileGlob(`/x${word}`);
  return plain.length;
}
