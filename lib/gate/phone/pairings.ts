/** What the store keeps of each paired phone: `phones/NAME.json`. */
import type { NotifyEntry, OperatorEntry } from "../../../schemas/policy_file.ts";
import type { Context } from "../../base/context.ts";
import { tryOrWarn } from "../../base/warn.ts";
import type { Policy } from "../../policy/policy.ts";
import { removeFile } from "../../store/files.ts";
import { inStore } from "../../store/location.ts";
import { readState, writeState } from "../state.ts";

/** A phone, whether or not it is enrolled yet. */
export interface Pairing extends Required<OperatorEntry> {
  /** The pairing key. It keeps the relay out, and approves nothing. */
  secret: string;
}

/** The table through whose server phones answer: the first of the kind `ntfy`. */
export function relayOf({ notify }: Policy): NotifyEntry | undefined {
  return notify.find(({ kind }) => kind === "ntfy");
}

/** The phones of the enrolled operators. One whose file is damaged is a warning. */
export function pairedPhones({ operators }: Policy, context: Context): Pairing[] {
  return operators.filter(({ page }) => page).flatMap(({ name, key, page }) => {
    const pairing = tryOrWarn(() => readPairing(name, context), context);
    return pairing?.key === key ? [{ ...pairing, name, page: page! }] : [];
  });
}

/** The pairing that was made under this name, if any. */
export function readPairing(name: string, context: Context): Pairing | undefined {
  const isValid = ({ key, page, secret }: Pairing) => Boolean(key && page && secret);
  return readState(fileOf(name, context), isValid);
}

/** Stores a pairing, for this account alone. */
export function writePairing(pairing: Pairing, context: Context): void {
  writeState(fileOf(pairing.name, context), pairing);
}

/** Forgets a pairing, if there is one. */
export function removePairing(name: string, context: Context): void {
  removeFile(fileOf(name, context));
}

function fileOf(name: string, context: Context): string {
  return inStore(context, "phones", `${name}.json`);
}
