/** What matching rules do to an action. */
import type { PathUse, Reason } from "../../../schemas/classes.ts";
import type { DeliveredRule, RuleProblem } from "../../../schemas/rules.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { tryOrWarn } from "../../base/warn.ts";
import { findNames } from "../../store/find_names.ts";
import type { RuleFile } from "./files.ts";
import { readDelivered, recordDelivered } from "./delivered.ts";
import { remembered } from "../../base/remembered.ts";
import type { RuledAction, RulesResult } from "./consult.ts";
import { deliverable, withinBudget } from "./deliver.ts";
import { compileGlob } from "../../base/glob/glob.ts";
import { nameFits } from "../../base/glob/name.ts";
import { errorsIn, problemLine, rulesIn } from "./load.ts";
import { type Matchable, matchRules } from "../../rules/match.ts";

/** How many tokens of advice one result carries. */
const BUDGET = 4000;
const SHORTEST_ACK = 8;

/** Applies these files' rules to an action. */
export async function applyRules(
  { remote, local, ack = [], ...action }: RuledAction,
  files: RuleFile[],
  context: Context,
): Promise<RulesResult> {
  const set = await rulesIn(files, context);
  const paths = [
    ...remote.map((use) => ({ ...use, side: "remote" as const })),
    ...withContents(local, [...set.rules, ...set.broken])
      .map((use) => ({ ...use, side: "local" as const })),
  ];
  const { problems: errors = [] } = errorsIn(set);
  // What undoes or stops something goes on, and so does diagnosis, which names nothing.
  const isExempt = action.recovery || (paths.length === 0 && !action.commands?.length);
  const blocker = action.changes
    ? errors.find(({ blocking }) => blocking)
    : matchRules(isExempt ? [] : set.broken, { ...action, paths })[0]?.rule.problem;
  for (const error of errors) {
    if (error !== blocker) context.warn?.(`a rule cannot be used: ${problemLine(error)}`);
  }
  const matching = await deliverable(matchRules(set.rules, { ...action, paths }));

  const isRead = ({ sha256 }: DeliveredRule) =>
    ack.some((hash) => hash.length >= SHORTEST_ACK && sha256.startsWith(hash.toLowerCase()));
  const having = (effect: string) => matching.filter((rule) => rule.effect === effect);
  const [denying, asking] = [having("deny"), having("approve")];
  const unread: DeliveredRule[] = having("ack").filter((rule) => action.changes && !isRead(rule));
  const reasons: Reason[] = [
    ...denying.map(({ name }) => ({ code: "rule_deny", summary: `the rule ${name} forbids this` })),
    ...asking.map(({ name }) => (
      { code: "rule_approve", summary: `the rule ${name} asks for an approval` }
    )),
    ...unread.map(({ name }) => (
      { code: "rule_unread", summary: `the rule ${name} has to be read first` }
    )),
  ];

  // The record only saves tokens, so trouble with it stops nothing.
  const known = matching.length > 0 && tryOrWarn(() => readDelivered(context), context) ||
    new Set();
  const sent = withinBudget(
    matching.map((rule) => {
      const { body: _, ...brief } = rule;
      return known.has(rule.sha256) && !unread.includes(rule) ? brief : rule;
    }),
    BUDGET,
    ({ effect }) => effect !== "advise",
  );
  const fresh = sent.rules.map(({ sha256 }) => sha256).filter((hash) => !known.has(hash));
  return {
    verdict: denying.length > 0 ? "deny" : asking.length > 0 ? "approve" : "allow",
    reasons,
    unread,
    notes: matching.length > 0 ? sent : {},
    fault: blocker && brokenRule(blocker),
    delivered: () =>
      recordDelivered(fresh, context).catch((cause) => context.log?.(toFault(cause).message)),
  };
}

/** A folder's path does not tell whether it holds a `*.pem`, but one on this machine can be seen. */
function withContents(local: PathUse[], rules: Matchable[]): PathUse[] {
  const trees = local.filter(({ recursive, access }) => recursive && access === "read");
  if (trees.length === 0) return local;
  const patterns = rules.flatMap(({ paths = [] }) => paths).filter((path) => path[0] !== "!");
  const globs = patterns.flatMap((pattern) => compileGlob(pattern.normalize("NFC")))
    .filter(({ anchor, names }) => anchor === "anywhere" && names.length > 1);
  const firsts = [...new Set(globs.map(({ names }) => names[1]))];
  if (firsts.length === 0) return local;
  const isWanted = remembered((name) =>
    firsts.some((glob) => nameFits(name.normalize("NFC"), glob))
  );
  return local.concat(
    trees.flatMap(({ path }) => findNames(path, isWanted))
      .map(({ path, isDirectory }) => ({ path, access: "read", recursive: isDirectory })),
  );
}

function brokenRule(problem: RuleProblem): Fault {
  return new Fault("config", `a rule cannot be used: ${problemLine(problem)}`, {
    suggestion: "Ask the operator to fix that file. `ssh-cli rules lint` lists every problem.",
    details: { line: problem.line, dispatched: false },
  });
}
