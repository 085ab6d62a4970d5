/** Makes a refused call again once its request is answered. Between the two, nothing is held. */
import type { RequestView } from "../../../schemas/approvals.ts";
import { abortable, sleep } from "../../base/abortable.ts";
import type { Context } from "../../base/context.ts";
import { parseDuration } from "../../base/duration.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { statOf } from "../../store/files.ts";
import { locateStore } from "../../store/location.ts";
import { haltFile } from "../halt_file.ts";
import { sendMissed } from "../notify/notify.ts";
import { collectAnswers } from "../phone/answers.ts";
import { storePolicy, SYSTEM_POLICY } from "../policy/files.ts";
import { findRequest } from "./records.ts";
import { stateOf, viewOf } from "./request.ts";
import { rejectionFault } from "./spend.ts";

/** How {@linkcode waitForApproval} waits. */
export interface WaitOptions {
  /** The longest wait in all, such as `90s` or `8h`. */
  wait: string;
  /** Told of each request that is waited for. */
  on_wait?: (request: RequestView) => void;
}

const POLL_MS = 200;
const RESEND_MS = 5000;

/**
 * Makes a call and, if it needs an approval, waits for the answer and makes it again, so that the
 * halt, the policy and the hosts are those of that moment. A rejection throws `policy_denied`. When
 * the time is up it throws `approval_required`, and the request goes on waiting.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * const touch = (context: Context) => exec({ vps: "db1", command: "touch flag" }, context);
 * const on_wait = ({ id }: RequestView) => void reject({ id, reason: "Not today" }, context);
 * await rejects(waitForApproval(touch, { wait: "10m", on_wait }, context), /Not today/);
 * ```
 */
export async function waitForApproval<T>(
  call: (context: Context) => Promise<T>,
  { wait, on_wait }: WaitOptions,
  context: Context = {},
): Promise<T> {
  const deadline = performance.now() + parseDuration(wait);
  for (let announced;;) {
    const before = settingsStamp(context);
    try {
      return await call(context);
    } catch (cause) {
      const id = requestIn(cause);
      if (id === undefined) throw cause;
      const filed = findRequest(id, context);
      if (filed && id !== announced) on_wait?.(viewOf(filed, Date.now()));
      announced = id;
      if (!await untilNews(id, before, deadline, context)) throw timedOut(toFault(cause), id, wait);
    }
  }
}

/** The request that a refusal filed, if the call sent nothing and so can be made again. */
function requestIn(cause: unknown): string | undefined {
  if (!(cause instanceof Fault) || cause.code !== "approval_required") return undefined;
  const { request_id, dispatched } = cause.details;
  return typeof request_id === "string" && dispatched === false ? request_id : undefined;
}

/** Gives true as soon as the call might end otherwise, and false at the deadline. */
async function untilNews(
  id: string,
  before: string,
  deadline: number,
  context: Context,
): Promise<boolean> {
  const { signal = new AbortController().signal } = context;
  await using collecting = new AsyncDisposableStack();
  const stop = new AbortController();
  collecting.adopt(collectAnswers(context, { follow: stop.signal }), (collected) => {
    stop.abort();
    return collected;
  });
  // Nobody answers a request that they never heard of. An answer does not wait for this.
  const resend = () => sendMissed(context).catch((cause) => context.log?.(toFault(cause).message));
  collecting.adopt(setInterval(resend, RESEND_MS), clearInterval);
  while (performance.now() < deadline) {
    await abortable(sleep(POLL_MS), signal).catch((cause) => {
      throw toFault(cause).with({ dispatched: false, request_id: id });
    });
    const filed = findRequest(id, context);
    if (filed?.rejected) throw rejectionFault(filed, []);
    if (!filed || stateOf(filed, Date.now()) !== "waiting") return true;
    if (settingsStamp(context) !== before) return true;
  }
  return false;
}

/** Changes with the halt, the baseline policy or the hosts, any of which may outdate a request. */
function settingsStamp(context: Context): string {
  return [haltFile(context), storePolicy(context), SYSTEM_POLICY, locateStore(context).config]
    .map((path) => {
      try {
        const { ino, size, mtime } = statOf(path) ?? {};
        return `${ino} ${size} ${mtime?.getTime()}`;
      } catch {
        // The call itself says what is wrong with a file.
        return "unreadable";
      }
    }).join();
}

function timedOut({ code, message, details }: Fault, id: string, waited: string): Fault {
  return new Fault(code, `${message}, and none came in ${waited}`, {
    suggestion: `Request ${id} still waits. Do other work, and repeat the same command later.`,
    details: { ...details, waited },
  });
}
