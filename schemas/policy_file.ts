/** `policy.toml`. Apart from the documents, as every call that has a policy loads it. */
import * as z from "../lib/deps/zod.ts";
import { CLASSES, type RiskClass } from "./classes.ts";
import { conform } from "./conform.ts";
import { type ProgramRules, programRules } from "./program_rule.ts";

/** A verdict for the actions that fit every selector given. Within a list, any item fits. */
export interface PolicyRule {
  /** `allow` replaces the default table's answer. The other two win over any `allow`. */
  verdict: "allow" | "approve" | "deny";
  /** With `allow`, this class and the milder ones. Otherwise this class and the stricter ones. */
  class?: RiskClass;
  /** Host names or globs. */
  hosts?: string[];
  /** Host tags. */
  tags?: string[];
  /** With `allow`, `false` leaves out protected hosts. Otherwise `true` leaves out the others. */
  protected?: boolean;
  /** With `allow`, every program of a command must be listed. Otherwise any one is enough. */
  programs?: string[];
  /** Command names with dashes, or globs. */
  operations?: string[];
  /** What a refusal says. */
  reason?: string;
}

/** A limit on changes, across calls and processes. */
export interface Budget {
  /** How many different hosts may be changed. */
  hosts?: number;
  /** How many calls may change something. */
  changes?: number;
  /** For how long a task may go on making changes, from its first. */
  time?: string;
  /** How long a change counts: `30m`, `1h`, `7d`. */
  window: string;
  /** Counts only the hosts with any of these tags. */
  tags?: string[];
  /** Counts each task by itself. A change must then name its task. */
  per_task?: boolean;
}

/** A person who may approve. */
export interface OperatorEntry {
  /** What the journal calls them. */
  name: string;
  /** Their public key, as a `.pub` file has it. */
  key: string;
}

/** The settings that any layer, and any agent's overlay, may add. */
export interface Limits {
  /** Tags that protect a host, besides `prod`, `production` and `protected`. */
  protected_tags?: string[];
  /** Names or globs of protected hosts. */
  protected_hosts?: string[];
  /** Server paths where any change is `protected`. */
  protected_paths?: string[];
  /** Verdicts. */
  rules?: PolicyRule[];
  /** Budgets. */
  budgets?: Budget[];
}

/** One policy file. */
export interface PolicyFile extends Limits {
  /** The file's format. */
  format_version?: number;
  /** Server paths where anything may be written or deleted. Baseline only. */
  scratch_paths?: string[];
  /** What further programs do. */
  programs?: ProgramRules;
  /** Folders whose `.ssh-cli/policy.toml` binds from any directory. Baseline only. */
  workspaces?: string[];
  /** Who may approve. Baseline only. */
  operators?: OperatorEntry[];
  /** Further limits, by `--agent`. */
  agents?: Record<string, Limits>;
  /** The only store that may be used. System policy only. */
  store?: string;
  /** The only local folders that a call may name. System policy only. */
  local_paths?: string[];
}

export const POLICY_VERSION = 1;

export const OPERATOR_NAME = /^\w[\w.@-]{0,63}$/;

const word = z.string().trim().min(1);
const words = z.array(word).optional();
const selector = z.array(word).min(1, "an empty list would match nothing").optional();
const absolute = z.string().regex(/^(\/|[A-Za-z]:[\\/])/, "expected an absolute path");
const duration = z.string().regex(/^[1-9]\d{0,5}[smhd]$/, "expected a time such as 30m, 8h or 7d");
const limit = z.int().min(0).max(10_000).optional();

const rule = conform<PolicyRule>()(z.strictObject({
  verdict: z.enum(["allow", "approve", "deny"]),
  class: z.enum(CLASSES).optional(),
  hosts: selector,
  tags: selector,
  protected: z.boolean().optional(),
  programs: selector,
  operations: selector,
  reason: word.max(200).optional(),
})).refine((rule) => rule.verdict !== "allow" || rule.class, "an allow rule needs a class")
  // Otherwise a lower layer could loosen a verdict by protecting a host.
  .refine(
    (rule) => rule.protected !== (rule.verdict === "allow"),
    "a rule cannot be looser on protected hosts than on others",
  );

const budget = conform<Budget>()(z.strictObject({
  hosts: limit,
  changes: limit,
  time: duration.optional(),
  window: duration.default("24h"),
  tags: selector,
  per_task: z.boolean().optional(),
}))
  .refine((it) => (it.hosts ?? it.changes ?? it.time) !== undefined, "needs hosts, changes or time")
  .refine((it) => it.per_task || !it.time, "time needs per_task = true");

const limits = {
  protected_tags: words,
  protected_hosts: words,
  protected_paths: words,
  rules: z.array(rule).optional(),
  budgets: z.array(budget).optional(),
};

export const policyFile = conform<PolicyFile>()(z.strictObject({
  format_version: z.int().min(1).optional(),
  ...limits,
  scratch_paths: z.array(word.regex(/^[/~]/, "expected a path from / or ~")).optional(),
  programs: programRules.optional(),
  workspaces: z.array(absolute).optional(),
  operators: z.array(z.strictObject({
    name: z.string().regex(OPERATOR_NAME, "expected letters, digits and . @ _ -"),
    key: word.regex(/^(ssh|ecdsa|sk)-\S+\s+AAAA\S+/, "expected the line of a .pub file"),
  })).optional(),
  agents: z.record(z.string(), z.strictObject(limits)).optional(),
  store: absolute.optional(),
  local_paths: z.array(absolute).optional(),
}));
