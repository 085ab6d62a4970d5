/**
 * How an operation saves paths before it writes them. What changed, and whether it can be undone,
 * then reaches its result and the journal by itself.
 */
import type { Host } from "../../../schemas/host.ts";
import { concat, sha256 } from "../../base/bytes.ts";
import { unsent } from "../../base/fault.ts";
import type { AdmittedSession } from "../../gate/judged.ts";
import { LoginShell } from "../../gate/login_shell.ts";
import { type RunOptions, sessionsBesideBackup, shellOn, type Tried } from "../../gate/shell.ts";
import type { Targets } from "../../hosts/targets.ts";
import { newMarker } from "../../remote/script.ts";
import { ARE_GONE, word } from "../../remote/files.ts";
import { changedPaths, foreignEntries, lostOwner, showableAmong } from "./changes.ts";
import { backupFunctions, type BackupPlan, backupPrelude } from "./plan.ts";
import { recordsOf, slotOf, type Told } from "./script.ts";

export type { SavedPath } from "./script.ts";

/** The host that an operation is working on. */
export interface OnHost {
  session: AdmittedSession;
  host: Host;
  targets: Targets;
  signal: AbortSignal;
}

const NO_SHELL = "the host gives this account no usable shell";

/** How long a call that was interrupted waits to seal its backup. */
const SEAL_AFTER_ABORT_MS = 3000;
/** A short `--timeout` is meant for the command, and not for the copying around it. */
export const MIN_TIMEOUT_MS = 30_000;

/**
 * Like `Shell.script`, in one round trip, for a script that writes these paths. It has the functions of
 * `SAVE_PATHS`, starts at the login's home, and calls `back_up` just before it writes.
 */
export async function scriptWithBackup(
  on: OnHost,
  plan: Pick<BackupPlan, "paths" | "gap">,
  script: string,
  options: RunOptions = {},
): Promise<Uint8Array> {
  const backup = await Backup.of(on, { ...plan, elevation: options.elevation });
  // The first report comes while the script still holds its locks, and the second after a failure.
  const text = `${backup.functions}
(
${script}
status=$?; report_changes; exit $status
)
status=$?; report_changes; exit $status`;
  const { output, fault } = await shellOn(on.session, on.host, on.targets, on.signal)
    .tryScript(text, options);
  const records = recordsOf(output ?? new Uint8Array(), backup.tag);
  if (has(records, "saved") || has(records, "gap")) await backup.record(records);
  else if (!fault) on.session.changes = { changed: [], undoable: true };
  if (fault) throw fault;
  return concat(records.filter(({ word }) => word === "output").map(({ body }) => body));
}

/**
 * Does `work` between a backup and its seal. Without a backup the work is done all the same. It may
 * begin early, beside a backup that `stays`, and must change nothing until `saved` resolves.
 */
export async function withBackup<T>(
  on: OnHost,
  plan: BackupPlan,
  work: (saved: Promise<boolean>, backup: BackupAtWork) => Promise<T>,
): Promise<T> {
  const backup = await Backup.of(on, plan);
  const saved = await backup.prepare() ? backup.save() : Promise.resolve(false);
  const needsSeal = saved.catch(() => false);
  // A second sudo would try a wrong password a second time.
  if (!backup.stays || plan.elevation) await saved;
  try {
    return await work(saved, backup);
  } finally {
    if (await needsSeal) await backup.seal();
  }
}

/** What work may ask of its backup. */
export type BackupAtWork = Pick<Backup, "stays" | "foreign" | "sealOnceGone" | "carryOn">;

/** The backup of one call on one host. */
export class Backup {
  readonly tag: string = newMarker();
  /** Whether the shell that made the backup waits for further scripts, the last of them the seal. */
  stays = false;
  /** What the host told while it saved. */
  #saving: Told[] = [];
  /** What it told, if it sealed before the work had ended. */
  #early?: Promise<Told[] | undefined>;
  #lateGap?: string;

  private constructor(
    private readonly on: OnHost,
    private readonly plan: BackupPlan,
    private readonly slot: string,
  ) {}

  static async of(on: OnHost, plan: BackupPlan): Promise<Backup> {
    return new Backup(on, plan, await slotOf(on.session.pass.id, on.host.name));
  }

  /** Shell that defines `back_up` and `report_changes`. */
  get functions(): string {
    return backupFunctions(this.plan, this.slot, this.tag);
  }

  /** With `lists_owners`, the saved entries that would not come back as they are, once deleted. */
  get foreign(): string[] {
    return foreignEntries(this.#saving);
  }

  /**
   * Says whether the host has a shell to make a backup with. That shell will wait beside the work if
   * the server allows so many sessions. The backup and the seal then take one round trip each.
   */
  async prepare(): Promise<boolean> {
    const { session, host, targets, signal } = this.on;
    // A forced command would run once more for each script.
    const login = new LoginShell(session, host, targets, signal);
    const shell = await login.get();
    if (shell.is_costly) {
      return this.#without("the host had no usable shell; `health-check --relearn` asks again");
    }
    if (shell.fault || shell.kind === "none") return this.#without(NO_SHELL);
    const count = sessionsBesideBackup(this.plan.elevation);
    const [isRuledOut, hasRoom] = await Promise.all([
      login.isRuledOut(),
      session.call("sessions", { count }, {}, signal),
    ]).catch(unsent);
    if (isRuledOut) return this.#without(NO_SHELL);
    this.stays = hasRoom;
    return true;
  }

  /** Makes the backup, and says whether it did. Throws only where the work must not follow. */
  async save(): Promise<boolean> {
    const { session, signal } = this.on;
    const { output, fault } = await this.#run("back_up", signal);
    // Stopping it has ended every process of the connection.
    if (fault?.code === "ssh_timeout") this.stays = false;
    const records = this.#saving = recordsOf(output ?? new Uint8Array(), this.tag);
    // A second try at a wrong password could lock the account.
    if (signal.aborted || fault?.details.password_rejected) unsent(signal.reason ?? fault);
    if (has(records, "saved")) return true;
    if (output) {
      return this.#without(
        session.masker.text(said(records, "gap") ?? fault?.message ?? "its script failed"),
      );
    }
    if (this.plan.elevation) {
      return this.#without(`${this.plan.elevation} gives this account no shell`);
    }
    return this.#without(fault.code === "operation_failed" ? NO_SHELL : fault.message);
  }

