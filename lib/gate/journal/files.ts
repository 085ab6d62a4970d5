/**
 * The journal's files: `journal/current.jsonl`, and older ones named for their last line's number.
 *
 * A line ends with its number and its hash, so that adding one reads only the end of one file.
 */
import { join } from "node:path";
import { KIB, MIB, sha256, utf8 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { checkVersion } from "../../base/parse.ts";
import { entriesIn, ifExists, syncFolder, writeAll, writing } from "../../store/files.ts";
import { lock } from "../../store/lock.ts";
import { inStore } from "../../store/location.ts";

const JOURNAL_VERSION = 1;

/** A file is closed once it has passed this size. */
export const SEGMENT_BYTES = 8 * MIB;

/** A place in the chain. */
export interface ChainLink {
  seq: number;
  hash: string;
}

/** What comes before the first line. */
export const ORIGIN: ChainLink = { seq: 0, hash: "0".repeat(64) };

const SEAL = /^,"v":(\d+),"seq":(\d+),"hash":"(\w{64})"\}\r?$/;
const FOLLOWS_CHARS = `,"follows":"${ORIGIN.hash}"`.length;
const NEWLINE = 0x0a;

/** The link that a whole line ends with, and the text that is hashed after the previous hash. */
export function linkOf(line: string, source: string): (ChainLink & { body: string }) | undefined {
  const [, version, seq, hash] = sealOf(line) ?? [];
  if (!hash) return undefined;
  checkVersion(Number(version), JOURNAL_VERSION, source);
  return { seq: Number(seq), hash, body: line.slice(0, line.lastIndexOf(',"hash":')) };
}

/** A whole line's entry as JSON, without the fields of the chain and the closing brace. */
export function unsealed(line: string): string | undefined {
  const [seal, version] = sealOf(line) ?? [];
  if (!seal) return undefined;
  checkVersion(Number(version), JOURNAL_VERSION, "the journal");
  const end = line.length - seal.length;
  const follows = end - FOLLOWS_CHARS;
  return line.slice(0, line.startsWith(',"follows":"', follows) ? follows : end);
}

function sealOf(line: string): RegExpExecArray | null {
  return SEAL.exec(line.slice(line.lastIndexOf(',"v":')));
}

/** Adds entries, each with the time. With `durable`, they survive a power cut once it resolves. */
export async function appendEntries(
  entries: object[],
  durable: boolean,
  context: Context,
  wait_ms?: number,
): Promise<void> {
  const dir = inStore(context, "journal");
  const path = join(dir, "current.jsonl");
  using _lock = await lock(path, { signal: context.signal, wait_ms });
  const open = () => Deno.openSync(path, { read: true, append: true, create: true, mode: 0o600 });
  using file = writing(path, undefined, open);
  const { size } = file.statSync();
  const end = endOfLastLine(file, size);
  let last = lastLink(linesBackward(file, end), path) ??
    lastLink(closedLines(closedFiles(dir)), dir) ?? ORIGIN;

  // A line without its seal was never durable, so nothing was sent on the strength of it.
  const torn = { kind: "event", event: "torn-line-dropped", details: { bytes: size - end } };
  const at = new Date(Date.now()).toISOString();
  let text = end === 0 || readBefore(file, end, new Uint8Array(1))[0] === NEWLINE ? "" : "\n";
  for (const entry of end < size ? [torn, ...entries] : entries) {
    const seq = last.seq + 1;
    // Each file names the hash that it follows, so that older files can be archived.
    const follows = end === 0 && text === "" ? last.hash : undefined;
    const body = JSON.stringify({ at, ...entry, follows, v: JOURNAL_VERSION, seq }).slice(0, -1);
    last = { seq, hash: await sha256(last.hash + body) };
    text += `${body},"hash":"${last.hash}"}\n`;
  }
  writing(path, undefined, () => {
    if (end < size) file.truncateSync(end);
    writeAll(file, utf8(text));
    const isFull = end + text.length > SEGMENT_BYTES;
    if (durable || isFull) file.syncDataSync();
    if (isFull) Deno.renameSync(path, join(dir, `${`${last.seq}`.padStart(12, "0")}.jsonl`));
    if (end === 0) [dir, inStore(context)].forEach(syncFolder);
  });
}

