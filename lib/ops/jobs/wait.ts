/** Waits for a job to end. */
import type { JobWaited } from "../../../schemas/jobs.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { act, type JobRef, locate, looking } from "./call.ts";
import { ask, asOwner } from "./host.ts";
import { readState, waitScript } from "./script.ts";

/** How long the host watches for one request, and so at most after a caller has died. */
const ROUND_MS = 60_000;
const SLACK_MS = 30_000;

/**
 * Returns once a job has ended, or after `timeout`. It is `ok` only if the job exited with 0.
 *
 * @example Usage
 * ```ts ignore
 * const { job_id } = await jobStart({ vps: "web1", command: "sleep 1" }, context);
 * equal((await jobWait({ job_id, timeout: 60_000 }, context)).state, "finished");
 * ```
 */
export async function jobWait(input: JobRef, context: Context = {}): Promise<JobWaited> {
  const { record, targets } = await locate(input, context);
  const { job } = record;
  const deadline = performance.now() + targets.hosts[0].timeout_ms;
  const result = await act("job-wait", looking(job), record, targets, async (shell) => {
    while (true) {
      const ms = Math.max(0, Math.min(ROUND_MS, Math.ceil(deadline - performance.now())));
      const options = { ...asOwner(job), timeout_ms: 2 * ms + SLACK_MS };
      const seen = readState(await ask(shell, waitScript(job, ms), options), job);
      if (seen.state !== "running" || performance.now() >= deadline) return seen;
    }
  });
  return { ...result, ok: result.state === "finished" };
}

/** The fault of a wait that is not `ok`. */
export function waitFault({ job_id, state, exit_code }: JobWaited): Fault | undefined {
  const suggestion = `See its output with \`ssh-cli job tail ${job_id}\`.`;
  switch (state) {
    case "finished":
      return undefined;
    case "running":
      return new Fault("timeout", `the job ${job_id} is still running`, {
        suggestion: "Wait again, or for longer with --timeout.",
      });
    case "failed":
      return new Fault("command_failed", `the job ${job_id} exited with ${exit_code}`, {
        suggestion,
        details: { remote_exit_code: exit_code! },
      });
    case "stopped":
      return new Fault("operation_failed", `the job ${job_id} was stopped`, { suggestion });
    case "unknown":
      return new Fault("outcome_unknown", `the job ${job_id} vanished without an exit code`, {
        suggestion,
      });
  }
}
