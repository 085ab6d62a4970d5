/**
 * Decides which rules apply to an action. Pure: it needs no permission.
 *
 * @module
 */
import type { RuleEffect, SelectorCheck, Selectors } from "../../schemas/rules.ts";
import { possibleHomes } from "../base/homes.ts";
import { remembered } from "../base/remembered.ts";
import { alternatives } from "../base/glob/braces.ts";
import { compileGlob, type Glob } from "../base/glob/glob.ts";
import { anyFits, nameFits } from "../base/glob/name.ts";
import { isAccess, namesOperation } from "./operations.ts";
import {
  eachPlace,
  type Spelled,
  Touched,
  type TouchedPath,
  touches,
  withSlashes,
} from "./touched.ts";

export type { RULE_EFFECTS } from "../../schemas/rule_effects.ts";
export type { RuleEffect, SelectorCheck, Selectors, TouchedPath };

/** What the matcher needs to know of a rule. */
export interface Matchable extends Selectors {
  /** The absolute folder that its relative patterns start from. */
  root?: string;
  /** A rule that binds is also matched by a path whose folder is computed at run time. */
  effect?: RuleEffect;
  /** Set when it never applies by itself. */
  manual?: boolean;
}

/** A host, as rules see it. */
export interface RuleHost {
  /** Its registered name. */
  name: string;
  /** Its tags. */
  tags: string[];
  /** The account used there, whose home `~` is. */
  username?: string;
}

/** What is being done, or talked about. */
export interface Situation {
  /** The paths. */
  paths?: (string | TouchedPath)[];
  /** The absolute folder that relative paths start from. Left out, they start at the workspace. */
  cwd?: string;
  /** The hosts. */
  hosts?: RuleHost[];
  /** The operation, such as `scp-upload`. Left out, `ops` narrows no other selector. */
  operation?: string;
  /** The operation that it is a part of, such as `task-done`. */
  part_of?: string;
  /** How it becomes root, if it does. */
  elevation?: "sudo" | "su";
  /** The account that sudo becomes instead of root. */
  as?: string;
  /** Whether it changes anything. */
  changes?: boolean;
  /** The shell commands. */
  commands?: string[];
  /** The programs that they reach, by base name. */
  programs?: string[];
}

/** A rule that applies. */
export interface RuleMatch<R> {
  /** The rule. */
  rule: R;
  /** Up to twenty of the paths that brought it in. */
  matched: string[];
}

const MAX_MATCHED = 20;

/**
 * The rules that apply, in the order in which they were given.
 *
 * @example Usage
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * const rules = [{ paths: ["*.go"] }, { paths: ["/etc/nginx/**"] }];
 * deepEqual(matchRules(rules, { paths: ["auth/jwt.go", "/etc/hosts"] }), [
 *   { rule: rules[0], matched: ["auth/jwt.go"] },
 * ]);
 * ```
 * @throws {RangeError} On a malformed or pathological pattern.
 */
export function matchRules<R extends Matchable>(rules: R[], situation: Situation): RuleMatch<R>[] {
  const touched = touchedIn(situation);
  const matches: RuleMatch<R>[] = [];
  for (const rule of rules) {
    if (rule.manual) continue;
    if ((rule.hosts || rule.tags) && !hostFor(rule, situation)) continue;
    if (rule.commands && !commandFor(rule.commands, situation)) continue;
    const matched = rule.paths ? pathsFor(rule, touched, situation) : [];
    if (rule.paths ? matched.length > 0 : opsAllow(rule, situation)) {
      matches.push({ rule, matched });
    }
  }
  return matches;
}

/**
 * Says how each of a rule's selectors fares.
 *
 * @example Usage
 * ```ts
 * import { equal } from "node:assert/strict";
 * const [check] = checkSelectors({ paths: ["src/**"] }, { paths: ["src/a.ts"] });
 * equal(check.summary, "src/** matches src/a.ts");
 * ```
 */
