import { type ErrorCode, EXIT_CODES } from "../../schemas/error_codes.ts";

/** What a caller may do about a fault. Only `transient` is worth a retry. */
export type ErrorClass = "permanent" | "transient" | "partial" | "cancelled";

/** A fault as data: the last line of stderr, and the form in which it crosses threads. */
export interface Envelope {
  /** The status that the command exits with. */
  exit_code: number;
  /** The cause, as a stable code. */
  error_code: ErrorCode;
  /** The cause, in English. */
  message: string;
  /** What kind of fault it is. */
  error_class: ErrorClass;
  /** Whether the same call may succeed later, and is safe to repeat. */
  retryable: boolean;
  /** The next step. */
  suggestion?: string;
  /** The fault's own facts, such as `request_id`. */
  [detail: string]: unknown;
}

/** The optional parts of a {@linkcode Fault}. */
export interface FaultOptions {
  /** The next step, as a sentence. */
  suggestion?: string;
  /** More fields for the envelope. Never a secret. */
  details?: Record<string, unknown>;
  /** The error behind it. */
  cause?: unknown;
}

/** The one error class. Branch on `code`, never on the message. */
export class Fault extends Error {
  /** Always `Fault`. */
  override readonly name = "Fault";
  /** The cause, as a stable code. */
  readonly code: ErrorCode;
  /** The next step. */
  readonly suggestion: string | undefined;
  /** The fault's own facts, such as `request_id`. */
  readonly details: Record<string, unknown>;

  /** The message names the cause, and holds no secret. */
  constructor(code: ErrorCode, message: string, options: FaultOptions = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.suggestion = options.suggestion;
    this.details = options.details ?? {};
  }

  /** Whether the same call may succeed later, and is safe to repeat. */
  get retryable(): boolean {
    return classOf(this.code) === "transient";
  }

  /** The same fault, with these fields of its envelope added or replaced. */
  with(details: Record<string, unknown>): Fault {
    return Fault.from({ ...this.toJSON(), ...details });
  }

  /** The envelope that the CLI prints. */
  toJSON(): Envelope {
    return {
      exit_code: EXIT_CODES[this.code],
      error_code: this.code,
      message: this.message,
      error_class: classOf(this.code),
      retryable: this.retryable,
      ...(this.suggestion && { suggestion: this.suggestion }),
      ...this.details,
    };
  }

  /** Rebuilds a fault from its envelope. */
  static from(envelope: Envelope): Fault {
    const { exit_code: _, error_class: __, retryable: ___, ...rest } = envelope;
    const { error_code, message, suggestion, ...details } = rest;
    return new Fault(error_code, message, { suggestion, details });
  }
}

function classOf(code: ErrorCode): ErrorClass {
  const exit: number = EXIT_CODES[code];
  if (code === "partial_failure") return "partial";
  if (exit > 128) return "cancelled";
  return exit === 69 || exit === 74 ? "transient" : "permanent";
}

/** Turns anything thrown into a fault, telling local file errors apart by their cause. */
export function toFault(cause: unknown): Fault {
  if (cause instanceof Fault) return cause;
  const message = cause instanceof Error ? cause.message : String(cause);
  const { name, code } = Object(cause) as { name?: string; code?: string };
  const fault = (code: ErrorCode, suggestion?: string) =>
    new Fault(code, message, { suggestion, cause });
  if (name === "AbortError") return fault("interrupted");
  if (name === "TimeoutError") return fault("timeout");
  if (name === "NotCapable") {
    // Deno names the path only in its message.
    const special = message.match(/"(\/(?:dev|proc|sys)(?:\/.*)?)"/)?.[1];
    if (special) return specialPath(special, cause);
    return fault("permission_denied", "Use a path inside the sandbox, or the installed command.");
  }
  switch (code) {
    case "ENOENT":
      return fault("file_not_found", "Check the path.");
    case "EACCES":
    case "EPERM":
      return fault("permission_denied", "Check the file's owner and mode.");
    case "EISDIR":
    case "ENOTDIR":
    case "ENAMETOOLONG":
    case "ELOOP":
      return fault("invalid_argument", "Check the path.");
    case "ENOSPC":
    case "EDQUOT":
    case "EROFS":
      return fault("cannot_write", "Free some space, or choose a writable folder.");
    default:
      return fault("unexpected");
  }
}

function specialPath(path: string, cause: unknown): Fault {
  const message = `cannot use ${path}: Deno's sandbox allows nothing under /dev, /proc or /sys`;
  return new Fault("permission_denied", message, {
    suggestion: "Use a file or a working folder elsewhere. For a script, `--script -` reads stdin.",
    cause,
  });
}

/** Throws `cause`, marked as having come before anything was sent. */
export function unsent(cause: unknown): never {
  throw toFault(cause).with({ dispatched: false });
}
