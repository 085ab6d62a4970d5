/** Checks a download, and says what it does. */
import { extname, join } from "node:path";
import type { Host } from "../../schemas/host.ts";
import type { Effect } from "../../schemas/plan.ts";
import { Fault } from "../fault.ts";
import { isFleet } from "../hosts/select.ts";
import type { Targets } from "../run/targets.ts";
import { Receiver } from "../store/destinations.ts";
import { statOf } from "../store/files.ts";
import { localPath, realPath } from "../store/location.ts";
import type { Prepared } from "./engine.ts";
import { notFolder, notRegular } from "./faults.ts";
import { type DownloadInput, requireLocal, settingsOf, type TreeInput } from "./input.ts";
import type { CopySettings } from "./messages.ts";
import { isSafeName } from "./names.ts";
import { distinctNames, remoteEffect, remotePath } from "./paths.ts";

/** Fixes every local path before anything is dialled. A server chooses only names within a tree. */
export function prepareDownload(
  tool: CopySettings["tool"],
  input: DownloadInput & TreeInput,
  { context, hosts }: Targets,
): Prepared {
  const sources = [input.remote].flat();
  const settings = settingsOf(tool, input, sources);
  const { tree } = settings;
  const items = sources.map(remotePath);
  const local = requireLocal(input.local);
  const found = statOf(localPath(local, context));
  const isFolder = found?.isDirectory || /[\\/]$/.test(local);
  const isSeveral = sources.length > 1;
  if (found && !found.isDirectory && (isFolder || isSeveral || tree)) throw notFolder(local);
  if (isFolder && !isSeveral && tool === "scp") throw notRegular(local, "dir");
  const fleet = isFleet(input);
  const names = isSeveral || (isFolder && !tree && !fleet) ? distinctNames(items) : [];

  function destination({ name: host }: Host, index: number): string {
    const name = names[index];
    if (!fleet) return name === undefined ? local : join(local, name);
    if (!isSafeName(host)) {
      throw new Fault("domain_validation", `the host name ${host} cannot be part of a file name`);
    }
    if (isSeveral || isFolder || tree) return join(local, host, name ?? "");
    const extension = tool === "scp" ? "" : extname(local);
    return `${local.slice(0, local.length - extension.length)}.${host}${extension}`;
  }

  const roots = new Map(hosts.map((host) => [
    host.name,
    items.map((_, index) => realPath(localPath(destination(host, index), context))),
  ]));
  const effects: Effect[] = items.map((path) => remoteEffect(path, "read", tree));
  for (const path of [...roots.values()].flat()) {
    effects.push({ kind: "local", path, access: "write", recursive: tree });
  }
  return {
    direction: "download",
    settings,
    sources,
    cargo: { op: "download", items },
    action: { operation: `${tool}-download`, effects },
    ends: (host, index) => ({ local: destination(host, index), remote: sources[index] }),
    open: (host) => new Receiver(roots.get(host.name)!, settings),
  };
}
