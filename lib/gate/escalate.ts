/** Decides again on an action that was let through for its backup, on a host where that fell short. */
import type { Host } from "../../schemas/host.ts";
import type { Effect } from "../../schemas/plan.ts";
import { toFault } from "../base/fault.ts";
import { uuidv7 } from "../base/uuid.ts";
import { filesOf } from "./approvals/description.ts";
import { readDiffs } from "./approvals/remote.ts";
import type { Spent } from "./approvals/spend.ts";
import { authorize, type Refund } from "./authorize.ts";
import { evaluate } from "./evaluate.ts";
import type { AdmittedSession } from "./judged.ts";
import { type GatedAction, undoable } from "./preview.ts";
import { type GateRequest, loadRequest } from "./request.ts";

/** Throws unless the action may go on although it does `more`, to the files that the host has now. */
export async function authorizeUnsaved(
  { action, targets }: GateRequest,
  more: Effect[],
  { session, host, signal }: { session: AdmittedSession; host: Host; signal: AbortSignal },
  refunds: Refund[],
): Promise<Spent | undefined> {
  const widened: GatedAction = {
    ...action,
    effects: [...action.effects, ...more],
    preview: async (whole) => ({
      ...await action.preview?.(whole),
      undo: undoable("no backup on this host can bring back all that it removes"),
    }),
  };
  const call = await loadRequest(widened, targets);
  await call.secrets.learnOthers(targets.registry.values());
  // The budgets have counted it already.
  const evaluation = evaluate(call, [host], []);
  if (evaluation.decision.verdict === "approve") call.diffs = await readDiffs(call, evaluation);
  const { spent } = await authorize(uuidv7(), call, evaluation, refunds);
  try {
    if (spent?.files) await (await filesOf(call))?.check(spent.files, session, host, signal);
    return spent;
  } catch (cause) {
    // An approval of an outdated diff stays spent, so that a repeat asks with a new one.
    const at = refunds.findIndex((refund) => refund === spent?.refund);
    if (toFault(cause).details.approval_outdated && at >= 0) refunds.splice(at, 1);
    throw cause;
  }
}
