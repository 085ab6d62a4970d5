/** Asks which rules apply to some paths, a text or a command, and why. */
import type { RulesExplain, RulesMatch } from "../../../schemas/rules.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { didYouMean } from "../../base/suggest.ts";
import { deliverable, headOf, withinBudget } from "../../gate/rules/deliver.ts";
import { findPaths } from "../../rules/find_paths.ts";
import { errorsIn, loadRules, problemLine } from "../../gate/rules/load.ts";
import { checkSelectors, matchRules, type Situation, type TouchedPath } from "../../rules/match.ts";
import {
  ACCESSES,
  isKnownOp,
  onlyReads,
  operationName,
  OPERATIONS,
} from "../../rules/operations.ts";
import { realCwd } from "../../store/workspace.ts";

/** What rules are asked about. */
export interface RulesQuestion {
  /** Paths: on a server, or from the working directory. */
  paths?: string[];
  /** Whether everything below `paths` is touched too. */
  recursive?: boolean;
  /** A shell command on a server, whose paths and programs count. */
  command?: string;
  /** Registered hosts. Without one, no rule with `hosts` or `tags` applies. */
  host?: string[];
  /** `read`, `write`, `delete` or an operation. Without it, `ops` narrows nothing. */
  op?: string;
}

/** The input of {@linkcode rulesMatch}. */
export interface RulesMatchInput extends RulesQuestion {
  /** A conversation or a tool call, from which paths are picked. */
  text?: string;
  /** The most tokens of text to give. The strictest rules come first. */
  max_tokens?: number;
}

/** The input of {@linkcode rulesExplain}. */
export interface RulesExplainInput extends RulesQuestion {
  /** The rule's name, with or without its extension, or its file's path. */
  name: string;
}

/**
 * The rules that apply, each with its text.
 *
 * @example Usage
 * ```ts ignore
 * rulesInit({ names: ["nginx"] }, context);
 * const { rules } = await rulesMatch({ command: "touch /etc/nginx/nginx.conf" }, context);
 * deepEqual(rules.map(({ name }) => name), ["nginx.md"]);
 * ```
 */
export async function rulesMatch(
  input: RulesMatchInput,
  context: Context = {},
): Promise<RulesMatch> {
  const situation = await situationOf(input, context);
  const set = await loadRules(context);
  const matching = await deliverable(matchRules(set.rules, situation));
  const sent = withinBudget(matching, input.max_tokens ?? Infinity);
  return {
    ok: true,
    event: "rules-match",
    paths: [...new Set(situation.paths.map(({ path }) => path))],
    ...sent,
    total_tokens: sent.rules.reduce((sum, { tokens }) => sum + tokens, 0),
    ...errorsIn(set),
  };
}

/**
 * The matching rules as a block for a model's prompt. Empty when there is nothing to say.
 *
 * @example Usage
 * ```ts ignore
 * rulesInit({ names: ["nginx"] }, context);
 * const matched = await rulesMatch({ paths: ["/etc/nginx/nginx.conf"], op: "write" }, context);
 * match(rulesPrompt(matched), /nginx -t/);
 * ```
 */
export function rulesPrompt(
  { rules, rules_omitted, problems = [] }: Pick<RulesMatch, "rules" | "rules_omitted" | "problems">,
): string {
  const oneLine = (text: string) => text.replace(/\s+/g, " ");
  const parts = rules.map(({ name, effect, matched, sha256, body }) => {
    const facts = [
      matched.length > 0 ? `Applies to: ${matched.join(", ")}` : "",
      effect === "ack" ? `A change through ssh-cli needs --ack ${sha256}` : "",
      effect === "approve" ? "ssh-cli asks for an operator's approval here." : "",
      effect === "deny" ? "ssh-cli refuses what this rule covers." : "",
    ].filter(Boolean);
    return `${[`## ${name}`, ...facts].map(oneLine).join("\n")}\n\n${body}`;
  });
  if (rules_omitted) parts.push(oneLine(`Left out for length: ${rules_omitted.join(", ")}`));
  for (const problem of problems) parts.push(oneLine(`Unreadable rule: ${problemLine(problem)}`));
  return parts.length === 0 ? "" : `${["# Path rules", ...parts].join("\n\n")}\n`;
}

/**
 * Why one rule does or does not apply.
 *
 * @example Usage
 * ```ts ignore
 * rulesInit({ names: ["nginx"] }, context);
 * const question = { name: "nginx", paths: ["/etc/hosts"], op: "write" };
 * equal((await rulesExplain(question, context)).matches, false);
 * ```
 */
export async function rulesExplain(
  input: RulesExplainInput,
  context: Context = {},
): Promise<RulesExplain> {
  const situation = await situationOf(input, context);
  const { rules, problems } = await loadRules(context);
  const isNamed = (source: string) =>
    [source, source.replace(/(\.instructions)?\.\w+$/, "")]
      .some((path) => `/${path.replaceAll("\\", "/")}`.endsWith(`/${input.name}`));
  const named = rules.filter(({ source }) => isNamed(source));
  if (named.length === 0) {
    const broken = problems.find(({ source }) => isNamed(source));
    if (broken) throw new Fault("config", `a rule cannot be used: ${problemLine(broken)}`);
    throw new Fault("not_found", `no rule is named ${input.name}`, {
      suggestion: didYouMean(input.name, rules.flatMap(({ name }) => [name.split(".")[0], name])) ??
        "See `ssh-cli rules list`.",
    });
  }
  const match = matchRules(named, situation).at(-1);
  const rule = match?.rule ?? named[0];
  const checks = checkSelectors(rule, situation);
  const summary = rule.manual
    ? "it names no paths and is not marked always, so it is never delivered"
    : checks.length === 0
    ? "it has no selectors, so it always applies"
    : checks.find(({ matches }) => !matches)?.summary ?? checks[0].summary;
  const matches = match !== undefined;
  return { ok: true, event: "rules-explain", ...headOf(rule), matches, summary, checks };
}

type Asked = Omit<Situation, "paths"> & { paths: TouchedPath[] };

async function situationOf(
  { paths = [], text = "", recursive, command, host, op: typed }: RulesMatchInput,
  context: Context,
): Promise<Asked> {
  const op = typed === undefined ? undefined : operationName(typed);
  if (op !== undefined && !isKnownOp(op)) {
    throw new Fault("invalid_argument", `unknown operation: ${typed}`, {
      suggestion: `Use one of ${[...ACCESSES, ...OPERATIONS].join(", ")}.`,
    });
  }
  if (paths.includes("")) throw new Fault("invalid_argument", "a path is empty");
  const access = ACCESSES.find((one) => one === op);
  const situation: Asked = {
    paths: [
      ...paths.map((path) => ({ path, recursive, access })),
      ...findPaths(text).map((path) => ({ path, access })),
    ],
    cwd: realCwd(context),
    operation: access ? undefined : op,
    changes: op === undefined ? undefined : !onlyReads(op),
  };
  if (host) {
    const registry = await (await import("../../hosts/registry.ts")).readRegistry(context);
    const { findHost } = await import("../../hosts/select.ts");
    situation.hosts = host.map((name) => findHost(registry, name));
  }
  if (command === undefined) return situation;
  const found = (await import("../../classify/classify.ts")).classify(command);
  return {
    ...situation,
    paths: [...situation.paths, ...found.uses.map((use) => ({ ...use, side: "remote" as const }))],
    operation: situation.operation ?? "exec",
    changes: found.class !== "read",
    commands: [command],
    programs: found.programs,
  };
}
