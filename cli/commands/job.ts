import * as z from "../../lib/deps/zod.ts";
import { jobRestart, jobStart, jobStop } from "../../lib/ops/jobs/control.ts";
import { jobWait, waitFault } from "../../lib/ops/jobs/wait.ts";
import { jobList, jobStatus, jobTail } from "../../lib/ops/jobs/watch.ts";
import { type Job, JOB_STATES, type JobProgress } from "../../schemas/jobs.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag, option, toggle } from "../flags.ts";
import { columnText, timeText } from "../render/cells.ts";
import type { Style, Ui } from "../render/ui.ts";
import { AS, CONNECTION, GATE, REVEAL, SUDO, VPS } from "./remote_flags.ts";

const JOB = { job_id: flag(z.string(), "The job's id", { value: "ID" }), ...CONNECTION, ...SUDO };

const STYLES: Record<Job["state"], Style> = {
  running: "cyan",
  finished: "green",
  failed: "red",
  stopped: "yellow",
  unknown: "red",
};

const start = defineCommand({
  name: "job start",
  summary: "Start a command that outlives this call",
  risk: "operational",
  network: "ssh",
  positionals: ["vps", "command"],
  input: z.strictObject({
    vps: VPS,
    command: flag(z.string(), "A command for sh", { value: "COMMAND" }),
    sudo: toggle("Run it as root"),
    ...AS,
    port: flag(z.int().min(1).max(65535).optional(), "Lease this TCP port, or do not start", {
      value: "PORT",
    }),
    description: option("TEXT", "What it is for"),
    ...CONNECTION,
    ...SUDO,
    ...GATE,
  }),
  output: ["job"],
  examples: [
    ["job", "start", "db1", "pg_dump app > /var/tmp/app.sql"],
    ["job", "start", "web1", "python3 -m http.server 8000", "--port", "8000"],
  ],
  run: (input, { context }) => jobStart(input, context),
  text: (job, ui) => table([job], ui),
});

const list = defineCommand({
  name: "job list",
  summary: "List the jobs started from here",
  risk: "measured",
  network: "ssh",
  positionals: ["vps?"],
  input: z.strictObject({
    vps: option("HOST", "Only this host's"),
    state: flag(z.enum(JOB_STATES).optional(), "Only the jobs in this state"),
    ...CONNECTION,
    ...SUDO,
  }),
  output: ["job-list"],
  examples: [["job", "list"], ["job", "list", "web1"]],
  run: (input, { context }) => jobList(input, context),
  text: ({ jobs }, ui) =>
    jobs.length === 0 ? ui.t`No jobs. Start one with \`ssh-cli job start HOST COMMAND\`.` : [
      table(jobs, ui),
      ...new Set(
        jobs.flatMap(({ vps, error }) => error ? ui.t`${vps}: ${error}` : []),
      ),
    ].join("\n"),
});

const status = defineCommand({
  name: "job status",
  summary: "Say whether a job runs, or how it ended",
  risk: "measured",
  network: "ssh",
  positionals: ["job_id"],
  input: z.strictObject(JOB),
  output: ["job"],
  examples: [["job", "status", "3f9c2a71b0de"]],
  run: (input, { context }) => jobStatus(input, context),
  text: (job, ui) => table([job], ui),
});

const wait = defineCommand({
  name: "job wait",
  summary: "Wait for a job to end, and fail unless it succeeded",
  risk: "measured",
  network: "ssh",
  positionals: ["job_id"],
  input: z.strictObject({
    ...JOB,
    timeout: flag(CONNECTION.timeout, "How long to wait", { value: "MS" }),
  }),
  output: ["job-wait"],
  examples: [["job", "wait", "3f9c2a71b0de", "--timeout", "600000"]],
  run: (input, { context }) => jobWait(input, context),
  failure: waitFault,
  text: (job, ui) => table([job], ui),
});

const tail = defineCommand({
  name: "job tail",
  summary: "Read a piece of a job's output",
  risk: "measured",
  network: "ssh",
  positionals: ["job_id"],
  input: z.strictObject({
    cursor: flag(z.int().min(0).optional(), "Read on from this cursor, instead of the end"),
    bytes: flag(z.int().optional(), "The most bytes to return; default 16384"),
    lines: flag(z.int().optional(), "The most lines to return", { short: "n" }),
    ...JOB,
    ...REVEAL,
  }),
  output: ["job-tail"],
  examples: [["job", "tail", "3f9c2a71b0de"], ["job", "tail", "3f9c2a71b0de", "--cursor", "0"]],
  run: (input, { context }) => jobTail(input, context),
  text(piece, ui) {
    const { output, cursor, more } = piece;
    const state = stateText(piece, ui);
    const next = more
      ? ui.t`${state}; more at --cursor ${cursor}`
      : ui.t`${state}; --cursor ${cursor}`;
    const gaps = [
      piece.dropped && ui.t`${piece.dropped} bytes are no longer kept`,
      piece.lost_bytes && ui.t`at least ${piece.lost_bytes} bytes were lost to a full disk`,
    ].map((gap) => gap ? `${ui.paint("dim", gap)}\n` : "");
    return gaps.join("") + ui.block(output.replace(/[^\n]$/, "$&\n")) + ui.paint("dim", next);
  },
});

const stop = defineCommand({
  name: "job stop",
  summary: "Stop a job and all that it started",
  risk: "operational",
  network: "ssh",
  positionals: ["job_id"],
  input: z.strictObject({ ...JOB, ...GATE }),
  output: ["job"],
  examples: [["job", "stop", "3f9c2a71b0de"]],
  run: (input, { context }) => jobStop(input, context),
  text: (job, ui) => table([job], ui),
});

const restart = defineCommand({
  name: "job restart",
  summary: "Stop a job, and start its command again",
  risk: "operational",
  network: "ssh",
  positionals: ["job_id"],
  input: z.strictObject({ ...JOB, ...GATE }),
  output: ["job"],
  examples: [["job", "restart", "3f9c2a71b0de"]],
  run: (input, { context }) => jobRestart(input, context),
  text: (job, ui) => table([job], ui),
});

function table(jobs: Job[], ui: Ui): string {
  return ui.table(
    ["JOB", "HOST", "STATE", "PORT", "STARTED", "COMMAND"],
    jobs.map((job) => [
      job.job_id,
      job.vps,
      [stateText(job, ui), STYLES[job.state]],
      job.port,
      timeText(job.started_at),
      columnText(job.command),
    ]),
  );
}

function stateText({ state, exit_code }: JobProgress, ui: Ui): string {
  return state === "failed" ? ui.t`failed, exit ${exit_code}` : ui.translate(state);
}

export const commands: Command[] = [start, list, status, wait, tail, stop, restart];
