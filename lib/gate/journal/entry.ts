/** The lines of the journal. A call is an intent, then outcomes, then an end. */
import type {
  JournalAction,
  JournalEvent,
  JournalHost,
  JournalOutcome,
  JournalRefusal,
} from "../../../schemas/journal.ts";

/** An action and its hosts, as an intent or a refusal tells of them. */
export type Described = Omit<JournalAction, "at"> & { hosts: JournalHost[] };

/** One line, before it is given its time and its place in the chain. */
export type JournalLine =
  | { kind: "intent"; approval?: string } & Described
  | { kind: "outcome"; id: string } & Omit<JournalOutcome, "protected">
  | { kind: "end"; id: string }
  | Omit<JournalRefusal, "at">
  | Omit<JournalEvent, "at">;

/** What an action was about, in one line. The command of a `file` operation only validates it. */
export function subjectOf(action: JournalAction): string {
  const { operation, commands } = action;
  return (operation.startsWith("file-") ? "" : commands.join("; ")) ||
    namedPaths(action).join(", ");
}

/** One file's upload is also judged for the path that it would have if its destination is a folder. */
function namedPaths({ operation, paths, effects }: JournalAction): string[] {
  const isOneFile = operation.endsWith("-upload") && paths.length === 2 &&
    paths[1].startsWith(`${paths[0]}/`) &&
    !effects.some((it) => it.kind === "path" && it.recursive);
  return isOneFile ? [paths[0]] : paths;
}

/** Whether an action may have changed a host. */
export function mayChange(action: Pick<JournalAction, "class" | "secret_read">): boolean {
  return action.class !== "read" && !action.secret_read;
}
