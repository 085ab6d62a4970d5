/** The documents by which an agent learns what there is. */
import * as z from "../lib/deps/zod.ts";
import { done } from "./common.ts";

const parameter = z.strictObject({
  name: z.string(),
  about: z.string(),
  type: z.enum(["boolean", "number", "string"]),
  required: z.literal(true).optional(),
  repeatable: z.literal(true).optional(),
  choices: z.array(z.string()).optional(),
});

const node = z.strictObject({
  name: z.string(),
  about: z.string().nullable(),
  risk: z.enum(["advisory", "measured", "operational", "protected"]).optional(),
  usage: z.string().optional(),
  flags: z.array(parameter).optional(),
  schemas: z.array(z.string()).optional(),
  examples: z.array(z.string()).optional(),
  get subcommands(): z.ZodArray<typeof node> {
    return z.array(node);
  },
});

/** A command, or a group of commands. */
export type CommandNode = z.infer<typeof node>;

export const documents: Record<string, z.ZodType> = {
  commands: z.strictObject({
    ...done("commands"),
    bin: z.string(),
    version: z.string(),
    tree: node,
  }),
  "schema-catalog": z.strictObject({
    ...done("schema-catalog"),
    schemas: z.array(z.strictObject({ name: z.string(), file: z.string() })),
  }),
};
