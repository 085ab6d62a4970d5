/** Sends a notice to every endpoint: once, at a bounded rate, and without ever failing the call. */
import type { Delivery } from "../../../schemas/notify.ts";
import type { NotifyEntry } from "../../../schemas/policy_file.ts";
import type { Context } from "../../base/context.ts";
import { counted } from "../../base/counted.ts";
import { DAY } from "../../base/duration.ts";
import { toFault } from "../../base/fault.ts";
import { storedSecrets } from "../note.ts";
import type { HttpRequest } from "./http.ts";
import { type EndpointLog, type Rate, takeTurn, updateLog } from "./ledger.ts";
import { type Notice, requestFor } from "./message.ts";
import { Sender } from "./sender.ts";

/** A notice, and what it takes to send it once. */
export interface Dispatch {
  event: Notice["event"];
  /** Set if several calls may come to send it. Of those with one key, an endpoint gets one. */
  key?: string;
  /** The notice for an endpoint, and what must be posted there first. Called only to send it. */
  compose(entry: NotifyEntry): Promise<{ notice: Notice; before?: HttpRequest[] }>;
}

/** Counted for each event apart, so that a flood of requests cannot drown a halt. */
const RATE: Rate = { burst: 20, interval_ms: 60_000 };
/** Longer than a request waits. */
const REMEMBERED_MS = 2 * DAY;
/** After this, a notice whose sender was killed can be sent by another. */
const CLAIM_MS = 30_000;
const MAX_HELD_BACK = 1000;
const MAX_MISSED = 100;

/** Sends to all endpoints at once. What is not sent is a warning, and is kept to be sent again. */
export function deliver(
  dispatch: Dispatch,
  endpoints: NotifyEntry[],
  context: Context,
): Promise<Delivery[]> {
  return Promise.all(endpoints.map(async (entry, index) => {
    const outcome = await deliverTo(entry, dispatch, context)
      .catch((cause) => ({ status: "failed" as const, error: toFault(cause).message }));
    const delivery: Delivery = { endpoint: `notify.${index}`, kind: entry.kind, ...outcome };
    const { endpoint, kind, error } = delivery;
    if (error) context.warn?.(`${endpoint} (${kind}) was not notified: ${error}`);
    return delivery;
  }));
}

/** Sends to one endpoint, and notes in its log how that went. */
export async function deliverTo(
  entry: NotifyEntry,
  { event, key = crypto.randomUUID(), compose }: Dispatch,
  context: Context,
): Promise<Pick<Delivery, "status" | "error">> {
  const update = <T>(change: (log: EndpointLog) => T) => updateLog(entry, change, context);
  const turn = await update((log) => claim(log, event, key));
  if (turn === "sent" || turn === "pending") return { status: turn };
  if (turn === "rate_limited") {
    return { status: turn, error: "it has had too many messages, and gets one a minute for now" };
  }
  let notice: Notice | undefined;
  const masked: Dispatch["compose"] = async (entry) => {
    const composed = await compose(entry);
    const hide = entry.detail && (await storedSecrets(context)).hide;
    notice = { ...composed.notice, detail: hide ? composed.notice.detail.map(hide) : [] };
    return { ...composed, notice };
  };
  const error = await post(entry, masked, turn.held_back.length, context)
    .then(() => undefined, (cause) => toFault(cause).message);
  await update((log) => {
    log.failure = error ? { at: new Date().toISOString(), error } : undefined;
    log.sent_until[key] = error ? 0 : Date.now() + REMEMBERED_MS;
    const { [key]: earlier, ...others } = log.missed ?? {};
    // The caller of a report is told that it failed, and a late one would mislead.
    const missed = error && event !== "report" &&
      { [key]: earlier ?? { at: Date.now(), notice: event === "request" ? undefined : notice } };
    log.missed = Object.fromEntries(Object.entries({ ...others, ...missed }).slice(-MAX_MISSED));
    if (!error) log.held_back = log.held_back.filter((it) => !turn.held_back.includes(it));
  }).catch((cause) => context.log?.(toFault(cause).message));
  return error ? { status: "failed", error } : { status: "sent" };
}

/** Marks a notice as sent before it is, so that of several processes only one sends it. */
function claim(
  log: EndpointLog,
  event: string,
  key: string,
): "sent" | "pending" | "rate_limited" | Pick<EndpointLog, "held_back"> {
  const now = Date.now();
  // A claim, unlike a delivery, is remembered only briefly. Its sender may yet fail, or be dead.
  if (log.sent_until[key] > now) return log.sent_until[key] > now + CLAIM_MS ? "sent" : "pending";
  log.held_back = log.held_back.filter((it) => it !== key).slice(-MAX_HELD_BACK);
  if (!takeTurn(log, event, RATE)) {
    log.held_back.push(key);
    return "rate_limited";
  }
  const recent = Object.entries(log.sent_until).filter(([, until]) => until > now);
  log.sent_until = { ...Object.fromEntries(recent), [key]: now + CLAIM_MS };
  return { held_back: log.held_back };
}

async function post(
  entry: NotifyEntry,
  compose: Dispatch["compose"],
  heldBack: number,
  context: Context,
): Promise<void> {
  using sender = new Sender(entry.url, context);
  const { notice, before = [] } = await compose(entry);
  const missed = `\nThe rate limit held back ${counted(heldBack, "message")}: see ssh-cli report.`;
  const text = notice.text + (heldBack > 0 ? missed : "");
  await Promise.all(before.map((request) => sender.send(request)));
  await sender.send(requestFor(entry, { ...notice, text }));
}
