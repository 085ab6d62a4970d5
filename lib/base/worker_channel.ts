/**
 * Calls across a thread boundary. A call takes a request, hooks that run on the caller's side, and
 * a signal. The callee can reach the caller through those hooks alone, and only during the call.
 */
import { KIB } from "./bytes.ts";
import { type Envelope, Fault, toFault } from "./fault.ts";

/** Functions that the callee may call back. Awaiting them is what gives backpressure. */
export type Hooks = Record<string, ((...args: never[]) => unknown) | undefined>;

/** The shape of everything that can be called, in this thread or in the Worker. */
export type Invoke = (request: unknown, hooks: Hooks, signal: AbortSignal) => Promise<unknown>;

type Message =
  | { type: "call"; id: number; request: unknown; hooks: string[] }
  | { type: "abort"; id: number; reason: Envelope }
  | { type: "hook"; id: number; call: number; name: string; args: unknown[] }
  | { type: "reply"; id: number; value?: unknown; fault?: Envelope };

/** Either end of a Worker's message port. */
export interface Port {
  postMessage(message: unknown, transfer?: Transferable[]): void;
  onmessage: ((event: MessageEvent) => unknown) | null;
}

const given = new WeakSet<ArrayBufferLike>();

/** Fewer are copied, as the first move makes Deno load its streams. */
const MOVE_FROM_BYTES = 4 * KIB;

/** Marks bytes to be moved across the boundary, not copied. Their buffer may then be gone from here. */
export function give<Bytes extends Uint8Array>(bytes: Bytes): Bytes {
  if (bytes.buffer.byteLength >= MOVE_FROM_BYTES) given.add(bytes.buffer);
  return bytes;
}

/** One end of the boundary. */
export class Channel {
  readonly #port: Port;
  readonly #serve?: Invoke;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown> & { hooks: Hooks }>();
  readonly #serving = new Map<number, AbortController>();
  #lastId = 0;
  #broken?: Fault;

  /** Only the end that is given `serve` answers calls. */
  constructor(port: Port, serve?: Invoke) {
    this.#port = port;
    this.#serve = serve;
    port.onmessage = ({ data }) => this.#receive(data as Message);
  }

  /** Calls the other end. An abort is passed on, and the callee still answers. */
  invoke: Invoke = async (request, hooks, signal) => {
    const id = ++this.#lastId;
    const names = Object.keys(hooks).filter((name) => hooks[name]);
    const abort = () => this.#post({ type: "abort", id, reason: toFault(signal.reason).toJSON() });
    const reply = this.#ask({ type: "call", id, request, hooks: names }, hooks);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    try {
      return await reply;
    } finally {
      signal.removeEventListener("abort", abort);
    }
  };

  /** Fails every call, now and later, because the other end is gone. */
  break(fault: Fault): void {
    this.#broken ??= fault;
    for (const { reject } of this.#waiting.values()) reject(fault);
    this.#waiting.clear();
  }

  #ask(message: Message, hooks: Hooks = {}): Promise<unknown> {
    if (this.#broken) return Promise.reject(this.#broken);
    const waiter = { ...Promise.withResolvers<unknown>(), hooks };
    this.#post(message);
    this.#waiting.set(message.id, waiter);
    return waiter.promise;
  }

  #receive(message: Message): void {
    const { id } = message;
    if (message.type === "call") {
      const controller = new AbortController();
      this.#serving.set(id, controller);
      const hooks = Object.fromEntries(message.hooks.map((name) => [
        name,
        (...args: unknown[]) =>
          this.#ask({ type: "hook", id: ++this.#lastId, call: id, name, args }),
      ]));
      this.#answer(id, () => this.#serve?.(message.request, hooks, controller.signal))
        .then(() => this.#serving.delete(id));
    } else if (message.type === "hook") {
      const hooks = this.#waiting.get(message.call)?.hooks ?? {};
      const hook = Object.hasOwn(hooks, message.name) ? hooks[message.name] : undefined;
      this.#answer(id, () => hook?.(...message.args as never[]));
    } else if (message.type === "abort") {
      this.#serving.get(id)?.abort(Fault.from(message.reason));
    } else {
      const waiter = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (message.fault) waiter?.reject(Fault.from(message.fault));
      else waiter?.resolve(message.value);
    }
  }

  async #answer(id: number, work: () => unknown): Promise<void> {
    try {
      this.#post({ type: "reply", id, value: await work() });
    } catch (cause) {
      this.#post({ type: "reply", id, fault: toFault(cause).toJSON() });
    }
  }

  #post(message: Message): void {
    if (this.#broken) return;
    const moved = [...givenIn(message, new Set())];
    // An empty list costs as much as the first move.
    if (moved.length > 0) this.#port.postMessage(message, moved);
    else this.#port.postMessage(message);
  }
}

/** The caller's end of the boundary to a Worker. If the Worker fails, so do its calls. */
export function channelTo(worker: Worker): Channel {
  const channel = new Channel(worker);
  worker.onerror = (event) => {
    event.preventDefault();
    channel.break(new Fault("unexpected", `the network thread failed: ${event.message}`));
  };
  return channel;
}

function givenIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (value instanceof Uint8Array) {
    if (given.has(value.buffer)) found.add(value.buffer as ArrayBuffer);
  } else if (typeof value === "object" && value !== null) {
    for (const part of Object.values(value)) givenIn(part, found);
  }
  return found;
}
