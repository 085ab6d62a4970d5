/** A pattern whose last group, or else whose whole match, is a secret. */
export interface Shape {
  /** Only a text that has one of these, in lower case, is searched. */
  hints: string[];
  /** And one of these. */
  also?: string[];
  /** Every repeat that can fail has a bound, which keeps the search linear. */
  pattern: string | (() => string);
  flags?: string;
  /** Whether what was matched is a secret. By default it is, unless it stands for one. */
  test?(secret: string, lineBefore: string): boolean;
}

/** Marks the source of a regular expression, in which a backslash is not doubled. */
export const re = String.raw;

/** A shell word, as a group: quoted stretches and bare characters. */
export const WORD =
  re`((?:'[^'\n]{0,300}'|"(?:[^"\\\n]|\\.){0,300}"|\\.|[^\s\0;&|<>()'"\\]){1,300})`;
