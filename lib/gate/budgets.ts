/** `budgets.json`: what each budget has counted. */
import { isLedger, type Ledger } from "../policy/budget.ts";
import type { Terms } from "../policy/policy.ts";
import { inStore } from "../store/location.ts";
import type { GateRequest } from "./request.ts";
import { readState } from "./state.ts";

/** The budgets that a request counts against. */
export function budgetsOf({ changes, action, policy }: GateRequest): Terms["budgets"] {
  return changes && !action.recovery ? policy.budgets : [];
}

/** The counts as they stand. */
export function readLedger(call: GateRequest): Ledger {
  return readState<Ledger>(ledgerFile(call), isLedger) ?? {};
}

/** The file, whether or not it exists. */
export function ledgerFile({ targets }: GateRequest): string {
  return inStore(targets.context, "budgets.json");
}
