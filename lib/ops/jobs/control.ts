/** Starts, stops and restarts jobs. */
import type { Job, JobProgress, JobResult } from "../../../schemas/jobs.ts";
import type { Action } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import { workspaceOrCwd } from "../../store/workspace.ts";
import { checkCommand, checkLength } from "../exec/commands.ts";
import type { Shell } from "../../gate/shell.ts";
import { Fault, toFault, unsent } from "../../base/fault.ts";
import { probeCapacity, requireCapacity } from "../health/probe.ts";
import { endpointKey } from "../../base/endpoint.ts";
import { mask } from "../../base/masking/records.ts";
import { exact, keep, knownSecrets } from "../../gate/sealed.ts";
import { undoable } from "../../gate/preview.ts";
import { markDispatched } from "../../gate/run.ts";
import { Targets } from "../../hosts/targets.ts";
import { saveForJob } from "../undo/commands.ts";
import { act, type JobOptions, type JobRef, locate } from "./call.ts";
import { isOld, isOpen, type JobRecord, readJobs, removeJob, writeJob } from "./records.ts";
import { recordId } from "../../gate/idempotency.ts";
import { asOwner, forgetOld, launch, needsSudo, portTaken, refresh, terminate } from "./host.ts";

/** What to start, and where. */
export interface JobStartInput extends JobOptions {
  /** The host. */
  vps: string;
  /** A command for `sh`. */
  command: string;
  /** Runs it as root. */
  sudo?: boolean;
  /** A TCP port that the job needs. It does not start if that is leased or in use. */
  port?: number;
  /** The caller's own words. */
  description?: string;
}

const UNDOING = "the files that a job is known to write are saved, but only to be restored by hand";

const UNSEEN: JobProgress = { state: "unknown", exit_code: null, stop_source: null, pid: null };

/**
 * Starts a command that outlives this call and its connection.
 *
 * @example Usage
 * ```ts ignore
 * const { job_id } = await jobStart({ vps: "web1", command: "gzip -k logs/app.log" }, context);
 * equal((await jobWait({ job_id }, context)).exit_code, 0);
 * ```
 */
export async function jobStart(input: JobStartInput, context: Context = {}): Promise<JobResult> {
  const { command, as, port = null, description } = input;
  const sudo = input.sudo === true || as !== undefined;
  checkCommand(command);
  if (port !== null && !(Number.isInteger(port) && port >= 1 && port <= 65535)) {
    throw new Fault("invalid_argument", "port must be from 1 to 65535");
  }
  const targets = await Targets.resolve(input, context);
  const [host] = targets.hosts;
  checkLength(command, [host]);
  const job_id = await recordId(input.idempotency_key, context);
  const now = new Date().toISOString();
  const own = await Promise.all(
    (["password", "sudo_password"] as const).map((field) => targets.secret(host, field)),
  );
  const known = [...own.filter((it) => it !== undefined), ...await knownSecrets(context, input)];
  const hide = (text: string) => mask(text, known);
  const job: Job = {
    job_id,
    vps: host.name,
    command: hide(command),
    sudo,
    ...as !== undefined && { as },
    port,
    owner: context.agent ?? host.username,
    workspace: workspaceOrCwd(context),
    description: description && hide(description),
    started_at: now,
    updated_at: now,
    ...UNSEEN,
  };
  const place = { endpoint: endpointKey(host), user: host.username };
  const record: JobRecord = { job, command: job.command, ...place };
  const preview = () => ({ undo: undoable(UNDOING) });
  const action = { ...startAction(job, command), record_id: job_id, preview };
  return await act("job-start", action, record, targets, async (shell, on) => {
    await checkRoom(shell, record, context);
    await saveForJob(on, { ...action, elevation: asOwner(job).elevation });
    record.sealed = (await keep(command, known, context).catch(unsent)).sealed;
    recordStart(record, context);
    try {
      return await launch(shell, job, command);
    } catch (cause) {
      const fault = toFault(cause);
      const mayHaveStarted = fault.code !== "conflict" && fault.details.dispatched !== false;
      if (mayHaveStarted) throw fault.with({ job_id });
      removeJob(job_id, context);
      unsent(fault);
    }
  });
}

/**
 * Stops a job and all that it started. Neither a halt nor a budget stands in the way.
 *
 * @example Usage
 * ```ts ignore
 * const { job_id } = await jobStart({ vps: "web1", command: "sleep 60" }, context);
 * equal((await jobStop({ job_id }, context)).state, "stopped");
 * ```
 */
