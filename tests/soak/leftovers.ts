/** The checks of what a call leaves behind: processes and temporary files. */
import { basename } from "node:path";
import { sleep } from "../../lib/base/abortable.ts";
import { fits } from "../../lib/base/glob/path_set.ts";
import { readJournal } from "../support/journal.ts";
import type { Answer } from "./calls.ts";
import { rowOf } from "./claims.ts";
import { HANG_MS, slowdown } from "./patience.ts";
import type { Lane } from "./site.ts";
import { demand, end, processesOf, sweep } from "./truth.ts";

/** A command that does not end by itself. */
export const ENDLESS = "sleep 1000";

/** A job's command, which is meant to outlive its call. */
export const RESIDENT = "sleep 2000";

/** Waits until the hosts are quiet. A command may live on only if the caller was warned. */
export async function checkProcesses(lane: Lane, answer: Answer): Promise<string[]> {
  const excused = [];
  for (const begun = performance.now();; await sleep(25 + (performance.now() - begun) / 4)) {
    const all = processesOf(lane.hosts);
    // A job comes with a shell that waits for it, and what writes its log.
    const hasJob = all.some(({ line }) => line === RESIDENT);
    const left = all.filter(({ line }) =>
      line !== "sh" && !line.endsWith(RESIDENT) && !(hasJob && /^(dd |tee -a |wc -c$)/.test(line))
    );
    if (left.length === 0) return excused;
    for (const found of left.filter(({ line }) => line === ENDLESS)) {
      const row = rowOf(answer, found.host);
      const warned = !row || row.remote_state === "unknown";
      demand(warned, "process", `${found.host.name} still runs the command`);
      excused.push(row ? "process_reported" : "process_of_unheard_call");
      end(found);
    }
    const lines = left.map(({ line }) => line.slice(0, 100)).join("; ");
    const isEarly = performance.now() - begun < HANG_MS / 2 * slowdown();
    demand(isEarly, "process", `these never ended: ${lines}`);
  }
}

/** What a crash leaves, on this machine or on the host, only the journal can report. */
export function checkLitter(lane: Lane, answer: Answer, fault: string): string[] {
  return sweep(lane).map((path) => {
    const reported = JSON.stringify(answer).includes(basename(path));
    // A change's sync names its folder as a transfer would, but the host makes and removes it.
    const byTransfer = path.endsWith(".partial") && !answer.json?.change_id;
    const byCaller = byTransfer || path.startsWith(`${lane.disk.path}/`);
    const crashed = byCaller ? fault === "SIGKILL" : fault === "restart";
    const foretold = readJournal({ limit: 4 }, { config_dir: lane.store })
      .some((item) => item.may_have_left && fits(basename(path), item.may_have_left));
    // The folder of su's FIFOs holds no data, and is the one thing that goes unreported.
    const isFifos = /^\/tmp\/ssh-cli-[0-9a-f]{24}$/.test(path);
    demand(reported || (crashed && (foretold || isFifos)), "litter", `${path} was left`);
    return reported ? "file_reported" : "file_after_crash";
  });
}
