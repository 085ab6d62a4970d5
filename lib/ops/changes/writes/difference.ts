/** Compares a local folder with a host's listing of the one that is to become its copy. Pure. */
import type { Sync } from "../../../../schemas/change_file.ts";
import type { FileKind } from "../../../../schemas/transfers.ts";
import { Fault } from "../../../base/fault.ts";
import { inTheWay } from "../../../ssh/files/shared/faults.ts";
import { modeOfCopy } from "../../../ssh/files/shared/mode.ts";
import { child } from "../../../ssh/files/shared/names.ts";
import {
  parentOf,
  planRemovals,
  type Removals,
  type TreeEntry,
} from "../../../ssh/files/shared/tree.ts";
import { guardedWrites } from "../../files/transfer/paths.ts";
import type { LocalEntry, LocalTree } from "./sources.ts";

const KINDS: Record<number, FileKind> = { 0o10: "file", 0o04: "dir", 0o12: "symlink" };

/** An entry of a folder on a host. */
export interface RemoteEntry extends TreeEntry {
  mode: number;
  sha256?: string;
}

/** What a sync has to do. */
export interface Difference extends Removals {
  /** The entries whose names are free, or will be once `before` is removed. */
  created: LocalEntry[];
  /** The files and symlinks that take the place of others. */
  changed: (LocalEntry & { same_mode: boolean })[];
}

/** Reads what `list_folder` printed. */
function readListing(listing: string): Map<string, RemoteEntry> {
  const entries = new Map<string, RemoteEntry>();
  for (const [, hex, path] of listing.matchAll(/^([\da-f]+):\d+:\d+ \.\/([^\n]+)/gim)) {
    const mode = parseInt(hex, 16);
    entries.set(path, { path, kind: KINDS[mode >> 12] ?? "other", mode: mode & 0o7777 });
  }
  for (const [, sha256, path] of listing.matchAll(/^([\da-f]{64}) \.\/([^\n]+)/gm)) {
    const entry = entries.get(path);
    if (entry) entry.sha256 = sha256;
  }
  return entries;
}

/** Files are compared by content and mode. Throws where the copy could not be made, or undone. */
export function differenceOf(sync: Sync, tree: LocalTree, listing: string): Difference {
  const present = readListing(listing);
  const { kept = [], open = [] } = Object.groupBy(
    present.values(),
    ({ path }) => tree.excludes(path) ? "kept" : "open",
  );
  const removals = sync.delete
    ? planRemovals(open.sort(parentsFirst), tree.entries, kept.map(({ path }) => path))
    : { before: [], after: [] };
  checkRemovals(sync, [...removals.before, ...removals.after], listing);
  const cleared = new Set(removals.before.map(({ path }) => path));
  const difference: Difference = { ...removals, created: [], changed: [] };
  for (const entry of tree.entries) {
    const old = present.get(entry.path);
    // A backup that lists names would read and restore through such a symlink.
    const swapsLink = [old?.kind, entry.kind].sort().join() === "dir,symlink";
    if (old && old.kind !== entry.kind && (swapsLink || !cleared.has(old.path))) {
      const { message } = inTheWay(child(sync.to, entry.path), old.kind, entry.kind);
      throw new Fault("invalid_argument", message, {
        suggestion: swapsLink || sync.delete
          ? "Name it in `exclude`, or remove it in an earlier step."
          : "Name it in `exclude`, or set `delete`.",
      });
    }
    if (!old || cleared.has(old.path)) difference.created.push(entry);
    else if (entry.kind !== "dir") {
      const same_mode = entry.kind === "symlink" || modeOfCopy(entry.mode, old.mode) === old.mode;
      if (!same_mode || old.sha256 !== entry.sha256) {
        difference.changed.push({ ...entry, same_mode });
      }
    }
  }
  return difference;
}

/** The places that a sync touches, those of one folder together. */
export function touchedBy({ before, after, created, changed }: Difference): string[] {
  const paths = new Set([before, after, created, changed].flat().map(({ path }) => path));
  return [...Map.groupBy(paths, parentOf).values()].flat();
}

function parentsFirst(a: TreeEntry, b: TreeEntry): number {
  return a.path.length - b.path.length;
}

/** The gate judged the names of the local folder, and could not know these. */
function checkRemovals({ to }: Sync, removals: TreeEntry[], listing: string): void {
  if (/^unlisted \.$/m.test(listing) || removals.some(({ path }) => path.includes("\uFFFD"))) {
    throw new Fault(
      "invalid_argument",
      `a name in ${to} has a control character, or is not UTF-8`,
      { suggestion: "Rename it on the host, or sync without `delete`." },
    );
  }
  const [guarded] = guardedWrites(to, removals);
  if (guarded?.kind !== "path") return;
  throw new Fault("invalid_argument", `\`delete\` would remove ${guarded.path}, which is guarded`, {
    suggestion: "Name it in `exclude`, or remove it in an `exec` step.",
  });
}
