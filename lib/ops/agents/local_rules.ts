/** Hands an agent the path rules for the local files that it touches, each text once. */
import type { Context } from "../../base/context.ts";
import type { RuleFile } from "../../gate/rules/files.ts";
import { rulesIn } from "../../gate/rules/load.ts";
import { matchRules } from "../../rules/match.ts";
import type { TouchedPath } from "../../rules/touched.ts";
import { visiblePath } from "../../store/local_paths.ts";
import { realCwd } from "../../store/workspace.ts";

/** Claude Code keeps 10,000 characters of added context. What is left out comes with a later call. */
const MAX_TOKENS = 2000;

/** The texts that the calling agent does not have yet, as a block for its prompt. */
export async function newRules(
  uses: TouchedPath[],
  files: RuleFile[],
  context: Context,
): Promise<string> {
  const { rules: all } = await rulesIn(files, context);
  // A search of a tree opens no file in particular.
  const paths = uses.map(({ path, access }) => (
    { path: visiblePath(path), access, side: "local" as const }
  ));
  const matches = matchRules(all, { paths, cwd: realCwd(context) });
  if (matches.length === 0) return "";
  const { deliverable, withinBudget } = await import("../../gate/rules/deliver.ts");
  const { readDelivered, recordDelivered } = await import("../../gate/rules/delivered.ts");
  const known = readDelivered(context);
  const fresh = (await deliverable(matches)).filter(({ sha256 }) => !known.has(sha256));
  if (fresh.length === 0) return "";
  const sent = withinBudget(fresh, MAX_TOKENS, (rule) => rule === fresh[0]);
  // Unrecorded, a text is only sent again.
  await recordDelivered(sent.rules.map(({ sha256 }) => sha256), context).catch(() => {});
  return (await import("../rules/query.ts")).rulesPrompt(sent);
}
