import type { RiskClass } from "../../schemas/classes.ts";

/** What one program does. */
export interface ProgramRule {
  /** Its class when no more specific pattern applies. */
  class?: RiskClass;
}

/** Rules by program name. */
export type ProgramRules = Record<string, ProgramRule>;
