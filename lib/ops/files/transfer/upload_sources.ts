/** The local files of an upload, as they stood when they were listed. */
import { cancelPoint } from "../../../base/abortable.ts";
import { KIB, MIB, sha256 } from "../../../base/bytes.ts";
import { MAX_SEARCHED_BYTES, refuseMasks } from "../../../base/masking/masker.ts";
import { freeIfWhole } from "../../../base/memory.ts";
import { give } from "../../../base/worker_channel.ts";
import type { Served } from "../../../ssh/files/shared/calls.ts";
import { changed, notFolder, notRegular } from "../../../ssh/files/shared/faults.ts";
import type { Source, Sources } from "../../../ssh/files/shared/messages.ts";
import { child } from "../../../ssh/files/shared/names.ts";
import { addTo, skipping, type Tally, tallyOf } from "../../../ssh/files/shared/tally.ts";
import { fileNotFound, ifExists, versionOf } from "../../../store/files.ts";
import { localKind, localMeta, readAt, succeeds, walkLocal } from "./local_file.ts";

const PAGE = 1024;
const SNIFFED_BYTES = 16 * KIB;
/** How much of the small files is kept, as each is read for masks, for its hash and for each host. */
const MAX_KEPT_BYTES = 16 * MIB;

/** What tells a file from a later version of itself, beside its size. */
type Listed = Source & { version: string };

/** The only local files that the network side can have read, and only by their numbers. */
export class SourceList {
  /** The sizes of all the files, added up. */
  bytes = 0;
  /** What was left out of the tree. */
  readonly omitted: Tally = tallyOf();
  /** The real paths of what the caller named, which are the first sources. */
  readonly roots: string[] = [];
  readonly #all: Listed[] = [];
  readonly #skipped = new Set<string>();
  readonly #kept = new Map<number, Uint8Array>();
  #keptBytes = 0;

  constructor(private readonly excludes: (path: string) => boolean = () => false) {}

  /** Every file, folder and symlink. */
  get all(): readonly Source[] {
    return this.#all;
  }

  /** Adds what the caller named `shown`. A tree must be the only thing that is added. */
  add(path: string, shown: string, { tree, follow }: { tree: boolean; follow: boolean }): Source {
    const info = ifExists(() => follow || tree ? Deno.statSync(path) : Deno.lstatSync(path));
    if (!info) throw fileNotFound(shown);
    if (!info.isFile && !(tree && info.isDirectory)) throw notRegular(shown, localKind(info));
    if (tree && info.isFile) throw notFolder(shown);
    this.roots.push(Deno.realPathSync(path));
    const source = this.#push("", info);
    // An unreadable file fails now, before anything is dialled.
    if (!tree) ifExists(() => Deno.openSync(path).close());
    return source;
  }

