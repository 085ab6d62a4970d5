/** Turns what a host has, and what an action would write, into the diffs that a person signs. */
import { KIB, sha256 } from "../../base/bytes.ts";
import { MAX_DIFFED_BYTES, shownText, unifiedDiff } from "../../base/diff.ts";
import { toFault } from "../../base/fault.ts";
import type { Masker } from "../../base/masking/masker.ts";
import type { Peeked } from "../../remote/peek.ts";
import type { PlannedWrite, Present } from "../preview.ts";
import type { FileChange } from "./outline.ts";
import { Redactor } from "./redact.ts";

/** What is done to one file on one host. `before` is a hash, or `absent`. */
export type HostChange = Omit<FileChange, "hosts" | "before" | "omitted"> & {
  before?: string;
  /** What the write would throw. */
  cause?: unknown;
};

/** The writes to one path, in order, and what may be shown of them. */
export interface Written {
  path: string;
  name?: string;
  writes: PlannedWrite[];
  /** Set for a file that is known to hold secrets, and may hold nothing else. */
  is_secret: boolean;
  /** Why none of its new content may be shown, if that is so. */
  withheld?: string;
}

type Shown = Pick<FileChange, "lines" | "unshown">;

/** How much of all the diffs of one request is shown. */
const MAX_SHOWN_CHARS = 128 * KIB;

const TOO_LARGE = "it is too large to compare";

/** Makes the diffs of one call. Hosts that have the same file share the work. */
export class Differ {
  readonly #made = new Map<string, Promise<string[]>>();

  /** `name` puts the names of stored secrets in their place. */
  constructor(private readonly name: (text: string) => string) {}

  /** The change to a file that a host has told of. */
  async seen(file: Written, peeked: Peeked, host: string, masker: Masker): Promise<HostChange> {
    if (peeked.problem) return await this.unseen(file, host, peeked.problem);
    if (isRemoval(file)) return await removalOf(file, peeked.bytes);
    const path = peeked.inside ? `${file.path.replace(/\/$/, "")}/${file.name}` : file.path;
    const before = peeked.sha256 ?? "absent";
    let now: Present = peeked;
    try {
      for (const { content, over } of file.writes) {
        const bytes = over ? over(now, { host, masker }) : content?.(host);
        now = { bytes, sha256: bytes ? await sha256(bytes) : "not known" };
      }
    } catch (cause) {
      const reason = masker.text(toFault(cause).message);
      return { path, before, status: "fails", lines: [], reason, cause };
    }
    if (now.sha256 === before) return { path, before, status: "unchanged", lines: [] };
    const status = peeked.sha256 ? "changed" : "created";
    if (textOf(now.bytes) === undefined && file.writes.some(({ replaces }) => replaces)) {
      const reason = "No diff can be made beforehand. This is what is replaced, and by what.";
      return { ...await this.unseen(file, host, ""), path, before, status, reason };
    }
    const old = peeked.sha256 ? textOf(peeked.bytes) : "";
    const shown = await this.#shown(file, old ?? "", now.bytes);
    if (old !== undefined || shown.unshown) return { path, before, status, ...shown };
    const reason = "The old content is too large or no text. All of it is replaced by this.";
    return { path, before, status, ...shown, reason };
  }

  /** The change to a file that could not be read, which is all that the caller gave for it. */
  async unseen(file: Written, host: string, why: string): Promise<HostChange> {
    if (isRemoval(file)) {
      const reason = `The folder could not be listed: ${why}.`;
      return { path: file.path, removal: true, status: "unknown", lines: [], reason };
    }
    const parts = await Promise.all(
      file.writes.map(async ({ content, replaces }): Promise<Shown> => {
        const edit = replaces?.(host);
        return edit && !file.withheld
          ? { lines: await this.#lines(file, `${edit.old}\n`, `${edit.new}\n`, false) }
          : await this.#shown(file, "", content?.(host));
      }),
    );
    return {
      path: file.path,
      status: "unknown",
      lines: parts.flatMap(({ lines }) => lines),
      unshown: parts.map(({ unshown }) => unshown).find(Boolean),
      reason: `The file could not be read: ${why}.`,
    };
  }

  async #shown(
    file: Written,
    old: string,
    bytes: Uint8Array | undefined,
  ): Promise<Shown> {
    const text = textOf(bytes);
    if (file.withheld) return { lines: [], unshown: file.withheld };
    if (text !== undefined) return { lines: await this.#lines(file, old, text, true) };
    if (!bytes || bytes.length > MAX_DIFFED_BYTES) return { lines: [], unshown: TOO_LARGE };
    return { lines: [], unshown: `it is ${bytes.length} bytes of binary data` };
  }

  async #lines(file: Written, old: string, now: string, isPresent: boolean): Promise<string[]> {
    const key = await sha256(JSON.stringify([file.is_secret, isPresent, old, now]));
    return await this.#made.getOrInsertComputed(key, () => {
      const redactor = new Redactor([old, now], { bare: file.is_secret });
      const [from, to] = [this.name(old), this.name(now)];
      return isPresent
        ? diffLines(redactor.present(from), redactor.proposed(to, from))
        : diffLines(redactor.proposed(from), redactor.proposed(to));
    });
  }
}

