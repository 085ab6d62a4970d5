/** Runs a transfer on every host: the part that upload and download share. */
import type { Host } from "../../../../schemas/host.ts";
import type { Action, Effect } from "../../../../schemas/plan.ts";
import type { Direction, Ends } from "../../../../schemas/transfers.ts";
import { sleep } from "../../../base/abortable.ts";
import { KIB, MIB } from "../../../base/bytes.ts";
import type { Context } from "../../../base/context.ts";
import { Fault, unsent } from "../../../base/fault.ts";
import type { GatedAction } from "../../../gate/preview.ts";
import { type Attempt, type Performed, Run } from "../../../gate/run.ts";
import { elevationFor, sessionsBesideBackup, shellOn } from "../../../gate/shell.ts";
import type { Targets } from "../../../hosts/targets.ts";
import type { AdmittedSession } from "../../../gate/judged.ts";
import { answering } from "../../../ssh/files/shared/calls.ts";
import { channelsFor } from "../../../ssh/files/shared/channels.ts";
import type {
  CopyItems,
  CopyReport,
  CopySettings,
  FileHooks,
  ItemReport,
} from "../../../ssh/files/shared/messages.ts";
import { type Tally, tallyOf } from "../../../ssh/files/shared/tally.ts";
import type { BackupAtWork } from "../../undo/backup.ts";
import type { SavedPath } from "../../undo/script.ts";
import { leftOut } from "./documents.ts";
import { replacer } from "./upload_replace.ts";

/** The file data in flight to all hosts together. It covers 480 MB/s at a round trip of 50 ms. */
const IN_FLIGHT_BYTES = 24 * MIB;
/** How long a second connection may take to remove what the first one left. */
const SWEEP_MS = 5000;

/** A transfer that is checked and ready. */
export interface Prepared {
  direction: Direction;
  settings: CopySettings;
  action: GatedAction;
  what: CopyItems & { from_home: string[] };
  /** The sources as the caller typed them. */
  sources: string[];
  /** The faults of sources that are not in `what`, by their place in `sources`. */
  refused?: Map<number, Fault>;
  /** What a tree lost before it was sent. */
  omitted?: Tally;
  /** What to back up on each host first. */
  saved?: SavedPath[];
  /** Set when the transfer removes what its source lacks. */
  deletion?: {
    /** What that amounts to on a host where it could not be undone. */
    effects: Effect[];
    removes(path: string): boolean;
  };
  /** Throws if the sources must not be sent. It is slow, and so runs beside the first login. */
  check?(): Promise<void>;
  /** The paths to report for one source. `inside` says that the remote one was a folder. */
  ends(host: Host, source: number, inside?: boolean): Ends;
  /** The local side of one host's transfer. */
  open(host: Host): { methods(): object } & Partial<Disposable>;
}

/** What became of one host. `items` follows `sources`. */
export type Outcome = Omit<CopyReport, "dispatched" | "partials">;

