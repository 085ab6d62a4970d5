/** What a change does on one host, over one connection. */
import type { Host } from "../../../schemas/host.ts";
import { sleep } from "../../base/abortable.ts";
import { type RunOptions, shellOn } from "../../gate/shell.ts";
import { Fault, toFault, unsent } from "../../base/fault.ts";
import { probeCapacity, requireCapacity } from "../health/probe.ts";
import { failureOf } from "../../gate/documents.ts";
import { markDispatched, type Run } from "../../gate/run.ts";
import type { AdmittedSession } from "../../gate/judged.ts";
import { newMarker } from "../../remote/script.ts";
import { recordsOf, type Told } from "../undo/script.ts";
import { changesOf, comparedPaths } from "./changed.ts";
import { hostTaken } from "./locks.ts";
import type { ChangeLog } from "./log.ts";
import { accountOf, folderWords, timeboxOf } from "./declared.ts";
import type { Prepared } from "./prepare.ts";
import { type HostStatus, pausedAt, readProgress, wasCutOff } from "./progress.ts";
import { type Cause, hostScript, type Phase } from "./script.ts";
import { Payload } from "./writes/payload.ts";
import { type Batch, toBatch } from "./writes/shell.ts";
import { planWrites, type Write } from "./writes/writes.ts";

/** A daemon that was told to reload may answer with its old settings for a moment. */
const RELOAD_MS = 500;
/** What a host gets beyond its own limits, for backing up, stopping a step and restoring. */
const SLACK_MS = 30_000;
const OUTPUT_CHARS = 2000;

/** One host of a change, and an open session on it. */
export class Visit {
  /** The last that is known of the host, whatever is thrown. */
  status: HostStatus;
  readonly #elevation?: "sudo";
  /** The step before which the host waits for us. */
  #paused?: number;
  readonly #tag = newMarker();
  /** The paths that the host compares with its backup, and what it told of them. */
  readonly #comparison = { compared: new Set<string>(), told: [] as Told[] };

  constructor(
    private readonly log: ChangeLog,
    private readonly run: Run,
    private readonly session: AdmittedSession,
    private readonly host: Host,
    private readonly signal: AbortSignal,
    known: HostStatus,
  ) {
    this.status = known;
    this.#elevation = accountOf(log.head.change).elevation;
  }

  /** Asks the host where it stands. */
  async look(): Promise<void> {
    await this.#send({ name: "report" });
  }

