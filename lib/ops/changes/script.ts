/**
 * The script that carries out a change on one host.
 *
 * One run backs up, steps, verifies and, on a failure, rolls back. It prints nothing until the end,
 * so it finishes by itself when the caller dies. Each thing that it does goes into `log` first,
 * and a later run goes on from there; `progress.ts` reads the same lines. It pauses only before
 * a step that has to be worked out anew, and then rolls back unless the caller returns.
 */
import type { Shell } from "../../gate/shell.ts";
import { BACKUP } from "../../remote/backup.ts";
import { pathWord } from "../../remote/files.ts";
import { stateFunctions } from "../../remote/state.ts";
import { SUPERVISE } from "../../remote/supervise.ts";
import { TREE } from "../../remote/tree.ts";
import { quote } from "../../base/quote.ts";
import { linkPaths, shallowPaths } from "./backups.ts";
import { COMPARE_BACKUP } from "./changed.ts";
import type { ChangeLog } from "./log.ts";
import { filesOf, namedFiles, timeboxOf } from "./declared.ts";
import { FORWARD, MARKERS, REPORT, UNDO } from "./shell_phases.ts";
import { type Batch, WRITE } from "./writes/shell.ts";

/** Why a host is rolled back from this side. */
export type Cause = "asked" | "timebox" | "login" | "paused";

/** What a script is to do. Each ends by printing the log. */
export type Phase =
  | { name: "report" | "confirm" | `roll_back ${Cause}` }
  /**
   * Takes the steps from number `first` on, and reads the batch's payload from its input. Without
   * a batch, it only sees to their end the steps that another run has taken. What became of the
   * `compared` paths follows the log, in records that begin with `tag`.
   */
  | {
    name: "forward";
    first?: number;
    batch?: Batch;
    remaining_ms: number;
    compared: Set<string>;
    tag: string;
  };

/** The script for one host. Commands get into it only through `invocation`. */
export function hostScript(
  log: ChangeLog,
  host: string,
  phase: Phase,
  invocation: Shell["invocation"],
): string {
  const { change, hosts, confirm_ms, plan_hash } = log.head;
  // Registered hosts may share an account, so each has a folder of its own.
  const slot = `${log.id}.${hosts.findIndex(({ name }) => name === host)}`;
  const place = stateFunctions(change.sudo === true) +
    `slot=${slot}; d=$root/changes/$slot; plan=${quote(plan_hash)}\n${REPORT}`;
  if (phase.name === "report") return `${place}report`;

  const [shallow, links] = [shallowPaths(change), linkPaths(change)];
  const extent = (path: string) => links.has(path) ? " link" : shallow.has(path) ? " shallow" : "";
  const paths = filesOf(change);
  const files = paths.map((path, at) => `$1 ${at} ${pathWord(path)}${extent(path)}`);
  // A symlink is switched back before the release that it leads to is removed.
  const isLink = (line: string) => Number(line.endsWith(" link"));
  const backwards = files.toReversed().sort((a, b) => isLink(b) - isLink(a));
  const named = namedFiles(change);
  const rollback = (change.rollback ?? []).map((it, at) => `undo_with ${at + 1} ${invocation(it)}`);
  const program = [
    place + TREE + BACKUP + SUPERVISE + MARKERS + UNDO,
    `shared_folders='${paths.flatMap((path, at) => named.has(path) ? at : []).join(" ")}'`,
    `timebox=${seconds(timeboxOf(change))}`,
    `grace=${confirm_ms === undefined ? "" : seconds(confirm_ms)}`,
    shellFunction("each_file", files),
    shellFunction("each_file_back", backwards),
    shellFunction("rollback_commands", rollback),
  ].join("\n");
  if (phase.name !== "forward") return `${program}\n${FORWARD}${phase.name}; report`;

  const { first = 0, batch, remaining_ms, compared, tag } = phase;
  const steps = change.steps.flatMap((step, at) => {
    if (!batch || at + 1 < first) return [];
    if ("exec" in step) return `step ${at + 1} run ${invocation(step.exec)} || return`;
    return batch.lines.get(at + 1) ?? `pause ${at + 1}; return`;
  });
  const size = batch?.payload.reduce((sum, piece) => sum + piece.size, 0) ?? 0;
  return [
    `program=${quote(program)}; eval "$program"`,
    FORWARD + (batch?.lines.size ? WRITE : ""),
    `first=${first}; size=${size}; seconds=${seconds(remaining_ms)}`,
    shellFunction("limit_backups", batch?.scopes ?? []),
    shellFunction("steps", steps),
    shellFunction("run_verify", [`run ${invocation(change.verify!, { errexit: true })}`]),
    "forward; report",
    ...compared.size === 0 ? [] : [
      shellFunction("each_compared", files.filter((_, at) => compared.has(paths[at]))),
      `${COMPARE_BACKUP}tag=${tag}; compare_backup`,
    ],
  ].join("\n");
}

function seconds(ms: number): number {
  return Math.ceil(ms / 1000);
}

function shellFunction(name: string, lines: string[]): string {
  return `${name}() {\n${[":", ...lines].join("\n")}\n}`;
}
