import type * as z from "../lib/deps/zod.ts";

export const documents: Record<string, z.ZodType> = {};
