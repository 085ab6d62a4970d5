/** Turns what a host tells of a backup into the changes that a result shows. */
import type { ChangedPath } from "../../../schemas/common.ts";
import { exactText, KIB } from "../../base/bytes.ts";
import { MAX_DIFFED_BYTES, shownText, unifiedDiff } from "../../base/diff.ts";
import type { Masker } from "../../base/masking/masker.ts";
import type { Told } from "./script.ts";

/** How much the diffs of one host may take together, and the least that is worth a diff. */
const MAX_DIFFS_CHARS = 16 * KIB;
const MIN_DIFF_CHARS = 256;

/** One changed path, with both of its sides if the host sent them. */
interface Sides extends ChangedPath {
  shown?: boolean;
  old?: Told;
  new?: Told;
  /** The mode and the owner, before and after. */
  rights?: (string | undefined)[];
}

/** The changed paths, once each. `mayShow` says whether the caller may see a file's content. */
export async function changedPaths(
  records: Told[],
  masker: Masker,
  mayShow: (path: string) => Promise<boolean>,
): Promise<ChangedPath[]> {
  const changed: ChangedPath[] = [];
  let room = MAX_DIFFS_CHARS;
  for (const sides of sidesOf(records)) {
    const { path, kind } = sides;
    const texts = room > MIN_DIFF_CHARS && sides.shown ? textsOf(sides) : undefined;
    const isShown = texts && texts[0] !== texts[1] && await mayShow(path);
    if (isShown) texts.forEach((text) => masker.learn(text));
    const lines = isShown &&
      await unifiedDiff(path, masker.text(texts[0]), masker.text(texts[1]), {
        labels: [kind === "created" ? "/dev/null" : path, kind === "deleted" ? "/dev/null" : path],
        max_chars: Math.min(room, MAX_DIFFS_CHARS / 2),
      });
    const diff = masker.text(rightsDiff(sides)) + (lines || "");
    room -= diff.length;
    changed.push({ path: masker.text(path), kind, ...diff && { diff } });
  }
  return changed;
}

/**
 * Makes the `mayShow` of a call that wrote the `named` paths. A host tells of real paths, so where
 * a named one is secret, any that was not named itself may be what that one leads to.
 */
export function showableAmong(
  named: string[],
  mayRead: (path: string) => Promise<boolean>,
): (path: string) => Promise<boolean> {
  return async (path) => {
    const own = named.filter((it) => path.endsWith(it.replace(/^~/, "")));
    const aliases = own.length > 0 ? own : named;
    return (await Promise.all([path, ...aliases].map(mayRead))).every(Boolean);
  };
}

/** An owner that the call took away, and that this account cannot give back. */
export function lostOwner(records: Told[]): string | undefined {
  return records.flatMap(({ word, rest, body }) => {
    if (word === "owners") return exactText(body)?.match(/\d+:\d+/g) ?? [];
    if (word !== "marks") return [];
    const [old, now] = rest.split(" ").map((mark) => rightsOf(mark)?.split(" ")[1]);
    return old !== undefined && old !== now ? [old] : [];
  }).find(needsRoot(records));
}

/** The entries of a saved folder whose owner this account could not give back. */
export function foreignEntries(records: Told[]): string[] {
  const isForeign = needsRoot(records);
  const list = new TextDecoder().decode(records.find(({ word }) => word === "entries")?.body);
  return list.split("\n").flatMap((line) => {
    const [, owner, path] = line.match(/^\d+:(\S+) \.\/(.+)$/s) ?? [];
    return path && isForeign(owner) ? [path] : [];
  });
}

/** Tells whether only root can give a file to a `UID:GID`, and the account is not root. */
function needsRoot(records: Told[]): (owner: string) => boolean {
  const [uid, ...groups] = records.find(({ word }) => word === "account")?.rest.split(" ") ?? ["0"];
  return (owner) => uid !== "0" && !groups.some((group) => owner === `${uid}:${group}`);
}

function sidesOf(records: Told[]): Sides[] {
  const found: Sides[] = [];
  const modes = new Map(records.filter(({ word }) => word === "modes").flatMap(modesIn));
  for (const [at, record] of records.entries()) {
    const { word, rest } = record;
    if (word === "change") {
      const [, kind, path] = rest.match(/^(created|modified|deleted) (.+)$/s) ?? [];
      const marks = records[at - 1]?.word === "marks" ? records[at - 1].rest.split(" ") : [];
      const rights = modes.get(path) ?? marks.map(rightsOf);
      if (path) found.push({ path, kind: kind as Sides["kind"], rights });
    } else if (found.length === 0) continue;
    else if (word === "shown") found.at(-1)!.shown = true;
    else if (word === "old" || word === "new") found.at(-1)![word] = record;
  }
  return Map.groupBy(found, ({ path }) => path).values().map(([first]) => first).toArray();
}

/** The `MODE UID:GID` in the mark of what is not a symlink. */
function rightsOf(mark: string): string | undefined {
  const [link, mode, uid, gid] = mark.split(":");
  return link === "=" && mode ? `${mode} ${uid}:${gid}` : undefined;
}

/** The rights of a folder's entries before and after, by path. The host gives a mode in hex. */
function modesIn({ rest: folder, body }: Told): [string, string[]][] {
  const lines = new TextDecoder().decode(body).matchAll(/^(\w+):(\S+) (\w+):(\S+) \.(\/.+)$/gm);
  return [...lines].map(([, oldMode, oldOwner, mode, owner, name]) => [
    folder + name,
    [`${modeText(parseInt(oldMode, 16))} ${oldOwner}`, `${modeText(parseInt(mode, 16))} ${owner}`],
  ]);
}

/** A mode as `ls -l` shows it. */
function modeText(mode: number): string {
  const triple = (shift: number, special: number, letters: string) =>
    (mode >> shift & 4 ? "r" : "-") + (mode >> shift & 2 ? "w" : "-") +
    (mode & special ? letters : "-x")[mode >> shift & 1];
  return "?pc?d?b?-?l?s???"[mode >> 12 & 15] +
    triple(6, 0o4000, "Ss") + triple(3, 0o2000, "Ss") + triple(0, 0o1000, "Tt");
}

function rightsDiff({ rights: [old, now] = [] }: Sides): string {
  return old && now && old !== now ? `old mode ${old}\nnew mode ${now}\n` : "";
}

function textsOf(sides: Sides): [string, string] | undefined {
  const [old, now] = [sides.old, sides.new].map((side) => {
    if (!side) return "";
    const fits = side.rest !== "other" && side.body.length <= MAX_DIFFED_BYTES;
    const text = fits && !side.body.includes(0) ? shownText(side.body) : undefined;
    return side.rest === "link" && text ? `symlink to ${text}` : text;
  });
  return old === undefined || now === undefined ? undefined : [old, now];
}
