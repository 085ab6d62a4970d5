/** The paths of an action, in every spelling by which a rule can know them. */
import { posix } from "node:path";
import { type Anchor, type Glob, globMatches } from "../base/glob/glob.ts";
import { outline, WILDCARD } from "../base/glob/name.ts";

/** A path that an action touches, or that a text mentions. */
export interface TouchedPath {
  /** Absolute, under `~/`, or relative to the workspace. On a server it may hold shell globs. */
  path: string;
  /** Where it is. Left out, an absolute path may be on either side. */
  side?: "remote" | "local";
  /** What is done to it. */
  access?: "read" | "write" | "delete";
  /** Whether everything below it is touched too. */
  recursive?: boolean;
}

/** A path, taken apart. */
export interface Spelled extends TouchedPath {
  /** Its names, below each anchor that is known without a workspace. */
  below: Record<Anchor, string[][]>;
  /** Its absolute form on this machine, if it may have one. */
  local?: string;
  wild: boolean;
}

/** The paths of one action, indexed so that a glob is tried only on those that share its text. */
export class Touched {
  readonly #all: Spelled[];
  /** Paths that can match a glob without holding its text. */
  readonly #loose: Spelled[] = [];
  readonly #wild: Spelled[] = [];
  readonly #byTrigram = new Map<string, Spelled[]>();

  /** `homes` are the folders that `~` may be. `cwd` is where relative paths start. */
  constructor(paths: (string | TouchedPath)[], homes: string[], cwd?: string) {
    this.#all = paths.map((path) => spell(typeof path === "string" ? { path } : path, homes, cwd));
    for (const path of this.#all) {
      if (path.wild || path.recursive) this.#loose.push(path);
      if (path.wild) {
        this.#wild.push(path);
        continue;
      }
      const text = `/${[...path.below.server, ...path.below.anywhere].flat().join("/")}/` +
        (path.local === undefined ? "" : `${path.local}/`);
      for (let at = 0; at + 3 <= text.length; at++) {
        const holders = this.#byTrigram.get(text.slice(at, at + 3));
        if (!holders) this.#byTrigram.set(text.slice(at, at + 3), [path]);
        else if (holders.at(-1) !== path) holders.push(path);
      }
    }
  }

  /** The paths that can match a glob, and some that do not. */
  candidates({ anchor, names }: Glob): Spelled[] {
    if (this.#all.length <= 8) return this.#all;
    // A folder above a glob that floats still holds the glob's first name.
    const floats = anchor === "anywhere";
    const others = floats ? this.#wild : this.#loose;
    const needed = floats && this.#loose.length > this.#wild.length ? names.slice(0, 2) : names;
    let rarest: Spelled[] | undefined;
    for (const run of `/${needed.map(outline).join("/")}/`.split(/[*?]+/)) {
      for (let at = 0; at + 3 <= run.length; at++) {
        const holders = this.#byTrigram.get(run.slice(at, at + 3));
        if (!holders) return others;
        if (!rarest || holders.length < rarest.length) rarest = holders;
      }
    }
    return rarest ? rarest.concat(others) : this.#all;
  }

  /** Some of the paths, in the order in which they were given. */
  inOrder(some: Set<Spelled>): Spelled[] {
    return some.size < 2 ? [...some] : [...some].sort((a, b) => this.#rank(a) - this.#rank(b));
  }

  #ranks?: Map<Spelled, number>;

  #rank(path: Spelled): number {
    return (this.#ranks ??= new Map(this.#all.map((path, rank) => [path, rank]))).get(path)!;
  }
}

/** Whether a glob of a rule whose workspace is `root` is about a path. */
export function touches(glob: Glob, path: Spelled, root?: string, cautious?: boolean): boolean {
  const reach = { recursive: path.recursive, wild: path.wild, cautious };
  const { local } = path;
  if (local !== undefined && root !== undefined && glob.anchor !== "server") {
    const base = root.endsWith("/") ? root : `${root}/`;
    if (glob.anchor !== "home" && `${local}/`.startsWith(base)) {
      return globMatches(glob, namesOf(local.slice(base.length)), reach);
    }
    if (glob.anchor === "workspace") {
      return path.recursive === true && base.startsWith(folder(local));
    }
  }
  return path.below[glob.anchor].some((names) => globMatches(glob, names, reach));
}

/** A path once for each place on a server where it may be. */
export function eachPlace(path: Spelled): Spelled[] {
  const { below } = path;
  return below.server.length < 2
    ? [path]
    : below.server.map((names) => ({ ...path, below: { ...below, server: [names] } }));
}

/** A path of this machine with forward slashes, and a Windows drive in capitals. */
export function withSlashes(path: string): string {
  return path.replaceAll("\\", "/").replace(/^[a-z]:\//, (drive) => drive.toUpperCase());
}

function spell(touched: TouchedPath, homes: string[], cwd?: string): Spelled {
  const { side } = touched;
  const below: Spelled["below"] = { server: [], home: [], workspace: [], anywhere: [] };
  const given = touched.path.normalize("NFC");
  const isRemote = side === "remote" || (side === undefined && /^(\/|~(\/|$))/.test(given));
  const text = isRemote ? given : withSlashes(given);
  const isAbsolute = /^([A-Z]:)?\//.test(text);
  const names = namesOf(posix.normalize(isRemote ? text.replace(/^~(\/|$)/, "./") : text));
  below.anywhere.push(names);
  if (isRemote && (isAbsolute || names[0] === "..")) {
    // The parent of a home is taken to be the root, as the classifier does.
    const absolute = names.filter((name) => name !== "..");
    below.server.push(absolute);
    const depth = absolute[0] === "root" ? 1 : absolute[0] === "home" ? 2 : undefined;
    const isAbove = touched.recursive && absolute.length < (depth ?? 1);
    if (isAbove || (depth && absolute.length >= depth)) below.home.push(absolute.slice(depth));
  } else if (isRemote) {
    below.home.push(names);
    for (const home of homes) below.server.push([...namesOf(home), ...names]);
  } else if (!isAbsolute && names[0] !== "..") below.workspace.push(names);

  const mayBeLocal = side !== "remote" && (isAbsolute || (!isRemote && cwd !== undefined));
  const local = mayBeLocal
    ? posix.normalize(isAbsolute ? text : `${withSlashes(cwd!)}/${text}`).replace(/(?<=.)\/$/, "")
    : undefined;
  return { ...touched, below, local, wild: side !== "local" && WILDCARD.test(text) };
}

function namesOf(path: string): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}

function folder(path: string): string {
  return path.endsWith("/") ? path : `${path}/`;
}
