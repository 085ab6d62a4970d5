/** This side's record of each job: `jobs/ID.json`. Its state is only the last that was seen. */
import type { Job } from "../../../schemas/jobs.ts";
import { MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { DAY } from "../../base/duration.ts";
import { tryOrWarn } from "../../base/warn.ts";
import { KEEP_DAYS } from "../../remote/state.ts";
import { Fault } from "../../base/fault.ts";
import { removeFile } from "../../store/files.ts";
import { inStore } from "../../store/location.ts";
import { idsIn, isId } from "../../store/ids.ts";
import { readRecord, writeRecord } from "../../store/records.ts";

const FORMAT = { versionKey: "version", version: 2, maxBytes: 8 * MIB };

/** A job, and what is needed to find and restart it. */
export interface JobRecord {
  job: Job;
  /** The command, masked if `sealed` is set. */
  command: string;
  /** The exact command under the store's key, if it holds a secret. */
  sealed?: string;
  /** The host's `host:port`, and the account there, when the job began. */
  endpoint: string;
  user: string;
}

/** Whether a job was not seen to end. */
export function isOpen({ state }: Job): boolean {
  return state === "running" || state === "unknown";
}

/** Whether nothing new has been learnt of a job for as long as its host keeps its output. */
export function isOld({ updated_at }: Job, now: number = Date.now()): boolean {
  return now - Date.parse(updated_at) > KEEP_DAYS * DAY;
}

/** Whether a job ended or vanished so long ago that it is no longer shown. */
export function isExpired(job: Job): boolean {
  return job.state !== "running" && isOld(job);
}

function findJob(id: string, context: Context): JobRecord | undefined {
  const isValid = ({ job, command }: JobRecord) =>
    job?.job_id === id && typeof command === "string";
  return isId(id) ? readRecord(pathOf(id, context), FORMAT, isValid) : undefined;
}

/** Reads the record of a job that the caller named. */
export function readJob(id: string, context: Context): JobRecord {
  const record = findJob(id, context);
  if (record) return record;
  throw new Fault("not_found", `job not found: ${id}`, { suggestion: "See `ssh-cli job list`." });
}

/** Every record, oldest first. One that cannot be read is a warning. */
export function readJobs(context: Context): JobRecord[] {
  return idsIn(inStore(context, "jobs"), ".json")
    .flatMap((id) => tryOrWarn(() => findJob(id, context), context) ?? [])
    .sort((a, b) => Date.parse(a.job.started_at) - Date.parse(b.job.started_at));
}

/** Stores a record, durably. */
export function writeJob(record: JobRecord, context: Context): void {
  writeRecord(pathOf(record.job.job_id, context), FORMAT, record);
}

/** Forgets a job. */
export function removeJob(id: string, context: Context): void {
  removeFile(pathOf(id, context));
}

function pathOf(id: string, context: Context): string {
  return inStore(context, "jobs", `${id}.json`);
}
