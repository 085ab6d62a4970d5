/** Spends an approval or a grant on an action, or files a request for it. */
import type { Reason } from "../../../schemas/classes.ts";
import { sha256 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { DAY } from "../../base/duration.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { refusal } from "../refusal.ts";
import { type Policy, termsOf } from "../../policy/policy.ts";
import { fileRequest } from "./filing.ts";
import { localOutline } from "./local.ts";
import { describes, type Description, type FileChange, type Outline } from "./outline.ts";
import { lockRequests, readRequest, readRequests, storeOf, writeRequest } from "./records.ts";
import type { Filed } from "./request.ts";
import { type Need, rejection, search } from "./search.ts";

/** An approval or a grant that let an action through. */
export interface Spent {
  id: string;
  kind: Filed["subject"]["kind"];
  /** The diffs that were signed. A grant has none. */
  files?: FileChange[];
  /** Notes that a file has changed since, so that a rollout goes no further under it. */
  outdate?(): Promise<void>;
  /** Gives the use back. Only for an action of which nothing was sent. */
  refund?(): Promise<void>;
}

/** Counts the use durably before anything is sent, so that no kill frees it, or throws the refusal. */
export async function spend(
  need: Need,
  { operators }: Policy,
  context: Context,
  outline: Outline = localOutline(need.subject),
): Promise<Spent> {
  const { subject, rollout } = need;
  using _lock = await lockRequests(context);
  const all = readRequests(context);
  const { usable, begun, waiting, rejected, gaps } = await search(
    need,
    candidates(all, need, outline, context),
    operators,
  );
  if (usable) {
    const spent: Spent = {
      id: usable.id,
      kind: usable.subject.kind,
      ...usable.subject.kind === "approval" &&
        { files: usable.outline?.files, outdate: () => outdate(usable.id, context) },
    };
    if (usable === begun) return spent;
    try {
      const { id, uses, rollouts } = usable;
      const { policy, hosts } = subject;
      const started = rollout
        ? [{ change_id: rollout.change_id, plan_hash: rollout.plan_hash, policy, hosts }]
        : [];
      if (waiting) writeRequest({ ...waiting, covered_by: id }, context);
      writeRequest({ ...usable, uses: uses + 1, rollouts: [...rollouts, ...started] }, context);
      return { ...spent, refund: () => refund(id, rollout?.change_id, context) };
    } catch (cause) {
      if (!need.recovery) throw cause;
      context.warn?.(`the use of ${usable.id} is not counted: ${toFault(cause).message}`);
      return spent;
    }
  }

  const reasons = need.reasons.toSpliced(1, 0, ...gaps);
  if (rejected) throw rejectionFault(rejected, reasons);
  const { id: request_id } = waiting ??
    fileRequest({ subject, outline, shown: need.shown, demand: need.kept }, DAY, context, all);
  if (operators.length === 0) {
    const suggestion = "No operator is enrolled, so nobody can sign yet. Ask the person who is " +
      `responsible for these servers to look at request ${request_id}.`;
    throw refusal("approval_required", reasons, { request_id, suggestion });
  }
  if (!begun) throw refusal("approval_required", reasons, { request_id });
  const summary = "the policy, the hosts, a file or the approval changed since this rollout began";
  throw refusal("approval_required", [{ code: "approval_stale", summary }, ...reasons], {
    request_id,
    stop_reason: "BLOCKING_RELOAD_REQUIRED",
  });
}

/** The refusal of an action whose request was turned down. */
export function rejectionFault(filed: Filed, reasons: Reason[]): Fault {
  const first = rejection(filed);
  const { code, details } = refusal("policy_denied", [first, ...reasons], { request_id: filed.id });
  return new Fault(code, first.summary, {
    suggestion: "Do not repeat it as it is. Find another way, or ask the operator.",
    details: { ...details, rejection_reason: filed.rejection?.reason },
  });
}

async function outdate(id: string, context: Context): Promise<void> {
  using _lock = await lockRequests(context);
  writeRequest({ ...readRequest(id, context), outdated: true }, context);
}

async function refund(id: string, change_id: string | undefined, context: Context): Promise<void> {
  using _lock = await lockRequests(context);
  const filed = readRequest(id, context);
  const mine = filed.rollouts.findLast((it) => it.change_id === change_id);
  const rollouts = filed.rollouts.filter((it) => it !== mine);
  writeRequest({ ...filed, uses: filed.uses - 1, rollouts }, context);
}

/** The hash to which an approval is bound. */
export function policyHash(policy: Policy): Promise<string> {
  return sha256(JSON.stringify(termsOf(policy)));
}

/** The records of this store, less any for this action whose text tells of something else. */
export function candidates(
  records: Filed[],
  { subject }: Need,
  description: Description,
  context: Context,
): Filed[] {
  const [store, wanted] = [storeOf(context), JSON.stringify(subject)];
  return records.filter((filed) =>
    filed.store === store &&
    (!filed.outline || JSON.stringify(filed.subject) !== wanted ||
      describes(filed.outline, description))
  );
}
