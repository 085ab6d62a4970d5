/** Turns argv into a command and its input. */
import { splitCommas } from "../lib/base/glob/braces.ts";
import type * as z from "../lib/deps/zod.ts";
import { Fault } from "../lib/base/fault.ts";
import { didYouMean } from "../lib/base/suggest.ts";
import type { Command } from "./command.ts";
import { GROUPS, loadGroup } from "./commands/index.ts";
import { type Flag, flagsIn, type Positional, signatureOf } from "./flags.ts";
import { GLOBALS, type Globals, LIMITS } from "./globals.ts";
import { type Syntax, tokenize } from "./tokens.ts";

/** Flags of remote commands that may also stand before the command's name, and take a value. */
const LEADING = ["timeout", "max-concurrency", "scp-file-concurrency", "idempotency-key", "task"];
/** Switches of remote commands that may stand there too. */
const LEADING_SWITCHES = [
  "disable-sudo",
  "disableSudo",
  "fail-fast",
  "replace-host-key",
  "dry-run",
];

/** A command line, split at the command's name. */
export interface Invocation {
  /** The words that name the command, or a group of commands. */
  words: string[];
  /** Absent when the words name only a group, or nothing. */
  command?: Command;
  /** All other arguments. */
  args: string[];
  /** How many of them stand before the command's name. */
  leading: number;
}

/** A command line's values, before secrets are read and the input is validated. */
export interface Arguments {
  globals: Globals;
  values: Record<string, unknown>;
  /** The command's flags that were given. */
  given: Flag[];
}

/** Finds the command that a command line names. */
export async function findCommand(argv: string[]): Promise<Invocation> {
  const valued = flagsIn(GLOBALS.shape).filter(takesValue)
    .flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  const options = new Map([...valued, ...LEADING].map((name) => [name, { takes_value: true }]));
  const tokens = tokenize(argv, options);
  const words = tokens.filter((token) => token.kind === "positional");
  const unknown = (depth: number, known: string[]): Fault => {
    const [named, { value, index }] = [take(depth).words, words[depth]];
    const before = tokens.findLast((token) => token.index === index - 1);
    // The word may be the value of a command's own flag, and that may be a secret.
    return before?.kind === "option" && before.value === undefined && !isSwitch(before.name)
      ? usage(named, `${before.rawName} must come after the command's name`)
      : usage(named, `unknown command: ${[...named, value].join(" ")}`, didYouMean(value, known));
  };
  const take = (count: number, command?: Command): Invocation => ({
    words: words.slice(0, count).map((word) => word.value),
    command,
    args: argv.filter((_, index) => !words.slice(0, count).some((word) => word.index === index)),
    leading: count === 0 ? 0 : words[0].index,
  });
  if (words.length === 0) return take(0);
  const asHelp = (depth: number) => findCommand(argv.with(words[depth].index, "--help"));
  if (words[0].value === "help") return await asHelp(0);
  if (!Object.hasOwn(GROUPS, words[0].value)) throw unknown(0, Object.keys(GROUPS));

  let candidates = await loadGroup(words[0].value);
  for (let depth = 1;; depth++) {
    const wordOf = (command: Command): string | undefined => command.name.split(" ")[depth];
    const exact = candidates.find((command) => wordOf(command) === undefined);
    const deeper = candidates.filter((command) =>
      depth < words.length && wordOf(command) === words[depth].value
    );
    if (deeper.length > 0) candidates = deeper;
    else if (exact || depth === words.length) return take(depth, exact);
    else if (words[depth].value === "help") return await asHelp(depth);
    else throw unknown(depth, candidates.map((command) => wordOf(command)!));
  }
}

/** Sorts the arguments into global flags and the command's values. */
export function readArguments({ command, words, args, leading }: Invocation): Arguments {
  const { flags: own = [], positionals = [] } = command ? signatureOf(command) : {};
  const shared = flagsIn(GLOBALS.shape);
  const limits = command ? flagsIn(LIMITS.shape).filter(({ key }) => keeps(command, key)) : [];
  const flags = [...shared, ...limits, ...own];
  const byName = optionsOf(flags);

  const found = new Map<Flag, unknown>();
  const loose: string[] = [];
  const early = new Set<Flag>();
  for (const token of tokenize(args, byName)) {
    if (token.kind === "positional") loose.push(token.value);
    if (token.kind !== "option") continue;
    const flag = byName.get(token.name)?.flag;
    if (!flag) {
      const hint = [...LEADING, ...LEADING_SWITCHES].includes(token.name)
        ? "It would have no effect here: leave it out of this call."
        : didYouMean(token.rawName, flags.map(({ name }) => `--${name}`));
      throw usage(words, `${["ssh-cli", ...words].join(" ")} does not take ${token.rawName}`, hint);
    }
    // A flag after a flag that needs a value is a forgotten value, unless `=` says otherwise.
    const value = !token.inlineValue && /^--[a-z]/.test(token.value ?? "")
      ? undefined
      : token.value;
    // A wrapper's default, before the name, gives way to the call's own value.
    if (token.index < leading) early.add(flag);
    else if (early.delete(flag) && !flag.repeatable && !flag.counted) found.delete(flag);
    found.set(flag, accumulate(flag, found.get(flag), value, words));
  }

  const given = own.filter((flag) => found.has(flag));
  const valuesOf = (some: Flag[]) =>
    Object.fromEntries(
      some.flatMap((flag) => found.has(flag) ? [[flag.key, found.get(flag)]] : []),
    );
  const globals = check(GLOBALS, valuesOf(shared), words);
  if (limits.some((flag) => found.has(flag))) check(LIMITS, valuesOf(limits), words);
  if (globals.verbose && globals.quiet) {
    throw usage(words, "--verbose and --quiet exclude each other");
  }
  const placed = globals.help || globals.version ? {} : place(positionals, loose, words);
  return { globals, given, values: { ...valuesOf(given), ...placed } };
}

