/**
 * Says what to back up before a caller's commands, and whether that is all that they write. Pure.
 *
 * The classifier's paths serve the policy, for which `cp a dir` writing "dir" is near enough. A
 * backup must be exact, so only the programs and options that are known here count as covered.
 */
import type { PathUse } from "../../../schemas/classes.ts";
import { baseName, display } from "../../base/text.ts";
import type { Classification, RiskFinding } from "../../classify/classification.ts";
import { isPattern, type SavedPath, type WorkFolder } from "./script.ts";

/** What a backup can do for some commands. */
export interface Coverage {
  paths: SavedPath[];
  /** They are the right paths only if these can be entered. */
  folders: WorkFolder[];
  /** Why those are not all that the commands change. Without one, they can be undone. */
  gap?: string;
  /** Whether they write through a `sudo` of their own. */
  calls_sudo: boolean;
}

/** One call of a program, or one redirection, with the paths that it changes. */
interface Write {
  program: string;
  args: string[];
  /** `made` are written, and `removed` deleted or moved away. */
  made: string[];
  removed: string[];
}

const SHELLS = /^(|sudo|doas|su|runuser|eval|(ba|da|a|z|k|mk)?sh)$/;
const COPIERS = /^(cp|mv|ln|install)$/;
const REMOVERS = /^(rm|rmdir|unlink)$/;
const EXACT = /^(sed|tee|rm|rmdir|unlink|mkdir|touch|truncate|chmod|chown|chgrp|dd|sort|find)$/;

