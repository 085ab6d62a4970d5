/** Version 1 of the text to sign, for a stored request with no outline. Its bytes must not change. */
import type { ActionSubject, Filed } from "../request.ts";
import { addressOf } from "./hosts.ts";

/** How long such an approval lasts unless its signer says otherwise. */
export const V1_TTL = "15m";

/** Every field of the subject, a line each. */
export function textV1(filed: Filed, ttl: string | undefined): string {
  const { id, nonce, store, expires_at, subject: { kind, hosts, ...subject } } = filed;
  const { operation, class: risk, commands, scripts, ...rest } = subject as Partial<ActionSubject>;
  const fields = {
    operation,
    class: risk,
    hosts: hosts.map(addressOf),
    commands,
    scripts,
    ...rest,
    lasts: kind === "approval" ? ttl ?? V1_TTL : undefined,
    expires_at,
    store,
    id,
    nonce,
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => linesOf(name, value));
  return [`ssh-cli ${kind} v1`, ...lines, ""].join("\n");
}

/** A list has a line for each item. The further lines of a text are marked as such. */
function linesOf(name: string, value: unknown): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item) => linesOf(name, item));
  if (typeof value === "string") {
    return value.split("\n").map((line, index) =>
      `${index > 0 ? "  |" : `${name}:`} ${quoted(line)}`
    );
  }
  const isTable = typeof value === "object" && value !== null;
  return (isTable ? Object.entries(value) : [[undefined, value]])
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) =>
      `${name}: ${key === undefined ? "" : `${quoted(key)} = `}${quoted(inner)}`
    );
}

/** JSON, with every control, direction and invisible character spelt out. */
function quoted(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\p{Cc}\p{Cf}\u2028\u2029]/gu,
    (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`,
  );
}
