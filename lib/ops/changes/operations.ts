/** Applies, resumes, inspects and rolls back changes. */
import type { ChangeHost, ChangeResult } from "../../../schemas/changes.ts";
import type { Context } from "../../base/context.ts";
import { DAY } from "../../base/duration.ts";
import { Fault } from "../../base/fault.ts";
import { KEEP_DAYS } from "../../remote/state.ts";
import { failureOf } from "../../gate/documents.ts";
import { recordId } from "../../gate/idempotency.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { accountOf } from "./declared.ts";
import { isRunning } from "./locks.ts";
import { type ChangeHead, ChangeLog } from "./log.ts";
import { laterChangeFault } from "./order.ts";
import { checkContract, contractFault } from "./contract.ts";
import { readChange } from "./file.ts";
import {
  actionOf,
  type ChangeInput,
  type ChangeOptions,
  prepare,
  recorded,
  targetsFor,
} from "./prepare.ts";
import { changedSince, readChangeRecord } from "./record.ts";
import { Rollout } from "./rollout.ts";
import { isTouched, isUnsettled } from "./states.ts";
import { listChanges, summarize } from "./summary.ts";

/** A change that was begun earlier. */
export interface ChangeRef extends ChangeOptions {
  /** What `changeApply` returned, or `listChanges` shows. */
  change_id: string;
}

/**
 * Rolls a change out, canary first. Throws when it may not begin. After that there is always a
 * result, whose `ok` says whether every host was verified. If the same plan was the last change on
 * these hosts, and was stopped or killed, that change is resumed.
 *
 * @example Usage
 * ```ts ignore
 * const file = {
 *   intent: "Raise the worker count",
 *   hosts: { tags: ["web"] },
 *   steps: [{ edit: { path: "~/app.conf", old: "workers=2", new: "workers=8" } }],
 *   verify: "grep -qx workers=8 app.conf",
 * };
 * equal((await changeApply({ file }, context)).state, "applied");
 * ```
 */
export async function changeApply(
  input: ChangeInput,
  context: Context = {},
): Promise<ChangeResult> {
  const { file, ...options } = input;
  const change = await readChange(file, context, input.as);
  const breach = contractFault(checkContract(change));
  if (breach) throw breach;
  const prepared = await prepare(change, options, context);
  const { head, targets } = prepared;
  const unfinished = input.idempotency_key === undefined ? cutShort(head, context) : undefined;
  if (unfinished) context.warn?.(`this plan was begun as ${unfinished}, which goes on`);
  const id = unfinished ?? await recordId(input.idempotency_key, context);
  const action = actionOf(unfinished ? "resume" : "apply", prepared, id);
  await using rollout = await Rollout.start(action, targets, id, head, context);
  return await rollout.advance("change-apply", prepared);
}

/**
 * Goes on with a change that was stopped or killed. No step runs twice on a host.
 *
 * @example Usage
 * ```ts ignore
 * const stop = new AbortController();
 * const afterCanary = { ...context, signal: stop.signal, progress: () => stop.abort() };
 * const { change_id, state } = await changeApply({ file: "change.yaml" }, afterCanary);
 * equal(state, "stopped");
 * equal((await changeResume({ change_id }, context)).state, "applied");
 * ```
 */
export async function changeResume(input: ChangeRef, context: Context = {}): Promise<ChangeResult> {
  const { change_id: id, ...options } = input;
  const { head, withdrawn } = await readChangeRecord(id, context);
  if (withdrawn) {
    throw new Fault("conflict", `the change ${id} is being undone, and cannot go on`, {
      suggestion: `Finish that with \`ssh-cli change rollback ${id}\`, and apply it anew.`,
    });
  }
  // Read anew, as the source of an upload may have become a link since.
  const change = await readChange(head.change, context);
  const now = await prepare(change, { ...options, task: options.task ?? head.task }, context);
  if (now.head.plan_hash !== head.plan_hash) throw changedSince(id);
  const action = actionOf("resume", now, id);
  await using rollout = await Rollout.start(action, now.targets, id, head, context);
  return await rollout.advance("change-resume", now);
}

/**
 * Undoes a change on every host that it touched. Neither a halt nor a budget stops it. A host is
 * left as it is while a later change there holds one of the same paths.
 *
 * @example Usage
 * ```ts ignore
 * const { change_id } = await changeApply({ file: "change.yaml" }, context);
 * equal((await changeRollback({ change_id }, context)).state, "rolled_back");
 * ```
 */