  /** Takes the host to the end of the change. Unless `mayBegin`, only if it was begun. */
  async advance(prepared: Prepared, mayBegin: boolean, deadline: number): Promise<void> {
    if (this.status.state !== "pending") await this.look();
    const { head: { change }, sources } = prepared;
    if (this.status.state !== "pending" && !this.#paused) {
      this.#comparison.compared = comparedPaths(change, Infinity);
      await this.#forward(deadline);
    }
    const fresh = this.status.state === "pending";
    if (fresh && !mayBegin) return;
    if (fresh) await this.#checkRoom(deadline);
    const taken = new Map<number, Write>();
    const start = fresh ? 1 : this.#paused;
    if (start) this.#comparison.compared = comparedPaths(change, start);
    for (let first = start; first; first = this.#paused) {
      const writes = await this.#plan(prepared, first, deadline);
      if (!writes) return;
      for (const write of writes) taken.set(write.step.number, write);
      await this.#forward(deadline, first, await toBatch(writes, { change, sources }, first > 1));
    }
    if (this.status.state === "unconfirmed") await this.#confirm();
    if (this.status.state !== "verified") return;
    const { session, host } = this;
    session.changes = await changesOf([...taken.values()], this.#comparison, session, host);
  }

  /** Rolls the host back, stopping any step that still runs. */
  async rollBack(cause: Cause): Promise<void> {
    const known = this.status;
    // A run that is already rolling back gets one timebox to finish, and this one another.
    await this.#send({ name: `roll_back ${cause}` }, {
      timeout_ms: 2 * timeboxOf(this.log.head.change) + SLACK_MS,
    });
    if (this.status.state === "pending" && known.state === "verified") this.status = known;
    if (this.status.state !== "verified") return;
    throw new Fault("not_found", `${this.host.name} no longer has the backup of this change`, {
      suggestion: "Undo it with a new change.",
    });
  }

  /** Works out the writes. If one cannot be done, a host that has begun is rolled back. */
  async #plan(
    { head: { change }, sources }: Prepared,
    first: number,
    deadline: number,
  ): Promise<Write[] | undefined> {
    const { session, host, signal } = this;
    const place = {
      shell: shellOn(session, host, this.run.targets, signal),
      host,
      masker: session.masker,
    };
    const timeout_ms = Math.max(SLACK_MS, Math.ceil(deadline - performance.now()));
    const writes = await planWrites(place, { change, sources }, { first, timeout_ms, stays: true })
      .catch((cause) => this.#paused ? Promise.reject(cause) : unsent(cause));
    const { step, fault } = writes.find(({ fault, uncertain }) => fault && !uncertain) ?? {};
    if (!step || !fault) return writes;
    const [error, { suggestion }] = [`step ${step.number}: ${fault.message}`, fault];
    if (!this.#paused) unsent(new Fault(fault.code, error, { suggestion }));
    await this.rollBack("paused");
    if (this.status.state === "rolled_back") Object.assign(this.status, { error, suggestion });
  }

  async #forward(deadline: number, first?: number, batch?: Batch): Promise<void> {
    const payload = new Payload(batch?.payload ?? []);
    const remaining_ms = Math.max(1000, Math.ceil(deadline - performance.now()));
    // The host keeps the timebox itself, and then gets another to roll back in.
    const timeout_ms = remaining_ms + timeboxOf(this.log.head.change) + SLACK_MS;
    try {
      const { compared } = this.#comparison;
      const phase: Phase = {
        name: "forward",
        first,
        batch,
        remaining_ms,
        compared,
        tag: this.#tag,
      };
      await this.#send(phase, { more_input: () => payload.next(), timeout_ms });
    } catch (cause) {
      if (this.signal.aborted) throw cause;
      if (performance.now() < deadline) {
        await this.look().catch(() => {});
        throw payload.fault ?? cause;
      }
      await this.rollBack("timebox").catch(markDispatched);
    }
  }

  async #checkRoom(deadline: number): Promise<void> {
    const shell = shellOn(this.session, this.host, this.run.targets, this.signal);
    const folders = folderWords(this.log.head.change);
    try {
      const capacity = await probeCapacity(shell, folders, {
        elevation: this.#elevation,
        stays: true,
        inline: true,
      });
      requireCapacity(capacity, this.host.name);
      this.run.pass.check();
      if (performance.now() >= deadline) throw new Fault("not_attempted", "the timebox ran out");
    } catch (cause) {
      unsent(cause);
    }
  }

  /** Proves with a new connection that the change has not locked us out. */
  async #confirm(): Promise<void> {
    const until = performance.now() + this.log.head.confirm_ms! / 2;
    let fault: Fault;
    do {
      await sleep(RELOAD_MS);
      try {
        await using fresh = await this.run.connect(this.host, this.signal);
        return await this.#send({ name: "confirm" }, {}, fresh);
      } catch (cause) {
        this.signal.throwIfAborted();
        fault = toFault(cause);
      }
    } while (fault.retryable && performance.now() < until);
    const message = `a fresh login failed after the change: ${fault.message}`;
    try {
      await this.rollBack("login");
      if (this.status.state === "rolled_back") this.status.error = message;
    } catch {
      const suggestion = "The host's timer undoes the change. See `ssh-cli change status` then.";
      Object.assign(
        this.status,
        failureOf(new Fault("validation_failed", message, { suggestion })),
      );
    }
  }

  async #send(
    phase: Phase,
    options: RunOptions = {},
    session = this.session,
  ): Promise<void> {
    const { log, host, status: known } = this;
    const shell = shellOn(session, host, this.run.targets, this.signal);
    const script = hostScript(log, host.name, phase, shell.invocation);
    const mayChange = phase.name !== "report" && phase.name !== "confirm";
    this.#paused = undefined;
    if (mayChange) this.status = { ...known, state: "unknown" };
    const answer = await shell.script(script, { elevation: this.#elevation, ...options })
      .catch((cause) => {
        if (toFault(cause).details.dispatched === false) this.status = known;
        throw cause;
      });
    const [{ body }, ...told] = recordsOf(answer, this.#tag);
    if (told.length > 0) this.#comparison.told = told;
    const text = new TextDecoder().decode(body);
    const refusal = refusalIn(text, host.name);
    this.status = refusal ? known : readProgress(text, log);
    if (refusal) throw refusal;
    this.#paused = pausedAt(text);
    // The host keeps more, so that a secret is masked even where this cut falls inside it.
    const { output } = this.status;
    if (output) {
      const masked = session.masker.text(output, { broke_off: wasCutOff(text) });
      this.status.output = masked.slice(-OUTPUT_CHARS).toWellFormed();
    }
  }
}

/** Why a host's script would not begin. */
function refusalIn(text: string, name: string): Fault | undefined {
  const other = text.match(/^held (\S+)/)?.[1];
  if (other) return hostTaken(name, other);
  if (!text.startsWith("foreign\n")) return undefined;
  return new Fault("conflict", `${name} has another plan under this change's id`, {
    suggestion: "If the change's record was edited, put it back. Otherwise apply it anew.",
    details: { dispatched: false },
  });
}
