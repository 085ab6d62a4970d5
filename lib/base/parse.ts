/** Turns parser and schema complaints into faults that never quote the (possibly secret) text. */
import type { ErrorCode } from "../../schemas/error_codes.ts";
import { parse } from "../deps/toml.ts";
import type * as z from "../deps/zod.ts";
import { Fault } from "./fault.ts";

/** Parses TOML. `source` names it in the fault. */
export function parseToml(text: string, source: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (cause) {
    const { line, column, message } = cause as Error & { line: number; column: number };
    const problem = message.split("\n")[0].replace(/^Invalid TOML document: /, "");
    throw new Fault("config", `${source}:${line}:${column}: invalid TOML: ${problem}`, {
      suggestion: "Fix that line.",
      details: { line },
    });
  }
}

/** The JSON object in a text, if that is what it holds. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Checks `value` against a schema. `source` names it in the fault. */
export function validate<T>(
  schema: z.ZodType<T>,
  value: unknown,
  source: string,
  code: ErrorCode = "config",
): T {
  // Compiling a schema costs more than it saves in a process this short.
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0];
  const where = path.length > 0 ? `${source}: ${path.join(".")}` : source;
  throw badValue(where, message, code);
}

/** The fault for a value of the wrong shape. */
export function badValue(where: string, problem: string, code: ErrorCode = "config"): Fault {
  return new Fault(code, `${where}: ${problem}`, { suggestion: "Correct that value." });
}

/** Refuses a file that a later release wrote, so that it is never misread or rewritten. */
export function checkVersion(found: unknown, known: number, source: string): void {
  if (typeof found !== "number" || found <= known) return;
  throw new Fault(
    "schema_incompatible",
    `${source} has format version ${found}, and this ssh-cli reads up to ${known}`,
    { suggestion: "Upgrade ssh-cli." },
  );
}
