/**
 * Searches for plain words. Compiling a regular expression costs a new process as much as a
 * thousand such searches, so they decide which expressions a text needs.
 */

/** The words of a list that is written with white space between them. */
export function words(...lines: string[]): string[] {
  return lines.join(" ").split(" ");
}

export function includesAny(text: string, parts: readonly string[]): boolean {
  return parts.some((part) => text.includes(part));
}

export function startsWithAny(text: string, starts: readonly string[]): boolean {
  const first = text.charCodeAt(0);
  return starts.some((start) => start.charCodeAt(0) === first && text.startsWith(start));
}

export function endsWithAny(text: string, ends: readonly string[]): boolean {
  const last = text.charCodeAt(text.length - 1);
  return ends.some((end) => end.charCodeAt(end.length - 1) === last && text.endsWith(end));
}
