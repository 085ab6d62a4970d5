/** Puts back the files that a call changed. */
import type { ErrorCode } from "../../../schemas/error_codes.ts";
import type { Host } from "../../../schemas/host.ts";
import type { JournalCall } from "../../../schemas/journal.ts";
import type { Effect } from "../../../schemas/plan.ts";
import type { Undone, UndoRow } from "../../../schemas/undo.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import type { RemoteInput } from "../../base/input.ts";
import { quote } from "../../base/quote.ts";
import { batchFault, batchOf, failureOf, rowOf } from "../../gate/documents.ts";
import type { HostDetails } from "../../gate/journal/details.ts";
import type { GatedAction } from "../../gate/preview.ts";
import { type Attempt, perform, type Performed, Run } from "../../gate/run.ts";
import { shellOn } from "../../gate/shell.ts";
import { Targets } from "../../hosts/targets.ts";
import { newMarker } from "../../remote/script.ts";
import { KEEP_DAYS } from "../../remote/state.ts";
import { UNDO_CALL } from "../../remote/undo.ts";
import { detailsOf, findCall, undoCommand } from "../audit/call.ts";
import { MIN_TIMEOUT_MS, type OnHost } from "./backup.ts";
import { placeOf, recordsOf, slotOf } from "./script.ts";

/** Which call to undo, and where. */
export interface UndoInput extends Omit<RemoteInput, "vps" | "all" | "tags" | "as"> {
  /** The `call_id` of its result. */
  call_id: string;
  /** Restores the files that were backed up, although the call may have changed more. */
  partial?: boolean;
}

type Outcome = Pick<UndoRow, "state" | "conflicts">;

const NOTE = "Only files are restored. A service that has read them keeps its state: reload it.";
const MAX_NAMED = 3;

/**
 * Restores the content, owner, mode and absence of what a call changed, on each of its hosts or on
 * `hosts`. A host with later work on those files is left as it is, with the state `conflict`.
 *
 * @example Usage
 * ```ts ignore
 * const { call_id } = await exec({ vps: "web1", command: "echo workers=8 >app.conf" }, context);
 * await undo({ call_id: call_id! }, context);
 * equal((await readFile({ vps: "web1", path: "~/app.conf" }, context)).content, "workers=2\n");
 * ```
 */
export async function undo(input: UndoInput, context: Context = {}): Promise<Undone> {
  const { call_id, partial = false, ...remote } = input;
  const call = findCall(call_id, context);
  if (call.kind === "refusal") throw nothingToUndo(`${call.id} was refused, and changed nothing`);
  const details = detailsOf(call, context);
  const names = chosenHosts(call, input.hosts);
  const obstacles = new Map(names.map((name) => [name, obstacle(call, details, name, partial)]));
  if (names.every((name) => obstacles.get(name))) throw obstacles.get(names[0]);

  const due = names.filter((name) => !obstacles.get(name) && details.get(name)?.backup);
  const kept = due.map((name) => details.get(name)!);
  const performed = due.length === 0
    ? await withoutDialling(call, names, remote, context)
    : await restoreAll(call, kept, await Targets.resolve({ ...remote, hosts: due }, context));
  const rows = names.map((name): UndoRow => {
    const result = performed.results.find(({ host }) => host.name === name);
    const fault = obstacles.get(name);
    if (!result || !due.includes(name)) {
      const state = fault ? "not_undoable" : "nothing_changed";
      return { name, ok: !fault, state, restored: [], ...failureOf(fault) };
    }
    const { value = { state: "failed" } as const } = result;
    const { changed = [], changed_omitted } = value.state === "undone" ? details.get(name)! : {};
    return {
      ...rowOf(result),
      ...value,
      restored: changed.map(({ path, kind }) => ({ path, kind })),
      ...changed_omitted && { restored_omitted: changed_omitted },
    };
  });
  const ok = rows.every((row) => row.ok);
  return { ok, undid: call.id, note: NOTE, ...batchOf("undo", performed, rows) };
}

/** The fault of an undo that left any host changed. */
export function undoFault(undone: Undone): Fault | undefined {
  const failed = undone.results.filter(({ ok }) => !ok);
  const [first] = failed;
  const isOneCause = failed.every(({ error_code }) => error_code === first.error_code);
  if (!first || undone.succeeded > 0 || !isOneCause) return batchFault(undone);
  return new Fault(first.error_code!, first.error!, { suggestion: first.suggestion });
}

function chosenHosts(call: JournalCall, wanted: string[] | undefined): string[] {
  const names = call.hosts.map(({ name }) => name);
  const stranger = wanted?.find((name) => !names.includes(name));
  if (stranger === undefined && wanted?.length !== 0) return [...new Set(wanted ?? names)];
  throw new Fault("invalid_argument", `${call.id} did not run on ${stranger ?? "no host"}`, {
    suggestion: `\`ssh-cli audit show ${call.id}\` lists its hosts.`,
  });
}

