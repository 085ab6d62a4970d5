/** Lists, checks and starts a collection of rules. */
import { join } from "node:path";
import { STARTER_RULES } from "../../../rules/starter_rules.ts";
import type { ListedRule, RulesInit, RulesLint, RulesList } from "../../../schemas/rules.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { statOf, writeAtomic } from "../../store/files.ts";
import { inStore } from "../../store/location.ts";
import { headOf } from "../../gate/rules/deliver.ts";
import { errorsIn, loadRules, type Rule } from "../../gate/rules/load.ts";
import { workspaceOrCwd } from "../../store/workspace.ts";

/** The input of {@linkcode rulesInit}. */
export interface RulesInitInput {
  /** The starter rules to write. Left out, all of them. */
  names?: string[];
  /** Writes to the store's `rules/` instead of the workspace's. */
  global?: boolean;
}

/**
 * Every rule that is in force, without its text.
 *
 * @example Usage
 * ```ts ignore
 * rulesInit({ names: ["ssh"] }, context);
 * const [{ name, effect }] = (await rulesList({}, context)).rules;
 * deepEqual([name, effect], ["ssh.md", "ack"]);
 * ```
 */
export async function rulesList(
  _input: Record<string, never> = {},
  context: Context = {},
): Promise<RulesList> {
  const set = await loadRules(context);
  return { ok: true, event: "rules-list", rules: set.rules.map(listed), ...errorsIn(set) };
}

/**
 * Everything that is wrong with the rule files.
 *
 * @example Usage
 * ```ts ignore
 * rulesInit({}, context);
 * deepEqual((await rulesLint({}, context)).problems, []);
 * ```
 */
export async function rulesLint(
  _input: Record<string, never> = {},
  context: Context = {},
): Promise<RulesLint> {
  const set = await loadRules(context);
  const ok = errorsIn(set).problems === undefined;
  return { ok, event: "rules-lint", rules: set.rules.length, problems: set.problems };
}

/**
 * Writes starter rules. A file that is there already stays as it is.
 *
 * @example Usage
 * ```ts ignore
 * equal(rulesInit({ names: ["nginx", "ssh"] }, context).created.length, 2);
 * ```
 */
export function rulesInit(input: RulesInitInput = {}, context: Context = {}): RulesInit {
  const all = Object.keys(STARTER_RULES);
  const names = [...new Set(input.names?.map((name) => name.replace(/(\.md)?$/, ".md")) ?? all)];
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined) {
    throw new Fault("not_found", `no starter rule is named ${unknown}`, {
      suggestion: `Choose from ${all.join(", ")}.`,
    });
  }
  const dir = input.global
    ? inStore(context, "rules")
    : join(workspaceOrCwd(context), ".ssh-cli", "rules");
  const kept = names.filter((name) => statOf(join(dir, name)));
  const created = names.filter((name) => !kept.includes(name));
  for (const name of created) writeAtomic(join(dir, name), STARTER_RULES[name], { mode: 0o644 });
  return { ok: true, event: "rules-init", dir, created, kept };
}

function listed(rule: Rule): ListedRule {
  const { description, scope, manual, paths, hosts, tags, ops, commands } = rule;
  const selectors = { paths, hosts, tags, ops, commands };
  return {
    ...headOf(rule),
    description,
    scope,
    applies: manual ? "manual" : Object.values(selectors).some(Boolean) ? "matching" : "always",
    ...selectors,
    replaced_by: rule.replaced_by?.source,
  };
}
