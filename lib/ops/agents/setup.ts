/** Installs or removes an agent's skill and hook. */
import { dirname } from "node:path";
import type { AgentSetup, SetupFile } from "../../../schemas/setup.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { guardLocal } from "../../gate/guard.ts";
import {
  entriesIn,
  isSymlink,
  removeFile,
  statOf,
  writeAtomic,
  writing,
} from "../../store/files.ts";
import { projectRoot } from "../../store/workspace.ts";
import { type AgentName, FORMATS } from "./formats.ts";
import { EXCHANGE } from "./isolated.ts";
import { agentFiles } from "./locations.ts";
import { ownCommand } from "./own_command.ts";
import { Settings } from "./settings.ts";
import { isUnedited, type SkillLanguage, skillText } from "./skill.ts";
import { isOnPath, readExactly, storeOf } from "./wiring.ts";

/** The input of {@linkcode setupAgent}. */
export interface SetupInput {
  /** The coding agent. */
  agent: AgentName;
  /** Wires only the project around the working folder, and not all of the user's work. */
  project?: boolean;
  /** Takes the skill and the hook out again. */
  remove?: boolean;
  /** Says what would change, and changes nothing. */
  dry_run?: boolean;
  /** The skill's language. Default English. */
  language?: SkillLanguage;
  /** The account that owns the store in the isolated tier, and is reached through sudo. */
  run_as?: string;
}

/** A file as it is, and as it should be. */
interface Edit {
  path: string;
  before?: string;
  after?: string;
}

/** Wires an agent. Taking a hook out, or replacing it, needs an approval or else a terminal. */
export async function setupAgent(input: SetupInput, context: Context = {}): Promise<AgentSetup> {
  const { agent, project, remove = false, dry_run = false, language = "en", run_as } = input;
  const paths = agentFiles(agent, project ? projectRoot(context) : undefined, context);
  const hook: Edit = { path: paths.settings, before: readExactly(paths.settings) };
  const settings = new Settings(agent, hook.path, hook.before);
  const command = ownCommand(run_as, context, "hook", agent);
  const dropped = settings.commands().filter((one) => remove || one !== command);
  if (remove) settings.remove();
  else settings.add(command);
  if (remove && dropped.length === 0) hook.after = hook.before;
  else if (!settings.isEmpty || isSymlink(hook.path)) hook.after = settings.text;

  const skill: Edit = { path: paths.skill, before: readExactly(paths.skill) };
  const isEdited = skill.before !== undefined && !await isUnedited(skill.before);
  if (isEdited) skill.after = skill.before;
  else if (!remove) {
    skill.after = await skillText(language, ownCommand(run_as, context), run_as && EXCHANGE);
  }

  if (!dry_run) {
    for (const old of new Set(dropped)) await guardRemoval(old, hook.path, context);
    [hook, skill].forEach(apply);
  }
  const notes = [
    isEdited && `${skill.path} was written or edited by hand, and stays. Delete it to get ours.`,
    ...remove ? [] : [
      settings.disablesHooks && `${hook.path} turns all hooks off, so this one will not run.`,
      !run_as && !isOnPath() && "ssh-cli is not on PATH, where the agent and its hook look for it.",
      !dry_run && hook.before !== hook.after && FORMATS[agent].next,
    ],
  ];
  return {
    ok: true,
    event: "setup",
    agent,
    scope: project ? "project" : "user",
    dry_run,
    files: [outcomeOf("hook", hook), outcomeOf("skill", skill)],
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** The store that a hook guards decides on its removal, whichever store this call names. */
async function guardRemoval(command: string, path: string, context: Context): Promise<void> {
  const config_dir = storeOf(command);
  const summary = `takes the hook \`${command}\` out of ${path}`;
  await guardLocal({ operation: "setup", summary, details: { path } }, { ...context, config_dir });
}

function apply({ path, before, after }: Edit): void {
  if (before === after) return;
  if (readExactly(path) !== before) {
    throw new Fault("conflict", `${path} changed meanwhile`, { suggestion: "Run setup again." });
  }
  if (after !== undefined) {
    return writeAtomic(path, after, { mode: (statOf(path)?.mode ?? 0o644) & 0o777 });
  }
  writing(path, undefined, () => {
    removeFile(path);
    const folder = dirname(path);
    if (folder.endsWith("/ssh-cli") && entriesIn(folder).length === 0) Deno.removeSync(folder);
  });
}

function outcomeOf(kind: SetupFile["kind"], { path, before, after }: Edit): SetupFile {
  const action = before === after
    ? "unchanged"
    : before === undefined
    ? "created"
    : after === undefined
    ? "removed"
    : "updated";
  return { kind, path, action };
}
