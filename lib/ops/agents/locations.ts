/** Where an agent's hook and skill go. */
import { join } from "node:path";
import type { Context } from "../../base/context.ts";
import { visibleVariable } from "../../store/environment.ts";
import { homeDir, localPath } from "../../store/location.ts";
import { type AgentName, FORMATS } from "./formats.ts";

/** The files of one agent, for a project or for the user. */
export interface AgentFiles {
  folder: string;
  settings: string;
  skill: string;
}

/** Finds the command of our hook in a settings file, with whatever stands before and after it. */
export const OUR_HOOK = /\bssh-cli['"\\]* hook (claude|codex|cursor|gemini)\b/;

/** An agent's files in the project at `root`. Without one, the user's. */
export function agentFiles(agent: AgentName, root?: string, context: Context = {}): AgentFiles {
  const { folder: name, variable, settings, skills } = FORMATS[agent];
  const base = root ?? homeDir();
  const moved = root === undefined && variable && visibleVariable(variable);
  const folder = moved ? localPath(moved, context) : join(base, name);
  const skill = join(skills ? join(base, skills) : join(folder, "skills"), "ssh-cli", "SKILL.md");
  return { folder, settings: join(folder, settings), skill };
}
