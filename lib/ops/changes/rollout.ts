/** A change that has passed the gate: takes its hosts in turn, and keeps its record. */
import type { ChangeHost, ChangeResult } from "../../../schemas/changes.ts";
import type { Host } from "../../../schemas/host.ts";
import type { Action } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { failureOf } from "../../gate/documents.ts";
import { recordId } from "../../gate/idempotency.ts";
import { Run } from "../../gate/run.ts";
import { knownSecrets } from "../../gate/sealed.ts";
import type { Targets } from "../../hosts/targets.ts";
import { isRunning, lockChange } from "./locks.ts";
import { type ChangeHead, ChangeLog } from "./log.ts";
import { notifyFailure } from "./notice.ts";
import { timeboxOf } from "./declared.ts";
import type { Prepared } from "./prepare.ts";
import type { HostStatus } from "./progress.ts";
import { changedSince, findRecord } from "./record.ts";
import { hasFailed, isTouched, isUnsettled } from "./states.ts";
import { summarize } from "./summary.ts";
import { Visit } from "./visit.ts";

/** What to do on each host of one wave. */
interface Round {
  label: string;
  work(visit: Visit): Promise<void>;
  /** Whether a host that ends like this has given what was asked of it. */
  succeeded(status: HostStatus): boolean;
}

/** One call's work on a change. No other process has the change or its hosts meanwhile. */
export class Rollout implements AsyncDisposable {
  #done = 0;
  readonly #visited = new Set<string>();

  private constructor(
    readonly log: ChangeLog,
    private readonly run: Run,
    private readonly context: Context,
    private readonly held: AsyncDisposable,
  ) {}

  /** Locks the hosts and passes the gate. `head` begins the record if there is none yet. */
  static async start(
    action: Action,
    targets: Targets,
    id: string,
    head: ChangeHead,
    context: Context,
  ): Promise<Rollout> {
    await using held = new AsyncDisposableStack();
    const names = new Set(targets.hosts.map(({ name }) => name));
    const hosts = head.hosts.filter(({ name }) => names.has(name) && action.effects.length > 0);
    // A conflict should spend no approval, but a dry run must leave nothing behind.
    const lock = () =>
      lockChange(id, hosts, context).catch((cause) => {
        const { code, message } = toFault(cause);
        // The host's own lock still keeps two scripts apart.
        if (!action.recovery || code === "conflict" || isRunning(id, context)) throw cause;
        return void context.warn?.(`not locked: ${message}`);
      });
    if (!context.inspect) held.use(await lock());
    const run = held.use(await Run.start(action, targets));
    if (context.inspect) held.use(await lock());
    const key = targets.input.idempotency_key;
    if (run.pass.replayed.size > 0 && key !== undefined && await recordId(key, context) !== id) {
      throw new Fault("conflict", "another call with this idempotency key has just ended", {
        suggestion: "Repeat the call to get its result.",
      });
    }
    const log = await findRecord(id, context) ??
      await ChangeLog.create(id, head, await knownSecrets(context, targets.input), context);
    if (log.head.plan_hash !== head.plan_hash) throw changedSince(id);
    return new Rollout(log, run, context, held.move());
  }

