import type { ProgramRule } from "../../rules/programs/rule.ts";
import { DESTRUCTIVE_VERB } from "../../rules/programs/vocabulary.ts";
import { CLASSES, type RiskClass } from "../../schemas/classes.ts";
import { suggestBounded } from "./bounded.ts";
import { rank } from "./classification.ts";
import { type Arguments, FlagTable, type Option } from "./options.ts";
import { match, type Pattern, type Subject } from "./patterns.ts";
import { castRoles, commandPosition, playRoles } from "./roles.ts";
import { computedCode, mention, NAMES, type Site, type Stream, UNKNOWN } from "./site.ts";
import { ANY, display, isComputed, NAME } from "./text.ts";

const SOME_FILE = `*${NAME}`;
const ROOT = new FlagTable();
const STRICTEST_FIRST = CLASSES.toReversed();

const VERDICTS: Record<Exclude<RiskClass, "read">, [code: string, says: string]> = {
  write: ["routine_change", "makes a change"],
  unknown: ["unknown_effect", "has effects that are not known"],
  opaque: ["hidden_code", "runs code that cannot be inspected"],
  protected: ["protected_action", "changes access, shows secrets or publishes"],
  destructive: ["destructive_action", "can lose data, access or the machine for good"],
};

/** A call, read by the most specific form of its rule. */
interface Reading extends Arguments {
  /** The program and its subcommands. */
  title: string;
  rule: ProgramRule;
  table: FlagTable;
}

function subjectOf({ operands, options }: Arguments): Subject {
  return { words: operands.map(({ text }) => text.toLowerCase()), options };
}

/** The arguments as they are if undeclared options take values, when that differs. */
function otherwise({ operands, options }: Arguments): Arguments | undefined {
  const sure = operands.filter(({ doubtful }) => !doubtful);
  return sure.length < operands.length ? { operands: sure, options } : undefined;
}

function read(
  title: string,
  rule: ProgramRule,
  parent: FlagTable,
  args: string[],
  from = 0,
  before: Option[] = [],
): Reading {
  const table = parent.child(rule);
  const parsed = table.parse(args, from, commandPosition(rule));
  if (before.length > 0) parsed.options.unshift(...before);
  for (const each of rule.forms ? [parsed, otherwise(parsed)] : []) {
    if (!each) break;
    const subject = subjectOf(each);
    for (const key in rule.forms) {
      const pattern = match(key, subject);
      if (!pattern) continue;
      const count = pattern.words.findIndex(([word]) => word === "$" || word === "**");
      const taken = each.operands.slice(0, count < 0 ? pattern.words.length : count);
      const next = taken.length > 0 ? taken.at(-1)!.at + 1 : from;
      const earlier = parsed.options.filter(({ at }) => at < next);
      // An operand that was skipped as a value might have been the subcommand.
      if (each !== parsed) {
        earlier.push({ names: [parsed.operands[0].text], at: from, known: false });
      }
      const words = [title, ...taken.map(({ text }) => text)].join(" ");
      return read(words, rule.forms[key], table, args, next, earlier);
    }
  }
  return { title, rule, table, ...parsed };
}

/** Takes a tool at its word when it is told to destroy something. */
export function judgeVerbs(name: string, words: string[], site: Site): void {
  const verb = words.slice(0, 5).find((word) => DESTRUCTIVE_VERB.test(word));
  if (verb === undefined) return;
  site.analysis.findings.raise(
    "destructive",
    "destructive_verb",
    display(`${name} is told to ${verb}`),
  );
}

function decide(reading: Reading, subject: Subject): [RiskClass, Pattern?] {
  const { rule } = reading;
  const other = otherwise(reading);
  const second = other && subjectOf(other);
  for (const risk of STRICTEST_FIRST) {
    if (rule[risk] === undefined) continue;
    const pattern = match(rule[risk], subject);
    if (pattern) return [risk, pattern];
    const possible = second &&
      rank(risk) > rank(match(rule.read, subject) ? "read" : rule.class ?? "read") &&
      second.words.length > 0 && match(rule[risk], second);
    if (possible) return [risk, possible];
  }
  return [rule.class ?? "unknown"];
}

/** Whether arguments that are known only at run time could make a read into something else. */
function couldTurn(
  { rule, table, operands, options }: Reading,
  subject: Subject,
  site: Site,
): boolean {
  const position = commandPosition(rule);
  if (position < Infinity) {
    // The command that a wrapper runs is judged apart, unless an earlier word can push it aside.
    const own = [
      ...options.map(({ value = "" }) => value),
      ...operands.slice(0, position).map(({ text }) => text),
    ];
    return site.splits === true && own.some((text) => text.includes(ANY));
  }
  const anyOption = site.splits || operands.some(({ text }) => text[0] === ANY);
  if (!anyOption && !subject.words.some(isComputed)) return false;
  const wild = { ...subject, anyWord: true, anyOption };
  return (anyOption && table.harmful) ||
    CLASSES.some((risk) => risk !== "read" && match(rule[risk], wild)) ||
    Object.entries(rule.forms ?? {}).some(([key, form]) =>
      form.class !== "read" && match(key, wild)
    );
}

