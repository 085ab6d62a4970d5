/** The library's operations on remote names. Each takes one host. */
import type { CallNotes, HostNotes } from "../../../../schemas/common.ts";
import type { Effect } from "../../../../schemas/plan.ts";
import type { SftpFsOp, SftpList } from "../../../../schemas/transfers.ts";
import type { Context } from "../../../base/context.ts";
import { Fault } from "../../../base/fault.ts";
import { isFleet } from "../../../hosts/select.ts";
import { single } from "../../../gate/documents.ts";
import type { OneHost, RemoteInput } from "../../../base/input.ts";
import { undoable } from "../../../gate/preview.ts";
import { perform } from "../../../gate/run.ts";
import { sessionsBesideBackup } from "../../../gate/shell.ts";
import { Targets } from "../../../hosts/targets.ts";
import type { Managed, ManageRequest } from "../../../ssh/files/shared/messages.ts";
import { child } from "../../../ssh/files/shared/names.ts";
import { isFromHome, remoteEffect, remotePath } from "./paths.ts";
import { savedAs } from "./upload_backup.ts";

/** One path on one host. */
export interface PathInput extends Omit<RemoteInput, keyof OneHost> {
  /** Absolute, or from the home folder. */
  remote: string;
}

/** Two paths on one host. */
export interface RenameInput extends Omit<RemoteInput, keyof OneHost> {
  /** What to rename. */
  from: string;
  /** Its new path. */
  to: string;
  /** Replaces a file that has that path. */
  overwrite?: boolean;
}

/** What each operation does to its path. The second word has it judged as its shell command is. */
const USES = {
  ls: ["read", "list"],
  stat: ["read", "list"],
  mkdir: ["write", "write"],
  rmdir: ["delete", "unlink"],
  rm: ["delete", "delete"],
  rename: ["delete", "move"],
} as const;

type Done = Managed & HostNotes & CallNotes & { vps: string; duration_ms: number };

/**
 * Lists a remote folder.
 *
 * @example Usage
 * ```ts ignore
 * const { entries } = await sftpLs({ vps: "web1", remote: "logs" }, context);
 * deepEqual(entries.map(({ name }) => name), ["app.log"]);
 * ```
 */
export async function sftpLs(input: PathInput, context: Context = {}): Promise<SftpList> {
  const path = input.remote;
  const { found = [], duration_ms: _, ...rest } = await manage({ op: "ls", path }, input, context);
  const entries = found.sort((a, b) => a.name < b.name ? -1 : 1)
    .map(({ name, ...facts }) => ({ name, path: child(path, name), ...facts }));
  return { ok: true, event: "sftp-list", ...rest, path, entries };
}

/**
 * Describes a remote path, without following a symlink.
 *
 * @example Usage
 * ```ts ignore
 * const { kind, size } = await sftpStat({ vps: "web1", remote: "app.conf" }, context);
 * deepEqual([kind, size], ["file", 10]);
 * ```
 */
export function sftpStat(input: PathInput, context: Context = {}): Promise<SftpFsOp> {
  return operate({ op: "stat", path: input.remote }, input, context);
}

/**
 * Makes a remote folder, whose parent must exist.
 *
 * @example Usage
 * ```ts ignore
 * await sftpMkdir({ vps: "web1", remote: "releases" }, context);
 * equal((await sftpStat({ vps: "web1", remote: "releases" }, context)).kind, "dir");
 * ```
 */
export function sftpMkdir(input: PathInput, context: Context = {}): Promise<SftpFsOp> {
  return operate({ op: "mkdir", path: input.remote }, input, context);
}

/**
 * Removes an empty remote folder.
 *
 * @example Usage
 * ```ts ignore
 * const folder = { vps: "web1", remote: "releases" };
 * await sftpMkdir(folder, context);
 * await sftpRmdir(folder, context);
 * await rejects(sftpStat(folder, context), { code: "file_not_found" });
 * ```
 */
