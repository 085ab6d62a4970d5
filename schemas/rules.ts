/** The documents of path rules. */
import * as z from "../lib/deps/zod.ts";
import { conform } from "./conform.ts";

/** A rule, as it is handed to the agent. */
export interface DeliveredRule {
  /** The rule's name. */
  name: string;
  /** Its text. */
  body?: string;
}

export const deliveredRule = conform<DeliveredRule>()(
  z.object({ name: z.string(), body: z.string().optional() }),
);

export const documents: Record<string, z.ZodType> = {};
