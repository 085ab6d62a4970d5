/** The scripts that start, inspect and stop jobs on a host. */
import type { Job, JobProgress } from "../../../schemas/jobs.ts";
import { KEEP_DAYS, stateFunctions } from "../../remote/state.ts";
import { ISOLATED } from "../../remote/supervise.ts";
import { TREE } from "../../remote/tree.ts";
import { CONTEXT_CHARS } from "../../base/masking/span.ts";
import { quote } from "../../base/quote.ts";
import { KEEP_OUTPUT, READ_OUTPUT } from "./output.ts";
import { isOpen } from "./records.ts";

/** How many jobs a host remembers the end of, once their folders are gone. */
const MAX_ENDED = 5000;

/**
 * `report ID` prints a job's state in one line. `members ID` prints the pids that have its id in
 * their environment, which finds those that left its session, and cannot be a reused pid.
 */
const REPORT = `members() {
  grep -l "SSH_CLI_JOB=$1" /proc/[0-9]*/environ 2>/dev/null | cut -d/ -f3
}
report() {
  d=$root/jobs/$1; live=; code=; source=
  [ -d "$d" ] || ! grep -s "^$1," "$root/jobs.ended" || return 0
  holder "$d/turn" && live=1
  { read -r code <"$d/exit"; read -r source <"$d/stop"; } 2>/dev/null
  [ "$live$code$source" ] || [ -z "$(members $1)" ] || live=1
  echo "$1,$live,$code,$source,\${holder%:*}"
}
`;

/** Removes the folders of jobs that ended long ago, and keeps the line that says how they ended. */
const PRUNE = `find "$root/jobs" -type f \\( -name exit -o -name stop -o -name 'turn.*' \\) \\
  -mtime +${KEEP_DAYS - 1} 2>/dev/null | while IFS= read -r old; do
  old=\${old%/*}
  [ "$old" != "$d" ] && [ -d "$old" ] && [ -z "$(find "$old" -type f -mtime -${KEEP_DAYS})" ] || continue
  line=$(report "\${old##*/}")
  case $line in *,1,*,*,*) continue; esac
  { tail -n ${MAX_ENDED - 1} "$root/jobs.ended" 2>/dev/null; echo "$line"; } >"$old/ended" &&
    mv -f "$old/ended" "$root/jobs.ended" && rm -rf "$old"
done
`;

/**
 * The lease is a lock of the supervisor's, so it ends with the job, however that ends. `exit` and
 * `stop` are made blank now and filled in later, which works on a disk that the job has filled.
 * The job has ended once its output is stored, or two seconds later if a daemon holds that open.
 */
const SUPERVISE = `${ISOLATED}${KEEP_OUTPUT}if [ "$port" ]; then
  take "$root/ports/$port" $id || { holder "$root/ports/$port"; echo "leased $label"; exit; }
  grep -qs "^ *[0-9]*: [0-9A-F]*:$(printf %04X $port) [0:]* 0A " /proc/net/tcp /proc/net/tcp6 &&
    { echo listening; exit; }
fi
take "$d/turn" && true >>"$d/log" && echo >"$d/exit" && echo >"$d/stop" &&
  echo >"$d/drained" && { [ -s "$d/lost" ] || echo 0 >"$d/lost"; } || exit
echo started; exec >/dev/null 2>&1
code=$(
  exec 3>&1 >/dev/null
  { isolated env SSH_CLI_JOB=$id "$@" 2>&1 3>&-; echo $? >&3; } | { exec 3>&- 4<&0; keep_output <&4 & }
)
await_output; echo $code 1<>"$d/exit"`;

/** Starts a job. Prints `started` and its state, or why the port is not free. */
export function startScript({ job_id, sudo, port }: Job, invocation: string): string {
  const place = `${stateFunctions(sudo)}id=${job_id}; d=$root/jobs/$id; port=${
    Number(port) || ""
  }\n`;
  return `${place}${REPORT}
private "$d" "$root/ports" || fail cannot_write "cannot write in $root"
${PRUNE}answer=$(detach ${quote(`${place}set -- ${invocation}\n${SUPERVISE}`)})
[ "$answer" = started ] || rmdir "$d" 2>/dev/null
[ "$answer" ] || fail operation_failed "the job did not start" "It may be running already, or $root is not writable."
echo "$answer"; report $id`;
}

/** Prints the state of each job. All of them run as the same account. */
export function statusScript(jobs: Job[]): string {
  return stateFunctions(jobs[0].sudo) + REPORT +
    jobs.map((job) => `report ${job.job_id}\n`).join("");
}

/** Like {@linkcode statusScript}, once the job has ended or about `ms` have passed. */
export function waitScript(job: Job, ms: number): string {
  return `${stateFunctions(job.sudo)}${REPORT}left=${ms}; tick=0.25; tick_ms=250
sleep 0.001 2>/dev/null || { tick=1; tick_ms=1000; }
while line=$(report ${job.job_id}); [ $left -gt 0 ]; do
  case $line in ${job.job_id},1,,*) sleep $tick; left=$((left - tick_ms)) ;; *) break; esac
done
echo "$line"`;
}

/** Stops a job with all that it started. Prints the processes that survive, and its state. */
export function stopScript({ job_id, sudo }: Job, source: "stop" | "restart"): string {
  return `${stateFunctions(sudo)}${REPORT}${TREE}d=$root/jobs/${job_id}; names=; left=
holder "$d/turn" && names=$holder
for pid in $(members ${job_id}); do stamp $pid && names="$names \${stamp%% *}"; done
if [ "$names" ]; then
  grep -qs '[0-9]' "$d/exit" || echo ${source} 1<>"$d/stop"
  left=$(stop_tree $names)
fi
echo $left; report ${job_id}`;
}

/** Stops processes that {@linkcode stopScript} could not, and prints those that still survive. */
export function sweepScript(names: string[]): string {
  return `${TREE}left=$(stop_tree ${names.map(quote).join(" ")}); echo $left`;
}

/**
 * Prints a job's state, then the line of `read_output`, then the piece with a margin on each side,
 * by which it is masked.
 */
export function tailScript(job: Job, bytes: number, cursor?: number): string {
  const most = bytes + 2 * CONTEXT_CHARS;
  return `${
    statusScript([job])
  }${READ_OUTPUT}[ -d "$d" ] || fail not_found "the host no longer has the output of this job" "It is kept for ${KEEP_DAYS} days."
read_output ${cursor ?? -bytes} ${CONTEXT_CHARS} ${most}`;
}

/** Reads the line that `report` printed for a job. */
export function readState(text: string, job: Job): JobProgress {
  const line = text.split("\n").find((line) => line.startsWith(`${job.job_id},`)) ?? "";
  const [, live, code, source, pid] = line.split(",");
  const exit_code = /^\d+$/.test(code) ? Number(code) : null;
  const found = { exit_code, stop_source: null, pid: null };
  if (live && exit_code === null) return { state: "running", ...found, pid: Number(pid) || null };
  if (source === "stop" || source === "restart") {
    return { state: "stopped", ...found, stop_source: source };
  }
  // An ending that was seen still holds after the host has forgotten the job.
  if (exit_code === null && !isOpen(job)) {
    return { state: job.state, exit_code: job.exit_code, stop_source: job.stop_source, pid: null };
  }
  if (exit_code === null) return { state: "unknown", ...found };
  if (exit_code === 0) return { state: "finished", ...found };
  // A shell reports death by a signal as 128 plus the signal's number.
  const signalled = exit_code > 128 && exit_code <= 128 + 64;
  return { state: "failed", ...found, stop_source: signalled ? "signal" : null };
}
