/** The documents of path rules. */
import * as z from "../lib/deps/zod.ts";
import type { Done } from "./common.ts";
import { conform } from "./conform.ts";
import { RULE_EFFECTS } from "./rule_effects.ts";

/** One of {@linkcode RULE_EFFECTS}. */
export type RuleEffect = typeof RULE_EFFECTS[number];

/** When a rule applies: any of the values of a key, and all of the keys. None means always. */
export interface Selectors {
  /** Globs of paths. One that begins with `!` takes paths out again. */
  paths?: string[];
  /** Globs of host names. */
  hosts?: string[];
  /** Tags of hosts. */
  tags?: string[];
  /** `read`, `write`, `delete`, or operations such as `exec` and `upload`. */
  ops?: string[];
  /** Programs, each with words that must follow it: `systemctl restart`. */
  commands?: string[];
}

/** What every account of a rule begins with. */
export interface RuleHead {
  /** The file's name inside its rules folder. */
  name: string;
  /** The file's path. */
  source: string;
  /** What it does to a matching action. */
  effect: RuleEffect;
  /** An estimate of the text's size for a language model. */
  tokens: number;
}

/** A rule, as it is handed to the agent. */
export interface DeliveredRule extends RuleHead {
  /** The first paths that brought it in. Empty for a rule without `paths`. */
  matched: string[];
  /** The hash of its text, which `--ack` takes. */
  sha256: string;
  /** Its text. Left out when this agent has been sent it since the last handoff. */
  body?: string;
}

/** Something wrong with a rule file. */
export interface RuleProblem {
  /** The file's path. */
  source: string;
  /** The line, from 1. */
  line: number;
  /** An `error` keeps the file from being used. */
  severity: "error" | "warning";
  /** What is wrong. */
  message: string;
  /** Whether changes are refused until it is fixed. */
  blocking: boolean;
}

/** The result of `rules match`. */
export interface RulesMatch extends Done<"rules-match"> {
  /** The paths that were given or found. */
  paths: string[];
  /** The rules that apply, by name. */
  rules: DeliveredRule[];
  /** The sum of their `tokens`. */
  total_tokens: number;
  /** Matching rules that the token budget left out. */
  rules_omitted?: string[];
  /** Files that could not be used. */
  problems?: RuleProblem[];
}

/** A rule in `rules list`. */
export interface ListedRule extends RuleHead, Selectors {
  /** What it is about. */
  description?: string;
  /** Where it was found. `extra` is a folder that the caller named. */
  scope: "workspace" | "global" | "extra";
  /** A `manual` rule is never delivered. */
  applies: "always" | "matching" | "manual";
  /** The workspace file whose text is sent in its place. Its selectors and effect still bind. */
  replaced_by?: string;
}

/** The result of `rules list`. */
export interface RulesList extends Done<"rules-list"> {
  /** Every rule, by name. */
  rules: ListedRule[];
  /** Files that could not be used. */
  problems?: RuleProblem[];
}

/** The result of `rules lint`. */
export interface RulesLint {
  /** False when any file has an error. */
  ok: boolean;
  /** The document's kind. */
  event: "rules-lint";
  /** How many rules can be used. */
  rules: number;
  /** Errors and warnings, by file. */
  problems: RuleProblem[];
}

/** How one selector of a rule fared. */
export interface SelectorCheck {
  /** The selector. */
  key: keyof Selectors;
  /** Whether it is satisfied. */
  matches: boolean;
  /** Why. */
  summary: string;
}

/** The result of `rules explain`. */
export interface RulesExplain extends Done<"rules-explain">, RuleHead {
  /** Whether the rule applies. */
  matches: boolean;
  /** The reason, in a line. */
  summary: string;
  /** Each of its selectors. */
  checks: SelectorCheck[];
}

/** The result of `rules init`. */
export interface RulesInit extends Done<"rules-init"> {
  /** The rules folder. */
  dir: string;
  /** The files that were written. */
  created: string[];
  /** The files that were there already, and are unchanged. */
  kept: string[];
}

const names = z.array(z.string());
const head = {
  name: z.string(),
  source: z.string(),
  effect: z.enum(RULE_EFFECTS),
  tokens: z.int(),
};

export const deliveredRule = conform<DeliveredRule>()(
  z.strictObject({ ...head, matched: names, sha256: z.string(), body: z.string().optional() }),
);

// `common.ts` imports this module, so its `done` cannot be used here.
function top<Event extends string>(event: Event) {
  return { ok: z.literal(true), event: z.literal(event) };
}

function problems() {
  return z.array(z.strictObject({
    source: z.string(),
    line: z.int(),
    severity: z.enum(["error", "warning"]),
    message: z.string(),
    blocking: z.boolean(),
  }));
}

function selectors<S extends z.ZodType>(value: S) {
  return { paths: value, hosts: value, tags: value, ops: value, commands: value };
}

/** Getters, because every remote call loads this module and none of them needs these. */
export const documents: Record<string, z.ZodType> = {
  get "rules-match"() {
    return conform<RulesMatch>()(z.strictObject({
      ...top("rules-match"),
      paths: names,
      rules: z.array(deliveredRule),
      total_tokens: z.int(),
      rules_omitted: names.optional(),
      problems: problems().optional(),
    }));
  },
  get "rules-list"() {
    return conform<RulesList>()(z.strictObject({
      ...top("rules-list"),
      rules: z.array(z.strictObject({
        ...head,
        ...selectors(names.optional()),
        description: z.string().optional(),
        scope: z.enum(["workspace", "global", "extra"]),
        applies: z.enum(["always", "matching", "manual"]),
        replaced_by: z.string().optional(),
      })),
      problems: problems().optional(),
    }));
  },
  get "rules-lint"() {
    return conform<RulesLint>()(
      z.strictObject({
        ...top("rules-lint"),
        ok: z.boolean(),
        rules: z.int(),
        problems: problems(),
      }),
    );
  },
  get "rules-explain"() {
    return conform<RulesExplain>()(z.strictObject({
      ...top("rules-explain"),
      ...head,
      matches: z.boolean(),
      summary: z.string(),
      checks: z.array(z.strictObject({
        key: z.enum(["paths", "hosts", "tags", "ops", "commands"]),
        matches: z.boolean(),
        summary: z.string(),
      })),
    }));
  },
  get "rules-init"() {
    return conform<RulesInit>()(
      z.strictObject({ ...top("rules-init"), dir: z.string(), created: names, kept: names }),
    );
  },
  get "rule-file"() {
    const values = z.union([z.string(), names]).optional();
    return z.looseObject({
      description: z.string().optional(),
      effect: head.effect.optional(),
      ...selectors(values),
      globs: values,
      applyTo: values,
      alwaysApply: z.boolean().optional(),
    }).describe("The frontmatter of a rule's Markdown file");
  },
};