  /** Goes on wave by wave, until one has a host that is not verified. */
  async advance(event: ChangeResult["event"], prepared: Prepared): Promise<ChangeResult> {
    const { log } = this;
    const deadline = performance.now() + timeboxOf(log.head.change);
    const failed = () => log.hosts.values().some(hasFailed);
    const failedBefore = failed();
    const waves = log.withdrawn ? [] : this.#waves(() => true);
    for (const [at, wave] of waves.entries()) {
      const mayBegin = !failed();
      const due = wave.filter(({ name }) => {
        const host = log.hosts.get(name)!;
        return isUnsettled(host) || (mayBegin && host.state === "pending");
      });
      this.#done += wave.length - due.length;
      await this.#visit(due, {
        label: at === 0 ? "canary" : `wave ${at + 1} of ${waves.length}`,
        work: (visit) => visit.advance(prepared, mayBegin, deadline),
        succeeded: ({ state }) => state === "verified",
      });
      if (wave.some(({ name }) => log.hosts.get(name)!.state !== "verified")) break;
    }
    const result = this.#result(event, "applied");
    const [halted] = await Promise.all([
      failed() && !failedBefore && this.#haltOnSecondFailure(),
      !result.ok && !log.withdrawn && notifyFailure(result, this.context),
    ]);
    return { ...result, ...(halted && { halted }) };
  }

  /** Rolls back every host that was touched, the last wave first, whatever becomes of the others. */
  async rollBack(skipped: ChangeHost[]): Promise<ChangeResult> {
    this.log.note([{ withdrawn: true }, ...skipped.map((host) => ({ host }))], this.context);
    for (const wave of this.#waves(isTouched).reverse()) {
      await this.#visit(wave, {
        label: "rollback",
        work: (visit) => visit.rollBack("asked"),
        succeeded: (status) => !isTouched(status),
      });
    }
    return this.#result("change-rollback", "rolled_back");
  }

  /** Asks the hosts whose outcome is not known yet. */
  async look(skipped: ChangeHost[]): Promise<ChangeResult> {
    this.log.note(skipped.map((host) => ({ host })), this.context);
    const round = { label: "status", work: (visit: Visit) => visit.look(), succeeded: () => true };
    await this.#visit(this.#waves(isUnsettled).flat(), round);
    return { ...this.#result("change-status", "applied"), ok: true };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _held = this.held;
    // The journal reads a host with no record as one whose outcome is unknown.
    const { targets, pass } = this.run;
    const fault = new Fault("not_attempted", "not attempted in this call").toJSON();
    for (const { name } of targets.hosts) {
      if (this.#visited.has(name) || pass.replayed.has(name)) continue;
      pass.record(name, { started: false, fault });
    }
  }

  #waves(wanted: (host: ChangeHost) => boolean): Host[][] {
    const hosts = this.run.targets.hosts.filter(({ name }) => wanted(this.log.hosts.get(name)!));
    return [...Map.groupBy(hosts, ({ name }) => this.log.hosts.get(name)!.wave).values()];
  }

  async #visit(hosts: Host[], { label, work, succeeded }: Round): Promise<void> {
    const { log, run } = this;
    const before = new Map(hosts.map(({ name }) => [name, log.hosts.get(name)!]));
    // A failure to reach a host is forgotten at the next try; a failure of the change never is.
    const known = ({ name }: Host): HostStatus => {
      const { name: _, wave: __, ...status } = before.get(name)!;
      const { state, verify, conflicts, in_the_way, displaced, side_effects } = status;
      const facts = { state, verify, conflicts, in_the_way, displaced, side_effects };
      return hasFailed(status) ? status : facts;
    };
    const total = run.targets.hosts.length;
    const show = () => this.context.progress?.({ unit: "hosts", done: this.#done, total, label });
    if (!run.pass.read_only && !this.#markUnknown([...before.values()])) return;
    for (const { name } of hosts) this.#visited.add(name);
    show();
    const results = await run.each<HostStatus>(hosts, {
      run: async (session, host, signal) => {
        const visit = new Visit(log, run, session, host, signal, known(host));
        const thrown = await work(visit).then(() => undefined, toFault);
        const { status } = visit;
        this.#done++;
        show();
        const own = succeeded(status) ? undefined : faultOf(status);
        return { value: status, fault: thrown ?? own };
      },
      sessions: 1,
      has_begun: ({ name }) => before.get(name)!.state !== "pending",
      brief: ({ output: _, ...status }) => status,
    });
    log.note(
      results.map(({ host, value, fault, notes }) => {
        const { name, wave } = before.get(host.name)!;
        const status = (notes.replayed ? undefined : value) ?? known(host);
        const failure = status.error_code ? undefined : failureOf(fault);
        return { host: { name, wave, ...status, ...failure, ...notes } };
      }),
      this.context,
    );
  }

  /** From here a crash leaves these hosts unknown. Unless the record says so, none goes forward. */
  #markUnknown(hosts: ChangeHost[]): boolean {
    try {
      this.log.update(hosts.map((host) => ({ ...host, state: "unknown" })));
      return true;
    } catch (cause) {
      if (this.log.withdrawn) return true;
      const failure = failureOf(toFault(cause));
      const failed = hosts.map((host) => hasFailed(host) ? host : { ...host, ...failure });
      this.log.note(failed.map((host) => ({ host })), {});
      return false;
    }
  }

  #result(event: ChangeResult["event"], goal: ChangeResult["state"]): ChangeResult {
    const summary = summarize(this.log, false);
    for (const host of summary.results) {
      if (this.run.pass.replayed.has(host.name)) host.replayed = true;
    }
    const failed = goal === "applied" && summary.results.some(hasFailed);
    return {
      ok: summary.state === goal,
      event,
      ...summary,
      ...(failed && { stop_reason: "VALIDATION_FAILED" as const }),
      ...this.run.pass.notes,
    };
  }

  async #haltOnSecondFailure(): Promise<boolean> {
    const { log: { id }, context } = this;
    const failed = (log: ChangeLog) => log.hosts.values().some(hasFailed);
    // A change that passed everywhere separates two failures, even if it was rolled back later.
    const previous = ChangeLog.all(context)
      .findLast((log) => log.id !== id && (failed(log) || log.passed.size === log.hosts.size));
    if (!previous || !failed(previous)) return false;
    const { halt } = await import("../../gate/halt.ts");
    const reason = `two changes in a row failed: ${previous.id}, ${id}`;
    return await halt({ reason }, context).then(({ stored }) => stored ?? true, (cause) => {
      context.warn?.(`not halted: ${toFault(cause).message}`);
      return false;
    });
  }
}

/** Why a host did not give what was asked of it, for the journal. */
function faultOf({ state, error_code, error }: HostStatus): Fault {
  if (error_code) return new Fault(error_code, error!);
  return state === "pending"
    ? new Fault("not_attempted", "not attempted: another host failed", {
      details: { dispatched: false },
    })
    : new Fault("outcome_unknown", `the host's state is ${state}`);
}
