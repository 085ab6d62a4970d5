/** Reads a command's flags from its input schema. */
import * as z from "../lib/deps/zod.ts";
import type { Command } from "./command.ts";

/** What a schema cannot say about a flag. */
export interface FlagTraits {
  /** The placeholder in help: `FILE`. `HOST` also makes shells complete host names. */
  value?: string;
  short?: string;
  /** Other long names, without dashes in front. */
  aliases?: string[];
  /** A list that is also split at commas. */
  commas?: boolean;
  /** A number that counts how often the flag is given. */
  counted?: boolean;
  /** A secret: it gets a `-stdin` twin, and a warning when it is passed in argv. */
  secret?: boolean;
  /** A switch that makes the command read standard input. */
  reads_stdin?: boolean;
}

/** One flag or positional. */
export interface Flag extends FlagTraits {
  /** Its key in the input. */
  key: string;
  /** Its long name, without dashes in front. */
  name: string;
  description: string;
  type: "boolean" | "number" | "string";
  repeatable: boolean;
  required: boolean;
  choices?: string[];
  default?: unknown;
}

/** A flag that is given by position. */
export interface Positional extends Flag {
  optional: boolean;
}

const traits = new WeakMap<z.ZodType, FlagTraits>();

/** Describes a flag, with its traits. */
export function flag<S extends z.ZodType>(schema: S, description: string, more?: FlagTraits): S {
  const described = schema.describe(description);
  if (more) traits.set(described, more);
  return described;
}

/** A flag that is on or absent. */
export function toggle(description: string, more?: FlagTraits): z.ZodOptional<z.ZodBoolean> {
  return flag(z.boolean().optional(), description, more);
}

/** An optional flag that takes text. `value` is its placeholder. */
export function option(
  value: string,
  description: string,
  more?: FlagTraits,
): z.ZodOptional<z.ZodString> {
  return flag(z.string().optional(), description, { value, ...more });
}

/** An optional flag that may be repeated. */
export function list(
  value: string,
  description: string,
  more?: FlagTraits,
): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return flag(z.array(z.string()).optional(), description, { value, ...more });
}

/** The flags of an input's fields, with the `-stdin` twins of secrets. */
export function flagsIn(shape: z.ZodRawShape): Flag[] {
  return Object.entries(shape).flatMap(([key, schema]) => {
    const found = inspect(key, schema as z.ZodType);
    if (!found.secret) return [found];
    const twin = toggle(`Read --${found.name} from standard input`, { reads_stdin: true });
    return [found, inspect(`${key}_stdin`, twin)];
  });
}

/** A command's own flags, and its positionals in order. */
export function signatureOf(command: Command): { flags: Flag[]; positionals: Positional[] } {
  const all = flagsIn(command.input.shape);
  const positionals = (command.positionals ?? []).map((word) => ({
    ...all.find(({ key }) => key === word.replace(/[?.]+$/, ""))!,
    optional: word.endsWith("?"),
  }));
  const flags = all.filter(({ key }) => !positionals.some((positional) => positional.key === key));
  if (command.network === "ssh") {
    flags.push(inspect("dry_run", toggle("Print the plan and the verdict, and dial nothing")));
  }
  return { flags, positionals };
}

function inspect(key: string, schema: z.ZodType): Flag {
  const found: Flag = {
    key,
    name: key.replaceAll("_", "-"),
    description: schema.description ?? "",
    type: "string",
    repeatable: false,
    required: true,
    ...traits.get(schema),
  };
  for (let inner: unknown = schema; inner;) {
    if (inner instanceof z.ZodDefault) found.default = inner.def.defaultValue;
    if (inner instanceof z.ZodOptional || inner instanceof z.ZodDefault) {
      found.required = false;
      inner = inner.unwrap();
    } else if (inner instanceof z.ZodArray) {
      found.repeatable = true;
      inner = inner.element;
    } else if (inner instanceof z.ZodPipe) inner = inner.in;
    else {
      if (inner instanceof z.ZodBoolean) found.type = "boolean";
      if (inner instanceof z.ZodNumber) found.type = "number";
      if (inner instanceof z.ZodEnum) found.choices = inner.options.map(String);
      break;
    }
  }
  return found;
}
