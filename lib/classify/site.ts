import type { ProgramRules } from "../../rules/programs/rule.ts";
import { isByProduct } from "./by_products.ts";
import type { Findings } from "./classification.ts";
import type { FileHistory } from "./file_history.ts";
import type { PathJudge, Touch } from "./paths.ts";
import { Scope } from "./scope.ts";
import { ANY, display, INHERITED, NAME } from "../base/text.ts";

/** What is known of the bytes in a pipe. */
export interface Stream {
  /** The text itself when `exact`. Otherwise each line stands for any number of lines like it. */
  text: string;
  exact?: boolean;
  /** The file or address that the bytes come from. */
  file?: string;
  /** Whether the bytes are a program's settings, which may hold secrets. */
  settings?: boolean;
  /** Whether the bytes may be a dump of a database: one is being made, or unpacked. */
  dump?: boolean;
  /** Whether the shell opened that file itself, with no program in between. */
  redirected?: boolean;
}

const MAX_PATH = 4096;

/** Bytes of which nothing is known. */
export const UNKNOWN: Stream = { text: ANY };

/** Plain names or numbers. */
export const NAMES: Stream = { text: NAME };

/** No bytes. */
export const EMPTY: Stream = { text: "", exact: true };

/** The names of the variables that the command sets, and of those taken to be the host's own. */
export interface VariableUse {
  assigned: Set<string>;
  /** Left out when none may be taken to be the host's. */
  inherited?: Set<string>;
}

/** One classification in progress. */
export interface Analysis {
  command: string;
  findings: Findings;
  judge: PathJudge;
  /** The policy's rules. */
  programs?: ProgramRules;
  files: FileHistory;
  variables: VariableUse;
  /** Counts work, and throws when there has been too much. */
  spend(steps: number): void;
  /** Does `work` one level deeper, at the cost of `steps`. */
  descend(steps: number, work: () => Stream): Stream;
  /** Judges shell source. */
  script(source: string, site: Site): Stream;
  /** Judges a program with its arguments. */
  invoke(words: string[], site: Site): Stream;
  /** Judges source or words that may not be a command at all, and keeps only what is dangerous. */
  judgeIfRun(command: string | string[], site: Site): void;
}

/** Where a command stands. */
export interface Site {
  analysis: Analysis;
  scope: Scope;
  /** Left out when closed. */
  stdin?: Stream;
  /** The script that holds the command. */
  source: string;
  /** The command's words as written. */
  written?: string;
  /** Whether something else ends it, or nobody waits for it. */
  timed?: boolean;
  /** Whether the next part of the pipe keeps only variables that hold no secret. */
  filtered?: boolean;
  /** Whether unquoted unknown text may add arguments. */
  splits?: boolean;
  /** Whether an unquoted variable of the host may be unset, and so leave no argument. */
  mayDropWords?: boolean;
  /** Directories that did not exist, or were empty, until an earlier part of this `&&` list. */
  newTrees?: readonly string[];
  /** Collects the directories that are new if this command succeeds. */
  madeTrees?: string[];
}

/** Judges a touch of `path`, as written in the command. */
export function touch(site: Site, path: string, how: Touch, recursive = false): void {
  if (path === "" || path === "-") return;
  site.analysis.spend(2 + (path.length >> 4));
  const { files, judge } = site.analysis;
  // A word that is all one unknown name may as well be a path.
  const unknown = path === NAME || path.length > MAX_PATH;
  // Unlike `$DIR/`, a variable alone does not become the root when it is empty.
  if (how === "chmod" && (path === INHERITED || (path === ANY && !recursive))) how = "write";
  // `cd build; rm -rf *` empties the folder that it started in, on the day that `cd` fails.
  if (how === "delete" && /^(\.\/)?\.?\*{0,2}$/.test(path)) {
    for (const cwd of site.scope.leftBehind) touch(site, `${cwd}/${path}`, how, recursive);
  }
  for (const resolved of site.scope.resolve(unknown ? ANY : path)) {
    if (how === "write") files.written.add(resolved);
    if (how === "delete" || how === "empty") {
      for (const origin of files.origins(resolved, how === "empty" || /\/\.?$/.test(path))) {
        judge.lose(origin);
      }
    }
    const cleansUp = how === "delete" &&
      (files.isOwn(resolved, recursive, site.newTrees) || isByProduct(path, site));
    judge.touch(resolved, cleansUp ? "unlink" : how, recursive);
  }
}

