/** Turns rule files into the rules that are in force. */
import type { ListedRule, RuleProblem, Selectors } from "../../../schemas/rules.ts";
import type { Context } from "../../base/context.ts";
import { projectRoot } from "../../store/workspace.ts";
import { readRuleFiles, type RuleFile } from "./files.ts";
import type { Matchable } from "../../rules/match.ts";
import { type ParsedRule, parseRule, RuleSyntaxError } from "../../rules/parse.ts";

/** A rule, and where it came from. */
export interface Rule extends ParsedRule {
  /** The file's name inside its rules folder. */
  name: string;
  /** The file's path. */
  source: string;
  /** Where it was found. */
  scope: ListedRule["scope"];
  /** The folder that its relative patterns start from. */
  root: string;
  /** The nearer rule of the same name, whose text is sent in its place. */
  replaced_by?: Rule;
}

/** The rules in force, and what is wrong with the files. */
export interface RuleSet {
  /** By name. */
  rules: Rule[];
  /** By file. */
  problems: RuleProblem[];
}

/** A file that cannot be used, and may hold a rule that forbids even reading. */
export interface BrokenRule extends Matchable {
  problem: RuleProblem;
}

const HAS_EFFECT = /^\W{0,8}effect\W{0,2}[:=]/im;
const MILD_EFFECT = /^\W{0,8}effect\W{0,2}:[ "']*(advise|ack)\b/im;
/** Under any key, as that may be what is misspelt. */
const STRICT_EFFECT = /[:=][ \t"']*(deny|approve)["']?[ \t]*([,}#]|$)/im;

/** Reads the workspace's, the global and the caller's rules. */
export async function loadRules(context: Context = {}): Promise<RuleSet> {
  const { rules, problems } = await rulesIn(readRuleFiles(context), context);
  return { rules, problems };
}

/** Reads files that are given nearest first. */
export async function rulesIn(
  files: RuleFile[],
  context: Context,
): Promise<RuleSet & { broken: BrokenRule[] }> {
  const broken: BrokenRule[] = [];
  const rules: Rule[] = [];
  const problems: RuleProblem[] = [];
  const nearest = new Map<string, Rule>();
  let project: string | undefined;
  for (const file of files) {
    const { name, source, scope, ours, root, text = "", misnamed } = file;
    const error = misnamed ? "it is not read, as its name does not end in .md" : file.error;
    if (misnamed && !HAS_EFFECT.test(text)) {
      problems.push({ source, line: 1, severity: "warning", message: error!, blocking: false });
      continue;
    }
    const from = root ?? (project ??= projectRoot(context));
    try {
      if (error) throw new RuleSyntaxError(1, error);
      const parsed = await parseRule(text, { source, strict: ours });
      for (const warning of parsed.warnings) {
        problems.push({ source, ...warning, severity: "warning", blocking: false });
      }
      const rule: Rule = Object.assign(parsed, { name, source, scope, root: from });
      const first = nearest.getOrInsert(name, rule);
      // Files of one name at one level, as in `.ssh-cli/` and `.chatcli/`, both apply.
      const isBeside = scope === "extra" || (first.scope === scope && first.root === from);
      const nearer = isBeside ? undefined : first;
      if (nearer && rule.effect === "advise") continue;
      // A rule that binds keeps its own selectors, or a file of its name could point it at nothing.
      rules.push(nearer ? { ...rule, replaced_by: nearer } : rule);
    } catch (cause) {
      if (!(cause instanceof RuleSyntaxError)) throw cause;
      const { line, message } = cause;
      const blocking = ours || HAS_EFFECT.test(text) || mayForbid(file);
      const problem: RuleProblem = { source, line, severity: "error", message, blocking };
      problems.push(problem);
      if (mayForbid(file)) {
        broken.push({ ...await legibleSelectors(file), root: from, effect: "deny", problem });
      }
    }
  }
  rules.sort((a, b) =>
    compare(a.name.toLowerCase(), b.name.toLowerCase()) || compare(a.name, b.name)
  );
  problems.sort((a, b) => compare(a.source, b.source));
  return { rules, problems, broken };
}

function mayForbid({ text }: RuleFile): boolean {
  return text === undefined || STRICT_EFFECT.test(text) ||
    (HAS_EFFECT.test(text) && !MILD_EFFECT.test(text));
}

/** The selectors of a broken file that can still be made out. Without any, it matches all. */
async function legibleSelectors({ text = "", source }: RuleFile): Promise<Selectors> {
  const rule: Selectors = await parseRule(text, { source, strict: true }).catch(() => ({}));
  const keys = ["paths", "hosts", "tags", "ops", "commands"] as const;
  const legible = keys.filter((key) => !rule[key]?.join().includes("\uFFFD"));
  return Object.fromEntries(legible.map((key) => [key, rule[key]]));
}

/** The files that cannot be used, as a document's optional field. */
export function errorsIn({ problems }: RuleSet): { problems?: RuleProblem[] } {
  const errors = problems.filter(({ severity }) => severity === "error");
  return errors.length > 0 ? { problems: errors } : {};
}

/** A problem in one line. */
export function problemLine({ source, line, message }: RuleProblem): string {
  return `${source}:${line}: ${message}`;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
