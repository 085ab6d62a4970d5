/** The network side of a tunnel. */
import type { TunnelCounts } from "../../../schemas/tunnel.ts";
import { abortable, within } from "../../base/abortable.ts";
import { toFault, unsent } from "../../base/fault.ts";
import type { Forward } from "./forward.ts";
import type { Link } from "../link.ts";
import { listenHere } from "./local.ts";
import { listenThere } from "./reverse.ts";
import { Traffic } from "./traffic.ts";

/** A forward, and how many connections it carries at once. */
export interface TunnelRequest extends Forward {
  limit: number;
}

/** What a tunnel tells while it runs. */
export type TunnelHooks = {
  listening(port: number): void;
  warn(message: string): void;
};

const DRAIN_MS = 2000;

/** Forwards until `signal` aborts. An interruption, unlike a deadline or a halt, lets it drain. */
export async function procedure(
  link: Link,
  request: TunnelRequest,
  hooks: TunnelHooks,
  signal: AbortSignal,
): Promise<TunnelCounts> {
  using traffic = new Traffic(request.limit, link, hooks.warn);
  const broken = new AbortController();
  const ended = AbortSignal.any([signal, link.lost, broken.signal]);
  try {
    ended.throwIfAborted();
    const port = request.mode === "reverse"
      ? listenThere(link, request, traffic, ended)
      : listenHere(link, request, traffic, ended, (fault) => broken.abort(fault));
    hooks.listening(await abortable(port, ended));
  } catch (cause) {
    broken.abort();
    unsent(cause);
  }
  if (!ended.aborted) await new Promise((resolve) => ended.addEventListener("abort", resolve));
  if (!signal.aborted) throw ended.reason;
  const { code } = toFault(signal.reason);
  if (code !== "ssh_timeout" && code !== "halted") await within(DRAIN_MS, traffic.idle());
  return traffic.counts();
}
