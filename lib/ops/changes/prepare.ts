/** Turns a change file into what is hashed, judged and recorded. */
import { dirname } from "node:path/posix";
import type { ChangeFile } from "../../../schemas/change_file.ts";
import type { Host } from "../../../schemas/host.ts";
import type { Effect } from "../../../schemas/plan.ts";
import { quote } from "../../base/quote.ts";
import { resolve } from "../../classify/paths.ts";
import type { Context } from "../../base/context.ts";
import { checkLength } from "../exec/commands.ts";
import { Fault } from "../../base/fault.ts";
import type { GatedAction } from "../../gate/preview.ts";
import { findDrift } from "../../hosts/sources/drift.ts";
import { guardedWrites } from "../files/transfer/paths.ts";
import { endpointKey } from "../../base/endpoint.ts";
import type { RemoteInput, Selection } from "../../base/input.ts";
import { Targets } from "../../hosts/targets.ts";
import type { ChangeHead, RecordedHost } from "./log.ts";
import { written } from "./contract.ts";
import { accountOf, filesOf, type FileStep, fileSteps, sourceOf, writeOf } from "./declared.ts";
import { confirmWait, planHash } from "./record.ts";
import { planWaves } from "./waves.ts";
import { Sources } from "./writes/sources.ts";

/** The credentials and limits of a call. The change itself names the hosts. */
export type ChangeOptions = Omit<RemoteInput, keyof Selection | "fail_fast">;

/** Which change to plan or apply. */
export interface ChangeInput extends ChangeOptions {
  /** A YAML or TOML file, or its content as an object, whose uploads then start from `cwd`. */
  file: string | ChangeFile;
}

/** A change with its hosts chosen and its local files hashed. */
export interface Prepared {
  head: ChangeHead;
  targets: Targets;
  sources: Sources;
}

/** Chooses the hosts and hashes the local files. Only what was hashed can then be sent. */
export async function prepare(
  change: ChangeFile,
  options: ChangeOptions,
  context: Context,
): Promise<Prepared> {
  const { hosts: wanted } = change;
  const selection = "names" in wanted ? { hosts: wanted.names } : wanted;
  const targets = await targetsFor({ ...options, ...selection, fail_fast: true }, context);
  for (const command of commandsOf(change)) checkLength(command, targets.hosts);
  const sources = await Sources.read(change, context.signal);
  const { contents } = sources;
  const hosts: RecordedHost[] = [];
  for (const [at, wave] of planWaves(targets.hosts, change.wave).entries()) {
    for (const host of wave) {
      hosts.push({ ...recorded(host, at + 1), rendered: await sources.rendered(host) });
    }
  }
  if (hosts[0].rendered) await refuseStaleVariables(targets.hosts, context);
  const head: ChangeHead = {
    change,
    plan_hash: await planHash({ change, contents, hosts }),
    contents,
    hosts,
    confirm_ms: confirmWait(change),
    started_at: new Date().toISOString(),
    agent: context.agent,
    task: options.task,
  };
  return { head, targets, sources };
}

/** Chooses hosts. A rollout shows the progress of all its waves, so the runner shows none. */
export function targetsFor(input: RemoteInput, context: Context): Promise<Targets> {
  return Targets.resolve(input, { ...context, progress: undefined });
}

/** The whole change as one action, so that one verdict and one approval cover it. */
export function actionOf(
  verb: "apply" | "resume" | "rollback",
  { head, sources, targets }: Pick<Prepared, "head"> & Partial<Prepared>,
  change_id?: string,
): GatedAction {
  const { change, contents, plan_hash } = head;
  const recovery = verb === "rollback";
  const commands = recovery ? change.rollback ?? [] : commandsOf(change);
  const steps = fileSteps(change);
  const uses = new Map(filesOf(change).map((path) => [path, written(path)]));
  for (const use of steps.map(writeOf)) if (use.recursive) uses.set(use.path, use);
  return {
    operation: `change-${verb}`,
    effects: [
      ...commands.map((command): Effect => ({ kind: "command", command })),
      ...uses.values().map((use): Effect => ({ kind: "path", ...use })),
      ...recovery ? [] : steps.flatMap((step) => furtherEffects(step, sources!)),
      { kind: "fixed", class: "write", code: "change", summary: "keeps a backup on the host" },
    ],
    ...accountOf(change),
    description: change.intent,
    details: { plan_hash, change_id },
    contents: () => Promise.resolve(contents),
    async preview() {
      if (!sources || !targets || recovery) return {};
      return (await import("./outline.ts")).outlineOf(
        { head, sources, targets },
        verb === "resume",
      );
    },
    recovery,
    record_id: change_id,
  };
}

/** The reading of a step's local file or folder, if it has one. */
export function localRead(step: FileStep): Effect[] {
  const source = sourceOf(step);
  if (!source) return [];
  const { from: path, exclude } = source;
  return [{
    kind: "local",
    path,
    access: "read",
    recursive: "sync" in step,
    ...exclude && { exclude },
  }];
}

/** What a step does besides writing its path. */
function furtherEffects(step: FileStep, sources: Sources): Effect[] {
  const { path } = step;
  // Whether the old text is found tells something of the file.
  if ("edit" in step) return [{ kind: "path", ...written(path), access: "read" }];
  if ("link" in step) {
    const words = [resolve(step.link.target.replace(/^~(?!\/)/, "./~"), dirname(path)), path]
      .map((it) => it.startsWith("~/") ? `~/${quote(it.slice(2))}` : quote(it));
    return [{ kind: "command", command: `ln -sfn ${words.join(" ")}` }];
  }
  const guarded = "sync" in step ? guardedWrites(path, sources.tree(step.sync).entries) : [];
  return [...localRead(step), ...guarded];
}

async function refuseStaleVariables(hosts: Host[], context: Context): Promise<void> {
  const [drift] = await findDrift(hosts, context, { fields: ["vars"] });
  if (!drift) return;
  throw new Fault("conflict", `the templates may get old values: ${drift.summary}`, {
    suggestion: "Run `ssh-cli vps sync`, and plan the change again.",
  });
}

/** A host as a record keeps it. */
export function recorded(host: Host, wave: number): RecordedHost {
  return { name: host.name, wave, endpoint: endpointKey(host), user: host.username };
}

function commandsOf({ steps, verify, rollback = [] }: ChangeFile): string[] {
  const execs = steps.flatMap((step) => "exec" in step ? step.exec : []);
  return [...execs, ...verify ? [verify] : [], ...rollback];
}
