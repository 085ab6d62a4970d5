/** What is done to a job on its host, over one connection. */
import type { Job, JobProgress } from "../../../schemas/jobs.ts";
import type { Context } from "../../base/context.ts";
import { tryOrWarn } from "../../base/warn.ts";
import type { RunOptions, Shell } from "../../gate/shell.ts";
import { Fault } from "../../base/fault.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { isExpired, isOld, type JobRecord, removeJob, writeJob } from "./records.ts";
import { readState, startScript, statusScript, stopScript, sweepScript } from "./script.ts";

/** How a job's scripts are run. */
export function asOwner({ sudo }: Job): RunOptions {
  return sudo ? { elevation: "sudo" } : {};
}

/** Whether some of a job's processes may be root's. */
export function needsSudo({ job, command }: JobRecord): boolean {
  return job.sudo || /\b(sudo|doas)\b/.test(command);
}

/** Starts the job. Throws `conflict`, having started nothing, when its port is taken. */
export async function launch(shell: Shell, job: Job, command: string): Promise<JobProgress> {
  const text = await ask(shell, startScript(job, shell.invocation(command)), asOwner(job));
  const [answer, other] = text.split("\n")[0].split(" ");
  if (answer === "started") return readState(text, job);
  throw portTaken(job, answer === "leased" ? other : undefined);
}

/** Stops the job with all that it started. Throws if any of that survives. */
export async function terminate(
  shell: Shell,
  record: JobRecord,
  source: "stop" | "restart",
): Promise<JobProgress> {
  const { job } = record;
  const text = await ask(shell, stopScript(job, source), asOwner(job));
  let left = survivorsIn(text);
  if (left.length > 0 && !job.sudo && needsSudo(record)) {
    left = survivorsIn(await ask(shell, sweepScript(left), { elevation: "sudo" }));
  }
  if (left.length === 0) return readState(text, job);
  const pids = left.map((name) => name.split(":")[0]).join(", ");
  throw new Fault("operation_failed", `these processes of the job did not stop: ${pids}`, {
    suggestion: "They may belong to another account, or wait for a disk. Look at the host.",
  });
}

/** Stores what was seen of a job, if it is news. It is so whatever the disk says. */
export function remember(record: JobRecord, seen: JobProgress, context: Context): void {
  const keys = Object.keys(seen) as (keyof JobProgress)[];
  if (keys.every((key) => seen[key] === record.job[key])) return;
  record.job = { ...record.job, ...seen, updated_at: new Date().toISOString() };
  tryOrWarn(() => writeJob(record, context), context, "not recorded");
}

/** Asks a host about jobs that run as one account, and stores what it says. */
export async function refresh(shell: Shell, records: JobRecord[], context: Context): Promise<void> {
  const jobs = records.map(({ job }) => job);
  const text = await ask(shell, statusScript(jobs), asOwner(jobs[0]));
  for (const record of records) remember(record, readState(text, record.job), context);
}

/** Removes the records that are old by the host's clock too, as ours may be wrong. */
export async function forgetOld(
  shell: Shell,
  records: JobRecord[],
  context: Context,
): Promise<void> {
  const old = records.map(({ job }) => job).filter((job) => isOld(job));
  if (old.length === 0) return;
  const hostNow = 1000 * Number(await ask(shell, "date +%s", {}));
  const registry = await readRegistry(context);
  for (const job of old) {
    // The state of a job on a host that was removed can never be learnt.
    if (!isOld(job, hostNow) || (!isExpired(job) && registry.has(job.vps))) continue;
    tryOrWarn(() => removeJob(job.job_id, context), context, "not removed");
  }
}

/** Runs a script, and gives its answer as text. */
export async function ask(shell: Shell, script: string, options: RunOptions): Promise<string> {
  return new TextDecoder().decode(await shell.script(script, options));
}

/** The fault for a port that `holder`, or else some other program, has. */
export function portTaken({ port, vps }: Job, holder?: string): Fault {
  return holder
    ? new Fault("conflict", `port ${port} of ${vps} is leased to the job ${holder}`, {
      suggestion: `Choose another port, or run \`ssh-cli job stop ${holder}\`.`,
    })
    : new Fault("conflict", `a program already listens on port ${port} of ${vps}`, {
      suggestion: "Choose another port, or stop that program.",
    });
}

function survivorsIn(text: string): string[] {
  return text.split("\n")[0].match(/\d+:\d+/g) ?? [];
}