/** Passes the gate, and copies. */
export async function runTransfer(
  prepared: Prepared,
  targets: Targets,
): Promise<Performed<Outcome>> {
  const { settings, what, action } = prepared;
  const { context, hosts } = targets;
  await using run = await Run.start(action, targets);
  const share = IN_FLIGHT_BYTES / Math.min(hosts.length, run.concurrency);
  const in_flight = Math.max(256 * KIB, Math.floor(share));
  const progress = meter(context, what.op === "upload" ? what.bytes * hosts.length : 0);
  const isFromHome = what.from_home.length > 0;
  // Those beyond the first SFTP channel, and one to find out where `~` is.
  const moreSessions = action.elevation
    ? 0
    : channelsFor(what, in_flight) - 1 + (isFromHome ? 1 : 0);
  // The check would hold up this thread, so it starts once the host is being dialled.
  const checked = prepared.check && sleep(0).then(prepared.check);
  checked?.catch(() => {});

  async function copy(
    session: AdmittedSession,
    host: Host,
    signal: AbortSignal,
    { backup, ready }: { backup?: BackupAtWork } & Pick<FileHooks, "ready"> = {},
  ): Promise<CopyReport> {
    const elevation = action.elevation &&
      await elevationFor(action.elevation, host, targets, session.judged.as);
    const local = prepared.open(host);
    const replace = replacer(
      shellOn(session, host, targets, signal),
      host,
      { elevation: action.elevation, stays: backup?.stays },
      session.signed_hashes,
    );
    const hooks: FileHooks = {
      local: answering(local.methods()),
      async replace(files) {
        await backup?.carryOn();
        return await replace(files);
      },
      ready,
      ending: (temporary) => backup?.sealOnceGone(temporary),
      progress,
      warn: context.warn,
    };
    const limits = { in_flight, idle_ms: host.timeout_ms };
    const request = { ...what, ...settings, ...limits, elevation };
    try {
      return await session.call("files", request, hooks, signal) as CopyReport;
    } finally {
      local[Symbol.dispose]?.();
    }
  }

  async function copyUndoably(
    session: AdmittedSession,
    host: Host,
    signal: AbortSignal,
  ): Promise<CopyReport> {
    const { saved: paths, deletion } = prepared;
    if (!paths) return await copy(session, host, signal);
    const { withBackup } = await import("../../undo/backup.ts");
    const home = isFromHome ? undefined : "start";
    const { elevation } = action;
    const plan = { paths, home, elevation, keeps_atime: true, lists_owners: !!deletion } as const;
    return await withBackup({ session, host, targets, signal }, plan, async (saved, backup) => {
      const allowed = saved.then(async (isSaved) => {
        if (deletion && (!isSaved || backup.foreign.some(deletion.removes))) {
          await run.pass.escalate(session, host, deletion.effects, signal);
        }
      });
      // SFTP starts and looks around while the backup is made, unless a timeout of that ends it too.
      const ready = () =>
        allowed.then(() => {
          if (!backup.stays) throw new Fault("channel_failed", "SFTP was stopped with the backup");
        });
      const early = backup.stays ? copy(session, host, signal, { backup, ready }) : undefined;
      await Promise.allSettled([early, allowed]);
      await allowed;
      return await (backup.stays ? early! : copy(session, host, signal));
    });
  }

  const results = await run.each<Outcome>(hosts, {
    async run(session, host, signal) {
      await checked?.catch(unsent);
      const report = await copyUndoably(session, host, signal);
      if (report.leftovers.length > 0) {
        await session[Symbol.asyncDispose]();
        report.leftovers = await sweep(run, host, report.leftovers, action);
      }
      for (const path of report.partials) {
        context.warn?.(`${path} is kept on ${host.name} for --resume`);
      }
      if (report.leftovers.length > 0) {
        context.warn?.(
          `temporary files may be left on ${host.name}, such as ${report.leftovers[0]}`,
        );
      }
      return attemptOf(report, prepared);
    },
    sessions: (prepared.saved ? sessionsBesideBackup(action.elevation) : 1) + moreSessions,
    brief: (outcome) => ({
      ...outcome,
      items: outcome.items.map((item) =>
        item.copied ? { ...item, copied: { ...item.copied, skipped: [] } } : item
      ),
    }),
  });
  await checked;
  return { id: run.pass.id, max_concurrency: run.concurrency, notes: run.pass.notes, results };
}

function meter({ progress }: Context, total: number): FileHooks["progress"] {
  let done = 0;
  return progress && ((more, found) => {
    progress({ unit: "bytes", done: done += more, total: total += found });
  });
}

/** Logs in again to remove temporary files, and gives those that stay. */
async function sweep(run: Run, host: Host, paths: string[], action: Action): Promise<string[]> {
  const idle_ms = Math.min(host.timeout_ms, SWEEP_MS);
  const signal = AbortSignal.timeout(idle_ms);
  try {
    await using session = await run.connect(host, signal);
    const elevation = action.elevation &&
      await elevationFor(action.elevation, host, run.targets, session.judged.as);
    return await session.call(
      "files",
      { op: "sweep", paths, idle_ms, elevation },
      {},
      signal,
    ) as string[];
  } catch {
    return paths;
  }
}

/** The host fails with its first failed item, unless one failed for a transient cause. */
function attemptOf(report: CopyReport, prepared: Prepared): Attempt<Outcome> {
  const { direction, sources, refused } = prepared;
  const { protocol, dispatched } = report;
  const leftovers = [...report.leftovers, ...report.partials];
  const sent = report.items.values();
  const items = sources.map((_, index): ItemReport => {
    const fault = refused?.get(index)?.toJSON();
    return fault ? { fault, duration_ms: 0 } : sent.next().value!;
  });
  const value = { protocol, items, leftovers };
  const faults = items.flatMap(({ fault }) => fault ?? []);
  if (faults.length === 0) {
    return { value, fault: leftOut(tallyOf(prepared.omitted ?? {}, items[0].copied!)) };
  }
  const first = faults.find(({ retryable }) => retryable) ?? faults[0];
  // The gate knows that a download only reads, and keeps its transient faults retryable.
  const isUnsent = direction === "upload" && !dispatched;
  const details = { ...isUnsent && { dispatched: false }, ...leftovers.length && { leftovers } };
  return { value, fault: Fault.from({ ...details, ...first }) };
}