/** The options with which they change more than is saved, and the classifier does not say so. */
const SPREADING: Record<string, RegExp> = {
  mv: /^--ex/,
  chmod: /^-[a-zA-Z]*[Lh]/,
  chown: /^(-[a-zA-Z]*[Lh]|--no-d)/,
  chgrp: /^(-[a-zA-Z]*[Lh]|--no-d)/,
  find: /^-(L|follow)$/,
  sed: /^(-[Ersuzn]*i|--in-place=).*[/*]|^--(i|in|in-|in-p|in-pl|in-pla|in-plac)=/,
};

/** Calls that make a service read its files again, and write none. */
const RELOAD =
  /^(systemctl( --\S+)* (daemon-reload$|(try-)?(reload|restart|reload-or-restart) )|(rc-)?service \S+ (reload|restart)$|nginx -s reload$|apache2?ctl graceful$)/;
const SHOWS_ONLY = /^(secret_read|possible_secret)$/;

/**
 * @example Usage
 * ```ts
 * import { deepEqual, ok } from "node:assert/strict";
 * import { classify } from "../../classify/classify.ts";
 * const of = (command: string) => coverageOf(classify(command), [command]);
 * deepEqual(of("cd /etc && sed -i.bak s/a/b/ x").paths.map(({ path }) => path), ["/etc/x", "/etc/x.bak"]);
 * ok(of("sed -i s/a/b/ /etc/x; make install").gap);
 * ```
 */
export function coverageOf(classification: Classification, commands: string[]): Coverage {
  const { findings, uses } = classification;
  const changes = findings.filter(({ code }) => !SHOWS_ONLY.test(code));
  const writes = writesIn(changes, classification);
  const text = commands.join("\n");
  const isTree = (path: string) =>
    uses.some((use) => use.path === path && use.recursive && use.access !== "read");
  const found = uses.filter(({ path, access }) => access !== "read" && path.includes("/**"))
    .map(({ path }) => path.slice(0, path.indexOf("/**")))
    .filter(() => writes.length > 0);
  const named = [
    ...found.map((path): SavedPath => ({ path, contents: "followed" })),
    ...writes.flatMap((write) => savedFor(write, isTree)),
  ].filter(({ path }) => path !== "" && !path.includes("/**"));
  // What a command computes, or `find` finds, may begin with a dot, which `*` would not match.
  const mayBeHidden = /[$`]|\b(find|xargs|shopt|setopt)\b/.test(text);
  const paths = named.flatMap((saved) => {
    if (!isPattern(saved.path)) return saved;
    const hidden = saved.path.replace(/\/(?=[*?[][^/]*$)/, "/.");
    return [saved.path, ...mayBeHidden ? [hidden] : []].map((path) => (
      { ...saved, path, glob: true }
    ));
  });
  return {
    paths: [...new Map(paths.map((saved) => [JSON.stringify(saved), saved])).values()],
    // Only a plain chain of `&&` is sure to end at a `cd` that fails.
    folders: /[;|!(`\n]/.test(text) ? workFolders(classification) : [],
    gap: unnamedChange(changes) ?? writes.map(inexactWrite).find(Boolean) ??
      writeThroughNewLink(writes) ?? inexactText(text) ?? quotedTilde(text, paths) ??
      (found.includes("") ? "it writes a path that is known only at run time" : undefined) ??
      (paths.length === 0 ? "it changes no file, and only files are restored" : undefined),
    calls_sudo: changes.some(({ path, within }) => path && isInSudo(within)),
  };
}

/**
 * What a command that only checks a file is known to change, which no backup covers. A program
 * that is not known is taken at its word.
 */
export function sideEffectOf({ findings }: Classification): string | undefined {
  const known = findings.filter((it) => it.class !== "unknown" && !SHOWS_ONLY.test(it.code));
  const change = known.find((finding) => !isInReload(finding));
  return change && `its validation makes a change of its own: ${change.summary}`;
}

/** Whether a command may make a service read its files again. */
export function reloads({ findings }: Classification): boolean {
  return findings.some(isInReload);
}

function workFolders({ entered }: Classification): WorkFolder[] {
  const folders = entered.filter(({ paths }) => !paths.map(display).some(isPattern))
    .map(({ paths, within }) => ({ paths, sudo: isInSudo(within) }));
  return [...new Map(folders.map((folder) => [JSON.stringify(folder), folder])).values()];
}

function isInSudo(calls: string[][]): boolean {
  return calls.some(([program]) => baseName(program) === "sudo");
}

function isInReload({ within }: RiskFinding): boolean {
  return isReload(within.at(-1) ?? [""]);
}

function isReload([program, ...args]: string[]): boolean {
  return RELOAD.test([baseName(program), ...args].join(" "));
}

function writesIn(changes: RiskFinding[], { uses }: Classification): Write[] {
  const byCall = Map.groupBy(changes.filter(({ path }) => path), (finding) => {
    const call = finding.within.at(-1);
    return call && !SHELLS.test(baseName(call[0])) ? call : finding;
  });
  return [...byCall.values()].map((findings) => {
    const [name = "", ...args] = findings[0].within.at(-1) ?? [];
    const program = baseName(name);
    const named = findings.filter(({ code }) => code === "file_change").map(({ path }) => path!);
    // The uses are those of all the calls, and another may make or remove the same path.
    const paths = (access: PathUse["access"]) =>
      [...new Set(named)].filter((path) =>
        uses.some((it) => it.path === path && it.access === access)
      );
    const isRedirect = SHELLS.test(program);
    return {
      program: isRedirect ? ">" : program,
      args: isRedirect ? [] : args,
      made: REMOVERS.test(program) ? [] : paths("write"),
      removed: isRedirect ? [] : paths("delete"),
    };
  });
}

function savedFor(write: Write, isTree: (path: string) => boolean): SavedPath[] {
  const { program, args, made, removed } = write;
  const isKnown = program === ">" || EXACT.test(program) || COPIERS.test(program);
  const suffix = program === "sed" &&
    args.map((arg) => arg.match(/^(?:-[Ersuzn]*i|--in-place=)([^/*]+)$/)?.[1]).find(Boolean);
  return [
    // With a slash at its end, a symlink stands for its folder.
    ...removed.map((path): SavedPath => ({
      path,
      contents: isTree(path) && args.some((arg) => /\/\.?$/.test(arg)) ? "followed" : "own",
    })),
    ...made.flatMap((path): SavedPath[] =>
      COPIERS.test(program) ? destinations(path, write) : [
        { path, contents: isKnown && !isTree(path) ? "none" : "followed" },
        ...suffix ? [{ path: path + suffix }] : [],
      ]
    ),
  ];
}

/** Only the host knows whether a destination is a folder, so both outcomes are saved. */
function destinations(path: string, { program, args }: Write): SavedPath[] {
  const operands = args.filter((arg) => !arg.startsWith("-") || arg === "-");
  const hasTargetOption = args.some((arg) => /^(-[a-zA-Z]*t|--t)/.test(arg));
  const names = (hasTargetOption ? operands : operands.slice(0, -1))
    .map((operand) => display(baseName(operand)));
  if (args.some((arg) => /^(-[a-zA-Z]*T|--no-t)/.test(arg))) {
    return [{ path, contents: program === "cp" ? "followed" : "own" }];
  }
  if (names.some((name) => /^\.{0,2}$|\*\*/.test(name))) return [{ path, contents: "followed" }];
  // The classifier has added the source's name already, if it could tell that it must.
  const isInside = hasTargetOption || names.length > 1 ||
    /(^|\/)[.~]{0,2}$/.test(operands.at(-1) ?? "");
  if (isInside && names.includes(baseName(path))) return [{ path }];
  return [{ path, contents: "none" }, ...names.map((name) => ({ path: `${path}/${name}` }))];
}

/** The first change that is not to a known path. `sed -i` is such a change beside its files. */
function unnamedChange(changes: RiskFinding[]): string | undefined {
  const named = new Set(changes.filter(({ path }) => path).map(({ within }) => within.at(-1)));
  const unnamed = changes.find(({ path, code, within }) => {
    const call = within.at(-1);
    if (path || code !== "routine_change" || !call) return !path;
    return !(baseName(call[0]) === "sed" && named.has(call)) && !isReload(call);
  });
  return unnamed && `not all that it changes is a known file: ${unnamed.summary}`;
}

function inexactWrite(write: Write): string | undefined {
  const { program, args, made } = write;
  if (program === ">") return undefined;
  if (!EXACT.test(program) && !COPIERS.test(program)) {
    return `${display(program)} may write files that it does not name`;
  }
  const option = args.find((arg) => SPREADING[program]?.test(arg));
  if (option) return `${program} ${display(option)} may change more than is saved`;
  const named = /^(cp|ln)$/.test(program) && !args.some((arg) => /^-[a-zA-Z]*t|^--t/.test(arg))
    ? args.slice(-1)
    : args;
  if (named.some((arg) => PARENT.test(arg))) return THROUGH_PARENT;
  const makesParents = /^(mkdir|install)$/.test(program) &&
    made.some((path) => isPattern(path.slice(0, path.lastIndexOf("/"))));
  if (makesParents) return `${program} makes folders whose names are known only at run time`;
  return pathsOf(write).some((path) => isPattern(path) && path.includes("\\"))
    ? "a pattern has a backslash"
    : undefined;
}

const PARENT = /(^|[/=])\.\.(\/|$)/;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(?:[^]*?\n)??\t*\2$/gm;
const THROUGH_PARENT = "a path with `..` may lead anywhere after a symlink";

/** A backup follows the symlinks that exist before the commands, and not those that they make. */
function writeThroughNewLink(writes: Write[]): string | undefined {
  for (const [at, { program, args, made }] of writes.entries()) {
    const keepsLinks = program === "cp" &&
      args.some((arg) => /^(-[a-zA-Z]*[adlPrRs]|--(ar|li|no-d|rec|sy|pres))/.test(arg));
    if (!keepsLinks && program !== "ln" && program !== "mv") continue;
    const isThrough = (later: Write) =>
      made.some((link) =>
        pathsOf(later).some((path) => mayLieBelow(path, link)) ||
        (!/^(mv|ln|sed)$/.test(later.program) && !sweepsOnly(later, program) &&
          later.made.some((path) => mayLieBelow(`${path}/.`, link)))
      );
    if (writes.slice(at + 1).some(isThrough)) {
      return `it writes through what ${program} has just put in place, which may be a symlink`;
    }
  }
}

/** `chown -R` on a copied tree follows none of the links in it. */
function sweepsOnly({ program, args }: Write, maker: string): boolean {
  return maker === "cp" && /^ch(own|grp)$/.test(program) && args.includes("-R");
}

function mayLieBelow(path: string, folder: string): boolean {
  const [names, folders] = [path.split("/"), folder.split("/")];
  return names.length > folders.length &&
    folders.every((name, at) => name === names[at] || isPattern(name) || isPattern(names[at]));
}

/** What the classifier resolves too loosely, or does not tell of. */
function inexactText(text: string): string | undefined {
  if (/(^|[\s=>])~[a-z_]/i.test(text)) return "the home of another account is not known";
  if (/>\|?\s*\S*(?<![^\s/>"'])\.\.\//.test(text)) return THROUGH_PARENT;
  if (/\s-(exec|ok)dir\b/.test(text)) return "find -execdir writes in folders that are not known";
  const unquoted =
    /(^|[\s/;|&(])((ba|da|a|z|k|mk)?sh|eval|su)(\s|$)/.test(text.replace(HERE_DOCUMENT, "$3"))
      ? text
      : text.replace(HERE_DOCUMENT, "$3").replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\\./g, "");
  return /(?<![&<>|])&(?![&>])/.test(unquoted)
    ? "it leaves a process in the background, which may write later"
    : undefined;
}

/** The classifier takes `"~/x"` for a path in the home, and a shell for one in a folder named `~`. */
function quotedTilde(text: string, paths: SavedPath[]): string | undefined {
  const words = text.matchAll(/(?<=[\s=>]["'\\])~(\/[^\s"'$`]*|(?=["']))/g);
  return words.some(([word]) => paths.some(({ path }) => path.startsWith(word)))
    ? "a `~` in quotes is not the home, and what it names was not saved"
    : undefined;
}

function pathsOf({ made, removed }: Write): string[] {
  return [...made, ...removed];
}
