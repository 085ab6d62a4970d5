/** Says what a step would do to a host, in words that may be shown. */
import type { ChangedPath } from "../../../../schemas/common.ts";
import type { UploadDiff } from "../../../../schemas/changes.ts";
import { exactText } from "../../../base/bytes.ts";
import { MAX_DIFFED_BYTES, unifiedDiff } from "../../../base/diff.ts";
import type { Masker } from "../../../base/masking/masker.ts";
import type { Difference } from "./difference.ts";
import { bytesOf } from "./sources.ts";
import { hashOf, type Write } from "./writes.ts";

const MAX_LISTED = 200;

/** What one step would do on one host. */
export type StepPreview = Omit<UploadDiff, "hosts">;

/** A write with its diff, masked. Without `showsContent`, nothing of a file's text is told. */
export async function previewOf(
  write: Write,
  masker: Masker,
  showsContent = true,
): Promise<StepPreview> {
  const { step: { number: step, path }, fault, uncertain } = write;
  if (!fault) return { step, path, ...await outcomeOf(write, masker, showsContent) };
  const error = masker.text(fault.message) +
    (uncertain ? ", unless an earlier step sees to it" : "");
  const { nearest } = showsContent ? fault.details as Pick<StepPreview, "nearest"> : {};
  return { step, path, status: "unknown", error, ...nearest && { nearest } };
}

/** A preview of a step that was taken, as results and the journal have it. */
export function changedPathOf({ path, status, diff }: StepPreview): ChangedPath[] {
  if (status === "unchanged") return [];
  return [{ path, kind: status === "created" ? status : "modified", ...diff && { diff } }];
}

async function outcomeOf(
  { step, before, content, difference }: Write,
  masker: Masker,
  showsContent: boolean,
): Promise<Pick<StepPreview, "status" | "diff" | "files" | "error">> {
  const status = before.kind === "absent" ? "created" : "changed";
  if (difference) {
    const list = listOf(difference, masker);
    return list.diff || status === "created" ? { status, ...list } : { status: "unchanged" };
  }
  if ("link" in step) {
    const old = before.kind === "link" ? `symlink to ${new TextDecoder().decode(before.body)}` : "";
    const diff = await maskedDiff(step.path, old, `symlink to ${step.link.target}\n`, masker);
    return diff ? { status, diff } : { status: "unchanged" };
  }
  if (before.kind === "other") {
    return { status: "unknown", error: "not a file that this account may read" };
  }
  if (await hashOf(before) === content!.sha256) return { status: "unchanged" };
  // An edit changes little, however large its file is.
  const limit = "edit" in step ? Infinity : MAX_DIFFED_BYTES;
  if (!showsContent || content!.size > limit) return { status };
  const [old, now] = [status === "created" ? new Uint8Array() : before.body, bytesOf(content!)]
    .map((bytes) => bytes && !bytes.includes(0) ? exactText(bytes) : undefined);
  if (old === undefined || now === undefined) return { status };
  return { status, diff: await maskedDiff(step.path, old, now, masker) };
}

/** A secret of either text is masked in both, whatever has become of its name. */
function maskedDiff(path: string, old: string, now: string, masker: Masker): Promise<string> {
  masker.learn(old);
  masker.learn(now);
  return unifiedDiff(path, masker.text(old), masker.text(now));
}

/** What goes comes first, so that it is the last to be left out. */
function listOf(
  { before, after, changed, created }: Difference,
  masker: Masker,
): Pick<StepPreview, "diff" | "files"> {
  const removed = [...before, ...after];
  const lines = Object.entries({ "-": removed, "~": changed, "+": created })
    .flatMap(([sign, entries]) =>
      entries.map(({ path, kind }) => `${sign} ${path}${kind === "dir" ? "/" : ""}\n`).sort()
    );
  const more = lines.length > MAX_LISTED ? `\\ ${lines.length - MAX_LISTED} more\n` : "";
  return {
    files: { created: created.length, changed: changed.length, removed: removed.length },
    diff: masker.text(lines.slice(0, MAX_LISTED).join("")) + more || undefined,
  };
}
