/** The network side of `scp` and `sftp`. */
import type { FileHooks, FilesRequest, FilesResult } from "./shared/messages.ts";
import type { Link } from "../link.ts";
import { copy } from "./copy.ts";
import { manage, sweep } from "./manage.ts";
import { startsSideBySide } from "./sftp_pool.ts";
import { Watch } from "./watch.ts";

/** Does one request. It fails when the server is silent for `idle_ms`, however long it takes. */
export async function procedure(
  link: Link,
  request: FilesRequest,
  hooks: FileHooks,
  signal: AbortSignal,
): Promise<FilesResult> {
  if (!startsSideBySide(link)) await hooks.ready?.();
  // Another account starts in its own home, whatever the login shell does.
  if (request.from_home?.length && !request.elevation?.user) {
    request = await (await import("./home.ts")).atHome(link, request, signal);
  }
  using watch = new Watch(link, request.idle_ms, signal, request.elevation);
  switch (request.op) {
    case "upload":
    case "download":
      return await copy(watch, request, hooks);
    case "sweep":
      return await sweep(watch, request.paths);
    default:
      return await manage(watch, request);
  }
}
