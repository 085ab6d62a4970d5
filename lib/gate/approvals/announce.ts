/** Tells the operator of a request, and looks for their answer when its call is repeated. */
import type { Delivery } from "../../../schemas/notify.ts";
import type { NotifyEntry } from "../../../schemas/policy_file.ts";
import type { Context } from "../../base/context.ts";
import { counted } from "../../base/counted.ts";
import type { Fault } from "../../base/fault.ts";
import type { Policy } from "../../policy/policy.ts";
import { deliver, type Dispatch } from "../notify/deliver.ts";
import type { Notice } from "../notify/message.ts";
import { collectAnswers } from "../phone/answers.ts";
import { type Parcel, parcelOf } from "../phone/links.ts";
import { pairedPhones, relayOf } from "../phone/pairings.ts";
import { loadPolicy } from "../policy/load.ts";
import { readRequest } from "./records.ts";
import { type Filed, stateOf, viewOf } from "./request.ts";

/**
 * Announces the request of a refused attempt, and gives the fault to report. If the request is from
 * before `begun` and a phone has answered it, this gives nothing: the attempt should be made again.
 */
export async function followUp(
  refusal: Fault,
  begun: number,
  policy: Policy,
  context: Context,
): Promise<Fault | undefined> {
  const filed = readRequest(`${refusal.details.request_id}`, context);
  const isRepeat = Date.parse(filed.created_at) < begun;
  // Side by side, so that a dead relay is waited for once.
  const [notified] = await Promise.all([
    announce(filed, policy, context),
    isRepeat && collectAnswers(context),
  ]);
  const isAnswered = isRepeat && stateOf(readRequest(filed.id, context), Date.now()) !== "waiting";
  return isAnswered ? undefined : refusal.with({ notified });
}

/** Announces what no refusal filed: a grant that is to be signed later. */
export async function announceRequest(id: string, context: Context): Promise<Delivery[]> {
  return await announce(readRequest(id, context), await loadPolicy(context), context);
}

/** Sends a request to each endpoint that has not had it. */
function announce(filed: Filed, policy: Policy, context: Context): Promise<Delivery[]> {
  return deliver(dispatchOf(filed, policy, context), policy.notify, context);
}

/** The message for a request, which with ntfy opens it on the paired phones. */
export function dispatchOf(filed: Filed, policy: Policy, context: Context): Dispatch {
  const relay = relayOf(policy);
  const phones = pairedPhones(policy, context);
  async function compose(entry: NotifyEntry) {
    if (entry !== relay || phones.length === 0) return { notice: noticeOf(filed) };
    const parcel = await parcelOf(filed, phones, relay.url);
    const next = parcel ? "Tap to read and sign it." : "It is too long to sign on a phone.";
    return { notice: noticeOf(filed, next, parcel?.links), before: parcel?.parts };
  }
  // A phone that was paired since the first message gets a link when the call is repeated.
  const key = [filed.id, ...phones.map(({ name }) => name)].join(" ");
  return { event: "request", key, compose };
}

function noticeOf(filed: Filed, next?: string, links?: Parcel["links"]): Notice {
  const { id, kind, class: risk, hosts, operation, summary, commands } = viewOf(filed, Date.now());
  const where = hosts.length > 0 ? counted(hosts.length, "host") : "this machine";
  return {
    event: "request",
    title: "ssh-cli: approval needed",
    text: [`${kind === "grant" ? "Grant" : "Request"} ${id}: ${risk}, on ${where}.`, next]
      .filter(Boolean).join(" "),
    facts: { id, class: risk, hosts: hosts.length },
    detail: [`${operation}: ${summary}`, ...commands.map((it) => `$ ${it}`), hosts.join(", ")]
      .filter(Boolean),
    links,
  };
}
