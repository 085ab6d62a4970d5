/** What a person who approves a change is shown of it. */
import type { Step } from "../../../schemas/change_file.ts";
import type { PlannedWrite, Preview } from "../../gate/preview.ts";
import { plannedEdit } from "../files/planned_edit.ts";
import { shownBytes, treePreview } from "../files/transfer/upload_preview.ts";
import { filesOf, fileSteps } from "./declared.ts";
import type { Prepared } from "./prepare.ts";
import { writesOnlyFiles } from "./side_effects.ts";

/** Every step, the check and the rollback, in the order in which they run. */
export async function outlineOf(prepared: Prepared, resumes: boolean): Promise<Preview> {
  const { change } = prepared.head;
  const { verify, rollback = [] } = change;
  const paths = new Map(fileSteps(change).map(({ number, path }) => [number - 1, path]));
  const firstCommand = change.steps.findIndex((step) => "exec" in step);
  const parts = await Promise.all(change.steps.map((step, at) => {
    const isUncertain = resumes || (firstCommand >= 0 && firstCommand < at);
    return previewOf(step, paths.get(at)!, isUncertain, prepared);
  }));
  const restored = filesOf(change).length > 0 ? "restores the declared files" : "restores no file";
  const commands = rollback.length > 0 ? " and runs the rollback steps" : "";
  return {
    steps: [
      ...parts.flatMap(({ steps = [] }) => steps),
      ...verify ? [{ title: "Verify", text: verify }] : [],
      ...rollback.map((text) => ({ title: "Only in a rollback, run", text })),
    ],
    undo: {
      possible: filesOf(change).length + rollback.length > 0 &&
        (writesOnlyFiles(change) || "in part"),
      reason: `\`ssh-cli change rollback\` ${restored}${commands}. Nothing else is undone.`,
    },
    writes: parts.flatMap(({ writes = [] }) => writes),
    gaps: [...new Set(parts.flatMap(({ gaps = [] }) => gaps))],
  };
}

async function previewOf(
  step: Step,
  path: string,
  isUncertain: boolean,
  { sources, targets }: Prepared,
): Promise<Preview> {
  if ("exec" in step) return { steps: [{ title: "Run", text: step.exec }] };
  if ("link" in step) {
    return { steps: [{ title: `Point the symlink ${path} at ${step.link.target}` }] };
  }
  if ("sync" in step) {
    const { from, delete: deletes } = step.sync;
    const { entries, excludes } = sources.tree(step.sync);
    return {
      ...treePreview(from, path, entries, deletes ? excludes : undefined),
      gaps: deletes && isUncertain
        ? ["What an earlier command adds to a synced folder is removed too, and is not listed."]
        : [],
    };
  }
  if ("edit" in step) {
    const edit = plannedEdit(path, step.edit);
    return { steps: [{ title: `Edit ${path}` }], writes: [isUncertain ? tolerant(edit) : edit] };
  }
  const contents = new Map(
    await Promise.all(
      targets.hosts.map(async (host) =>
        [host.name, await sources.file(step.upload, host)] as const
      ),
    ),
  );
  return {
    steps: [{ title: `Upload ${step.upload.from} to ${path}` }],
    writes: [{ path, content: (host) => shownBytes(contents.get(host)!) }],
  };
}

/** An earlier command may make the text that an edit looks for, so its absence now is no failure. */
function tolerant(edit: ReturnType<typeof plannedEdit>): PlannedWrite {
  return {
    ...edit,
    over(present, on) {
      try {
        return edit.over(present, on);
      } catch {
        return undefined;
      }
    },
  };
}
