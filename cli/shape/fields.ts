/** Reads, compares, picks and cuts the fields of JSON rows. */
import { Fault } from "../../lib/base/fault.ts";

/** The keys that lead to a field. */
export type FieldPath = string[];

/** Reads a dotted path. `flag` names it in the fault. */
export function fieldPath(text: string, flag: string): FieldPath {
  const keys = text.trim().split(".");
  if (keys.every((key) => /^[^\s=!~<>,[\]*]+$/.test(key))) return keys;
  throw new Fault(
    "invalid_argument",
    `${flag}: ${JSON.stringify(text)} is not the path of a field`,
    { suggestion: "Write keys with dots between them, such as host_key.status." },
  );
}

/** Whether a value is a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The field at a path, if there is one. */
export function fieldAt(row: unknown, path: FieldPath): unknown {
  return path.reduce(
    (at, key) => isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined,
    row,
  );
}

/** A value as the text by which it is compared. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Reads `PATH=VALUE`, `PATH==VALUE`, `PATH!=VALUE` or `PATH~TEXT`. */
export function filterOf(expression: string): { path: FieldPath; keeps(row: unknown): boolean } {
  const [, left, operator, right] = /^([^=!~<>]+)(!=|==|~|=)(.*)$/s.exec(expression) ?? [];
  if (!operator) {
    throw new Fault("invalid_argument", `--filter: cannot read ${JSON.stringify(expression)}`, {
      suggestion: "Write PATH=VALUE, PATH!=VALUE or PATH~TEXT.",
    });
  }
  const path = fieldPath(left, "--filter");
  const wanted = /\s$/.test(left) ? right.trim() : right;
  const holds = (value: unknown) =>
    operator === "~" ? textOf(value).includes(wanted) : textOf(value) === wanted;
  return {
    path,
    keeps(row) {
      const value = fieldAt(row, path);
      if (value === undefined) return false;
      return (holds(value) || (Array.isArray(value) && value.some(holds))) !== (operator === "!=");
    },
  };
}

/** Orders numbers by size, then all else as text, then null, then what is missing. */
export function compareFields(a: unknown, b: unknown): number {
  const kind = (value: unknown) =>
    typeof value === "number" ? 0 : value === undefined ? 3 : value === null ? 2 : 1;
  if (kind(a) !== kind(b) || kind(a) > 1) return kind(a) - kind(b);
  if (kind(a) === 0) return (a as number) - (b as number);
  const [x, y] = [textOf(a), textOf(b)];
  return x < y ? -1 : x > y ? 1 : 0;
}

/** A row with only these fields, in their order and at their depth. */
export function picked(row: unknown, paths: FieldPath[]): unknown {
  if (!isRecord(row) || paths.some((path) => path.length === 0)) return row;
  const present = paths.filter((path) => fieldAt(row, path) !== undefined);
  return Object.fromEntries(present.map(([key]) => [
    key,
    picked(row[key], present.filter((path) => path[0] === key).map((path) => path.slice(1))),
  ]));
}

/** A value with each text cut to `limit` code points. The same value, if none was longer. */
export function truncated(value: unknown, limit: number, key = ""): unknown {
  if (typeof value === "string") {
    if (value.length <= limit) return value;
    // Base64 decodes only in whole groups of four.
    if (key.endsWith("_base64")) return value.slice(0, limit - limit % 4);
    let end = 0;
    for (let count = 0; count < limit && end < value.length; count++) {
      end += value.codePointAt(end)! > 0xffff ? 2 : 1;
    }
    return value.slice(0, end);
  }
  if (typeof value !== "object" || value === null) return value;
  const before = Object.entries(value);
  const after = before.map(([key, inner]) => [key, truncated(inner, limit, key)] as const);
  const cut = after.filter(([, inner], at) => inner !== before[at][1]).map(([key]) => key);
  if (cut.length === 0) return value;
  if (Array.isArray(value)) return after.map(([, inner]) => inner);
  // A result that says whether its output is whole must go on telling the truth.
  const flags = cut.map((key) => key === "content" ? "truncated" : `truncated_${key}`)
    .filter((flag) => Object.hasOwn(value, flag));
  const result = Object.fromEntries([...after, ...flags.map((flag) => [flag, true])]);
  if (!Object.hasOwn(value, "partial") || !cut.some((key) => key.startsWith("content"))) {
    return result;
  }
  // With the hash, a part of a file could be written back in place of all of it.
  const { sha256: _, next_offset: __, ...part } = result;
  return { ...part, partial: true };
}
