/** Requests and grants on disk: `approvals/ID.json`. */
import { tryOrWarn } from "../../base/warn.ts";
import { idsIn, isId } from "../../store/ids.ts";
import { type Filed, isFiled } from "./request.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { removeFile } from "../../store/files.ts";
import { lock } from "../../store/lock.ts";
import { inStore, locateStore, realPath } from "../../store/location.ts";
import { readState, writeState } from "../state.ts";

/** Must be held from reading a request until it is written again. */
export function lockRequests(context: Context): Promise<Disposable> {
  return lock(inStore(context, "approvals", "requests"), context);
}

/** The request with this id, if there is one. */
export function findRequest(id: string, context: Context): Filed | undefined {
  const filed = isId(id) ? readState(fileOf(id, context), isFiled) : undefined;
  return filed?.id === id ? filed : undefined;
}

/** One request, by the id that a person typed. */
export function readRequest(typed: string, context: Context): Filed {
  const filed = findRequest(typed.trim().toLowerCase(), context);
  if (filed) return filed;
  throw new Fault("not_found", `there is no request ${typed}`, {
    suggestion: "See `ssh-cli approvals list`.",
  });
}

/** Every request, newest first. A damaged one permits nothing, and so stops nothing else. */
export function readRequests(context: Context): Filed[] {
  return idsIn(inStore(context, "approvals"), ".json")
    .flatMap((id) => tryOrWarn(() => readRequest(id, context), context) ?? [])
    .sort((a, b) => a.created_at < b.created_at ? 1 : -1);
}

/** Stores a request durably. */
export function writeRequest(filed: Filed, context: Context): void {
  writeState(fileOf(filed.id, context), filed);
}

/** Forgets a request. Its signature is then worth nothing, as its nonce never comes back. */
export function removeRequest({ id }: Filed, context: Context): void {
  removeFile(fileOf(id, context));
}

function fileOf(id: string, context: Context): string {
  return inStore(context, "approvals", `${id}.json`);
}

/** The store as a request names it, so that one copied from another store permits nothing. */
export function storeOf(context: Context): string {
  return realPath(locateStore(context).dir);
}