/** Flags by each of their long names. */
export function optionsOf(flags: Flag[]): Map<string, Syntax & { flag: Flag }> {
  return new Map(flags.flatMap((flag) => {
    const option = { flag, takes_value: takesValue(flag), short: flag.short };
    return [flag.name, ...flag.aliases ?? []].map((name) => [name, option]);
  }));
}

/** Validates values, naming a bad one by its flag. */
export function check<S extends z.ZodObject>(
  schema: S,
  values: Record<string, unknown>,
  words: string[],
  positionals: string[] = [],
): z.output<S> {
  const parsed = schema.safeParse(values, { jitless: true });
  if (parsed.success) return parsed.data;
  const { path: [first], message } = parsed.error.issues[0];
  const key = String(first);
  const isPositional = positionals.some((word) => word.replace(/[?.]+$/, "") === key);
  const name = isPositional ? key.toUpperCase() : `--${key.replaceAll("_", "-")}`;
  throw values[key] === undefined
    ? usage(words, `${name} is required`)
    : usage(words, `${name}: ${message}`);
}

/** The fault for a command line that cannot be used. */
export function usage(words: string[], message: string, hint?: string): Fault {
  const suggestion = hint ?? `See \`${["ssh-cli", ...words].join(" ")} --help\`.`;
  return new Fault("invalid_argument", message, { suggestion });
}

/** Whether a command that has no flag for a limit stays inside it anyway. */
function keeps({ input, positionals = [] }: Command, limit: string): boolean {
  if (limit in input.shape) return false;
  return limit === "disable_sudo" || positionals[0] === "vps" || positionals[0] === "job_id";
}

function isSwitch(name: string): boolean {
  return LEADING_SWITCHES.includes(name) ||
    flagsIn(GLOBALS.shape).some((flag) => flag.name === name || flag.short === name);
}

function takesValue(flag: Flag): boolean {
  return flag.type !== "boolean" && !flag.counted;
}

function accumulate(
  flag: Flag,
  before: unknown,
  text: string | undefined,
  words: string[],
): unknown {
  if (!takesValue(flag)) {
    if (text !== undefined) throw usage(words, `--${flag.name} takes no value`);
    return flag.counted ? Number(before ?? 0) + 1 : true;
  }
  if (text === undefined) throw usage(words, `--${flag.name} needs a value`);
  if (!flag.repeatable) {
    if (before !== undefined) throw usage(words, `--${flag.name} is given twice`);
    return convert(flag, text);
  }
  const earlier = before as unknown[] | undefined ?? [];
  if (!flag.commas) return [...earlier, convert(flag, text)];
  return [...new Set([...earlier, ...splitCommas(text)])];
}

/** Text that is no number is left as it is, for the schema to refuse. */
function convert(flag: Flag, text: string): unknown {
  return flag.type === "number" && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** Required positionals are served first, then optional ones from the left, then a repeated one. */
function place(
  positionals: Positional[],
  loose: string[],
  words: string[],
): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  const rest = [...loose];
  positionals.forEach((positional, index) => {
    const reserved = positionals.slice(index + 1).filter(({ optional }) => !optional).length;
    const spare = Math.max(rest.length - reserved, positional.optional ? 0 : 1);
    const taken = rest.splice(0, positional.repeatable ? spare : Math.min(spare, 1))
      .map((text) => convert(positional, text));
    if (taken.length > 0) values[positional.key] = positional.repeatable ? taken : taken[0];
  });
  if (rest.length === 0) return values;
  const quoting = positionals.some(({ key }) => key === "command");
  throw usage(
    words,
    "too many arguments",
    quoting ? "Quote the command as one argument." : undefined,
  );
}
