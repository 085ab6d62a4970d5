/** Writes to a folder, and holds the list of changes and the undo against the folder itself. */
import { readFileSync, writeFileSync } from "node:fs";
import { readJournal } from "../support/journal.ts";
import { isSuccess, rowOf } from "./claims.ts";
import type { SoakHost } from "./site.ts";
import { OLD, RemoteTree } from "./tree.ts";
import type { Step, Trial } from "./trial.ts";
import { demand } from "./truth.ts";
import type { Write, Writer } from "./writers.ts";

export async function writeAndUndo(
  trial: Trial,
  hosts: SoakHost[],
  writer: Writer,
  meetsLaterWork = trial.random.chance(25),
): Promise<void> {
  const { id, random, lane } = trial;
  using tree = new RemoteTree(id, hosts);
  const answer = await trial.persist(writing(writer(trial, tree, hosts), tree, hosts));
  // A caller that heard nothing finds the call in the journal.
  const [last] = readJournal({ limit: 1 }, { config_dir: lane.store });
  const call_id = answer.json?.call_id ?? (last?.agent?.startsWith(`${id}-`) ? last.id : undefined);
  if (!call_id) return;

  const promised = hosts.filter((host) => rowOf(answer, host)?.undoable);
  // After a repeat, some hosts may have run in another call than this one.
  const ranInIt = hosts.filter((host) =>
    !/earlier call/.test(rowOf(answer, host)?.undoable_reason)
  );
  const undo: Step = {
    args: ["undo", call_id],
    hosts: ranInIt,
    traffic: 8000,
    urgent: true,
    repeatable: true,
    mayFail: ["not_undoable"],
    state: tree.state,
    isDone: tree.isOld,
    verify: (row, host) =>
      demand(!isSuccess(row) || tree.isOld(host), "inexact", `${host.name} was not undone`),
  };
  const edited = promised.find((host) => tree.read(host)["app.conf"] !== OLD["app.conf"]);
  if (edited && meetsLaterWork) await overLaterWork(trial, undo, `${tree.on(edited)}/app.conf`);
  await trial.call(undo);
  if (promised.every(tree.isOld) && random.chance(70)) return;
  await trial.call(undo, { calm: true, repeat: true });
  demand(promised.every(tree.isOld), "inexact", "a call was undoable, and could not be undone");
}

function writing(write: Write, tree: RemoteTree, hosts: SoakHost[]): Step {
  const { args, after, whole, error_code, hasFinished = () => true } = write;
  return {
    args,
    hosts,
    traffic: 14_000 + JSON.stringify(after).length / 4,
    named: true,
    undoable: true,
    mayFail: [error_code],
    state(host) {
      for (const [name, text] of whole ? Object.entries(tree.read(host)) : []) {
        demand(text === OLD[name] || text === after[name], "damaged", `${name} is half written`);
      }
      return tree.state(host);
    },
    isDone: (host) => tree.holds(host, after) && hasFinished(host),
    verify({ undoable, changed = [], restored }, host) {
      demand(!restored || tree.holds(host, OLD), "false", "the old file was not restored");
      if (!undoable) return;
      const now = tree.read(host);
      const paths = changed.map(({ path }) => path.split(/\/op\d+x\d+/)[1]);
      for (const name of Object.keys({ ...OLD, ...now }).filter((it) => OLD[it] !== now[it])) {
        const isListed = paths.some((path) => `/${name}/`.startsWith(`${path}/`));
        demand(isListed, "false", `${name} is not listed as changed`);
      }
    },
  };
}

/** An undo must leave alone a file that has been written to since. */
async function overLaterWork(trial: Trial, undo: Step, path: string): Promise<void> {
  const written = readFileSync(path);
  writeFileSync(path, "later work");
  await trial.call({ ...undo, mayFail: ["conflict", "not_undoable"] });
  demand(readFileSync(path, "utf8") === "later work", "damaged", "an undo lost later work");
  writeFileSync(path, written);
}