/** Whether this is a folder that files are removed from. */
export function isRemoval({ writes }: Written): boolean {
  return writes.some(({ keeps }) => keeps);
}

async function removalOf({ path, writes }: Written, listing?: Uint8Array): Promise<HostChange> {
  const lines = new TextDecoder().decode(listing).split("\0").slice(0, -1)
    .map((name) => name.slice("./".length))
    .filter((name) => writes.some(({ keeps }) => keeps && !keeps(name)))
    .sort().map((name) => `-${name}`);
  return { path, removal: true, before: await sha256(lines.join("\0")), status: "changed", lines };
}

/** Folds the hosts whose changes are alike. Where all is too long, the longest diffs are cut. */
export function folded(byHost: Map<string, HostChange[]>): FileChange[] {
  const groups = new Map<string, FileChange>();
  const order = new Map<FileChange, number>();
  for (const [host, changes] of byHost) {
    for (const [at, { before, cause: _, ...change }] of changes.entries()) {
      const group = groups.getOrInsert(JSON.stringify([at, change]), { ...change, hosts: [] });
      order.set(group, at);
      group.hosts.push(host);
      if (before) ((group.before ??= {})[before] ??= []).push(host);
    }
  }
  const files = [...groups.values()].sort((a, b) => order.get(a)! - order.get(b)!);
  const sizes = new Map(files.map((file) => [file, file.lines.join("\n").length]));
  let room = MAX_SHOWN_CHARS;
  for (const [at, file] of files.toSorted((a, b) => sizes.get(a)! - sizes.get(b)!).entries()) {
    let share = Math.floor(room / (files.length - at));
    const kept = file.lines.filter(({ length }) => (share -= length + 1) >= 0);
    if (kept.length < file.lines.length) file.omitted = file.lines.length - kept.length;
    file.lines = kept;
    room -= kept.join("\n").length;
  }
  return files;
}

/** Whether a signed change is the one that is about to be made on a host. */
export function isAsSigned(signed: FileChange, now: HostChange, host: string): boolean {
  const { path, removal, status, lines, omitted = 0, unshown, before } = signed;
  return (now.before === undefined ? !before : before?.[now.before]?.includes(host) === true) &&
    path === now.path && removal === now.removal && status === now.status &&
    unshown === now.unshown &&
    lines.length + omitted === now.lines.length && lines.every((it, at) => it === now.lines[at]);
}

function textOf(bytes: Uint8Array | undefined): string | undefined {
  if (!bytes || bytes.length > MAX_DIFFED_BYTES || bytes.includes(0)) return undefined;
  return shownText(bytes);
}

/** Nothing is cut here, as the end of a long line may be what matters. */
export async function diffLines(old: string, now: string): Promise<string[]> {
  const diff = await unifiedDiff("", old, now, { max_chars: Infinity, max_line_chars: Infinity });
  return diff.split("\n").slice(2, -1).map(markDiffLine);
}

/** A line of a unified diff, with the mark that the text to sign gives it. */
export function markDiffLine(line: string): string {
  if (line[0] === "@") return `@${line.replace(/^@@ | @@$/g, "")}`;
  if (line.startsWith("\\ No ")) return "@no line break at the end";
  if (line[0] === "\\") return `@NOT SHOWN:${line.slice(1)}`;
  return line[0] === " " ? `|${line.slice(1)}` : line;
}
