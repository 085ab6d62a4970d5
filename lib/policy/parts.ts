/** Classes the effects of an action. No route is cheaper than another. */
import type { Reason, RiskClass } from "../../schemas/classes.ts";
import type { Effect } from "../../schemas/plan.ts";
import { type Classification, Findings, strictest } from "../classify/classification.ts";
import { compileGlob } from "../base/glob/glob.ts";
import { nameFits } from "../base/glob/name.ts";
import type { Terms } from "./policy.ts";

/** An effect on a server. A local one is turned into a `fixed` one first. */
export type RemoteEffect = Exclude<Effect, { kind: "local" }>;

/**
 * What each effect can do, in order. `homes` are the folders that `~` may be. The shell parser loads
 * only for a command.
 */
export async function classifyEffects(
  effects: RemoteEffect[],
  { classify, lower_programs }: Pick<Terms, "classify" | "lower_programs">,
  homes: string[] = [],
): Promise<Classification[]> {
  const protected_paths = classify.protected_paths?.flatMap((it) => spellingsOf(it, homes));
  const options = { ...classify, protected_paths };
  const has = (kind: Effect["kind"]) => effects.some((effect) => effect.kind === kind);
  const shell = has("command") ? await import("../classify/classify.ts") : undefined;
  const paths = has("path") ? await import("../classify/paths.ts") : undefined;
  return effects.map((effect) => {
    if (effect.kind === "fixed") return fixed(effect.class, effect);
    if (effect.kind === "path") return paths!.classifyUses([effect], options);
    const { command, stdin } = effect;
    const views = [options.programs, ...lower_programs]
      .map((programs) => shell!.classify(command, { ...options, programs, stdin }));
    return views.length === 1 ? views[0] : strictest(...views);
  });
}

/** A protected path in its plain form and, if it is in a home, as that account would write it. */
function spellingsOf(pattern: string, homes: string[]): string[] {
  const ROOTS = { server: "/", home: "~/", workspace: "", anywhere: "" };
  return compileGlob(pattern.replace(/^~root\b/, "/root").replace(/^~(?=\w)/, "/home/"))
    .map(({ anchor, names }) => ROOTS[anchor] + names.join("/"))
    .flatMap((path) => [
      ...new Set([
        path,
        path.replace(/^\/(root|home\/[^/]+)\//, "~/"),
        ...homes.flatMap((home) => fromHome(path, home) ?? []),
      ]),
    ]);
}

/** What a pattern covers of a home, written from `~`. */
function fromHome(pattern: string, home: string): string | undefined {
  if (!pattern.startsWith("/")) return undefined;
  const names = pattern.split("/");
  for (const name of home.split("/")) {
    if (names.length === 0 || names[0] === "**") break;
    if (!nameFits(name, names.shift()!)) return undefined;
  }
  return ["~", ...names].join("/");
}

function fixed(risk: RiskClass, { code, summary }: Reason): Classification {
  const findings = new Findings();
  findings.raise(risk, code, summary);
  return findings.classification();
}
