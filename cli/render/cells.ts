/** Cells that several tables share. */

/** A moment in RFC 3339, to the second. */
export function timeText(at: string): string {
  return at.replace(/\.\d+/, "");
}

/** The first few names, and how many more there are. */
export function namesText(names: string[]): string | undefined {
  return names.length > 3
    ? `${names.slice(0, 2).join(",")} +${names.length - 2}`
    : names.join(",") || undefined;
}

/** A text cut to the width of a column. */
export function columnText(text: string): string | undefined {
  return text.replace(/^(.{59}).{2,}$/su, "$1…") || undefined;
}
