/**
 * The soak: many operations under faults, each checked against what happened on the servers.
 * Prints each violation to stderr and a summary to stdout. See docs/testing.md.
 */
import { parseArgs } from "node:util";
import { canUnshare } from "../support/needs.ts";
import { spawnTied } from "../support/process.ts";
import { command, job } from "./commands.ts";
import { change, download, readAndWrite, upload } from "./files.ts";
import { proveChecks } from "./sabotage.ts";
import { type Lane, type SoakHost, startSite } from "./site.ts";
import { checkStore, editRegistry } from "./store.ts";
import { Trial } from "./trial.ts";
import { end, processesOf, sweep, Violation } from "./truth.ts";

/** Each operation with its weight. It gets one host of its lane, and all of them. */
const OPERATIONS: Record<string, [number, (t: Trial, one: SoakHost, all: SoakHost[]) => unknown]> =
  {
    exec: [26, (trial, one) => command(trial, "exec", [one])],
    exec_fleet: [6, (trial, _, all) => command(trial, "exec", all)],
    sudo: [12, (trial, one) => command(trial, "sudo-exec", [one])],
    sudo_fleet: [2, (trial, _, all) => command(trial, "sudo-exec", all)],
    su: [5, (trial, one) => command(trial, "su-exec", [one])],
    upload: [10, (trial, one) => upload(trial, [one])],
    upload_fleet: [2, (trial, _, all) => upload(trial, all)],
    download: [12, download],
    file: [8, readAndWrite],
    job: [4, job],
    change: [4, (trial, one, all) => change(trial, trial.random.chance(30) ? all : [one])],
    registry: [9, editRegistry],
  };

const INSIDE = "SSH_CLI_SOAK_INSIDE";

async function soak(seed: number, total: number, seconds: number, only?: string): Promise<number> {
  const size = Math.min(12, Math.ceil(total / 20));
  await using site = await startSite(size, seed);
  const proved = await proveChecks(site.lanes[0]);
  const begun = Date.now();
  const counts: Record<string, Record<string, number>> = { operations: {}, violations: {} };
  const count = (group: string, name: string) => {
    (counts[group] ??= {})[name] = (counts[group][name] ?? 0) + 1;
  };
  const weights = Object.fromEntries(
    Object.entries(OPERATIONS).filter(([name]) => !only || only.split(",").includes(name))
      .map(([name, [weight]]) => [name, weight]),
  );

  function report(cause: Error, lane: Lane, facts: object): void {
    const check = cause instanceof Violation ? cause.check : "soak";
    count("violations", check);
    const message = cause instanceof Violation ? cause.message : cause.stack;
    const brief = (_: string, value: unknown) =>
      typeof value === "string" && value.length > 600 ? `${value.slice(0, 600)}…` : value;
    console.error(JSON.stringify({ check, message, ...facts }, brief));
    processesOf(lane.hosts).forEach(end);
    sweep(lane);
  }

  let done = 0;
  await Promise.all(site.lanes.map(async (lane, first) => {
    for (let at = first; at < total && Date.now() - begun < seconds * 1000; at += size, done++) {
      const trial = new Trial(`op${seed}x${at}`, lane, { count, freezeMs: seconds * 200 });
      const name = trial.random.weighted(weights);
      count("operations", name);
      try {
        await OPERATIONS[name][1](trial, trial.random.pick(lane.hosts), lane.hosts);
      } catch (cause) {
        report(cause, lane, { operation: name, id: trial.id, story: trial.story });
      }
    }
    await checkStore(lane).catch((cause) => report(cause, lane, { lane: first }));
  }));
  const took = Math.round((Date.now() - begun) / 1000);
  console.log(JSON.stringify({ seed, count: done, seconds: took, proved, ...counts }));
  return Object.keys(counts.violations).length > 0 ? 1 : 0;
}

async function main(): Promise<number> {
  const text = { type: "string" } as const;
  const options = { seed: text, count: text, seconds: text, only: text };
  const { seed = 1, count = 3000, seconds = 1800, only } = parseArgs({ options }).values;
  const limits = [seed, count, seconds].map(Number) as [number, number, number];
  if (!limits.every((limit) => Number.isInteger(limit) && limit > 0)) {
    throw new Error("--seed, --count and --seconds take whole numbers from 1");
  }
  if (only?.split(",").some((name) => !Object.hasOwn(OPERATIONS, name))) {
    throw new Error(`--only takes some of ${Object.keys(OPERATIONS)}`);
  }
  if (Deno.env.get(INSIDE)) return await soak(...limits, only);
  if (!canUnshare()) {
    throw new Error("the soak needs root, and the right to make a mount namespace");
  }
  const again = [Deno.execPath(), "run", "-A", "--no-check", import.meta.filename!, ...Deno.args];
  return (await spawnTied(["unshare", "-m", ...again], { env: { [INSIDE]: "1" } }).status).code;
}

Deno.exit(await main());