/** Judges writing the file `path` afresh, so that deleting it later loses nothing more. */
export function create(site: Site, path: string): void {
  touch(site, path, "write");
  const place = site.scope.placeOf(path);
  if (place) site.analysis.files.replace(place);
}

/** Judges making the directory `path`, which fails if it holds anything. `filled` by the same call. */
export function createDirectory(site: Site, path: string, filled = false): void {
  touch(site, path, "write", filled);
  const place = site.scope.placeOf(path);
  if (place && !/[*?[]/.test(place)) site.madeTrees?.push(place);
}

const PATH_LIKE = /^(\/|~\w*(\/|$)|\.\.?(\/|$)|\.\w[\w.-]*$|(?![\d.]+\/)[\w.@*-]+\/[^\s:]*$)/;

/** Records `word` if it looks like a path, alone or after `name=`. */
export function mention(site: Site, word: string, how: Touch = "list"): void {
  const path = word.replace(/^[\w.-]*[=@]/, "");
  if (PATH_LIKE.test(path) && !/[\n|^$\\]/.test(path)) touch(site, path, how);
}

/** Records `word` only if it starts as a path does: `a/b` may as well be a name or a password. */
export function mentionAnchored(site: Site, word: string): void {
  if (/^([\w.-]*[=@])?(\/|~|\.\.?\/)/.test(word)) mention(site, word);
}

/** Judges running the file `path`, whose content is not known. */
export function runFile(site: Site, path: string): void {
  const { findings, judge, files } = site.analysis;
  touch(site, path, "list");
  for (const file of site.scope.resolve(path)) {
    if (path.includes("://")) findings.raise("opaque", "fetched_code", "runs code that it fetches");
    else if (/[\uE000\uE001*?]|^\/(dev|proc)\//.test(file) && !isInstalledByHost(path)) {
      findings.raise("opaque", "computed_code", "runs code that is known only at run time");
    } else if (judge.isScratch(file)) {
      findings.raise(
        "opaque",
        "scratch_code",
        `runs ${display(file)}, which lies in a scratch path`,
      );
    } else if (files.written.has(file)) {
      findings.raise("opaque", "computed_code", `runs ${display(file)}, which it has just written`);
    } else {
      const summary = `runs ${display(file)}, whose content is not known`;
      findings.raise("unknown", "unknown_program", summary);
    }
  }
}

/** Whether `path` is `$JAVA_HOME/bin` or the like, or a program in it. */
function isInstalledByHost(path: string): boolean {
  return path.startsWith(INHERITED) && /^\/s?bin(\/[\w.-]+)?$/.test(path.slice(INHERITED.length));
}

/** Judges sending the file `path` to another machine. */
export function send(site: Site, path: string): void {
  for (const file of site.scope.resolve(path)) site.analysis.judge.send(file);
}

/** Judges the file of settings `path`. It is trusted unless the command could have chosen its text. */
export function readSettings(site: Site, path: string, program: string): void {
  const { findings, judge, files } = site.analysis;
  touch(site, path, "list");
  const isChosen = (file: string) =>
    judge.isScratch(file) || files.written.has(file) ||
    file.replaceAll(INHERITED, "").includes(ANY);
  if (site.scope.resolve(path).some(isChosen) || /^(-|\/dev\/.*)$/.test(path)) {
    findings.raise("unknown", "environment", `${display(path)} may tell ${program} to do anything`);
  }
}

/** Judges `source` as a new shell would run it, with none of this one's variables. */
export function runShell(site: Site, source: string): Stream {
  return site.analysis.script(source, { ...site, scope: new Scope(site.scope.cwds) });
}

/** Refuses text that bash would evaluate again as an array subscript with a command in it. */
export function checkSubscript(site: Site, text: string): void {
  if (/\[[^\]]{0,64}(\$\(|`)/.test(text)) computedCode(site, "a subscript");
}

/** Says that what `what` runs cannot be seen. */
export function computedCode(site: Site, what: string): void {
  site.analysis.findings.raise("opaque", "computed_code", `${what} is known only at run time`);
}