export async function jobStop(input: JobRef, context: Context = {}): Promise<JobResult> {
  const { record, targets } = await locate(input, context);
  const action: Omit<Action, "operation"> = {
    effects: [{ kind: "fixed", class: "write", code: "job_stop", summary: "stops a job" }],
    elevation: elevationToStop(record, targets),
    details: { job_id: input.job_id },
    recovery: true,
  };
  return await act(
    "job-stop",
    action,
    record,
    targets,
    (shell) => stop(shell, record, targets, "stop"),
  );
}

/**
 * Stops a job if it runs, and starts its command again, with the same id and log.
 *
 * @example Usage
 * ```ts ignore
 * const { job_id } = await jobStart({ vps: "web1", command: "sleep 60" }, context);
 * equal((await jobRestart({ job_id }, context)).state, "running");
 * await jobStop({ job_id }, context);
 * ```
 */
export async function jobRestart(input: JobRef, context: Context = {}): Promise<JobResult> {
  const { record, targets } = await locate(input, context);
  const kept = { shown: record.command, sealed: record.sealed };
  const command = await exact(kept, `the command of the job ${input.job_id}`, context);
  const action = startAction(record.job, command);
  action.elevation = elevationToStop(record, targets);
  action.details = { ...action.details, job_id: input.job_id };
  return await act("job-restart", action, record, targets, async (shell) => {
    await checkRoom(shell, record, context);
    recordStart(record, context);
    await stop(shell, record, targets, "restart");
    record.job = { ...record.job, ...UNSEEN, started_at: new Date().toISOString() };
    return await launch(shell, record.job, command).catch(markDispatched);
  });
}

/** Records a job before it starts, so that it can be found and stopped if the call is cut off. */
function recordStart(record: JobRecord, context: Context): void {
  try {
    writeJob({ ...record, job: { ...record.job, ...UNSEEN } }, context);
  } catch (cause) {
    unsent(cause);
  }
}

/** A name that now leads to another machine must not make a job that runs on seem to have ended. */
async function stop(
  shell: Shell,
  record: JobRecord,
  { hosts: [host] }: Targets,
  source: "stop" | "restart",
): Promise<JobProgress> {
  const seen = await terminate(shell, record, source);
  const { job: { vps }, endpoint, user } = record;
  const moved = endpointKey(host) !== endpoint || host.username !== user;
  if (!moved || seen.state !== "unknown" || !isOpen(record.job)) return seen;
  throw new Fault(
    "conflict",
    `the job began on ${user}@${endpoint}, where ${vps} no longer leads`,
    {
      suggestion: "Put the host's address and user back, or stop the job by hand.",
      details: { dispatched: false },
    },
  );
}

function startAction({ sudo, port, description }: Job, command: string): Omit<Action, "operation"> {
  return {
    effects: [
      { kind: "command", command },
      { kind: "fixed", class: "write", code: "job", summary: "leaves a process running" },
    ],
    elevation: sudo ? "sudo" : undefined,
    description,
    details: port === null ? undefined : { port },
  };
}

function elevationToStop(record: JobRecord, { hosts: [host] }: Targets): "sudo" | undefined {
  return record.job.sudo || (needsSudo(record) && !host.disable_sudo) ? "sudo" : undefined;
}

/** Also forgets the jobs that ended long ago, and asks about those that nobody has asked about. */
async function checkRoom(shell: Shell, mine: JobRecord, context: Context): Promise<void> {
  const { job } = mine;
  const unpolled: JobRecord[] = [];
  const others = readJobs(context).filter((other) => other.job.job_id !== job.job_id);
  for (const record of others) {
    const { job: other, endpoint, user } = record;
    if (endpoint !== mine.endpoint || !isOpen(other)) continue;
    if (other.sudo === job.sudo && other.as === job.as && user === mine.user) {
      if (isOld(other)) unpolled.push(record);
    } else if (other.state === "running" && job.port !== null && other.port === job.port) {
      // The host sees only the leases of one account at a time.
      unsent(portTaken(job, other.job_id));
    }
  }
  if (unpolled.length > 0) await refresh(shell, unpolled, context).catch(unsent);
  await forgetOld(shell, others, context).catch(unsent);
  requireCapacity(await probeCapacity(shell, [], asOwner(job)).catch(unsent), job.vps);
}
