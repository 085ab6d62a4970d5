/** Reads a bounded part of a remote file, on one host or a fleet. */
import type { FileRead, FileReadBatch } from "../../../schemas/files.ts";
import { exactText, KIB, sha256 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import type { FleetSelection, OneHost } from "../../base/input.ts";
import { CONTEXT_CHARS } from "../../base/masking/span.ts";
import { batchOf, rowOf, single } from "../../gate/documents.ts";
import { perform } from "../../gate/run.ts";
import { isFleet } from "../../hosts/select.ts";
import { Targets } from "../../hosts/targets.ts";
import type { OnHost } from "../undo/backup.ts";
import { askFile, COUNT_BYTES, MAX_READ_BYTES } from "./fetch.ts";
import { fieldsOf, fileAction, type FileTarget, withNormalPath } from "./target.ts";

/** Which part of which file. */
export interface ReadFileInput extends FileTarget {
  /** The first byte, from 0. */
  offset?: number;
  /** Lines instead of bytes, from 1: `10-20`, `10-` or `10`. */
  lines?: string;
  /** The most to return: 64 KiB by default, and 8 MiB at most. */
  max_bytes?: number;
}

const DEFAULT_BYTES = 64 * KIB;

/**
 * Reads a file on a fleet. A host that fails is a row with `ok: false`.
 *
 * @example Usage
 * ```ts ignore
 * equal((await readFile({ vps: "web1", path: "~/app.conf" }, context)).content, "workers=2\n");
 * ```
 */
export function readFile(
  input: ReadFileInput & FleetSelection,
  context?: Context,
): Promise<FileReadBatch>;
/** Reads a bounded part of a remote file. Only a read of all of it gives its hash. */
export function readFile(input: ReadFileInput & OneHost, context?: Context): Promise<FileRead>;
/** Reads a file on one host or a fleet. */
export function readFile(
  input: ReadFileInput,
  context?: Context,
): Promise<FileRead | FileReadBatch>;
export async function readFile(
  given: ReadFileInput,
  context: Context = {},
): Promise<FileRead | FileReadBatch> {
  const input = withNormalPath(given);
  const script = scriptFor(input);
  // Content is not kept, so there is none to replay. A read is safe to make again.
  const targets = await Targets.resolve({ ...input, idempotency_key: undefined }, context);
  const performed = await perform<FileRead>(fileAction("file-read", input, "read"), targets, {
    run: async (session, host, signal) => ({
      value: await read({ session, host, targets, signal }, input, script),
    }),
    sessions: 1,
    brief: ({ content: _, content_base64: __, ...facts }) => facts as FileRead,
    masks_itself: true,
  });
  if (!isFleet(input)) return single(performed);
  const rows = performed.results.map((result) => ({ ...rowOf(result), ...fieldsOf(result.value) }));
  return batchOf("file-read-batch", performed, rows);
}

/** Prints the part with a margin on each side, by which a secret that it cuts is still known. */
function scriptFor({ offset = 0, lines, max_bytes = DEFAULT_BYTES }: ReadFileInput): string {
  const isValid = Number.isSafeInteger(offset) && offset >= 0 && Number.isInteger(max_bytes) &&
    max_bytes >= 1 && max_bytes <= MAX_READ_BYTES;
  if (!isValid) {
    const message = `--offset counts from 0, and --max-bytes from 1 to ${MAX_READ_BYTES}`;
    throw new Fault("invalid_argument", message, {
      suggestion: "Fetch a large file with `ssh-cli scp download`.",
    });
  }
  const most = max_bytes + 1;
  return `${
    lines === undefined ? `start=${offset}; length=${most}` : rangeOfLines(lines, offset, most)
  }
margin=$((start < ${CONTEXT_CHARS} ? start : ${CONTEXT_CHARS}))
echo "$size $start $length $margin"
tail -c +$((start - margin + 1)) <"$file" | head -c $((margin + length + ${CONTEXT_CHARS}))`;
}

function rangeOfLines(lines: string, offset: number, most: number): string {
  const [, first, dash, last] = lines.match(/^([1-9]\d{0,14})(-)?([1-9]\d{0,14})?$/) ?? [];
  if (first === undefined || Number(last) < Number(first) || (last && !dash) || offset > 0) {
    throw new Fault(
      "invalid_argument",
      "--lines takes FIRST-LAST, counted from 1, and no --offset",
    );
  }
  const skipped = Number(first) - 1;
  const wanted = dash && !last ? "cat" : `head -n ${Number(last ?? first) - skipped}`;
  const start = skipped === 0 ? "start=0" : `start=$(($(head -n ${skipped} <"$file" | wc -c)))`;
  return `${start}
length=$(($(tail -c +$((start + 1)) <"$file" | ${wanted} | head -c ${most} | wc -c)))`;
}

async function read(on: OnHost, input: ReadFileInput, script: string): Promise<FileRead> {
  const { path, lines, max_bytes = DEFAULT_BYTES } = input;
  const said = await askFile(on, input, COUNT_BYTES + script);
  const [size, start, length, margin] = said.words.map(Number);
  const found = said.bytes.subarray(margin, margin + length);
  const truncated = found.length > max_bytes;
  const part = truncated ? wholeCharacters(found.subarray(0, max_bytes)) : found;
  const after = said.bytes.subarray(margin + part.length);
  const shown = on.session.masker.bytes(part, { before: said.bytes.subarray(0, margin), after });
  const content = exactText(shown);
  // A file may grow under a read from its start, which then still holds all of it.
  const partial = start > 0 || after.length > 0 || part.length < size;
  return {
    ok: true,
    event: "file-read",
    vps: on.host.name,
    path,
    ...!partial && { sha256: await sha256(part) },
    size,
    partial,
    content: content ?? new TextDecoder().decode(shown),
    ...content === undefined && { content_base64: shown.toBase64() },
    bytes: part.length,
    truncated,
    ...truncated && lines === undefined && { next_offset: start + part.length },
  };
}

/** The limit may fall inside a character, which is then left for the next read. */
function wholeCharacters(bytes: Uint8Array): Uint8Array {
  return [0, 1, 2, 3].map((less) => bytes.subarray(0, Math.max(0, bytes.length - less)))
    .find((part) => part.length > 0 && exactText(part) !== undefined) ?? bytes;
}
