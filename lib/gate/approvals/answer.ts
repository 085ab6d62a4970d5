/** Records an operator's answer to a request, wherever it came from. Both need the lock. */
import type { OperatorEntry } from "../../../schemas/policy_file.ts";
import type { Context } from "../../base/context.ts";
import { noteOf } from "../note.ts";
import { appendEvent, orWarn } from "../journal/write.ts";
import { gapIn } from "./coverage.ts";
import { readRequests, writeRequest } from "./records.ts";
import { type Filed, payloadOf, stateOf, viewOf } from "./request.ts";
import { signerOf } from "./search.ts";

/** Stores a signature, or throws unless it is an operator's and of this very request. */
export async function recordSignature(
  filed: Filed,
  { signature, ttl }: { signature: string; ttl?: string },
  operators: OperatorEntry[],
  context: Context,
): Promise<Filed> {
  const operator = await signerOf(payloadOf(filed, ttl), signature, operators);
  const signed: Filed = {
    ...filed,
    rejected: undefined,
    rejection: undefined,
    signed: { signature, operator, at: Date.now(), ttl },
  };
  const { id, kind, operation, hosts, summary } = viewOf(filed, Date.now());
  const event = kind === "grant" ? "granted" : "approved";
  await appendEvent(event, { id, operator, operation, hosts, summary }, context);
  writeRequest(signed, context);
  closeCovered(signed, context);
  return signed;
}

/** Turns a request down. That only tightens, so it holds even if the journal fails. */
export async function recordRejection(
  filed: Filed,
  { reason, operator }: NonNullable<Filed["rejection"]>,
  context: Context,
): Promise<Filed> {
  const masked = await noteOf(reason, context);
  const rejection = { reason: masked || undefined, operator };
  const rejected = { ...filed, rejected: true, rejection };
  writeRequest(rejected, context);
  const { id, operation, hosts } = viewOf(filed, Date.now());
  await orWarn(appendEvent("rejected", { id, operation, hosts, ...rejection }, context), context);
  return rejected;
}

/** Nobody need sign a request any more once a grant covers its action. */
function closeCovered({ id, subject }: Filed, context: Context): void {
  if (subject.kind !== "grant") return;
  for (const filed of readRequests(context)) {
    const isWaiting = stateOf(filed, Date.now()) === "waiting";
    if (isWaiting && filed.demand && !gapIn(subject, filed.demand)) {
      writeRequest({ ...filed, covered_by: id }, context);
    }
  }
}
