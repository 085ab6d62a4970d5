/** The documents of `job`. */
import * as z from "../lib/deps/zod.ts";
import {
  type CallNotes,
  callNotes,
  count,
  type Done,
  done,
  type Failure,
  failure,
  type HostNotes,
  hostNotes,
} from "./common.ts";
import { conform } from "./conform.ts";

/** Every state of a job. */
export const JOB_STATES = ["running", "finished", "failed", "stopped", "unknown"] as const;

/** What a host says of a job. */
export interface JobProgress {
  /** `unknown` when it vanished without an exit code, or its host could not be asked. */
  state: "running" | "finished" | "failed" | "stopped" | "unknown";
  /** The command's exit code, once it has one. */
  exit_code: number | null;
  /** What ended it early: `job stop`, `job restart`, or a signal from elsewhere. */
  stop_source: "stop" | "restart" | "signal" | null;
  /** The process that watches over the command, while that runs. */
  pid: number | null;
}

/** A command that runs detached on a host. */
export interface Job extends JobProgress {
  /** Its name in the other `job` commands. */
  job_id: string;
  /** Its host's name. */
  vps: string;
  /** The command, with the usual password arguments masked. */
  command: string;
  /** Whether it runs through sudo. */
  sudo: boolean;
  /** The account that it runs as, when that is not root. */
  as?: string;
  /** The port that it leases. */
  port: number | null;
  /** The agent that started it, or else the account on the host. */
  owner: string;
  /** The workspace, or the folder, from which it was started. */
  workspace: string;
  /** The caller's own words. */
  description?: string;
  /** When it was last started. */
  started_at: string;
  /** When its state was last seen to change. */
  updated_at: string;
}

/** The result of `job start`, `status`, `stop` and `restart`. */
export interface JobResult
  extends
    Done<"job-start" | "job-status" | "job-stop" | "job-restart">,
    Job,
    HostNotes,
    CallNotes {}

/** The result of `job wait`. */
export interface JobWaited extends Job, HostNotes, CallNotes {
  /** Whether the job has exited with 0. */
  ok: boolean;
  /** The document's kind. */
  event: "job-wait";
}

/** A piece of a job's output. */
export interface JobTail extends Done<"job-tail">, JobProgress, HostNotes, CallNotes {
  /** The job. */
  job_id: string;
  /** Standard output and standard error, as they came. */
  output: string;
  /** The exact bytes, only when they are not UTF-8. */
  output_base64?: string;
  /** How many bytes come before this piece. */
  offset: number;
  /** How many bytes after the given cursor the host no longer has. */
  dropped?: number;
  /** At least this much of the job's output never reached its log, as the disk was full. */
  lost_bytes?: number;
  /** Where the next piece starts. */
  cursor: number;
  /** Whether more output is already waiting at the cursor. */
  more: boolean;
}

/** The jobs started from this store. */
export interface JobList extends Done<"job-list"> {
  /** Oldest first. A job whose host could not be asked carries the error. */
  jobs: (Job & Failure)[];
}

const progress = {
  state: z.enum(JOB_STATES),
  exit_code: z.int().nullable(),
  stop_source: z.enum(["stop", "restart", "signal"]).nullable(),
  pid: z.int().nullable(),
};

export const job = conform<Job>()(z.strictObject({
  job_id: z.string(),
  vps: z.string(),
  command: z.string(),
  sudo: z.boolean(),
  as: z.string().optional(),
  port: z.int().nullable(),
  owner: z.string(),
  workspace: z.string(),
  description: z.string().optional(),
  started_at: z.string(),
  updated_at: z.string(),
  ...progress,
}));

export const documents: Record<string, z.ZodType> = {
  "job": conform<JobResult>()(z.strictObject({
    ok: z.literal(true),
    event: z.enum(["job-start", "job-status", "job-stop", "job-restart"]),
    ...job.shape,
    ...hostNotes,
    ...callNotes,
  })),
  "job-wait": conform<JobWaited>()(z.strictObject({
    ok: z.boolean(),
    event: z.literal("job-wait"),
    ...job.shape,
    ...hostNotes,
    ...callNotes,
  })),
  "job-tail": conform<JobTail>()(z.strictObject({
    ...done("job-tail"),
    job_id: z.string(),
    ...progress,
    output: z.string(),
    output_base64: z.string().optional(),
    offset: count,
    dropped: count.optional(),
    lost_bytes: count.optional(),
    cursor: count,
    more: z.boolean(),
    ...hostNotes,
    ...callNotes,
  })),
  "job-list": conform<JobList>()(z.strictObject({
    ...done("job-list"),
    jobs: z.array(z.strictObject({ ...job.shape, ...failure })),
  })),
};