export function checkSelectors(rule: Matchable, situation: Situation): SelectorCheck[] {
  const checks: SelectorCheck[] = [];
  const add = (key: keyof Selectors, yes: string | false | undefined, no: string) =>
    checks.push({ key, matches: Boolean(yes), summary: yes || no });
  const touched = touchedIn(situation);
  const among = (paths: string[]) => pathsFor({ ...rule, paths, ops: undefined }, touched, {});
  if (rule.paths) {
    const [path] = among(rule.paths);
    const wanted = rule.paths.filter((pattern) => pattern[0] !== "!");
    const pattern = wanted.find((pattern) => among([pattern]).length > 0);
    add(
      "paths",
      path && `${wanted.find((one) => among([one]).includes(path))} matches ${path}`,
      pattern
        ? `${pattern} matches, but a pattern with ! takes the path out`
        : `no path matches ${wanted.join(", ")}`,
    );
  }
  for (const key of ["hosts", "tags"] as const) {
    if (!rule[key]) continue;
    const host = hostFor(key === "hosts" ? { hosts: rule.hosts } : rule, situation);
    const wanted = rule[key].join(", ");
    const no = situation.hosts?.length ? `no host matches ${wanted}` : `it needs a host: ${wanted}`;
    add(key, host && `${host.name} matches ${wanted}`, no);
  }
  if (rule.ops) {
    const byPath = rule.paths && checks[0].matches;
    const fits = byPath ? pathsFor(rule, touched, situation).length > 0 : opsAllow(rule, situation);
    const only = `it applies only to ${rule.ops.join(", ")}`;
    add("ops", fits && only, only);
  }
  if (rule.commands) {
    const command = commandFor(rule.commands, situation);
    add("commands", command && `it runs ${command}`, `nothing runs ${rule.commands.join(", ")}`);
  }
  return checks;
}

function touchedIn({ paths = [], hosts = [], elevation, as = "root", cwd }: Situation): Touched {
  const logins = hosts.flatMap(({ username }) => username ?? []);
  return new Touched(paths, possibleHomes(logins, elevation && as), cwd?.normalize("NFC"));
}

const rootOf = remembered((root) => withSlashes(root).normalize("NFC"));

function pathsFor(rule: Matchable, touched: Touched, situation: Situation): string[] {
  const wanted: Glob[] = [];
  const unwanted: Glob[] = [];
  for (const pattern of rule.paths ?? []) {
    const negated = pattern[0] === "!";
    (negated ? unwanted : wanted).push(...compileGlob(pattern.slice(+negated).normalize("NFC")));
  }
  const root = rule.root && rootOf(rule.root);
  const cautious = rule.effect !== undefined && rule.effect !== "advise";
  // A path is taken out only when all that it can stand for is.
  const isOut = (path: Spelled) =>
    eachPlace(path).every((one) =>
      unwanted.some((glob) =>
        (glob.names.at(-1) === "**" || !(path.recursive || path.wild)) &&
        touches(glob, { ...one, recursive: false, wild: false }, root)
      )
    );
  const found = new Set<Spelled>();
  for (const glob of wanted) {
    for (const path of touched.candidates(glob)) {
      if (found.size === MAX_MATCHED) break;
      if (touches(glob, path, root, cautious) && opsAllow(rule, situation, path) && !isOut(path)) {
        found.add(path);
      }
    }
  }
  return found.size === 0 ? [] : [...new Set(touched.inOrder(found).map(({ path }) => path))];
}

function hostFor({ hosts, tags }: Selectors, situation: Situation): RuleHost | undefined {
  return situation.hosts?.find((host) =>
    (!hosts || anyFits([host.name], hosts)) && (!tags || anyFits(host.tags, tags))
  );
}

function opsAllow(rule: Selectors, situation: Situation, path?: TouchedPath): boolean {
  if (!rule.ops) return true;
  const { operation, elevation, changes } = situation;
  const access = path?.access ?? (changes === undefined ? undefined : changes ? "write" : "read");
  if (operation === undefined && access === undefined) {
    return Boolean(rule.paths ?? rule.hosts ?? rule.tags ?? rule.commands);
  }
  const deletes = (path ? [path] : situation.paths ?? [])
    .some((one) => typeof one !== "string" && one.access === "delete");
  return rule.ops.some((op) =>
    isAccess(op) ? op === access || (op !== "read" && deletes) : op === elevation ||
      [operation, situation.part_of].some((it) => namesOperation(op, it ?? ""))
  );
}

/** The first of `wanted` whose program is run, with its other words following in order. */
function commandFor(wanted: string[], situation: Situation): string | undefined {
  const { programs = [], commands = [] } = situation;
  const baseName = (word: string) => word.slice(word.lastIndexOf("/") + 1);
  return wanted.find((pattern) =>
    alternatives(pattern).some((alternative) => {
      const [first, ...rest] = alternative.split(/\s+/).filter((word, at) => !at || word !== "*");
      const program = baseName(first);
      if (!programs.some((name) => nameFits(name, program))) return false;
      return rest.length === 0 || commands.some((command) =>
        command.replace(/\\\n|["'\\]/g, "").split(/[;|&\n()`]/).some((simple) => {
          let seen = -1;
          for (const word of simple.split(/\s+/)) {
            if (seen < 0 ? nameFits(baseName(word), program) : nameFits(word, rest[seen])) seen++;
            if (seen === rest.length) return true;
          }
          return false;
        })
      );
    })
  );
}
