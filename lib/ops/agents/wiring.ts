/** Which agents are on this machine, and how far each is wired. */
import { delimiter, join } from "node:path";
import { exactText, MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { splitWords } from "../../hosts/sources/words.ts";
import { visibleVariable } from "../../store/environment.ts";
import { readBytes, statOf } from "../../store/files.ts";
import { isVisibleFolder, mayRead } from "../../store/location.ts";
import { projectRoot } from "../../store/workspace.ts";
import { AGENT_NAMES, type AgentName } from "./formats.ts";
import { type AgentFiles, agentFiles } from "./locations.ts";

/** The agents that have a folder in the home or in this project, each with its files there. */
export function findAgents(context: Context): [AgentName, AgentFiles[]][] {
  const roots = [...visibleVariable("HOME") ? [undefined] : [], projectRoot(context)];
  return AGENT_NAMES.flatMap((agent) => {
    const found = roots.map((root) => agentFiles(agent, root, context))
      .filter(({ folder }) => isVisibleFolder(folder));
    return found.length > 0 ? [[agent, found]] : [];
  });
}

/** The `--config-dir` in a hook's command, if it has one. */
export function storeOf(command: string): string | undefined {
  return splitWords(command.split(" --config-dir ")[1] ?? "")?.[0];
}

/** Whether a shell would find the command. True when that cannot be told. */
export function isOnPath(): boolean {
  return visibleVariable("PATH")?.split(delimiter).map((dir) => join(dir, "ssh-cli"))
    .some((path) => !mayRead(path) || isThere(path)) ?? true;
}

function isThere(path: string): boolean {
  try {
    return statOf(path) !== undefined;
  } catch {
    // A shell, too, passes over a folder that it may not enter.
    return false;
  }
}

/** A file's text with its BOM, so that it can be written back as it was. */
export function readExactly(path: string): string | undefined {
  const bytes = readBytes(path, 4 * MIB);
  const text = bytes && exactText(bytes);
  if (!bytes || text !== undefined) return text;
  throw new Fault("config", `${path} is not UTF-8 text`, { suggestion: "Save it as UTF-8." });
}
