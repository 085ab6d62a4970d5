/** Gathers all that is known about an action, for `decide` to judge. */
import type { Host } from "../../schemas/host.ts";
import type { Action, PlannedHost } from "../../schemas/plan.ts";
import { type Classification, strictest } from "../classify/classification.ts";
import { pinName } from "../base/endpoint.ts";
import { possibleHomes } from "../base/homes.ts";
import { jumpsOf } from "../hosts/select.ts";
import type { Facts, Objection } from "../policy/decide.ts";
import { loadPolicy } from "./policy/load.ts";
import { classifyEffects, type RemoteEffect } from "../policy/parts.ts";
import { isSupervised, type Policy } from "../policy/policy.ts";
import { hostContexts, marksOf } from "../policy/host_context.ts";
import { consultRules, type RulesResult } from "./rules/consult.ts";
import type { Targets } from "../hosts/targets.ts";
import type { FileChange } from "./approvals/outline.ts";
import { driftObjections } from "./drift.ts";
import type { GatedAction } from "./preview.ts";
import { Secrets } from "./secrets.ts";

/** An action, with what the policy and the path rules make of it. */
export interface GateRequest {
  action: GatedAction;
  targets: Targets;
  policy: Policy;
  /** Its effects, with the local ones that matter turned into `fixed` ones. */
  effects: RemoteEffect[];
  /** The folders that `~` may be in them. */
  homes: string[];
  /** What each of the effects can do. */
  parts: Classification[];
  /** All the parts together. */
  whole: Classification;
  /** Whether it may change anything, or show a secret. */
  changes: boolean;
  /** Whether it touches this machine's trust, which no grant covers. */
  personal: boolean;
  pathRules: RulesResult;
  /** What speaks against it on any host. */
  objections: Objection[];
  secrets: Secrets;
  /** What it would do to files. They are read only for a new request for approval. */
  diffs?: FileChange[];
}

/** Loads the policy and the rules, and classes an action. Records nothing. */
export async function loadRequest(action: Action, targets: Targets): Promise<GateRequest> {
  const { context, input, hosts, pins } = targets;
  const policy = await loadPolicy(context);
  if (policy.layers[0]?.layer === "system") {
    (await import("./confine.ts")).confineLogins(targets, policy, action.recovery);
  }
  const local = action.effects.filter((effect) => effect.kind === "local");
  const flagged = local.length > 0
    ? (await import("./local_effects.ts")).judgeLocal(local, targets, policy)
    : [];
  const effects = [...action.effects.filter((effect) => effect.kind !== "local"), ...flagged];
  const homes = possibleHomes(hosts.map(({ username }) => username), action.as);
  const parts = await classifyEffects(effects, policy, homes);
  const whole = strictest(...parts);
  const changes = whole.class !== "read";
  const commands = effects.filter((effect) => effect.kind === "command");
  const pathRules = await consultRules({
    operation: action.operation,
    part_of: context.part_of,
    elevation: action.elevation,
    as: action.as,
    // Looked for only where there are rules.
    get hosts() {
      return withAliases(targets);
    },
    remote: whole.uses,
    local,
    programs: whole.programs.concat(action.elevation ?? []),
    commands: commands.flatMap(({ command, stdin }) => stdin ? [command, stdin] : [command]),
    changes: changes && !action.recovery,
    recovery: action.recovery,
    ack: input.ack,
  }, context);

  const objections = pathRules.reasons.filter(({ code }) => code !== "rule_unread")
    .map((reason): Objection => ({
      ...reason,
      verdict: reason.code === "rule_deny" ? "deny" : "approve",
    }));
  const isProtected = () =>
    hostContexts(targets.registry.values(), pins, policy)(hosts[0]).protected;
  const replaces = input.replace_host_key === true && pins.has(pinName(hosts[0])) &&
    (isSupervised(policy) || (context.unattended === true && isProtected()));
  if (replaces) {
    const summary = `may replace the pinned host key of ${hosts[0].name}`;
    objections.push({ verdict: "approve", code: "replaces_host_key", summary });
  }
  const secrets = new Secrets(targets.vault, commands.map(({ command }) => command));
  const logins = hosts.flatMap((host) => [host, ...jumpsOf(targets.registry, host)]);
  objections.unshift(...await driftObjections(action, logins, changes, targets));
  await secrets.learn([input, ...logins]);
  const personal = replaces || flagged.length > 0;
  return {
    action,
    targets,
    policy,
    effects,
    homes,
    parts,
    whole,
    changes,
    personal,
    pathRules,
    objections,
    secrets,
  };
}

/** The facts of a request on some of its hosts, with the host keys that are pinned by now. */
export function factsOf(
  { action, targets, policy, parts, objections }: GateRequest,
  hosts: Host[],
): Facts {
  const contextOf = hostContexts(targets.registry.values(), targets.pins, policy);
  const { operation, elevation } = action;
  const { part_of } = targets.context;
  return { operation, part_of, elevation, parts, hosts: hosts.map(contextOf), policy, objections };
}

/** A host as a plan or an approval names it. */
export function planned({ name, host, port, username }: Host, isProtected: boolean): PlannedHost {
  return { name, host, port, user: username, protected: isProtected };
}

/** The hosts, and every other name of their machines: a rule is not shed by using another. */
function withAliases({ hosts, registry, pins }: Targets): Host[] {
  const marks = new Set(hosts.flatMap((host) => marksOf(host, pins)));
  const names = new Set(hosts.map(({ name }) => name));
  const aliases = registry.values()
    .filter((host) => !names.has(host.name) && marksOf(host, pins).some((it) => marks.has(it)));
  return [...hosts, ...aliases];
}
