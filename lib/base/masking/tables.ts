/** Finds the secrets in a table's column, as SQL clients and CSV files show one. */
import { kindOfName } from "./names.ts";
import type { Span } from "./span.ts";
import { isSecretValue } from "./values.ts";
import { includesAny } from "./words.ts";

/** A line of names with one kind of separator. Under bars there must be a rule. */
const HEADER =
  /^(?:[\w" ]{1,60}(,|\t)[A-Za-z_" ]{1,60}(?:\1[\w" ]{1,60}){0,60}|[\w ]{0,200}(\|)[\w |]{1,1000}\r?\n[-+|=]{3,})\r?\n/gm;

/** A part of every heading that is looked for. */
export const HEADING_HINTS = ["pass", "pwd", "secret", "token", "key"];

/** The cells under each heading that names a secret. */
export function findInTables(text: string): Span[] {
  if (!includesAny(text, ["\t", "|"]) && !/\w"?,"?\w/.test(text)) return [];
  const spans: Span[] = [];
  const headers = new RegExp(HEADER);
  for (let header; (header = headers.exec(text));) {
    const separator = header[1] ?? header[2];
    const names = header[0].split("\n")[0].split(separator);
    // A secret-like name that begins a line is more likely a setting than a heading.
    const kinds = names.map((name, at) => at > 0 ? kindOfName(name) : undefined);
    if (!kinds.some(Boolean)) continue;
    const rows = /.+(?:\r?\n|$)/y;
    rows.lastIndex = headers.lastIndex;
    for (let row; (row = rows.exec(text));) {
      const cells = row[0].split(separator);
      if (cells.length !== names.length) break;
      let offset = row.index;
      for (const [at, cell] of cells.entries()) {
        const [kind, value] = [kinds[at], cell.trim().replace(/^"|"$/g, "")];
        const start = offset + cell.indexOf(value);
        if (kind && isSecretValue(value, kind)) spans.push({ start, end: start + value.length });
        offset += cell.length + 1;
      }
      headers.lastIndex = rows.lastIndex;
    }
  }
  return spans;
}

/** The values that SQL's `INSERT` gives to the columns that name a secret. */
export function findInInserts(text: string): Span[] {
  const spans: Span[] = [];
  const statements = /insert into [^\s(]{1,100} ?\(([^()]{1,1000})\)\s{0,40}values/gi;
  const cells =
    /[\s,]*(\()?\s*(?:'((?:[^'\\\n]|\\.|''){0,2000})'|[\w.-]+(?:\([^()]{0,200}\))?)\s*\)?/dy;
  for (let statement; (statement = statements.exec(text));) {
    const kinds = statement[1].split(",").map(kindOfName);
    if (!kinds.some(Boolean)) continue;
    cells.lastIndex = statements.lastIndex;
    for (let cell, column = 0; (cell = cells.exec(text)); column++) {
      if (cell[1]) column = 0;
      if (column >= kinds.length) break;
      statements.lastIndex = cells.lastIndex;
      const kind = kinds[column];
      if (!kind || !cell[2] || !isSecretValue(cell[2], kind, true)) continue;
      spans.push({ start: cell.indices![2]![0], end: cell.indices![2]![1] });
    }
  }
  return spans;
}
