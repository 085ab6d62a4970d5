/** Folders named for a day, which go once they are old. */
import { join } from "node:path";
import { DAY } from "../base/duration.ts";
import { entriesIn, ifExists } from "./files.ts";

/** The name of the folder for a time. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** The days that have a folder in `root`, oldest first. */
export function daysIn(root: string): string[] {
  return entriesIn(root)
    .filter(({ isDirectory, name }) => isDirectory && /^\d{4}-\d\d-\d\d$/.test(name))
    .map(({ name }) => name).sort();
}

/** Whether a day is over `kept_days` ago. One to come is not, as the clock may have been put back. */
export function isPast(day: string, kept_days: number): boolean {
  return day < dayOf(Date.now() - kept_days * DAY);
}

/**
 * Removes the past days, before today's folder is made. The newest stay whatever their age, as it
 * may be the clock that is wrong.
 */
export function pruneDays(root: string, kept_days: number): void {
  for (const day of daysIn(root).slice(0, -(kept_days + 1))) {
    if (!isPast(day, kept_days)) return;
    ifExists(() => Deno.removeSync(join(root, day), { recursive: true }));
  }
}
