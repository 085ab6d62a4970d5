/** Guards the changes on this machine with which a caller could widen its own limits. */
import type { Reason } from "../../schemas/classes.ts";
import type { Context } from "../base/context.ts";
import { toFault } from "../base/fault.ts";
import type { ActionSubject } from "./approvals/request.ts";
import { announced } from "./notify/notify.ts";
import { refusal } from "./refusal.ts";
import { appendEvent, appendOrWarn } from "./journal/write.ts";
import { requirePolicy } from "./policy/load.ts";
import { isSupervised, type Policy } from "../policy/policy.ts";
import { uuidv7 } from "../base/uuid.ts";

const NEEDS_PERSON = {
  suggestion: "No operator is enrolled, so a person has to run this at a terminal. " +
    "Ask the person who is responsible for these servers.",
};

/** A change on this machine. */
export interface LocalAction {
  /** The command's name, with dashes. */
  operation: string;
  /** What it does, in a line. */
  summary: string;
  /** The facts that an approval is bound to: the same on a repeat, and never a secret. */
  details?: Record<string, unknown>;
  /** A text that the approver should read, and that the journal does not keep. */
  text?: string;
  /** What `text` takes the place of. The approver is shown the difference. */
  replaces?: string;
  /** Set when it loosens no limit, so that anyone may do it while there is no operator. */
  routine?: boolean;
}

/** Journals a local change. It needs an approval, or a terminal while there is no operator. */
export async function guardLocal(action: LocalAction, context: Context): Promise<void> {
  const policy = await requirePolicy(context);
  const { operation, summary, details } = action;
  const approval = await approvalOf(action, policy, context).catch(async (cause) => {
    const { code: error_code, details: { request_id } } = toFault(cause);
    await appendOrWarn({
      kind: "refusal",
      id: uuidv7(),
      ...{ operation, class: "protected", verdict: "approve", details, agent: context.agent },
      ...{ hosts: [], commands: [], paths: [], effects: [] },
      ...{ error_code, stop_reason: "PROTECTED_SCOPE_REQUIRED", reasons: reasonsOf(action) },
      request_id: request_id as string | undefined,
    }, context);
    throw cause;
  });
  await appendEvent(operation, { ...details, summary, approval }, context);
}

/** The id of the approval that was spent, if one was needed. */
async function approvalOf(
  action: LocalAction,
  policy: Policy,
  context: Context,
): Promise<string | undefined> {
  const { operation, summary, details, text, replaces } = action;
  const reasons = reasonsOf(action);
  if (!isSupervised(policy)) {
    if (context.unattended && !action.routine) {
      throw refusal("policy_denied", reasons, NEEDS_PERSON);
    }
    return undefined;
  }
  const { policyHash, spend } = await import("./approvals/spend.ts");
  const diff = replaces && text && replaces !== text
    ? await (await import("./approvals/diffs.ts")).diffLines(replaces, text)
    : undefined;
  const subject: ActionSubject = {
    kind: "approval",
    ...{ operation, class: "protected", hosts: [], details, reasons: [summary], text, diff },
    policy: await policyHash(policy),
  };
  const need = { subject, shown: { summary, commands: [] }, reasons };
  return (await announced(() => spend(need, policy, context), policy, context)).id;
}

function reasonsOf({ summary }: LocalAction): Reason[] {
  return [{ code: "changes_trust", summary }];
}
