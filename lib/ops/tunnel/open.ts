import type { TunnelClosed, TunnelListener, TunnelListening } from "../../../schemas/tunnel.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { printableLine } from "../../base/printable.ts";
import { single } from "../../gate/documents.ts";
import { Run, type Work } from "../../gate/run.ts";
import { Targets } from "../../hosts/targets.ts";
import { actionOf, forwardOf, type TunnelInput } from "../../ssh/tunnel/forward.ts";

/** An open tunnel. Disposal closes it, and never throws. */
export interface Tunnel extends AsyncDisposable {
  /** Where it listens. */
  readonly listening: TunnelListening;
  /** Settles when it ends. Rejects when the connection dies or the operator halts. */
  readonly closed: Promise<TunnelClosed>;
  /** Takes no more connections, gives the open ones two seconds, and ends it. */
  close(): Promise<TunnelClosed>;
}

const HALT_CHECK_MS = 500;

/**
 * Opens a tunnel, and returns once it listens. It lasts until `timeout_ms` after the call.
 * A connection that cannot be forwarded is told to `context.warn`, and does not end it.
 *
 * @example Usage
 * ```ts ignore
 * const { port } = await showHost({ name: "web2" }, context);
 * const forward = { local_port: 0, remote_host: "127.0.0.1", remote_port: port };
 * await using tunnel = await openTunnel({ vps: "web1", ...forward, timeout_ms: 60_000 }, context);
 * using socket = await Deno.connect({ hostname: "127.0.0.1", port: tunnel.listening.local_port });
 * const { value: greeting } = await socket.readable.getReader().read();
 * match(new TextDecoder().decode(greeting), /^SSH-2\.0-/);
 * ```
 */
export async function openTunnel(input: TunnelInput, context: Context = {}): Promise<Tunnel> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...context.signal ? [context.signal] : []]);
  const ready = Promise.withResolvers<TunnelListening>();
  const closed = serve(input, { ...context, signal }, stop, ready.resolve);
  closed.catch(ready.reject);
  const close = () => {
    stop.abort(new Fault("interrupted", "the tunnel was closed"));
    return closed;
  };
  return {
    listening: await ready.promise,
    closed,
    close,
    [Symbol.asyncDispose]: () => close().then(() => {}, () => {}),
  };
}

async function serve(
  input: TunnelInput,
  context: Context,
  stop: AbortController,
  announce: (listening: TunnelListening) => void,
): Promise<TunnelClosed> {
  const begun = performance.now();
  const forward = forwardOf(input);
  const { timeout_ms, max_concurrency: limit = 64 } = input;
  const expired = new Fault("ssh_timeout", `the tunnel was not up within ${timeout_ms} ms`, {
    suggestion: "Check the network and the server, or allow more time with --timeout-ms.",
    details: { dispatched: false },
  });
  using timers = new DisposableStack();
  timers.adopt(setTimeout(() => stop.abort(expired), timeout_ms), clearTimeout);

  const targets = await Targets.resolve(input, context);
  if (targets.hosts.length !== 1 || targets.input.idempotency_key !== undefined) {
    throw new Fault("invalid_argument", "a tunnel takes one host, and no idempotency key");
  }
  await using run = await Run.start(actionOf(forward, timeout_ms), targets);
  let halted: Fault | undefined;
  const checkHalt = () => {
    try {
      run.pass.check();
    } catch (cause) {
      stop.abort(halted = toFault(cause));
    }
  };
  timers.adopt(setInterval(checkHalt, HALT_CHECK_MS), clearInterval);

  const work: Work<TunnelClosed> = {
    async run(session, { name }, signal, notes) {
      const { mode, listener: { host: bind }, target } = forward;
      const listens_on = mode === "reverse" ? "server" : "client";
      const listener: TunnelListener = { vps: name, mode, listens_on, bind, local_port: 0 };
      const counts = await session.call("tunnel", { ...forward, limit }, {
        listening(port) {
          listener.local_port = port;
          const to = { remote_host: target.host, remote_port: target.port, timeout_ms };
          const head = { ok: true, event: "tunnel_listening" } as const;
          announce({ ...head, ...listener, ...to, ...notes, ...run.pass.notes });
        },
        warn: (message) => context.warn?.(printableLine(message)),
      }, signal);
      const value: TunnelClosed = {
        ok: true,
        event: "tunnel_closed",
        ...listener,
        reason: signal.reason === expired ? "deadline" : "signal",
        ...counts,
        duration_ms: Math.round(performance.now() - begun),
      };
      return { value, fault: halted?.with({ dispatched: true }) };
    },
    brief: (closed) => closed,
  };
  const results = await run.each(targets.hosts, work);
  return single({ id: run.pass.id, max_concurrency: 1, notes: run.pass.notes, results });
}
