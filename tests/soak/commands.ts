/** Operations that run commands: exec in all its forms, and jobs. */
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { readJobs } from "../../lib/ops/jobs/records.ts";
import { eventually } from "../support/temp.ts";
import { ENDLESS, RESIDENT } from "./leftovers.ts";
import { PLANTED } from "./secrets.ts";
import type { SoakHost } from "./site.ts";
import { GREETING } from "./start_up.ts";
import type { Trial } from "./trial.ts";
import { demand, hash, mark, marks, processesOf } from "./truth.ts";

const SERVER_PROCESS = /^(\S*\/)?(sshd|dropbear)\b/;

/** Runs a command whose output, status and marks are known beforehand. */
export async function command(trial: Trial, verb: string, hosts: SoakHost[]): Promise<void> {
  const { id, random, lane } = trial;
  const stdin = random.chance(25) ? random.bytes(random.size(300_000)) : undefined;
  const [lines, status] = [random.size(30_000), random.pick([0, 0, 0, 0, 3, 255])];
  const [endless, stepped, saved, scripted] = [8, 20, 10, 15].map((odds) => random.chance(odds));
  const expected = `${hash(stdin ?? "")}  -\n` +
    Array.from({ length: lines }, (_, at) => `${at + 1}\n`).join("");
  const enter = verb === "su-exec" ? `cd ${hosts[0].home}; ` : "";
  const pause = endless ? ENDLESS : random.pick([":", ":", "sleep 0.1"]);
  const first = `${enter}${mark(id, "begun")}; sha256sum; seq ${lines}; ${pause}`;
  const last = `${mark(id, "done")}; exit ${status}`;
  const text = stepped ? first : `${first} && ${last}`;
  if (scripted) writeFileSync(`${lane.cwd}/script`, text);

  await trial.persist({
    args: [
      ...[verb, ...selecting(hosts), ...scripted ? ["--script", "script"] : [text]],
      ...stepped ? ["--step", enter + last] : [],
      ...stdin ? ["--stdin"] : [],
      ...saved ? ["--save-output", "out"] : [],
      ...endless ? ["--timeout", "1500"] : [],
    ],
    ...{
      hosts,
      stdin,
      traffic: expected.length + (stdin?.length ?? 0) + (verb === "exec" ? 0 : 3000),
    },
    named: !scripted,
    mayFail: endless ? ["command_timed_out", "ssh_timeout"] : status ? ["command_failed"] : [],
    state: (host) => marks(host, id).join(),
    isDone: (host) => marks(host, id).includes("done"),
    verify(row, host) {
      if (row.outcome !== "exited" && row.outcome !== "signaled") return;
      // A server that is killed may yet tell of a command that was killed just before it.
      if (row.signal === "SIGKILL" || row.exit_code === 137 || row.steps?.length === 1) return;
      const ended = marks(host, id).includes("done") && row.exit_code === status;
      demand(ended, "false", `${host.name} did not exit with ${row.exit_code}`);
      if (row.replayed || (row.error_code ?? "command_failed") !== "command_failed") return;
      const greetings = row.stdout.split(GREETING).length - 1;
      const isExpected = (text: string) => text.replaceAll(GREETING, "") === expected;
      const whole = row.stdout_bytes === expected.length + greetings * GREETING.length &&
        (row.stderr === "" || host.startUp) && (row.truncated_stdout || isExpected(row.stdout));
      demand(whole, "false", `the output of ${host.name} is wrong`);
      const kept = !saved || isExpected(readFileSync(row.stdout_file, "utf8"));
      demand(kept, "damaged", `the saved output of ${host.name} is wrong`);
    },
  });
  rmSync(`${lane.cwd}/out`, { recursive: true, force: true });
}

/** Starts a job, looks at it, and stops it by what the store knows of it. */
export async function job(trial: Trial, host: SoakHost): Promise<void> {
  const { id, random, lane } = trial;
  const line = `echo --password=${PLANTED.argument}; ${mark(id, "begun")}; exec ${RESIDENT}`;
  // A busy server may take up a connection well after its caller has gone.
  const runs = () => processesOf([host]).some(({ line }) => !SERVER_PROCESS.test(line));
  await trial.persist({
    args: ["job", "start", host.name, line, ...random.chance(25) ? ["--sudo"] : []],
    hosts: [host],
    traffic: 6000,
    mayFail: ["capacity_exceeded"],
    state: () => `${runs()}`,
    isDone: () => runs() || marks(host, id).length > 0,
  });
  const record = readJobs({ config_dir: lane.store }).find(({ command }) =>
    command.includes(mark(id, "begun") + ";")
  );
  demand(record || !runs(), "process", "a job runs that the store does not know");
  if (!record) return;
  if (runs()) await eventually(() => marks(host, id).length > 0, 120_000);
  const about = { hosts: [host], traffic: 4000, state: () => `${runs()}`, repeatable: true };
  await trial.call({
    ...about,
    args: ["job", "status", record.job.job_id],
    isDone: () => true,
    verify: ({ state }) =>
      demand(!state || state === "running" || !runs(), "false", `a running job is ${state}`),
  });
  if (runs()) {
    await trial.call({
      ...about,
      args: ["job", "tail", record.job.job_id],
      isDone: () => true,
    });
  }
  const args = ["job", "stop", record.job.job_id];
  const stop = { ...about, args, urgent: true, isDone: () => !runs() };
  await trial.call(stop);
  if (runs()) await trial.call(stop, { calm: true });
  marks(host, id);
}

/** The arguments that name one host, or a fleet. */
export function selecting(hosts: SoakHost[]): string[] {
  return hosts.length > 1 ? ["--hosts", hosts.map(({ name }) => name).join()] : [hosts[0].name];
}