/** The journal's files at one moment. */
export interface Snapshot extends Disposable {
  /** The paths of the closed files, oldest first. */
  closed: string[];
  /** The path of the file that follows them. */
  path: string;
  /** That file. It stays the same one if it is closed and renamed meanwhile. */
  current?: Deno.FsFile;
}

/** Opens the journal for reading, without a lock: it starts again if a file was closed meanwhile. */
export function openJournal(context: Context): Snapshot {
  const dir = inStore(context, "journal");
  const path = join(dir, "current.jsonl");
  const closed = closedFiles(dir);
  const current = ifExists(() => Deno.openSync(path));
  const close = () => current?.close();
  if (closedFiles(dir).at(-1) === closed.at(-1)) {
    return { closed, path, current, [Symbol.dispose]: close };
  }
  close();
  return openJournal(context);
}

/** Every whole line, newest first. It reads only as far as it is asked to. */
export function* journalLines(context: Context): Generator<string> {
  using journal = openJournal(context);
  yield* wholeLinesBackward(journal.current);
  yield* closedLines(journal.closed);
}

function closedFiles(dir: string): string[] {
  const names = entriesIn(dir).map(({ name }) => name);
  return names.filter((name) => /^\d{12}\.jsonl$/.test(name)).sort().map((name) => join(dir, name));
}

function* closedLines(paths: string[]): Generator<string> {
  for (const path of paths.toReversed()) {
    using file = ifExists(() => Deno.openSync(path));
    yield* wholeLinesBackward(file);
  }
}

function wholeLinesBackward(file?: Deno.FsFile): Iterable<string> {
  return file ? linesBackward(file, endOfLastLine(file, file.statSync().size)) : [];
}

function lastLink(lines: Iterable<string>, source: string): ChainLink | undefined {
  for (const line of lines) {
    const link = linkOf(line, source);
    if (link) return link;
  }
}

/** A last line that has its seal is whole, even if an editor has taken its newline. */
function endOfLastLine(file: Deno.FsFile, end: number): number {
  if (sealOf(new TextDecoder().decode(readBefore(file, end, new Uint8Array(128))))) return end;
  for (const buffer = new Uint8Array(4 * KIB); end > 0; end -= buffer.length) {
    const bytes = readBefore(file, end, buffer);
    const at = bytes.lastIndexOf(NEWLINE);
    if (at >= 0) return end - bytes.length + at + 1;
  }
  return 0;
}

/** The window starts small, as most calls want one line, and grows further only for a long one. */
function* linesBackward(file: Deno.FsFile, end: number): Generator<string> {
  const decoder = new TextDecoder();
  for (let buffer = new Uint8Array(4 * KIB); end > 0;) {
    const bytes = readBefore(file, end, buffer);
    const whole = bytes.subarray(bytes.length === end ? 0 : bytes.indexOf(NEWLINE) + 1);
    end -= whole.length;
    const lines = decoder.decode(whole).split("\n");
    for (let at = lines.length - 1; at >= 0; at--) if (lines[at]) yield lines[at];
    if (whole.length === 0 || buffer.length < 64 * KIB) buffer = new Uint8Array(buffer.length * 4);
  }
}

/** As many of the bytes before `end` as fit the buffer. */
function readBefore(file: Deno.FsFile, end: number, buffer: Uint8Array): Uint8Array {
  const bytes = buffer.subarray(0, end);
  file.seekSync(end - bytes.length, Deno.SeekMode.Start);
  for (let at = 0; at < bytes.length;) {
    at += file.readSync(bytes.subarray(at)) ?? bytes.fill(0, at).length;
  }
  return bytes;
}
