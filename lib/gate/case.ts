/** Gathers all that is known about an action, for `decide` to judge. */
import { type Host, SECRET_FIELDS } from "../../schemas/host.ts";
import type { Action, PlannedHost } from "../../schemas/plan.ts";
import { type Classification, strictest } from "../classify/classification.ts";
import { endpointKey } from "../hosts/endpoint.ts";
import { mask } from "../journal/mask.ts";
import type { Facts, Objection } from "../policy/decide.ts";
import { loadPolicy } from "../policy/load.ts";
import { classifyEffects, type RemoteEffect } from "../policy/parts.ts";
import { isSupervised, type Policy } from "../policy/policy.ts";
import { standings } from "../policy/standing.ts";
import { consultRules, type Ruling } from "../rules/consult.ts";
import type { Targets } from "../run/targets.ts";

/** An action, with what the policy and the path rules make of it. */
export interface Case {
  action: Action;
  targets: Targets;
  policy: Policy;
  /** Its effects, with the local ones that matter turned into `fixed` ones. */
  effects: RemoteEffect[];
  /** What each of those can do. */
  parts: Classification[];
  /** All the parts together. */
  whole: Classification;
  /** Whether it may change anything, or show a secret. */
  changes: boolean;
  /** Whether it touches this machine's trust, which no grant covers. */
  personal: boolean;
  ruling: Ruling;
  /** What speaks against it on any host. */
  objections: Objection[];
  /** Masks secrets in a text, and cuts it to a length that can be kept. */
  hide(text: string): string;
}

const MAX_TEXT_CHARS = 4096;

/** Loads the policy and the rules, and classes an action. Records nothing. */
export async function openCase(action: Action, targets: Targets): Promise<Case> {
  const { context, input, hosts, pins } = targets;
  const policy = await loadPolicy(context);
  if (policy.layers[0]?.layer === "system") {
    (await import("./confine.ts")).confineLogins(targets, policy);
  }
  const local = action.effects.filter((effect) => effect.kind === "local");
  const flagged = local.length > 0
    ? (await import("./local_effects.ts")).judgeLocal(local, targets, policy)
    : [];
  const effects = [...action.effects.filter((effect) => effect.kind !== "local"), ...flagged];
  const parts = await classifyEffects(effects, policy);
  const whole = strictest(...parts);
  const changes = whole.class !== "read";
  const commands = effects.filter((effect) => effect.kind === "command");
  const ruling = await consultRules({
    operation: action.operation,
    elevation: action.elevation,
    hosts,
    remote: whole.uses,
    local,
    programs: whole.programs,
    commands: commands.flatMap(({ command, stdin }) => stdin ? [command, stdin] : [command]),
    changes: changes && !action.recovery,
    ack: input.ack,
  }, context);

  const objections = ruling.reasons.filter(({ code }) => code !== "rule_unread")
    .map((reason): Objection => ({
      ...reason,
      verdict: reason.code === "rule_deny" ? "deny" : "approve",
    }));
  const replaces = input.replace_host_key === true && pins.has(endpointKey(hosts[0])) &&
    isSupervised(policy);
  if (replaces) {
    const summary = `may replace the pinned host key of ${hosts[0].name}`;
    objections.push({ verdict: "approve", code: "replaces_host_key", summary });
  }
  const secrets = await secretsOf(targets, action.effects.length > 0);
  const hide = (text: string) => {
    // Cut twice: first to bound the search, and then where no secret can be cut in two.
    const masked = mask(text.slice(0, 16 * MAX_TEXT_CHARS), secrets);
    return masked.length > MAX_TEXT_CHARS ? `${masked.slice(0, MAX_TEXT_CHARS)}…` : masked;
  };
  const personal = replaces || flagged.length > 0;
  return {
    action,
    targets,
    policy,
    effects,
    parts,
    whole,
    changes,
    personal,
    ruling,
    objections,
    hide,
  };
}

/** The facts of a case on some of its hosts, with the host keys that are pinned by now. */
export function factsOf(
  { action, targets, policy, parts, objections }: Case,
  hosts: Host[],
): Required<Facts> {
  const standingOf = standings(targets.registry.values(), targets.pins, policy);
  return { operation: action.operation, parts, hosts: hosts.map(standingOf), policy, objections };
}

/** A host as a plan or an approval names it. */
export function planned({ name, host, port, username }: Host, isProtected: boolean): PlannedHost {
  return { name, host, port, user: username, protected: isProtected };
}

/** The secrets of a call. One that cannot be opened is reported by the login that needs it. */
async function secretsOf({ hosts, input, vault }: Targets, stored: boolean): Promise<string[]> {
  const holders = stored ? [input, ...hosts] : [input];
  const set = holders.flatMap((holder) => SECRET_FIELDS.flatMap((field) => holder[field] || []));
  return [
    ...new Set(await Promise.all(set.map((it) => vault.open(it, "a secret").catch(() => "")))),
  ];
}
