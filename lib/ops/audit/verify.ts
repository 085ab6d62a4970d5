/** Checks the journal's chain of hashes. */
import type { AuditVerified } from "../../../schemas/journal.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { parseObject } from "../../base/parse.ts";
import {
  type ChainLink,
  linkOf,
  openJournal,
  ORIGIN,
  SEGMENT_BYTES,
} from "../../gate/journal/files.ts";
import { ifExists, readOpenFile } from "../../store/files.ts";

/** What to check. */
export interface VerifyInput {
  /**
   * A hash noted earlier, which must still be there. The chain alone cannot show that its end was
   * cut off, or that all of it was written anew.
   */
  head?: string;
  /** Checks only the newest two files. */
  recent?: boolean;
}

/**
 * Checks every line against the one before it, and the details beside the journal against their
 * hashes in it. Throws `journal_corrupt` at the first bad one.
 *
 * @example Usage
 * ```ts ignore
 * await exec({ vps: "web1", command: "uname" }, context);
 * const { head } = await verifyAudit({}, context);
 * ok((await verifyAudit({ head }, context)).ok, "the journal still holds what it held then");
 * ```
 */
export async function verifyAudit(
  input: VerifyInput = {},
  context: Context = {},
): Promise<AuditVerified> {
  // Web Crypto takes a promise for each line, which is many times slower.
  const { createHash } = await import("node:crypto");
  const { DetailsCheck } = await import("./details_check.ts");
  const head = input.head?.trim().toLowerCase();
  let last: ChainLink | undefined;
  let first: number | undefined;
  let torn_tail = false;
  const details = new DetailsCheck(context);
  let headSeen = input.head === undefined;
  using journal = openJournal(context);
  for (const path of [...journal.closed, journal.path].slice(input.recent ? -2 : 0)) {
    context.signal?.throwIfAborted();
    using closed = path === journal.path ? undefined : ifExists(() => Deno.openSync(path));
    const file = path === journal.path ? journal.current : closed;
    const bytes = file && readOpenFile(file, path, 4 * SEGMENT_BYTES, "journal_corrupt");
    const lines = new TextDecoder().decode(bytes).split("\n");
    if (!linkOf(lines.at(-1)!, path) && lines.pop() !== "") torn_tail = true;
    const line = 1 + lines.findIndex((line) => {
      const link = linkOf(line, path);
      if (!link) return line.trim() !== "";
      first ??= link.seq;
      const previous = last?.hash ?? (link.seq === 1 ? ORIGIN.hash : parseObject(line)?.follows);
      headSeen ||= link.hash === head;
      last = link;
      details.see(line);
      return createHash("sha256").update(previous + link.body).digest("hex") !== link.hash;
    });
    if (line > 0) {
      throw corrupt(`${path}:${line}: this line was changed, or lines before it are missing`, {
        line,
      });
    }
  }
  details.verify();
  if (!headSeen) {
    throw corrupt(`no line has the hash ${input.head}: the journal was cut or rewritten`);
  }
  const entries = last ? last.seq - first! + 1 : 0;
  return { ok: true, event: "audit-verified", entries, first, head: last?.hash, torn_tail };
}

function corrupt(message: string, details?: { line: number }): Fault {
  return new Fault("journal_corrupt", message, {
    suggestion: "Keep the files as they are, and tell the operator.",
    details,
  });
}