export async function changeRollback(
  input: ChangeRef,
  context: Context = {},
): Promise<ChangeResult> {
  const { change_id: id, ...options } = input;
  const log = await readChangeRecord(id, context);
  const { names: touched, skipped, registered } = await hostsThat(isTouched, log, context);
  const others = ChangeLog.all(context, Date.parse(log.head.started_at));
  const waiting = new Map(log.head.hosts.flatMap((host) => {
    const fault = touched.includes(host.name) && laterChangeFault(log, host, others);
    return fault ? [[host.name, fault]] : [];
  }));
  const names = touched.filter((name) => !waiting.has(name));
  for (const [name, fault] of waiting) {
    // With nothing to undo yet, the change is not marked as withdrawn either.
    if (names.length === 0) throw fault.with({ message: `${name}: ${fault.message}` });
    skipped.push({ ...log.hosts.get(name)!, ...failureOf(fault) });
  }
  // With none to visit, another host stands for the change at the gate, and is not dialled.
  const spare = registered.find((name) => !isTouched(log.hosts.get(name)!));
  if (names.length === 0 && !spare) {
    const { error_code = "vps_not_found", error, suggestion } = skipped[0] ?? {};
    throw new Fault(error_code, error ?? `no host of ${id} is registered`, { suggestion });
  }
  const targets = await targetsFor({ ...options, hosts: names.length ? names : [spare!] }, context);
  const action = actionOf("rollback", log, id);
  await using rollout = await Rollout.start(action, targets, id, log.head, context);
  return await rollout.rollBack(skipped);
}

/**
 * Says where a change stands. Only the hosts whose outcome is not known yet are asked.
 *
 * @example Usage
 * ```ts ignore
 * const { change_id } = await changeApply({ file: "change.yaml" }, context);
 * const { results } = await changeStatus({ change_id }, context);
 * deepEqual(results.map(({ state }) => state), ["verified", "verified"]);
 * ```
 */
export async function changeStatus(input: ChangeRef, context: Context = {}): Promise<ChangeResult> {
  const { change_id: id, ...options } = input;
  const running = isRunning(id, context);
  const log = await readChangeRecord(id, context);
  const { names, skipped } = await hostsThat(isUnsettled, log, context);
  if (running || names.length === 0) {
    if (!running) { for (const host of skipped) log.hosts.set(host.name, host); }
    return { ok: true, event: "change-status", ...summarize(log, running) };
  }
  const targets = await targetsFor({ ...options, hosts: names }, context);
  const action = { operation: "change-status", effects: [], ...accountOf(log.head.change) };
  await using rollout = await Rollout.start(action, targets, id, log.head, context);
  return await rollout.look(skipped);
}

/** Callers repeat a command that was cut off, and a new change would take the steps again. */
function cutShort({ plan_hash, hosts }: ChangeHead, context: Context): string | undefined {
  const names = new Set(hosts.map(({ name }) => name));
  const last = listChanges({ since: Date.now() - KEEP_DAYS * DAY }, context)
    .findLast((change) =>
      change.plan_hash === plan_hash ||
      change.results.some((host) => names.has(host.name) && isTouched(host))
    );
  return last?.plan_hash === plan_hash && last.state === "stopped" ? last.change_id : undefined;
}

/**
 * The hosts that are `wanted` and can be asked, and the others, each with the reason. One whose
 * state is not known must be the machine that it was, or another's answer would be taken for its own.
 */
async function hostsThat(
  wanted: (host: ChangeHost) => boolean,
  log: ChangeLog,
  context: Context,
): Promise<{ names: string[]; skipped: ChangeHost[]; registered: string[] }> {
  const registry = await readRegistry(context);
  const names: string[] = [];
  const skipped: ChangeHost[] = [];
  for (const { name, wave, endpoint, user } of log.head.hosts) {
    const [known, host] = [log.hosts.get(name)!, registry.get(name)];
    if (!wanted(known)) continue;
    const now = host && recorded(host, wave);
    if (now && (!isUnsettled(known) || (now.endpoint === endpoint && now.user === user))) {
      names.push(name);
      continue;
    }
    const fault = new Fault(
      now ? "conflict" : "vps_not_found",
      `${name} ${now ? "now leads to another address or account" : "is no longer registered"}`,
      { suggestion: `Register it as it was, ${user}@${endpoint}.` },
    );
    skipped.push({ ...known, ...failureOf(fault) });
  }
  return { names, skipped, registered: [...log.hosts.keys()].filter((name) => registry.has(name)) };
}
