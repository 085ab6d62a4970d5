/** What a person who is asked to approve an undo is told of it. Pure. */
import type { ChangedPath } from "../../../schemas/common.ts";
import type { JournalCall } from "../../../schemas/journal.ts";
import { counted } from "../../base/counted.ts";
import { markDiffLine } from "../../gate/approvals/diffs.ts";
import type { HostDetails } from "../../gate/journal/details.ts";
import { subjectOf } from "../../gate/journal/entry.ts";
import type { Preview, PreviewStep } from "../../gate/preview.ts";
import { alikeChanges } from "../audit/call.ts";

const VERBS: Record<ChangedPath["kind"], string> = {
  created: "Remove",
  modified: "Put back",
  deleted: "Bring back",
};

/** The call, and then each of its recorded changes in reverse. */
export function undoPreview(call: JournalCall, kept: HostDetails[]): Preview {
  const changes = alikeChanges(kept);
  const steps = changes.map(({ hosts, path, kind, diff }): PreviewStep => ({
    title: `${VERBS[kind]} ${path} on ${hosts.join(", ")}`,
    diff: diff === undefined ? undefined : reversed(diff),
  }));
  const omitted = Math.max(0, ...kept.map(({ changed_omitted = 0 }) => changed_omitted));
  const unshown = changes.filter(isCut).length;
  const isPartial = kept.some(({ undoable }) => !undoable);
  return {
    steps: [{ title: `Undo the ${call.operation} of ${call.at}`, text: subjectOf(call) }, ...steps],
    undo: { possible: false, reason: "An undo cannot itself be undone." },
    gaps: [
      ...omitted > 0 ? [`NOT SHOWN: up to ${counted(omitted, "more path")} on a host.`] : [],
      ...unshown > 0 ? [`NOT SHOWN in full: the old content of ${counted(unshown, "path")}.`] : [],
      ...isPartial ? ["The call may have changed more than this restores."] : [],
    ],
  };
}

/** Whether content comes back that the recorded diff leaves out. */
function isCut({ kind, diff }: ChangedPath): boolean {
  return kind !== "created" && (diff === undefined || /…\n|\n\\ \d+ more lines\n/.test(diff));
}

/** Lines that go, and then those that come. Either may end in the note of a missing line break. */
const REPLACEMENT = /(?<=^|\n)((?:-[^\n]*\n(?:\\ No.*\n)?)*)((?:\+[^\n]*\n(?:\\ No.*\n)?)*)/g;

function reversed(diff: string): string[] {
  const sign = (lines: string, mark: string) => lines.replace(/(?<=^|\n)[-+]/g, mark);
  return diff
    .replace(/^--- .*\n\+\+\+ .*\n/m, "")
    .replace(/^old (mode .*\n)new (mode .*\n)/, "-$1+$2")
    .replace(/(?<=^|\n)@@ -(\S+) \+(\S+)/g, "@@ -$2 +$1")
    .replace(REPLACEMENT, (_, old, now) => sign(now, "-") + sign(old, "+"))
    .split("\n").slice(0, -1).map(markDiffLine);
}