/** Why a call cannot be undone on a host, as far as is known here. */
function obstacle(
  call: JournalCall,
  details: Map<string, HostDetails>,
  name: string,
  partial: boolean,
): Fault | undefined {
  if (call.class === "read") return nothingToUndo(`${call.id} only read, and changed nothing`);
  if (call.operation === "undo") {
    return new Fault("not_undoable", `${call.id} is an undo, which cannot itself be undone`, {
      suggestion: "Make the change again. `ssh-cli audit list --changes` lists the first call.",
      details: { dispatched: false },
    });
  }
  const { status, details_sha256 } = call.hosts.find((host) => host.name === name)!;
  const { backup, undoable, undoable_reason } = details.get(name) ?? {};
  const rollback = undoCommand(call, []);
  if (!rollback && (status === "not_started" || undoable || (backup && partial))) return undefined;
  const reason = rollback ? "it is part of a change" : undoable_reason ??
    (details_sha256 && !details.has(name)
      ? "its record has been pruned"
      : status === "unknown"
      ? "it is still running, or was cut off before it saw what had changed"
      : "no backup was made");
  return new Fault("not_undoable", `${call.id} cannot be undone on ${name}: ${reason}`, {
    suggestion: rollback
      ? `Run \`${rollback}\`.`
      : backup
      ? "To restore the files that were backed up all the same, add --partial."
      : `\`ssh-cli audit show ${call.id}\` says what it did.`,
    details: { dispatched: false },
  });
}

function nothingToUndo(message: string): Fault {
  return new Fault("not_undoable", message, { details: { dispatched: false } });
}

/** A call that changed nothing needs no connection. It passes the gate for a dry run's sake. */
async function withoutDialling(
  call: JournalCall,
  hosts: string[],
  input: RemoteInput,
  context: Context,
): Promise<Performed<Outcome>> {
  await using run = await Run.start(
    actionOf(call, []),
    await Targets.resolve({ ...input, hosts }, context),
  );
  for (const name of hosts) run.pass.record(name, { started: true });
  return { id: run.pass.id, max_concurrency: run.concurrency, notes: run.pass.notes, results: [] };
}

function restoreAll(
  call: JournalCall,
  kept: HostDetails[],
  targets: Targets,
): Promise<Performed<Outcome>> {
  const detailsFor = (host: Host) => kept.find(({ name }) => name === host.name)!;
  return perform<Outcome>(actionOf(call, kept), targets, {
    run: (session, host, signal) =>
      restore({ session, host, targets, signal }, call.id, detailsFor(host)),
    sessions: 1,
    brief: (outcome) => outcome,
  });
}

/** As for a rollback: the policy judges the paths, and neither a halt nor a budget stops it. */
function actionOf(call: JournalCall, kept: HostDetails[]): GatedAction {
  const paths = new Set(kept.flatMap(({ backup, changed = [] }) => [
    ...backup!.paths,
    ...changed.map(({ path }) => path),
  ]));
  return {
    operation: "undo",
    effects: [...paths].map((path): Effect => (
      { kind: "path", path, access: "write", recursive: false }
    )),
    elevation: kept.map(({ backup }) => backup!.elevation).find(Boolean),
    as: kept.length > 0 ? call.as : undefined,
    details: { undoes: call.id },
    recovery: true,
    preview: async () => (await import("./preview.ts")).undoPreview(call, kept),
  };
}

async function restore(
  { session, host, targets, signal }: OnHost,
  call_id: string,
  { backup, undoable_reason }: HostDetails,
): Promise<Attempt<Outcome>> {
  const { elevation, paths_sha256 } = backup!;
  const tag = newMarker();
  const place = placeOf(await slotOf(call_id, host.name), elevation !== undefined, tag);
  const timeout_ms = Math.max(host.timeout_ms, MIN_TIMEOUT_MS);
  const output = await shellOn(session, host, targets, signal).script(
    `${place}${UNDO_CALL}undo_call ${quote(paths_sha256)} 2>/dev/null`,
    { elevation, timeout_ms, inline: true, counts_as_sent: true },
  );
  const records = recordsOf(output, tag).slice(1);
  const paths = [...new Set(records.map(({ rest }) => rest))];
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  const named = paths.slice(0, MAX_NAMED).join(", ") + more;
  const failure = (
    state: Outcome["state"],
    code: ErrorCode,
    message: string,
    suggestion: string,
  ) => (
    { value: { state }, fault: new Fault(code, message, { suggestion }) }
  );
  switch (records[0]?.word) {
    case "undone":
      return { value: { state: "undone" } };
    case "repeated":
      return { value: { state: "already_undone" } };
    case "conflict":
      return {
        value: { state: "conflict", conflicts: paths },
        fault: new Fault("conflict", `${named} changed after the call, so nothing was restored`, {
          suggestion: "Undo the later calls first, newest first: `ssh-cli audit list --changes`.",
        }),
      };
    case "busy":
      return failure("failed", "conflict", "another undo of this call is running", "Wait for it.");
    case "gone":
    case "foreign":
      return failure(
        "not_undoable",
        "not_undoable",
        `${host.name} no longer has the backup of this call, as it was made`,
        `Backups go after ${KEEP_DAYS} days, or when room is needed. \`ssh-cli audit show ${call_id}\` has the diff.`,
      );
    default:
      return failure(
        "failed",
        "operation_failed",
        `could not restore ${named}`,
        undoable_reason
          ? `The content may be back all the same, so look before you repeat it. The call could not be undone in full: ${undoable_reason}. The backup is kept.`
          : "Check the free space and the permissions, then repeat the undo. The backup is kept.",
      );
  }
}
