import * as z from "../lib/deps/zod.ts";
import type { ProgramRules } from "../rules/programs/rule.ts";
import { CLASSES } from "./classes.ts";

export type { ProgramRule, ProgramRules } from "../rules/programs/rule.ts";

/** A policy's `[programs.NAME]` tables. */
export const programRules: z.ZodType<ProgramRules> = z.record(
  z.string().min(1),
  z.strictObject({ class: z.enum(CLASSES).optional() }),
);
