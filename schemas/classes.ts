/** What an action can do, from the mildest to the strictest. */
export const CLASSES = ["read", "write", "unknown", "opaque", "protected", "destructive"] as const;

/** One of {@linkcode CLASSES}. */
export type RiskClass = typeof CLASSES[number];

/** One way in which an action touches a path. */
export interface PathUse {
  /** Normalised. Absolute, or under `~/`. May hold the shell's glob characters. */
  path: string;
  access: "read" | "write" | "delete";
  /** Whether everything below the path is touched too. */
  recursive: boolean;
}

/** Why an action has its class. */
export interface Reason {
  code: string;
  summary: string;
}
