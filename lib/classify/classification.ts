import { CLASSES, type PathUse, type Reason, type RiskClass } from "../../schemas/classes.ts";
import type { ProgramRules } from "../../rules/programs/rule.ts";
import { isExactPath } from "./exact_paths.ts";

/** One thing that makes an action more than a read. */
export interface RiskFinding extends Reason {
  /** Its own class, which may be milder than the action's. */
  class: RiskClass;
  /** The words of the calls that it lies in, outermost first. None for a top-level redirection. */
  within: string[][];
  /** The path on the host, when the finding is about nothing else and the path is known. */
  path?: string;
}

/** What a command or a set of file operations can do, and why. */
export interface Classification {
  /** The class of the strictest part. */
  class: RiskClass;
  /** Why it has that class. */
  reasons: Reason[];
  /** Every path named, once each. */
  paths: string[];
  /** How each path is touched. */
  uses: PathUse[];
  /** Every program reached, through wrappers too, by base name. */
  programs: string[];
  /** A bounded form of a command that never ends or that scans everything. */
  bounded?: string;
  /** Whether it changes the configuration of SSH, the firewall, the network or sudo. */
  lockout: boolean;
  /** Whether it changes nothing but the paths that `uses` lists. Those may be globs or trees. */
  paths_complete: boolean;
  /** The words of every call, wrappers included. They may hold secrets, so JSON leaves them out. */
  calls: string[][];
  /** All that makes it more than a read. JSON leaves these out too. */
  findings: RiskFinding[];
  /** Each `cd`, which `uses` takes to succeed. JSON leaves these out too. */
  entered: EnteredFolder[];
}

/** Where a `cd` may lead, and the calls that it lies in. */
export interface EnteredFolder {
  /** Each folder that it may name. */
  paths: string[];
  /** The words of the calls that it lies in, outermost first. */
  within: string[][];
}

/** What a policy and the caller add to the built-in knowledge. */
export interface ClassifyOptions {
  /** Directories or globs where anything may be written or deleted, besides /tmp and /var/tmp. */
  scratch_paths?: string[];
  /** Directories or globs where any change is `protected`. */
  protected_paths?: string[];
  /** Rules for further programs. For a built-in program they can only make the class stricter. */
  programs?: ProgramRules;
  /** The text piped to the command; `null` for unknown bytes. Left out, stdin is closed. */
  stdin?: string | null;
}

const MAX_REASONS = 16;
const SHOWS_ONLY = /^(secret_read|possible_secret)$/;

/** Orders classes: the stricter one has the higher rank. */
export function rank(risk: RiskClass): number {
  return CLASSES.indexOf(risk);
}

/** Whether all that makes it more than a read is that it may show secrets. */
export function changesNothing({ findings }: Classification): boolean {
  return findings.every(({ code }) => SHOWS_ONLY.test(code));
}

/** Gathers what the parts of an action do. The strictest part wins. */
export class Findings {
  #class: RiskClass = "read";
  #reasons = new Map<string, Reason>();
  #uses = new Map<string, PathUse>();
  readonly programs = new Set<string>();
  readonly calls: string[][] = [];
  readonly all: RiskFinding[] = [];
  readonly entered: EnteredFolder[] = [];
  /** The calls being judged, outermost first. */
  within: string[][] = [];
  bounded?: string;
  lockout = false;

  /** Records a finding. Give `path` when it is about that known path alone. */
  raise(risk: RiskClass, code: string, summary: string, path?: string): void {
    const { within } = this;
    const exact = path !== undefined && isExactPath(path, within);
    if (risk !== "read") {
      this.all.push({ class: risk, code, summary, within, ...exact && { path } });
    }
    this.addReason(risk, code, summary);
  }

  /** Records a reason, which is kept only while nothing stricter is found. */
  addReason(risk: RiskClass, code: string, summary: string): void {
    if (rank(risk) < rank(this.#class)) return;
    if (risk !== this.#class) this.#reasons.clear();
    this.#class = risk;
    if (this.#reasons.size < MAX_REASONS) this.#reasons.set(summary, { code, summary });
  }

  /** Records a use of a path, without judging it. */
  record(use: PathUse): void {
    this.#uses.set(`${use.access} ${use.recursive} ${use.path}`, use);
  }

  /** The result so far. */
  classification(): Classification {
    const uses = [...this.#uses.values()];
    const reasons = [...this.#reasons.values()];
    const result = {
      class: this.#class,
      reasons: reasons.length > 0
        ? reasons
        : [{ code: "read_only", summary: "changes nothing and shows no secret" }],
      paths: [...new Set(uses.map((use) => use.path))],
      uses,
      programs: [...this.programs],
      ...(this.bounded === undefined ? {} : { bounded: this.bounded }),
      lockout: this.lockout,
      paths_complete: this.all.every(({ path, code }) => path || SHOWS_ONLY.test(code)),
    };
    const words = { calls: this.calls, findings: this.all, entered: this.entered };
    return Object.defineProperty({ ...result, ...words }, "toJSON", { value: () => result });
  }
}

/** Merges the classifications of an action's parts: the strictest class, and all their paths. */
export function strictest(...parts: Classification[]): Classification {
  const findings = new Findings();
  for (const part of parts) {
    for (const { code, summary } of part.reasons) findings.addReason(part.class, code, summary);
    if (part.reasons.length === 0) findings.raise(part.class, part.class, `is ${part.class}`);
    for (const finding of part.findings) findings.all.push(finding);
    for (const call of part.calls) findings.calls.push(call);
    for (const folder of part.entered) findings.entered.push(folder);
    for (const use of part.uses) findings.record(use);
    for (const program of part.programs) findings.programs.add(program);
    findings.bounded ??= part.bounded;
    findings.lockout ||= part.lockout;
  }
  return findings.classification();
}
