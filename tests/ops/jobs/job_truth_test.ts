import { deepEqual, equal, notEqual, ok, rejects } from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { truncateSync, utimesSync, writeFileSync } from "node:fs";
import type { Context } from "../../../lib/base/context.ts";
import { exec, listRequests, showAudit, undo, verifyAudit } from "../../../mod.ts";
import { DAY } from "../../../lib/base/duration.ts";
import { healthCheck } from "../../../lib/ops/health/check.ts";
import { jobStart } from "../../../lib/ops/jobs/control.ts";
import { knownJobs } from "../../../lib/ops/jobs/known.ts";
import { jobList, jobStatus, jobTail } from "../../../lib/ops/jobs/watch.ts";
import { startBusyBox, startFleet } from "../../support/fleet.ts";
import { later } from "../../support/gate.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { allowAll, enrol } from "../../support/operator.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually, exists } from "../../support/temp.ts";

function ended(job_id: string, context: Context) {
  return eventually(async () => {
    const job = await jobStatus({ job_id }, context);
    notEqual(job.state, "running");
    return job;
  });
}

Deno.test("a key that has expired starts the command given now, as a new job", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  const start = (command: string) =>
    jobStart({ vps: "web1", command, idempotency_key: "nightly" }, context);
  const first = await ended((await start("./mark old")).job_id, context);
  const keys = `${cli.store}/idempotency`;
  renameSync(`${keys}/${readdirSync(keys).find((name) => /^\d/.test(name))}`, `${keys}/2020-01-01`);
  const second = await ended((await start("./mark new")).job_id, context);
  notEqual(second.job_id, first.job_id);
  equal(host.read("steps"), "old\nnew\n");
});

Deno.test("a job that nobody asked about for weeks has its true state, and then goes", async () => {
  await using fleet = await startFleet(1);
  const { cli, hosts: [host], context } = fleet;
  host.write("hold-job");
  const { job_id } = await jobStart({ vps: "web1", command: "./mark job; exit 3" }, context);
  host.remove("hold-job");
  const folder = `.ssh-cli-state/jobs/${job_id}`;
  await eventually(() => host.read(`${folder}/exit`) === "3\n");
  const record = `${cli.store}/jobs/${job_id}.json`;
  const ageRecord = () =>
    writeFileSync(record, readFileSync(record, "utf8").replace(/(updated_at":")\d+/, "$12001"));
  for (const name of readdirSync(host.path(folder))) {
    utimesSync(host.path(`${folder}/${name}`), 1, 1);
  }
  await jobStart({ vps: "web1", command: "true" }, context);
  equal(exists(host.path(folder)), false);
  ageRecord();
  await jobStart({ vps: "web1", command: "true" }, context);
  const [{ state, exit_code, pid }] = knownJobs(context);
  deepEqual([state, exit_code, pid], ["failed", 3, null]);
  await rejects(jobTail({ job_id }, context), { code: "not_found" });
  ageRecord();
  equal((await jobList({}, context)).jobs.length, 2);
  await jobStart({ vps: "web1", command: "true" }, context);
  equal(exists(record), false);
});

Deno.test("calls with the clock a year ahead prune nothing", async () => {
  await using fleet = await startFleet(1);
  const { cli, context } = fleet;
  const oncall = await enrol(cli);
  const grant = await oncall.grant({ hosts: ["web1"], class: "destructive", count: 1 });
  const write = { vps: "web1", command: "echo workers=8 >app.conf" };
  const { call_id } = await exec(write, context);
  const { job_id } = await jobStart({ vps: "web1", command: "true" }, context);
  await ended(job_id, context);
  await later(365 * DAY, async () => {
    await exec({ ...write, command: "echo workers=9 >app.conf" }, context);
    await jobStart({ vps: "web1", command: "true" }, context);
    await jobList({}, context);
    await rejects(exec({ ...write, command: "rm -rf ~/data" }, context), {
      code: "approval_required",
    });
  });
  equal((await jobStatus({ job_id }, context)).state, "finished");
  equal(showAudit({ call_id }, context).results[0].changed.length, 1);
  await verifyAudit({}, context);
  equal(listRequests({}, context).requests.find(({ id }) => id === grant.id)?.state, "approved");
});

Deno.test("a file that a job overwrites is saved first, and the result says where", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [host], context } = fleet;
  host.write("dump", "last night's");
  const job = await jobStart({ vps: "web1", command: "./no-such-tool >dump" }, context);
  await ended(job.job_id, context);
  const [, folder] = job.undoable_reason.match(/old files are in (\/\S+)/);
  deepEqual([job.undoable, host.read("dump")], [false, ""]);
  equal(readFileSync(`${folder}/1.file`, "utf8"), "last night's");
  await rejects(undo({ call_id: job.call_id }, context), /old files are in/);
});

Deno.test("a job that kills its process group has an exit code", async () => {
  await using fleet = await startFleet(1);
  await allowAll(fleet.cli);
  const command = "trap 'trap : TERM; kill 0' EXIT; exit 3";
  const { job_id } = await jobStart({ vps: "web1", command }, fleet.context);
  equal((await ended(job_id, fleet.context)).exit_code, 3);
});

Deno.test("the end of a 6 GB log is read under BusyBox", async () => {
  await using fleet = await startFleet(1, startBusyBox);
  const { hosts: [host], context } = fleet;
  const { job_id } = await jobStart({ vps: "web1", command: "true" }, context);
  await ended(job_id, context);
  const log = host.path(`.ssh-cli-state/jobs/${job_id}/log`);
  truncateSync(log, 6e9);
  appendFileSync(log, "\nthe end\n");
  const { output, cursor } = await jobTail({ job_id, lines: 1 }, context);
  deepEqual([output, cursor], ["the end\n", 6e9 + 9]);
  equal((await jobTail({ job_id, cursor: 6e9 + 5 }, context)).output, "end\n");
});

rootTest("a job that fills its disk has an exit code and a count of its lost output", async () => {
  await using namespace = await startNamespace({ users: [{ name: "deploy" }] });
  await using fleet = await startFleet(1, () => startSshd({ namespace }));
  const { context } = fleet;
  const sh = (script: string) =>
    namespace.run(["sh", "-ec", script, "sh", `${namespace.home("deploy")}/.ssh-cli-state`]);
  await sh(`mkdir "$1" '/srv/my 1logs'; mount -nt tmpfs -o size=1m tmpfs "$1"
mount -nt tmpfs -o size=1m tmpfs '/srv/my 1logs'; head -c 1000k /dev/zero >'/srv/my 1logs/a'`);
  const { resources } = await healthCheck({ vps: "web1", resources: true }, context);
  const logs = resources!.checks.find(({ mount }) => mount === "/srv/my 1logs");
  equal(logs?.level, "pause");

  const command = "head -c 2000k /dev/zero; exit 7";
  const { job_id } = await jobStart({ vps: "web1", command }, context);
  equal((await ended(job_id, context)).exit_code, 7);
  const { cursor, lost_bytes } = await jobTail({ job_id }, context);
  const uncounted = 2000 * 1024 - cursor - lost_bytes;
  ok(uncounted >= 0 && uncounted < 64 * 1024, `${cursor} kept, ${lost_bytes} lost`);
});
