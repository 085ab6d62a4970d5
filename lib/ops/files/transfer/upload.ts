/** Checks an upload, and says what it does. */
import { basename } from "node:path";
import type { Effect } from "../../../../schemas/plan.ts";
import { type Fault, toFault } from "../../../base/fault.ts";
import type { Targets } from "../../../hosts/targets.ts";
import { localPath } from "../../../store/location.ts";
import { savedForFiles, savedForTree } from "./upload_backup.ts";
import { SourceList } from "./upload_sources.ts";
import type { Prepared } from "./run.ts";
import {
  exclusionsOf,
  requireLocal,
  settingsOf,
  treeDetails,
  type TreeInput,
  type UploadInput,
} from "./input.ts";
import type { CopySettings, UploadItem } from "../../../ssh/files/shared/messages.ts";
import { child } from "../../../ssh/files/shared/names.ts";
import { parentOf } from "../../../ssh/files/shared/tree.ts";
import {
  deletionIn,
  distinctNames,
  guardedWrites,
  isFromHome,
  remoteEffect,
  remotePath,
} from "./paths.ts";

/** Lists the local files, so that a missing one fails before anything is dialled. */
export async function prepareUpload(
  tool: CopySettings["tool"],
  input: UploadInput & TreeInput,
  { context, hosts }: Targets,
): Promise<Prepared> {
  const sources = [input.local].flat().map(requireLocal);
  const settings = settingsOf(tool, input, sources);
  const { tree } = settings;
  const remote = remotePath(input.remote);
  const names = tree ? [] : distinctNames(sources, (path) => basename(localPath(path, context)));
  const isFolder = !tree && (sources.length > 1 || /(^~|(^|\/)\.\.?|\/)$/.test(input.remote));

  const list = new SourceList(await exclusionsOf(input));
  const items: UploadItem[] = [];
  const refused = new Map<number, Fault>();
  sources.forEach((typed, index) => {
    try {
      const source = list.add(localPath(typed, context), typed, { tree, follow: tool === "scp" });
      const name = names[index];
      items.push(isFolder ? { source, remote: child(remote, name) } : { source, remote, name });
    } catch (cause) {
      if (tool === "sftp") throw cause;
      refused.set(index, toFault(cause));
    }
  });
  if (items.length === 0) throw refused.get(0);
  if (tree) await list.walk(context.signal);
  let checked: Promise<void> | undefined;
  const check = () => checked ??= list.refuseMasks(context.signal);
  // One host is dialled while the check runs. A fleet is not, as its logins could all be wasted.
  if (context.inspect || hosts.length > 1) await check();

  const effects = items.flatMap(({ remote, name }, index): Effect[] => [
    {
      kind: "local",
      path: list.roots[index],
      access: "read",
      recursive: tree,
      ...input.exclude?.length && { exclude: input.exclude },
    },
    remoteEffect(remote, "write", tree),
    // Only the server knows whether that is a folder, so both outcomes are judged.
    ...name === undefined ? [] : [remoteEffect(child(remote, name), "write")],
  ]);
  if (tree) effects.push(...guardedWrites(remote, list.all));
  const removal = remoteEffect(remote, "delete", true);
  // While a backup holds it, what is removed has only been moved.
  const move = { ...removal, touch: "move" };
  if (input.delete) effects.push(move);
  return {
    direction: "upload",
    settings,
    sources,
    refused,
    check,
    omitted: list.omitted,
    saved: tree ? savedForTree(remote, list.all, input.delete === true) : savedForFiles(items),
    deletion: input.delete
      ? { effects: [removal, deletionIn(input.remote)], removes: removedBy(list) }
      : undefined,
    what: {
      op: "upload",
      items,
      bytes: list.bytes,
      entries: list.all.length,
      from_home: isFromHome(input.remote) ? items.map(({ remote }) => remote) : [],
    },
    action: {
      operation: `${tool}-upload`,
      effects,
      elevation: input.sudo || input.as !== undefined ? "sudo" : undefined,
      details: { bytes: list.bytes, ...treeDetails(input) },
      contents: () => check().then(() => list.digests(context.signal)),
      preview: async () =>
        (await import("./upload_preview.ts")).uploadPreview(items, list, input.delete),
    },
    ends: (_host, index, inside) => ({
      local: sources[index],
      remote: isFolder || inside ? child(input.remote, names[index]) : input.remote,
    }),
    open: () => list,
  };
}

/** Tells whether `--delete` removes a place in the destination. */
function removedBy(list: SourceList): (path: string) => boolean {
  const copied = new Set(list.all.map(({ path }) => path));
  const isSpared = (path: string): boolean =>
    path !== "" && (list.spares(path) || isSpared(parentOf(path)));
  return (path) => !copied.has(path) && !isSpared(path);
}
