/** What an operator does with a request: sign it, or turn it down. */
import type { RequestShown } from "../../../schemas/approvals.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { requireOperators } from "../../gate/policy/load.ts";
import { lockRequests, readRequest } from "../../gate/approvals/records.ts";
import { type Filed, stateOf } from "../../gate/approvals/request.ts";
import { type RequestInput, shown } from "./requests.ts";
import { recordRejection, recordSignature } from "../../gate/approvals/answer.ts";

/** A request, and an operator's signature of its payload. */
export interface ApproveInput extends RequestInput {
  /** The armoured text that `signPayload` or `ssh-keygen -Y sign` gives. */
  signature: string;
}

/**
 * Accepts an operator's signature of a request or a grant.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * const touch = { vps: "db1", command: "touch flag" };
 * await rejects(exec(touch, context), { code: "approval_required" });
 *
 * const [{ id }] = listRequests({}, context).requests;
 * const { payload } = showRequest({ id }, context);
 * const signature = await signPayload({ payload, key: "oncall" }, context);
 * await approve({ id, signature }, context);
 * equal((await exec(touch, context)).exit_code, 0);
 * ```
 */
export async function approve(
  { id, ttl, signature }: ApproveInput,
  context: Context = {},
): Promise<RequestShown> {
  const operators = await requireOperators(context);
  using _lock = await lockRequests(context);
  signable({ id, ttl }, context);
  const filed = readRequest(id, context);
  return shown(await recordSignature(filed, { signature, ttl }, operators, context));
}

/** A request that can still be signed, with the text to sign. */
export function signable({ id, ttl }: RequestInput, context: Context): RequestShown {
  const filed = readRequest(id, context);
  requireUnsigned(filed);
  return shown(filed, ttl);
}

/** A signature is taken once, so none can be replayed. */
function requireUnsigned(filed: Filed): void {
  const state = stateOf(filed, Date.now());
  if (!filed.signed && state !== "expired") return;
  throw new Fault("conflict", `request ${filed.id} is already ${state}`, {
    suggestion: "Repeating the command files a new request if it needs one.",
  });
}

/**
 * Turns down a request, or revokes an approval or a grant. Anyone may, as it only tightens.
 *
 * @example Usage
 * ```ts ignore
 * const touch = { vps: "db1", command: "touch flag" };
 * await rejects(exec(touch, context), { code: "approval_required" });
 * const [{ id }] = listRequests({}, context).requests;
 * equal((await reject({ id, reason: "Not during the sale" }, context)).state, "rejected");
 * ```
 */
export async function reject(
  { id, reason }: { id: string; reason?: string },
  context: Context = {},
): Promise<RequestShown> {
  using _lock = await lockRequests(context);
  return shown(await recordRejection(readRequest(id, context), { reason }, context));
}
