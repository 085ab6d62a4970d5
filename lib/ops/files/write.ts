/** Replaces all of one remote file. */
import { Buffer } from "node:buffer";
import type { FilePreview, FileWritten } from "../../../schemas/files.ts";
import { exactText, sha256 as hashOf, utf8 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { firstMask, type Masker, refuseMasks } from "../../base/masking/masker.ts";
import { single } from "../../gate/documents.ts";
import type { GatedAction, PlannedWrite } from "../../gate/preview.ts";
import { perform } from "../../gate/run.ts";
import { Targets } from "../../hosts/targets.ts";
import { fileNotFound } from "../../store/files.ts";
import type { OnHost } from "../undo/backup.ts";
import { fetchFile } from "./fetch.ts";
import { previewOf, withoutDiff } from "./preview.ts";
import { putAction, putFile, type PutInput, putPreview } from "./put.ts";
import { withNormalPath } from "./target.ts";

/** What to write, and over what. */
export interface WriteFileInput extends Omit<PutInput, "all" | "hosts" | "tags"> {
  /** The new content. A mask from `readFile` stands for the secret that the file has there. */
  content: Uint8Array | string;
  /** The `sha256` that the file must still have. Without it, the file must not exist yet. */
  if_match?: string;
  /** Lets blank content replace what a file holds. It is more often a failed pipe than meant. */
  allow_empty?: boolean;
}

const REREAD = "Read all of it with ssh-cli file read, and pass its sha256 to --if-match.";
const WHITESPACE = [0x09, 0x0a, 0x0d, 0x20];

/**
 * Replaces a remote file with all its attributes kept, unless it has changed.
 *
 * @example Usage
 * ```ts ignore
 * const file = { vps: "web1", path: "~/app.conf" };
 * const { sha256 } = await readFile(file, context);
 * const written = await writeFile({ ...file, content: "workers=8\n", if_match: sha256 }, context);
 * equal(written.created, false);
 * ```
 */
export function writeFile(
  input: WriteFileInput & { preview?: false },
  context?: Context,
): Promise<FileWritten>;
/** Replaces a remote file, or with `preview` shows what that would change. */
export function writeFile(
  input: WriteFileInput,
  context?: Context,
): Promise<FileWritten | FilePreview>;
export async function writeFile(
  given: WriteFileInput,
  context: Context = {},
): Promise<FileWritten | FilePreview> {
  const input = { ...withNormalPath(given), if_match: given.if_match?.toLowerCase() };
  const content = typeof input.content === "string" ? utf8(input.content) : input.content;
  const sha256 = await hashOf(content);
  checkWrite(input, content, sha256);
  const targets = await Targets.resolve(input, context);
  const details = { if_match: input.if_match ?? null, sha256 };
  const action: GatedAction = {
    ...putAction("file-write", input),
    details,
    preview: () => putPreview(input, "Write", plannedWrite(input, content)),
  };
  const act = input.preview ? preview : write;
  return single(
    await perform<FileWritten | FilePreview>(action, targets, {
      run: async (session, host, signal) => ({
        value: await act({ session, host, targets, signal }, input, content),
      }),
      sessions: 1,
      brief: withoutDiff,
      masks_itself: true,
    }),
  );
}

function checkWrite(input: WriteFileInput, content: Uint8Array, sha256: string): void {
  const { path, if_match, allow_empty, preview } = input;
  if (if_match === undefined) {
    if (!preview) refuseMasks(content, "a write without --if-match");
  } else if (!/^[0-9a-f]{64}$/.test(if_match)) {
    throw new Fault("invalid_argument", "--if-match takes a SHA-256 of 64 hex digits", {
      suggestion: "`ssh-cli file read` gives it. To create a file, leave it out.",
    });
  } else if (
    content.every((byte) => WHITESPACE.includes(byte)) && if_match !== sha256 && !allow_empty
  ) {
    throw new Fault("invalid_argument", `the new content of ${path} is empty`, {
      suggestion: "Check the command that made it. To empty the file, add --allow-empty.",
    });
  }
}

function plannedWrite(input: WriteFileInput, content: Uint8Array): PlannedWrite {
  const { path, if_match } = input;
  return {
    path,
    content: () => content,
    over({ sha256, bytes }, { masker }) {
      if (sha256 === undefined && if_match) throw fileNotFound(path);
      if (sha256 !== undefined && !if_match) {
        throw new Fault("conflict", `${path} exists already`, { suggestion: REREAD });
      }
      if (sha256 !== undefined) checked({ sha256 }, input);
      return bytes ? withSecrets(masker, content, bytes) : content;
    },
  };
}

async function write(on: OnHost, input: WriteFileInput, given: Uint8Array): Promise<FileWritten> {
  const { path, if_match } = input;
  const content = firstMask(new TextDecoder().decode(given))
    ? withSecrets(on.session.masker, given, checked(await fetchFile(on, input), input).bytes)
    : given;
  await putFile(on, input, content, if_match);
  const facts = { sha256: await hashOf(content), size: content.length, created: !if_match };
  return { ok: true, event: "file-write", vps: on.host.name, path, ...facts };
}

async function preview(on: OnHost, input: WriteFileInput, given: Uint8Array): Promise<FilePreview> {
  const present = await fetchFile(on, input).then((file) => checked(file, input), (cause) => {
    if (input.if_match || toFault(cause).code !== "file_not_found") throw cause;
    return undefined;
  });
  const content = withSecrets(on.session.masker, given, present?.bytes ?? new Uint8Array());
  return await previewOf(on, input.path, present, content);
}

function checked<File extends { sha256: string }>(
  file: File,
  { path, if_match }: WriteFileInput,
): File {
  if (if_match === undefined || file.sha256 === if_match) return file;
  throw new Fault("conflict", `${path} has changed since it was read`, {
    suggestion: REREAD,
  });
}

/** The content with each mask replaced by the secret that the present file has. */
function withSecrets(masker: Masker, content: Uint8Array, present: Uint8Array): Uint8Array {
  const encoding = [content, present].every((it) => exactText(it) !== undefined)
    ? "utf8"
    : "latin1";
  const [text, file] = [content, present].map((bytes) => Buffer.from(bytes).toString(encoding));
  return Buffer.from(masker.restore(text, file), encoding);
}
