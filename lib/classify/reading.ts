import type { ProgramRule } from "../../rules/programs/rule.ts";
import { type Arguments, FlagTable, type Option } from "./options.ts";
import { match, type Subject } from "./patterns.ts";
import { commandPosition } from "./roles.ts";

const ROOT = new FlagTable();

/** A call, read by the most specific form of its rule. */
export interface Reading extends Arguments {
  /** The program and its subcommands. */
  title: string;
  rule: ProgramRule;
  table: FlagTable;
}

/** The arguments as patterns see them. */
export function subjectOf({ operands, options }: Arguments): Subject {
  return { words: operands.map(({ text }) => text.toLowerCase()), options };
}

/** The arguments as they are if undeclared options take values, when that differs. */
export function otherwise({ operands, options }: Arguments): Arguments | undefined {
  const sure = operands.filter(({ doubtful }) => !doubtful);
  return sure.length < operands.length ? { operands: sure, options } : undefined;
}

/** Takes apart the arguments of the program `name`, following its subcommands. */
export function readCall(name: string, rule: ProgramRule, args: string[]): Reading {
  return read(name, rule, ROOT, args);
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