export function sftpRmdir(input: PathInput, context: Context = {}): Promise<SftpFsOp> {
  return operate({ op: "rmdir", path: input.remote }, input, context);
}

/**
 * Removes a remote file or symlink.
 *
 * @example Usage
 * ```ts ignore
 * const file = { vps: "web1", remote: `/tmp/upload-${crypto.randomUUID()}` };
 * await sftpUpload({ ...file, local: "site/index.html" }, context);
 * await sftpRm(file, context);
 * await rejects(sftpStat(file, context), { code: "file_not_found" });
 * ```
 */
export function sftpRm(input: PathInput, context: Context = {}): Promise<SftpFsOp> {
  return operate({ op: "rm", path: input.remote }, input, context);
}

/**
 * Renames a remote file or folder.
 *
 * @example Usage
 * ```ts ignore
 * await sftpRename({ vps: "web1", from: "logs/app.log", to: "logs/app.log.1" }, context);
 * equal((await sftpLs({ vps: "web1", remote: "logs" }, context)).entries[0].name, "app.log.1");
 * ```
 */
export function sftpRename(input: RenameInput, context: Context = {}): Promise<SftpFsOp> {
  return operate({ op: "rename", path: input.from, to: input.to }, input, context);
}

async function operate(
  typed: ManageRequest & { op: SftpFsOp["op"] },
  input: RemoteInput,
  context: Context,
): Promise<SftpFsOp> {
  const { found, ...rest } = await manage(typed, input, context);
  const document = { ok: true, event: "sftp-fs-op", ...typed, ...rest } as const;
  if (!found?.length) return document;
  const [{ name: _, ...facts }] = found;
  return { ...document, duration_ms: 0, ...facts };
}

async function manage(
  typed: ManageRequest,
  input: RemoteInput & { overwrite?: boolean },
  context: Context,
): Promise<Done> {
  const { op } = typed;
  if (isFleet(input)) {
    throw new Fault("invalid_argument", `sftp ${op} takes one host`, { suggestion: "Name one." });
  }
  const to = typed.to === undefined ? undefined : remotePath(typed.to);
  const request = { op, path: remotePath(typed.path), to, overwrite: input.overwrite };
  // With it, the server lets only a folder take the new name.
  const slash = typed.to?.endsWith("/") ? "/" : "";
  const from_home = [
    ...isFromHome(typed.path) ? [request.path] : [],
    ...isFromHome(typed.to) ? [to + slash] : [],
  ];
  const targets = await Targets.resolve(input, context);
  const vps = targets.hosts[0].name;
  const details = {
    vps,
    remote: typed.path,
    ...to !== undefined && { to: typed.to },
    ...input.overwrite && { overwrite: true },
  };
  const performed = await perform<Managed>(
    {
      operation: `sftp-${op}`,
      effects: effectsOf(request),
      details,
      preview: () => ({ undo: undoable() }),
    },
    targets,
    {
      async run(session, host, signal) {
        const sent = { ...request, to: to && to + slash, idle_ms: host.timeout_ms, from_home };
        const send = () => session.call("files", sent, {}, signal) as Promise<Managed>;
        if (USES[op][0] === "read") return { value: await send() };
        const { withBackup } = await import("../../undo/backup.ts");
        const paths = [request.path, ...to === undefined ? [] : [to]]
          .map((path) => savedAs(path, op === "rename" ? "own" : "none"));
        return {
          value: await withBackup(
            { session, host, targets, signal },
            { paths },
            (saved) => saved.then(send),
          ),
        };
      },
      sessions: sessionsBesideBackup(undefined),
      brief: ({ replaced }) => ({ replaced }),
    },
  );
  return { vps, duration_ms: performed.results[0].duration_ms, ...single(performed) };
}

function effectsOf({ op, path, to }: ManageRequest): Effect[] {
  const [access, touch] = USES[op];
  // What is renamed may be a folder, with all that is in it.
  const effect = { ...remoteEffect(path, access, op === "rename"), touch };
  return to === undefined ? [effect] : [effect, remoteEffect(to, "write", true)];
}
