/** Finds and reads the files of path rules. */
import { basename, dirname, join, sep } from "node:path";
import type { ListedRule } from "../../../schemas/rules.ts";
import { exactText, KIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { isSymlink, readBytes, statOf } from "../../store/files.ts";
import {
  ancestors,
  isVisibleFolder,
  localPath,
  locateStore,
  mayRead,
} from "../../store/location.ts";
import { knownHome, realCwd, realFolder } from "../../store/workspace.ts";

/** The size limit of one rule file. */
const MAX_RULE_BYTES = 128 * KIB;
const MAX_ENTRIES = 5000;
const MAX_DEPTH = 8;
const MARKDOWN = /\.(mdc?|markdown)$/i;
const MISNAMED = /\.(txt|ya?ml|mdx)$/i;

/** A folder of rules. */
interface Folder {
  dir: string;
  scope: ListedRule["scope"];
  /** Whether only this tool reads it. */
  ours: boolean;
  /** The workspace that it belongs to, if it belongs to one. */
  root?: string;
}

/** A rule file: as much of its text as could be read, and why not all. */
export interface RuleFile extends Omit<Folder, "dir"> {
  name: string;
  source: string;
  text?: string;
  error?: string;
  /** Set when its extension is not that of a rule, though it may have been meant as one. */
  misnamed: boolean;
}

/** Every rule file: the workspace's, nearest first, then the global ones, then the caller's. */
export function readRuleFiles(context: Context): RuleFile[] {
  const files = new Map<string, RuleFile>();
  for (const { dir, scope, ours, root } of foldersOf(context)) {
    const add = (name: string, source: string, error?: string) => {
      if (files.has(source)) return;
      const content = error ? { error } : read(source);
      const misnamed = MISNAMED.test(name);
      files.set(source, { name, source, scope, ours, root, misnamed, ...content });
    };
    const parent = dirname(dir);
    try {
      if (mayRead(parent) && !statOf(parent)) continue;
      const beside = join(parent, "RULES.md");
      if (isVisibleFolder(dir)) walk(dir, add);
      else if (mayRead(dir) && isSymlink(dir)) {
        add(basename(dir), dir, "it is a link that leads to no folder");
      }
      if (mayRead(beside) && statOf(beside)?.isFile) add("RULES.md", beside);
    } catch (cause) {
      add(basename(dir), dir, toFault(cause).message);
    }
  }
  return [...files.values()];
}

function foldersOf(context: Context): Folder[] {
  const home = knownHome();
  const folders: Folder[] = [];
  // Every level counts, so that a nested workspace cannot shed the rules of the one around it.
  for (const root of ancestors(realCwd(context))) {
    for (const name of root === home ? [".ssh-cli"] : [".ssh-cli", ".chatcli"]) {
      const dir = `${root.endsWith(sep) ? root : root + sep}${name}${sep}rules`;
      folders.push({ dir, scope: "workspace", ours: name === ".ssh-cli", root });
    }
  }
  folders.push({ dir: join(locateStore(context).dir, "rules"), scope: "global", ours: true });
  if (home) folders.push({ dir: join(home, ".chatcli/rules"), scope: "global", ours: false });
  for (const given of context.rules_dir ?? []) {
    const dir = localPath(given, context);
    if (!statOf(dir)?.isDirectory) {
      throw new Fault("file_not_found", `no such folder of rules: ${dir}`, {
        suggestion: "Check --rules-dir.",
      });
    }
    // Other tools keep theirs in the project: `.claude/rules`, `.github/instructions`.
    const project = /^(.+)[/\\]\.(?:claude|cursor|github|chatcli|ssh-cli)(?:[/\\]|$)/.exec(dir)
      ?.[1];
    const root = project === undefined || project === home ? undefined : realFolder(project);
    folders.push({ dir, scope: "extra", ours: false, root });
  }
  return folders;
}

function walk(top: string, add: (name: string, source: string, error?: string) => void): void {
  const pending = [{ dir: top, prefix: "", depth: 0 }];
  const entered = new Set([realFolder(top)]);
  let seen = 0;
  for (const { dir, prefix, depth } of pending) {
    for (const entry of Deno.readDirSync(dir)) {
      if (++seen > MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES} files`);
      if (entry.name[0] === ".") continue;
      const [path, name] = [dir + sep + entry.name, prefix + entry.name];
      const kind = entry.isSymlink ? statOf(path) : entry;
      if (kind?.isDirectory) {
        if (depth === MAX_DEPTH) throw new Error(`it is more than ${MAX_DEPTH} folders deep`);
        const real = realFolder(path);
        if (!entered.has(real)) pending.push({ dir: path, prefix: `${name}/`, depth: depth + 1 });
        entered.add(real);
      } else if (
        (MARKDOWN.test(name) || MISNAMED.test(name)) && !/^readme\.\w+$/i.test(entry.name)
      ) {
        add(name, path, kind?.isFile ? undefined : "it is not a file, or a link to one");
      }
    }
  }
}

/** A file that is not UTF-8 is an error, but what is legible in it tells what it might forbid. */
function read(source: string): Pick<RuleFile, "text" | "error"> {
  try {
    const bytes = readBytes(source, MAX_RULE_BYTES) ?? new Uint8Array();
    const text = exactText(bytes);
    if (text?.includes("\0") === false) return { text };
    const legible = new TextDecoder().decode(bytes).replaceAll("\0", "");
    return { text: legible, error: "the file is not UTF-8 text" };
  } catch (cause) {
    return { error: toFault(cause).message.replace(source, "the file") };
  }
}
