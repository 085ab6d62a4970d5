/** What the calls about one job share: finding it, passing the gate, and storing its state. */
import type { Job, JobProgress, JobResult } from "../../../schemas/jobs.ts";
import type { Action } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import type { RemoteInput, Selection } from "../../base/input.ts";
import { single } from "../../gate/documents.ts";
import { perform } from "../../gate/run.ts";
import { type Shell, shellOn } from "../../gate/shell.ts";
import { Targets } from "../../hosts/targets.ts";
import type { OnHost } from "../undo/backup.ts";
import { asOwner, remember } from "./host.ts";
import { type JobRecord, readJob } from "./records.ts";

/** The credentials and limits of a call about one job. */
export type JobOptions = Omit<RemoteInput, keyof Selection | "fail_fast" | "max_concurrency">;

/** A job that was started earlier. */
export interface JobRef extends JobOptions {
  /** What `jobStart` returned. */
  job_id: string;
}

/** Finds a job's record and its host. */
export async function locate(
  { job_id, ...options }: JobRef,
  context: Context,
): Promise<{ record: JobRecord; targets: Targets }> {
  const record = readJob(job_id, context);
  return {
    record,
    targets: await Targets.resolve({ ...options, vps: record.job.vps, as: record.job.as }, context),
  };
}

/** The action of a call that only looks at a job. */
export function looking(job: Job): Omit<Action, "operation"> {
  return { effects: [], elevation: asOwner(job).elevation };
}

/** Passes the gate, does `work` on the job's host, and stores the state that it gives. */
export async function act<Event extends string>(
  event: Event,
  action: Omit<Action, "operation">,
  record: JobRecord,
  targets: Targets,
  work: (shell: Shell, on: OnHost) => Promise<JobProgress>,
): Promise<Omit<JobResult, "event"> & { event: Event }> {
  const performed = await perform<object>({ operation: event, ...action }, targets, {
    async run(session, host, signal) {
      const seen = await work(shellOn(session, host, targets, signal), {
        session,
        host,
        targets,
        signal,
      });
      remember(record, seen, targets.context);
      const { job_id, started_at, updated_at } = record.job;
      return { value: { job_id, started_at, updated_at, ...seen } };
    },
    brief: (value) => value,
  });
  return { ok: true, event, ...record.job, ...single(performed) };
}
