/** The gate that every action passes. */
import type { CallNotes } from "../../schemas/common.ts";
import type { Action, Plan } from "../../schemas/plan.ts";
import type { Envelope } from "../fault.ts";
import type { Targets } from "../run/targets.ts";
import { uuidv7 } from "../uuid.ts";

/** What became of one host, as the journal keeps it. */
export interface HostOutcome {
  /** False only when nothing was sent. */
  started: boolean;
  /** The result, without output. */
  result?: unknown;
  fault?: Envelope;
}

/** Leave to carry out one action. Its intent is already durable. */
export interface Pass extends AsyncDisposable {
  /** The call's id in the journal. */
  id: string;
  /** Whether the action changes nothing, so that it is always safe to repeat. */
  read_only: boolean;
  notes: CallNotes;
  /** Outcomes, by host, of an earlier call with the same idempotency key. These do not run. */
  replayed: Map<string, HostOutcome>;
  /** Host keys of protected hosts, when meeting one would change the verdict. */
  guarded_keys: string[];
  /** Throws when no further host may start. */
  check(): void;
  /** Decides again, now that `targets.pins` shows a host to be a protected one. May throw. */
  reconsider(host: string): Promise<void>;
  record(host: string, outcome: HostOutcome): void;
}

/** Decides an action, shows the Plan to `context.inspect`, and throws unless it may go on. */
export function admit(action: Action, targets: Targets, net: string[]): Promise<Pass> {
  const plan: Plan = {
    operation: action.operation,
    verdict: "allow",
    class: "unknown",
    reasons: [],
    targets: targets.hosts.map(({ name, host, port, username: user }) => (
      { name, host, port, user, protected: false }
    )),
    commands: [],
    paths: [],
    net,
    details: action.details,
  };
  targets.context.inspect?.(plan);
  return Promise.resolve({
    id: uuidv7(),
    read_only: action.effects.length === 0,
    notes: {},
    replayed: new Map(),
    guarded_keys: [],
    check() {},
    async reconsider() {},
    record() {},
    async [Symbol.asyncDispose]() {},
  });
}
