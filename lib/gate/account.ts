/** The account that an action runs as, when that is neither the login's nor root. */
import type { Action } from "../../schemas/plan.ts";
import { Fault } from "../base/fault.ts";
import type { RemoteInput } from "../base/input.ts";

/** A name, never `#UID`: policy, journal and signature must know one account by one word. */
const ACCOUNT = /^[\p{L}\p{N}_][\p{L}\p{N}_.@$-]{0,254}$/u;

/** The action with the account that its call names. One that has begun keeps its own. */
export function withAccount<T extends Action>(action: T, input: RemoteInput): T {
  const as = action.as ?? input.as;
  if (as === undefined) return action;
  checkAccount(as);
  if (action.elevation !== "sudo" || (input.as ?? as) !== as) {
    throw new Fault(
      "invalid_argument",
      `${action.operation} cannot run as ${input.as ?? as} here`,
      { suggestion: "Leave out --as." },
    );
  }
  return { ...action, as };
}

/** Refuses what cannot follow `--as`. */
export function checkAccount(name: string): void {
  if (ACCOUNT.test(name) && !/^\d+$/.test(name)) return;
  throw new Fault("invalid_argument", "--as takes the name of an account", {
    suggestion: "Give a name such as postgres, and not a number.",
  });
}