  /** Adds all that is in the tree, level by level, so that a level's folders can be made at once. */
  async walk(signal?: AbortSignal): Promise<void> {
    await walkLocal(this.roots[0], ({ path, kind, unusable }, info) => {
      if (this.excludes(path)) return false;
      const target = kind === "symlink" ? textOfLink(child(this.roots[0], path)) : "";
      const reason = unusable ??
        (kind === "other" ? "special" : target === undefined && "not_utf8");
      if (!reason) return Boolean(this.#push(path, info!, target));
      this.#skipped.add(path);
      addTo(this.omitted, skipping(path, reason));
      return false;
    }, signal);
  }

  /** Throws if a text holds a mask. A file that is binary, or too large to have been shown, is not read. */
  async refuseMasks(signal?: AbortSignal): Promise<void> {
    const checkCancel = cancelPoint(signal);
    for (const { id, kind, size } of this.#all) {
      if (kind !== "file" || size > MAX_SEARCHED_BYTES) continue;
      await checkCancel();
      let bytes: Uint8Array | undefined;
      // One that cannot be read fails when its turn comes.
      succeeds(() => {
        const head = this.#read(id, 0, Math.min(size, SNIFFED_BYTES));
        if (!head.includes(0)) bytes = head.length === size ? head : this.#read(id, 0, size);
      });
      if (bytes) refuseMasks(bytes, this.#pathOf(id));
    }
  }

  /** Whether `delete` leaves a place alone although it is not copied. */
  spares(path: string): boolean {
    return this.#skipped.has(path) || this.excludes(path);
  }

  /** What the network side may call. */
  methods(): Served<Sources> {
    return {
      list: (first) => this.#all.slice(first, first + PAGE),
      read: (id, offset, length) => give(this.#read(id, offset, length)),
      spares: (path) => this.spares(path),
      hash: (id, offset, length) => sha256(this.#read(id, offset, length)),
    };
  }

  /** For each root, a SHA-256: of a file's bytes, or of a tree's names, modes and bytes. */
  async digests(signal?: AbortSignal): Promise<Record<string, string>> {
    const hashes = await this.hashes(signal);
    if (this.#all[0].kind === "dir") {
      const facts = this.#all.map(({ id, path, kind, mode, target }) => [
        path,
        kind,
        mode,
        target || hashes[id],
      ]);
      hashes[0] = await sha256(JSON.stringify(facts));
    }
    return Object.fromEntries(this.roots.map((root, index) => [root, hashes[index]]));
  }

  /** The SHA-256 of each source's bytes. */
  async hashes(signal?: AbortSignal): Promise<string[]> {
    const { createHash } = await import("node:crypto");
    const hashes: string[] = [];
    const checkCancel = cancelPoint(signal);
    for (const { id } of this.#all) {
      const hash = createHash("sha256");
      for (const chunk of this.chunks(id)) {
        await checkCancel();
        hash.update(chunk);
        freeIfWhole(chunk);
      }
      hashes.push(hash.digest("hex"));
    }
    return hashes;
  }

  /** A source's bytes, in pieces. Throws once it is no longer as it was listed. */
  *chunks(id: number): Generator<Uint8Array> {
    const { size } = this.#all[id];
    for (let at = 0; at < size; at += MIB) yield this.#read(id, at, Math.min(MIB, size - at));
  }

  #push(path: string, info: Deno.FileInfo, target?: string): Source {
    const { size, mode, mtime, atime } = localMeta(info);
    const [id, kind, version] = [this.#all.length, localKind(info), versionOf(info)];
    this.bytes += size;
    this.#all.push({ id, path, kind, target, size, mode: mode & 0o777, mtime, atime, version });
    return this.#all[id];
  }

  #pathOf(id: number): string {
    const { path } = this.#all[id];
    return path ? child(this.roots[0], path) : this.roots[id];
  }

  #read(id: number, offset: number, length: number): Uint8Array<ArrayBuffer> {
    const { kind, size, version } = this.#all[id];
    const path = this.#pathOf(id);
    const kept = this.#kept.get(id);
    if (kept) {
      const now = ifExists(() => Deno.statSync(path));
      if (!now || versionOf(now) !== version || offset + length > size) throw changed(path);
      return kept.slice(offset, offset + length);
    }
    using file = kind === "file" ? ifExists(() => Deno.openSync(path)) : undefined;
    if (!file) throw changed(path);
    const bytes = readAt(file, offset, Math.min(length, size));
    if (bytes.length < length || versionOf(file.statSync()) !== version) throw changed(path);
    if (length === size && size <= SNIFFED_BYTES && this.#keptBytes < MAX_KEPT_BYTES) {
      this.#kept.set(id, bytes.slice());
      this.#keptBytes += size;
    }
    return bytes;
  }
}

/** Gives nothing for a target that is not UTF-8. */
function textOfLink(path: string): string | undefined {
  let target: string | undefined;
  succeeds(() => target = Deno.readLinkSync(path));
  return target?.includes("\uFFFD") ? undefined : target;
}
