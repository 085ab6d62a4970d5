import type { SyntaxNode } from "../deps/unbash.ts";
import { resolve } from "./paths.ts";
import { ANY, NAME } from "../base/text.ts";

const MAX_DIRECTORIES = 4;
const NUMBER = /^[\d\uE001]+$/;

/** What is known of a shell's state at one point of a script. */
export class Scope {
  /** Each directory that it may be in. */
  cwds: string[];
  /** Where it still is if a `cd` failed, and nothing checked that. */
  leftBehind: string[] = [];
  /** Whether `set -e` has been run. */
  exitsOnError = false;
  variables: Map<string, string> = new Map();
  functions: Map<string, SyntaxNode> = new Map();

  constructor(cwds: string[] = ["~"]) {
    this.cwds = cwds;
  }

  /** A copy, for a subshell or for a branch that may not be taken. */
  fork(): Scope {
    const copy = new Scope(this.cwds);
    copy.leftBehind = this.leftBehind;
    copy.exitsOnError = this.exitsOnError;
    if (this.variables.size > 0) copy.variables = new Map(this.variables);
    if (this.functions.size > 0) copy.functions = new Map(this.functions);
    return copy;
  }

  /** Keeps only what also holds in `other`. */
  join(other: Scope): void {
    if (this.cwds !== other.cwds) {
      const cwds = [...new Set([...this.cwds, ...other.cwds])];
      this.cwds = cwds.length > MAX_DIRECTORIES ? [ANY] : cwds;
    }
    this.leftBehind = [...new Set([...this.leftBehind, ...other.leftBehind])];
    this.exitsOnError &&= other.exitsOnError;
    for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
      const [mine = ANY, theirs = ANY] = [this.variables.get(name), other.variables.get(name)];
      if (mine === theirs) continue;
      this.variables.set(name, NUMBER.test(mine) && NUMBER.test(theirs) ? NAME : ANY);
    }
    for (const [name, body] of this.functions) {
      if (other.functions.get(name) !== body) this.functions.delete(name);
    }
  }

  /** Each place that `path` may name. */
  resolve(path: string): string[] {
    return /^[/~]/.test(path) ? [resolve(path)] : this.cwds.map((cwd) => resolve(path, cwd));
  }

  /** The place that `path` names, unless it may name several. */
  placeOf(path: string): string | undefined {
    const places = this.resolve(path);
    return places.length === 1 ? places[0] : undefined;
  }

  /** Sets `$1`, `$2`… and `$@`. */
  setArguments(values: string[]): void {
    for (let at = 1; at < 10; at++) this.variables.set(String(at), values[at - 1] ?? ANY);
    this.variables.set("@", values.length === 1 ? values[0] : ANY);
  }
}
