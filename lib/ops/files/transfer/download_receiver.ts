/** The local side of one host's download. Nothing that it is told can lead outside its roots. */
import { sha256 } from "../../../base/bytes.ts";
import { free } from "../../../base/memory.ts";
import type { Served } from "../../../ssh/files/shared/calls.ts";
import { notRegular } from "../../../ssh/files/shared/faults.ts";
import type {
  Begun,
  CopySettings,
  Destinations,
  Meta,
  Target,
} from "../../../ssh/files/shared/messages.ts";
import { isUnchanged } from "../../../ssh/files/shared/mode.ts";
import { isResumable } from "../../../ssh/files/shared/names.ts";
import { ifExists } from "../../../store/files.ts";
import { IncomingFile } from "./download_file.ts";
import { LocalTree, outside, type TreeFilters } from "./download_tree.ts";
import { localKind, localMeta, makeParents } from "./local_file.ts";

/** Disposal removes every file that is not whole. */
export class Receiver implements Disposable {
  readonly #files = new Map<number, IncomingFile>();
  readonly #tree?: LocalTree;
  #lastId = 0;

  /** `roots` are the real paths that the items go to. */
  constructor(
    private readonly roots: string[],
    private readonly settings: CopySettings,
    filters?: TreeFilters,
  ) {
    if (settings.tree) this.#tree = new LocalTree(roots[0], settings, filters);
  }

  /** What the network side may call. */
  methods(): Served<Destinations> {
    const file = (id: number) => this.#files.get(id)!;
    return {
      begin: (target, meta) => this.#begin(target, meta),
      hash: (id, offset, length) => sha256(file(id).read(offset, length)),
      write(id, offset, bytes) {
        file(id).write(offset, bytes);
        free(bytes);
      },
      commit: (id, meta) => file(id).commit(meta).finally(() => this.#discard(id)),
      discard: (id) => this.#discard(id),
      select: (entry) => this.#tree!.select(entry),
      makeFolders: () => this.#tree!.makeFolders(),
      link: (path, target) => this.#tree!.link(path, target),
      finish: () => this.#tree!.finish(),
    };
  }

  [Symbol.dispose](): void {
    for (const id of this.#files.keys()) this.#discard(id);
  }

  #begin({ item, path: inTree }: Target, meta: Partial<Meta>): Begun | undefined {
    if (!Number.isInteger(item) || !this.roots[item]) throw outside(inTree);
    const tree = this.#tree;
    const path = tree ? tree.resolve(inTree, "file") : this.roots[item];
    const existing = tree?.isInNewFolder(inTree) ? undefined : ifExists(() => Deno.lstatSync(path));
    if (existing && !existing.isFile) throw notRegular(path, localKind(existing));
    if (this.settings.skip_unchanged && existing && isUnchanged(meta, localMeta(existing))) return;
    if (!tree) makeParents(path);
    const resume = isResumable(this.settings, meta) ? meta.size : undefined;
    const file = new IncomingFile(path, { existing, resume, flush: !tree && !existing });
    this.#files.set(++this.#lastId, file);
    return { id: this.#lastId, have: file.have };
  }

  #discard(id: number): void {
    this.#files.get(id)?.[Symbol.dispose]();
    this.#files.delete(id);
  }
}
