/** The documents of `locale`. */
import * as z from "../lib/deps/zod.ts";

const language = z.enum(["en", "pt-BR"]);

export const documents: Record<string, z.ZodType> = {
  "locale-show": z.strictObject({
    resolved: language,
    current: language,
    source: z.enum(["cli_flag", "persisted", "system", "default"]),
    available: z.array(language),
    system_raw: z.string().nullable(),
    persisted_raw: z.string().nullable(),
    preference_path: z.string(),
    direction: z.literal("ltr"),
    script: z.literal("latin"),
  }),
  "locale-set": z.strictObject({
    ok: z.literal(true),
    lang: language,
    path: z.string(),
    applies: z.literal("next_invocation_unless_overridden"),
  }),
  "locale-clear": z.strictObject({ ok: z.literal(true), cleared: z.literal(true) }),
};