  /** Seals the backup and records what changed. `gap` is a reason that the work itself gave. */
  async seal(gap?: string): Promise<void> {
    await this.record(await this.#early ?? await this.#report(), gap ?? this.#lateGap);
  }

  /**
   * Saves `seal` its round trip, for work that is over once these paths have been renamed or
   * removed. If they stay, nothing is sealed yet. A relative one starts where sessions do.
   */
  sealOnceGone(paths: string[]): void {
    if (!this.stays || !has(this.#saving, "saved")) return;
    const wait = `(cd "$began" && are_gone ${paths.map(word).join(" ")}) || exit 0\n`;
    this.#early ??= this.#report(ARE_GONE + wait)
      .then((records) => has(records, "reported") ? records : undefined);
  }

  /** For work that has more to do after all. Resolves once the shell is free for it. */
  async carryOn(): Promise<void> {
    if (await this.#early) this.#lateGap = "a file was written after its backup had been sealed";
  }

  /** Leaves the backup unsealed, for a person to restore from. */
  abandon(reason: string): void {
    const { session } = this.on;
    const folder = said(this.#saving, "saved") ?? `~/.ssh-cli-state/undo/${this.slot}`;
    const undoable_reason = session.masker.text(`${reason}; any old files are in ${folder}`);
    session.changes = { undoable: false, undoable_reason };
  }

  /** Gives the session what the host told. */
  async record(records: Told[], gap?: string): Promise<void> {
    const { session, host } = this.on;
    const { paths, elevation, calls_sudo } = this.plan;
    const [reported, hostGap] = [said(records, "reported"), said(records, "gap")];
    if (reported === undefined) {
      if (hostGap !== undefined) this.#without(session.masker.text(hostGap));
      else this.abandon("the call was cut off before it saw what had changed");
      return;
    }
    const named = paths.map(({ path }) => path);
    const mayShow = showableAmong(named, (path) => session.pass.mayRead(path, host));
    const changed = await changedPaths(records, session.masker, mayShow);
    const listed = records.filter(({ word }) => word === "change").length;
    const omitted = Number(reported) - listed;
    const owner = lostOwner(records);
    const reason = this.plan.gap ?? gap ?? hostGap ?? this.#failedCd(records) ??
      (owner && `only root can give a file back to its owner, ${owner}`);
    const kept = records.find(({ word }) => word === "kept");
    session.changes = {
      changed,
      ...omitted > 0 && { changed_omitted: omitted },
      undoable: !reason,
      ...reason && { undoable_reason: session.masker.text(reason) },
      backup: kept && {
        paths_sha256: await sha256(kept.body),
        paths: [
          ...new Set(
            paths.filter(({ glob }) => !glob).map(({ path }) => session.masker.text(path)),
          ),
        ],
        elevation: elevation ?? (calls_sudo ? "sudo" : undefined),
      },
    };
  }

  #without(reason: string): false {
    this.on.session.changes = { undoable: false, undoable_reason: `no backup was made: ${reason}` };
    return false;
  }

  #failedCd(records: Told[]): string | undefined {
    const entered = [...this.#saving, ...records].filter(({ word }) => word === "entered");
    const closed = this.plan.folders?.find((_, at) =>
      !entered.some(({ rest }) => rest === `${at}`)
    );
    return closed && `it could not enter ${closed.paths[0]}, and may have written where it stayed`;
  }

  async #report(first?: string): Promise<Told[]> {
    const { aborted } = this.on.signal;
    const signal = aborted ? AbortSignal.timeout(SEAL_AFTER_ABORT_MS) : this.on.signal;
    const answer = await this.#run("report_changes", signal, first).catch(() => undefined);
    return recordsOf(answer?.output ?? new Uint8Array(), this.tag);
  }

  #run(name: string, signal: AbortSignal, first = ""): Promise<Tried> {
    const { session, host, targets } = this.on;
    const script = `${backupPrelude(this.plan, this.functions, this.tag)}${first}part ${name}`;
    return shellOn(session, host, targets, signal).tryScript(script, {
      elevation: this.plan.elevation,
      optional: true,
      timeout_ms: Math.max(host.timeout_ms, MIN_TIMEOUT_MS),
      stays: this.stays,
      inline: true,
    });
  }
}

function has(records: Told[], wanted: string): boolean {
  return records.some(({ word }) => word === wanted);
}

function said(records: Told[], wanted: string): string | undefined {
  return records.find(({ word }) => word === wanted)?.rest;
}
