/** One operation: makes its calls under faults, and holds each answer against what happened. */
import { within } from "../../lib/base/abortable.ts";
import { MIN_TIMEOUT_MS } from "../../lib/ops/undo/backup.ts";
import { readJournal } from "../support/journal.ts";
import type { Answer, Call } from "./calls.ts";
import { checkClaim, checkEnvelope, checkJournal, isSuccess, rowOf } from "./claims.ts";
import { checkNotified } from "./endpoint.ts";
import { disturb, type Disturbance, drawFault } from "./faults.ts";
import { checkLitter, checkProcesses } from "./leftovers.ts";
import { HANG_MS, isDueToLoad, slowdown } from "./patience.ts";
import { Random } from "./random.ts";
import { checkHidden } from "./secrets.ts";
import type { Lane, SoakHost } from "./site.ts";
import { breaksSftp } from "./start_up.ts";
import { demand } from "./truth.ts";

/** A call, and how to tell what it did. */
export interface Step {
  args: string[];
  stdin?: Uint8Array;
  hosts: SoakHost[];
  /** About how many bytes it exchanges with each host. */
  traffic?: number;
  /** What it has done to a host so far. Throws if that is damage. */
  state(host?: SoakHost): string;
  /** Whether all of it has been done there. */
  isDone(host?: SoakHost): boolean;
  /** Checks the rest of what was said of a host. */
  verify?(row: Answer["json"], host: SoakHost): void;
  /** The `error_code`s that it may have with no fault. */
  mayFail?: string[];
  /** Whether doing it twice is as good as once, so that it may be `retryable` after it began. */
  repeatable?: boolean;
  /** Whether it has time limits of its own, which may outlast the keepalives of a frozen link. */
  patient?: boolean;
  /** Whether it goes on, with a warning, when the journal cannot be written. */
  urgent?: boolean;
  /** Whether nothing permits it, so that it must not touch a host. */
  forbidden?: boolean;
  /** The kinds of fault under which its right result is not known. */
  spare?: string[];
  /** Whether the trial's id is in its command or its paths, so that the report must show it. */
  named?: boolean;
  /** Whether a success must be `undoable` when nothing has disturbed it. */
  undoable?: boolean;
}

/** What all steps that reach no host have in common. */
export const LOCAL = { hosts: [], state: () => "", isDone: () => true };

export interface TrialOptions {
  /** Counts something for the summary. */
  count(group: string, name: string): void;
  /** How long a frozen link stays so. */
  freezeMs: number;
  /** Stands in for a product that misbehaves, and switches the faults off. */
  sabotage?(answer: Answer, step: Step): Promise<unknown> | void;
}

export class Trial {
  readonly random: Random;
  /** Each call with its fault and its answer, for the report of a violation. */
  readonly story: unknown[] = [];

  constructor(readonly id: string, readonly lane: Lane, private readonly options: TrialOptions) {
    this.random = new Random(id);
  }

  /** Makes a call as a careful agent would: again if it has a key, or was told that it may. */
  async persist(step: Step): Promise<Answer> {
    const keyed = this.random.chance(50);
    if (keyed) step = { ...step, args: [...step.args, "--idempotency-key", this.id] };
    let answer = await this.call(step);
    for (let left = 2; left > 0 && (keyed || answer.error?.retryable); left--) {
      const settled = answer.json && !answer.error;
      answer = await this.call(step, { calm: left === 1 || settled, repeat: true });
      if (settled) break;
    }
    return answer;
  }

  /** Makes one call, under a fault unless `calm`. A `repeat` may meet an earlier call's failure. */
  async call(step: Step, { calm = false, repeat = false } = {}): Promise<Answer> {
    const { id, lane, options: { count, sabotage } } = this;
    const agent = `${id}-${this.story.length}`;
    const fault = drawFault(new Random(agent), step.hosts, step.traffic ?? 0);
    if (calm || sabotage || step.spare?.includes(fault.kind)) {
      Object.assign(fault, { kind: "none", process: false });
    }
    const impatient = /stall|freeze/.test(fault.kind) && !step.args.includes("--timeout");
    const args = [...step.args, ...impatient ? ["--timeout", "1500"] : []];
    const places = step.hosts.length > 0 ? step.hosts : [undefined];
    const before = places.map((host) => step.state(host));
    const { answer, kind, took_ms } = await this.#make(
      { args, stdin: step.stdin, agent },
      fault,
      step,
    );
    await sabotage?.(answer, step);

    checkEnvelope(answer, kind);
    checkHidden(JSON.stringify(answer), "the answer");
    checkNotified(lane.endpoint, answer);
    for (const left of await checkProcesses(lane, answer)) count("left", left);
    const entry = readJournal({ limit: 8 }, { config_dir: lane.store })
      .find((item) => item.kind === "call" && item.agent === agent);
    const isRecorded = !(kind === "local_disk" && /^warning: /m.test(answer.stderr));
    for (const [at, host] of places.entries()) {
      const row = rowOf(answer, host);
      const untouched = step.state(host) === before[at];
      const facts = { untouched, done: step.isDone(host), name: host?.name ?? "the store" };
      if (step.named) {
        lane.deeds.push({ id, ...facts, sure: isSuccess(row) && !untouched && isRecorded });
      }
      demand(!step.forbidden || untouched, "unjudged", `${facts.name} changed without permission`);
      if (row && host) step.verify?.(row, host);
      if (row) checkClaim(row, step, facts);
      if (host && (entry || isRecorded || !step.urgent)) checkJournal(entry, row, facts);
      const code = row?.error_code;
      const disturbed = (kind !== "none" && kind !== "clock") || impatient || repeat;
      // On a busy machine the scripts of a backup may run out of time.
      if (step.undoable && isSuccess(row) && !disturbed && took_ms < MIN_TIMEOUT_MS) {
        demand(row.undoable, "inexact", `${facts.name} has no backup, with nothing wrong`);
      }
      if (!code || disturbed || step.mayFail?.includes(code)) continue;
      if (untouched && breaksSftp(host, row.error ?? row.message)) continue;
      demand(
        isDueToLoad(code, took_ms),
        "failed",
        `${facts.name} failed with nothing wrong: ${code}`,
      );
      count("load", "timed_out");
    }
    for (const left of checkLitter(lane, answer, fault.kind)) count("left", left);
    return answer;
  }

  /** Gives the answer, and the kind of fault that struck. */
  async #make(call: Call, fault: Disturbance, { hosts, patient }: Step) {
    const { lane, options: { count, freezeMs } } = this;
    const { kind, after, process, host } = fault;
    const told = { args: call.args, fault: kind, after, process, on: host?.name, answer: {} };
    this.story.push(told);

    const begun = performance.now();
    const limit = patient && kind === "freeze" ? 2 * HANG_MS : HANG_MS;
    const running = disturb(lane, call, fault, freezeMs);
    const timely = await within(limit, running);
    const ended = timely ?? await within(limit * (slowdown() - 1), running);
    demand(ended, "hang", "the call did not end");
    const { answer, struck } = ended!;
    told.answer = answer;
    if (!timely) count("load", "slow");
    count("calls", process ? "installed" : "in_process");
    if (hosts.some(({ proxy }) => proxy)) count("conditions", "proxy");
    if (hosts.some(({ startUp }) => startUp)) count("conditions", "start_up_file");
    if (lane.clock.offset !== 0) count("conditions", "wrong_clock");
    count("faults", struck ? kind : "none");
    count("answers", answer.error?.error_code ?? (answer.json ? "ok" : "unheard"));
    return { answer, kind: struck ? kind : "none", took_ms: performance.now() - begun };
  }
}
