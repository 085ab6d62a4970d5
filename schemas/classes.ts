/** What an action can do, from the mildest to the strictest. */
export const CLASSES = ["read", "write", "unknown", "opaque", "protected", "destructive"] as const;

/** One of {@linkcode CLASSES}. */
export type RiskClass = typeof CLASSES[number];

/** One way in which an action touches a path. */
export interface PathUse {
  /** Normalised. Absolute, or under `~/`. May hold the shell's glob characters. */
  path: string;
  /** What is done to it. `read` includes only naming it. */
  access: "read" | "write" | "delete";
  /** Whether everything below the path is touched too. */
  recursive: boolean;
}

/** Why an action has its class. */
export interface Reason {
  /** A stable name for the kind of reason, such as `secret_read`. */
  code: string;
  /** One line that names the part at fault. */
  summary: string;
}
