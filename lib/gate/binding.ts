/** What makes one action the same as another. */
import type { Action } from "../../schemas/plan.ts";
import { sha256 } from "../bytes.ts";

const hashed = new WeakMap<Action, Promise<Record<string, string>>>();

/** The parts of an action that an approval or an idempotency key is bound to. */
export async function boundTo(action: Action): Promise<
  Pick<Action, "operation" | "elevation" | "details" | "net"> & {
    effects: string;
    contents?: Record<string, string>;
  }
> {
  const { operation, elevation, net, contents } = action;
  // A repeated `change apply` has a new id, and is still the same action.
  const { change_id: _, ...details } = action.details ?? {};
  return {
    operation,
    elevation,
    net,
    details,
    effects: await sha256(JSON.stringify(action.effects)),
    contents: contents && await hashed.getOrInsertComputed(action, () => contents()),
  };
}