/** Judges a call of the program `name` by its rule, and says what it prints. */
export function applyRule(name: string, root: ProgramRule, args: string[], site: Site): Stream {
  if (args.length === 1 && /^--(help|version)$/.test(args[0])) return UNKNOWN;
  const { findings } = site.analysis;
  const reading = read(name, root, ROOT, args);
  const { rule, title, options, operands } = reading;
  const subject = subjectOf(reading);
  const strange = options.find(({ known }) => !known);
  // An option that is not known may have swallowed the one that asks for a dry run.
  const dry = !strange && !site.splits && match(rule.dry, subject) !== undefined &&
    !options.some(({ names, value }) =>
      /dry|check/.test(names.at(-1)!) && /^(none|false|0|\uE000)/i.test(value ?? "")
    );
  const [risk, pattern] = dry ? ["read" as const] : decide(reading, subject);

  if (risk !== "read") {
    const shown = pattern?.words.length ?? (rule.read || rule.write ? 1 : 0);
    const flags = options.filter(({ names }) =>
      pattern?.terms.some(({ choices }) => names.some((each) => choices.includes(each)))
    );
    const words = [
      title,
      ...operands.slice(0, shown).map(({ text }) => text),
      ...flags.map(({ names }) => names[0]),
    ];
    const [code, says] = VERDICTS[risk];
    findings.raise(risk, code, `${display(words.join(" "))} ${says}`);
    findings.lockout ||= match(rule.lockout, subject) !== undefined;
    if (!pattern && !rule.class && !rule.operands) {
      judgeVerbs(title, subject.words, site);
      if (subject.words[0]?.includes(ANY)) computedCode(site, `what ${title} is told to do`);
    }
  } else if (strange) {
    findings.raise(
      "unknown",
      "unknown_flag",
      `${display(`${title} ${strange.names[0]}`)} is not a known option`,
    );
  } else if (couldTurn(reading, subject, site)) {
    findings.raise(
      "unknown",
      "computed_argument",
      `an argument of ${title} is known only at run time`,
    );
  }

  for (const key in rule.bounded) {
    const endless = match(key, subject);
    const dropped = endless?.terms.flatMap(({ negated, choices }) => negated ? [] : choices);
    if (endless) suggestBounded(site, name, rule.bounded[key], dropped);
  }
  for (const { value, role } of options) if (value && !role) mention(site, value);
  const parts = castRoles(rule, reading, args);
  const recursive = match(rule.recursive, subject) !== undefined;
  const output = playRoles({ name, args, rule, parts, options, recursive, dry }, site);
  return output ?? printedBy(reading, name, args, site);
}

function printedBy(
  { rule, operands, options }: Reading,
  name: string,
  args: string[],
  site: Site,
): Stream {
  const files = rule.operands?.includes("?") ? operands.slice(1) : operands;
  const { stdin = UNKNOWN } = site;
  if (name === "cat" && options.length === 0 && files.length <= 1) {
    const file = files[0]?.text ?? "-";
    if (file === "/dev/null") return { text: "", exact: true };
    return file === "-" ? stdin : file.endsWith(".pid") ? NAMES : { text: ANY, file };
  }
  if (name === "tee") return stdin;
  switch (rule.prints) {
    case "names":
      // A format can make a program print any path or option.
      return args.some((arg) => /^\+?[/~]|^\+[-.]|\.\./.test(arg)) && name !== "wc" &&
          name !== "basename"
        ? UNKNOWN
        : NAMES;
    case "lines":
      return files.length === 0 && !stdin.exact ? { text: stdin.text } : UNKNOWN;
    case "fields":
      if (
        files.length === 1 && files[0].text === "/etc/passwd" &&
        /(-f ?1|\$1\s*\}) /.test(args.join(" "))
      ) return NAMES;
      return files.length === 0 && stdin.text === NAME && !/["']/.test(args.join(""))
        ? NAMES
        : UNKNOWN;
    case "paths": {
      const paths = files.map(({ text }) => text.includes("*") || name !== "ls" ? text : SOME_FILE);
      const tree = match(rule.recursive, { words: [], options }) ? "/**" : "";
      return { text: paths.map((path) => path + tree).join("\n") || SOME_FILE };
    }
    default:
      return UNKNOWN;
  }
}
