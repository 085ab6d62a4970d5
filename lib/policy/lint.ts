/** Finds the settings of a readable policy that do not do what they seem to. */
import { parsePublicKey } from "../keys/public_key.ts";
import { failedExamples } from "../classify/examples.ts";
import type { Limits } from "../../schemas/policy_file.ts";
import { Fault } from "../base/fault.ts";
import { OPERATIONS } from "../rules/operations.ts";
import { isAbout } from "./decide.ts";
import { baselineOf, type Layer } from "./policy.ts";
import { type Labels, selects } from "./host_context.ts";

const BASELINE_ONLY = ["scratch_paths", "workspaces", "operators", "notify"] as const;
const SYSTEM_ONLY = ["store", "local_paths"] as const;

/** Gives a warning for each. Throws for a program's example that fails, or an unusable key. */
export async function lintLayers(layers: Layer[], hosts: Labels[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const layer of layers) {
    const { path, settings } = layer;
    const isBaseline = layer === baselineOf(layers);
    const warn = (text: string) => warnings.push(`${path}: ${text}`);
    const loosens = (name: string) => warn(`${name} has no effect: this layer can only tighten`);
    if (!isBaseline) BASELINE_ONLY.filter((name) => settings[name]).forEach(loosens);
    for (const name of layer.layer === "system" ? [] : SYSTEM_ONLY) {
      if (settings[name]) warn(`${name} has no effect outside the system policy`);
    }
    const overlays = Object.entries(settings.agents ?? {}).map(([id, it]) =>
      [`agents.${id}.`, it] as const
    );
    for (const [prefix, limits] of [["", settings] as const, ...overlays]) {
      const { rules = [] } = limits;
      rules.forEach((rule, index) => {
        const { verdict, operations = [] } = rule;
        for (const name of operations) {
          if (OPERATIONS.some((it) => isAbout({ verdict, operations: [name] }, it))) continue;
          warn(`${prefix}rules.${index}: ${name} fits no operation`);
        }
        if (verdict === "allow" && (prefix || !isBaseline)) loosens(`${prefix}rules.${index}`);
      });
      if (hosts.length > 0) unmatched(limits, hosts).forEach((text) => warn(prefix + text));
    }
    for (const { name, key } of settings.operators ?? []) {
      await parsePublicKey(key, `${path}: the key of ${name}`);
    }
    for (const { program, command, expected, actual } of failedExamples(settings.programs ?? {})) {
      throw new Fault(
        "config",
        `${path}: programs.${program}: ${command} is ${actual}, not ${expected}`,
        { suggestion: "Fix the rule or its example." },
      );
    }
  }
  return warnings;
}

/** Each pattern that fits no host, and each rule whose patterns fit none together. */
function unmatched(limits: Limits, hosts: Labels[]): string[] {
  const { protected_hosts, protected_tags, rules = [], budgets = [] } = limits;
  const selectors: [string, { hosts?: string[]; tags?: string[] }][] = [
    ["protected_hosts", { hosts: protected_hosts }],
    ["protected_tags", { tags: protected_tags }],
  ];
  rules.forEach((rule, index) => selectors.push([`rules.${index}`, rule]));
  budgets.forEach(({ tags }, index) => selectors.push([`budgets.${index}`, { tags }]));
  const fitsNone = (selector: object) => !hosts.some((host) => selects(selector, host));
  return selectors.flatMap(([name, selector]) => {
    const patterns = (["hosts", "tags"] as const)
      .flatMap((key) => selector[key]?.filter((it) => fitsNone({ [key]: [it] })) ?? []);
    if (patterns.length > 0) return patterns.map((it) => `${name}: ${it} fits no registered host`);
    const both = selector.hosts && selector.tags;
    return both && fitsNone(selector) ? [`${name} fits no registered host`] : [];
  });
}
