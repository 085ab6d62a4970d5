/** Calls that change a {@linkcode RemoteTree} and can be undone, each with what it must leave. */
import { statSync, utimesSync } from "node:fs";
import { selecting } from "./commands.ts";
import type { SoakHost } from "./site.ts";
import { EDITED, OLD, type RemoteTree, type Tree, writeTree } from "./tree.ts";
import type { Trial } from "./trial.ts";

export interface Write {
  args: string[];
  after: Tree;
  /** Whether the product itself writes the files, so that each must be old or new at all times. */
  whole: boolean;
  /** Whether it has done the part of its work that the contents do not show. */
  hasFinished?(host: SoakHost): boolean;
  /** Set if it is meant to fail, and to leave the old files. */
  error_code?: string;
}

export type Writer = (trial: Trial, tree: RemoteTree, hosts: SoakHost[]) => Write;

export const edit: Writer = ({ random }, { path }, hosts) => {
  const [more, error_code] = random.pick([
    [[]],
    [["--sudo"]],
    [["--validate", "test -d /"]],
    [["--validate", "test -f /"], "validation_failed"],
  ]);
  const texts = ["--old", "workers=2", "--new", "workers=8"];
  const args = ["file", "edit", ...selecting(hosts), `${path}/app.conf`, ...texts, ...more];
  return { args, after: { ...OLD, "app.conf": EDITED }, whole: true, error_code };
};

const NO_LOGS = { "old logs/a.log": undefined, "old logs/empty": undefined };

const COMMANDS: [string, Tree][] = [
  ["sed -i s/workers=2/workers=8/ app.conf", { "app.conf": EDITED }],
  ["echo more >>current && chmod 600 notes", { notes: `${OLD.notes}more\n` }],
  ["mv notes 'old logs'", { notes: undefined, "old logs/notes": OLD.notes }],
  ["rm -rf 'old logs'", NO_LOGS],
  ["rm -f old*/*", NO_LOGS],
  ["ln -sfn app.conf current", { current: "-> app.conf" }],
  ["mkdir -p a/b && cp notes a/b", { "a/b/notes": OLD.notes }],
];

export const shell: Writer = ({ random }, tree, hosts) => {
  const [line, changes] = random.pick(COMMANDS);
  const asRoot = hosts.length === 1 && random.chance(30);
  const command = `cd ${asRoot ? tree.on(hosts[0]) : tree.path} && ${line}`;
  const args = [asRoot ? "sudo-exec" : "exec", ...selecting(hosts), command];
  return { args, after: { ...OLD, ...changes }, whole: false };
};

/** Writes the local folder `dist`, and gives what it holds. */
export function release({ random, lane }: Trial): Tree {
  const big = random.bytes(random.size(100_000)).toHex();
  const tree = { "app.conf": OLD["app.conf"], notes: "new\n", "lib/a b": big, current: "-> lib" };
  writeTree(`${lane.cwd}/dist`, tree);
  return tree;
}

export const sync: Writer = (trial, tree, hosts) => {
  const [sent, deletes] = [release(trial), trial.random.chance(60)];
  const args = ["sftp", "upload", ...selecting(hosts), "-r", "dist", tree.path];
  if (deletes) args.push("--delete");
  // The host has this content already, so only its time tells that it was sent.
  const time = new Date("2001-01-01");
  utimesSync(`${trial.lane.cwd}/dist/app.conf`, time, time);
  const hasFinished = (host: SoakHost) => statSync(`${tree.on(host)}/app.conf`).mtimeMs === +time;
  return { args, after: deletes ? sent : { ...OLD, ...sent }, whole: true, hasFinished };
};
