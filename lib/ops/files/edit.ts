/** Replaces a text in a remote file, on one host or a fleet. */
import type { FileEditBatch, FileEdited, FilePreview } from "../../../schemas/files.ts";
import { sha256 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import type { FleetSelection, OneHost } from "../../base/input.ts";
import { batchOf, rowOf, single } from "../../gate/documents.ts";
import { changedSinceSigned, type GatedAction } from "../../gate/preview.ts";
import { perform } from "../../gate/run.ts";
import { isFleet } from "../../hosts/select.ts";
import { Targets } from "../../hosts/targets.ts";
import type { OnHost } from "../undo/backup.ts";
import { fetchFile } from "./fetch.ts";
import { plannedEdit } from "./planned_edit.ts";
import { previewOf, withoutDiff } from "./preview.ts";
import { putAction, putFile, type PutInput, putPreview } from "./put.ts";
import { checkReplacement, replaceMasked, type Replacement } from "./replace_text.ts";
import { fieldsOf, withNormalPath } from "./target.ts";

/** What to replace, in which file. A mask from `readFile` stands for the file's secret. */
export interface EditFileInput extends PutInput, Replacement {}

/**
 * Edits a file on a fleet. A host that fails is a row with `ok: false`.
 *
 * @example Usage
 * ```ts ignore
 * const edit = { path: "~/app.conf", old: "workers=2", new: "workers=8" };
 * equal((await editFile({ tags: ["web"], ...edit }, context)).succeeded, 2);
 * ```
 */
export function editFile(
  input: EditFileInput & FleetSelection,
  context?: Context,
): Promise<FileEditBatch>;
/** Replaces a literal text in a remote file, and leaves every other byte as it is. */
export function editFile(
  input: EditFileInput & OneHost & { preview?: false },
  context?: Context,
): Promise<FileEdited>;
/** Edits a file on one host or a fleet, or with `preview` shows what that would change. */
export function editFile(
  input: EditFileInput,
  context?: Context,
): Promise<FileEdited | FilePreview | FileEditBatch>;
export async function editFile(
  given: EditFileInput,
  context: Context = {},
): Promise<FileEdited | FilePreview | FileEditBatch> {
  const input = withNormalPath(given);
  checkReplacement(input);
  const targets = await Targets.resolve(input, context);
  const action: GatedAction = {
    ...putAction("file-edit", input),
    details: { replace_all: input.replace_all === true },
    contents: async () => ({ old: await sha256(input.old), new: await sha256(input.new) }),
    preview: () => putPreview(input, "Edit", plannedEdit(input.path, input)),
  };
  const performed = await perform<FileEdited | FilePreview>(action, targets, {
    run: async (session, host, signal) => ({
      value: await edit({ session, host, targets, signal }, input),
    }),
    sessions: 1,
    brief: withoutDiff,
    masks_itself: true,
  });
  if (!isFleet(input)) return single(performed);
  const rows = performed.results.map((result) => {
    const { nearest, output, restored } = result.fault?.details ?? {};
    return { ...rowOf(result), ...fieldsOf(result.value), nearest, output, restored };
  });
  return batchOf("file-edit-batch", performed, rows as FileEditBatch["results"]);
}

async function edit(on: OnHost, input: EditFileInput): Promise<FileEdited | FilePreview> {
  const { path } = input;
  const { masker } = on.session;
  const present = await fetchFile(on, input);
  const signed = on.session.signed_hashes?.get(path) ?? present.sha256;
  if (signed !== present.sha256) throw changedSinceSigned(path);
  const { bytes, replacements } = replaceMasked({ path, bytes: present.bytes, masker }, input);
  if (input.preview) return { ...await previewOf(on, path, present, bytes), replacements };
  await putFile(on, input, bytes, present.sha256).catch((cause) => {
    if (toFault(cause).code !== "conflict") throw cause;
    throw new Fault("conflict", `${path} changed while it was being edited`, {
      suggestion: "Nothing was written. Run the edit again.",
    });
  });
  const facts = { sha256: await sha256(bytes), size: bytes.length, replacements };
  return { ok: true, event: "file-edit", vps: on.host.name, path, ...facts };
}
