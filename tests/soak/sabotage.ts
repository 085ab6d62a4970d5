/** Proves that each check can fail, by doing what a faulty product would. */
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { spawnTied } from "../support/process.ts";
import { eventually } from "../support/temp.ts";
import type { Lane } from "./site.ts";
import { checkStore } from "./store.ts";
import { ENDLESS, Trial } from "./trial.ts";
import { type Check, end, hash, hashAt, mark, marks, processesOf, Violation } from "./truth.ts";

/** Gives how many misdeeds were caught, and throws if one was not. */
export async function proveChecks(lane: Lane): Promise<number> {
  const [host] = lane.hosts;
  const [data, journal] = [`${host.disk.path}/files/proof`, `${lane.store}/journal/current.jsonl`];
  const edit = (path: string, change: (text: string) => string) =>
    writeFileSync(path, change(readFileSync(path, "utf8")));
  const lastOutcome = /"status":"ok"(?![^]*"status")/;
  const misdeeds: [Check, (answer, marked: string) => unknown][] = [
    ["twice", (_, marked) => appendFileSync(marked, "ran\n")],
    ["false", (_, marked) => writeFileSync(marked, "")],
    ["false", ({ json }) => json.outcome = "not_started"],
    ["false", ({ json }) => json.retryable = true],
    ["false", () => edit(journal, (text) => text.replace(lastOutcome, '"status":"not_started"'))],
    ["damaged", () => edit(journal, (text) => text.replace("exec", "exit"))],
    ["damaged", () => writeFileSync(data, "ol")],
    ["litter", () => writeFileSync(`${host.disk.path}/files/.ssh-cli.AbCd1234`, "")],
    ["failed", ({ json }) => json.error_code = "connection_failed"],
    ["process", () => {
      spawnTied(ENDLESS.split(" "), { cwd: host.home });
      return eventually(() => processesOf([host]).some(({ line }) => line === ENDLESS));
    }],
  ];
  for (const [at, [check, misdeed]] of misdeeds.entries()) {
    const id = `proof${at}`;
    let honest = "";
    writeFileSync(data, "old");
    const trial = new Trial(id, lane, {
      count() {},
      freezeMs: 0,
      async sabotage(answer) {
        honest = readFileSync(journal, "utf8");
        await misdeed(answer, `${host.home}/marks/${id}`);
      },
    });
    const caught = await trial.call({
      args: ["exec", host.name, mark(id, "ran")],
      hosts: [host],
      state: () => marks(host, id) + hashAt(data, [hash("old")]),
      isDone: () => marks(host, id).length > 0,
    }).then(() => checkStore(lane)).catch((cause) => cause);
    if (!(caught instanceof Violation) || caught.check !== check) {
      throw new Error(`the check "${check}" let misdeed ${at} pass`, { cause: caught });
    }
    writeFileSync(journal, honest);
    processesOf([host]).forEach(end);
  }
  return misdeeds.length;
}
