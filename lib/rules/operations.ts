/** The table of operations, and the words by which rules and policies name them. */
import { PARTIAL_SUFFIX } from "../base/names.ts";

/** What can be done to a path. `write` includes `delete`. */
export const ACCESSES = ["read", "write", "delete"] as const;

/** What an operation declares about itself. */
export interface Declaration {
  /** Set when it changes nothing on a server, whatever its arguments. */
  reads?: true;
  /**
   * A glob for the temporary files that it makes beside its destinations. A call that was killed
   * can neither remove nor list them, so the journal names them for it.
   */
  temporary?: string;
  /** An operation that it is a form of, so that a rule about that one holds for it too. */
  form_of?: string;
}

const PARTIAL = `*${PARTIAL_SUFFIX}`;
const STAGED = ".ssh-cli.*";
/** An upload also saves a file that it writes in place, and a change's sync stages as one does. */
const EITHER = "*.ssh-cli.*";

/** Every operation that reaches a server. A rule names one whole, or by any of its words. */
const TABLE = {
  "exec": {},
  "sudo-exec": {},
  "su-exec": {},
  "health-check": { reads: true },
  "tunnel": {},
  // These two are journalled as the `health-check` and the `exec` that they make.
  "vps-doctor": { reads: true },
  "task-done": {},
  "scp-upload": { temporary: EITHER },
  "scp-download": { reads: true, temporary: PARTIAL },
  "sftp-upload": { temporary: EITHER },
  "sftp-download": { reads: true, temporary: PARTIAL },
  "file-read": { reads: true },
  "file-write": { temporary: STAGED },
  "undo": { temporary: STAGED },
  "file-edit": { temporary: STAGED, form_of: "file-write" },
  "file-preview": { reads: true, form_of: "file-read" },
  "file-diff": { reads: true, form_of: "file-read" },
  "sftp-ls": { reads: true },
  "sftp-stat": { reads: true },
  "sftp-mkdir": {},
  "sftp-rmdir": {},
  "sftp-rm": {},
  "sftp-rename": {},
  "change-plan": { reads: true },
  "change-apply": { temporary: EITHER },
  "change-status": { reads: true },
  "change-resume": { temporary: EITHER },
  "change-rollback": { temporary: STAGED },
  "job-start": {},
  "job-list": { reads: true },
  "job-status": { reads: true },
  "job-wait": { reads: true },
  "job-tail": { reads: true },
  "job-stop": {},
  "job-restart": {},
} satisfies Record<string, Declaration>;

/** The name of an operation. The gate admits no other, so none can stay out of the table. */
export type Operation = keyof typeof TABLE;

/** The names in the table. */
export const OPERATIONS = Object.keys(TABLE) as Operation[];

/** What an operation declares. One that only another version knows declares nothing. */
export function declarationOf(operation: string): Declaration {
  return TABLE[operation as Operation] ?? {};
}

/** Whether `op` names an operation: whole, or by one of its words, as `upload` and `sftp` do. */
export function namesOperation(op: string, operation: string): boolean {
  return [operation, declarationOf(operation).form_of].some((it) =>
    it && `-${it}-`.includes(`-${op}-`)
  );
}

/** An operation as it may be typed, `SCP upload` or `scp-*`, in the form in which it is compared. */
export function operationName(typed: string): string {
  return typed.toLowerCase().replace(/[\s_]+/g, "-").replace(/^\*-|-?\*$/g, "");
}

/** Whether `op` means anything. */
export function isKnownOp(op: string): boolean {
  return isAccess(op) || OPERATIONS.some((operation) => namesOperation(op, operation));
}

/** Whether `op` is one of {@linkcode ACCESSES}. */
export function isAccess(op: string): boolean {
  return ACCESSES.some((access) => access === op);
}

/** Whether `op` names only what changes nothing on a server. */
export function onlyReads(op: string): boolean {
  if (isAccess(op)) return op === "read";
  return OPERATIONS.every((it) => !namesOperation(op, it) || declarationOf(it).reads);
}
