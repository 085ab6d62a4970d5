/** The words that a rule's `ops` may hold. */

/** What can be done to a path. `write` includes `delete`. */
export const ACCESSES = ["read", "write", "delete"] as const;

/** Every operation that reaches a server. */
export const OPERATIONS = [
  ...[
    "exec",
    "sudo-exec",
    "su-exec",
    "health-check",
    "tunnel",
    "doctor",
    "vps-doctor",
    "task-done",
  ],
  ...["scp-upload", "scp-download", "sftp-upload", "sftp-download", "file-read", "file-write"],
  ...["sftp-ls", "sftp-stat", "sftp-mkdir", "sftp-rmdir", "sftp-rm", "sftp-rename"],
  ...["change-plan", "change-apply", "change-status", "change-resume", "change-rollback"],
  ...["job-start", "job-list", "job-status", "job-tail", "job-stop", "job-restart"],
];

/** Whether `op` names an operation: whole, or by one of its words, as `upload` and `sftp` do. */
export function namesOperation(op: string, operation: string): boolean {
  return `-${operation}-`.includes(`-${op}-`);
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

/** The ops that change nothing on a server. */
export const READING = /(^|-)(read|download|ls|stat|plan|status|list|tail|check|doctor)$/;
