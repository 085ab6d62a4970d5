/** Transfers and remote files, for people. */
import type { TransferResult } from "../../lib/ops/files/transfer/documents.ts";
import type { Copy, RemoteEntry, TransferRow } from "../../schemas/transfers.ts";
import type { Cell, Ui } from "./ui.ts";
import { formatBytes, formatDuration } from "./units.ts";

const MOST_SKIPPED_SHOWN = 10;

/** The result of a transfer. */
export function transferText(output: TransferResult<"scp" | "sftp">, ui: Ui): string {
  const isUpload = output.direction === "upload";
  if ("results" in output) {
    const cells = (row: TransferRow): Cell[] => [
      row.name,
      row.bytes === undefined ? undefined : formatBytes(row.bytes),
      row.duration_ms === undefined ? undefined : formatDuration(row.duration_ms),
      row.error
        ? [row.error, "red"]
        : [isUpload ? row.remote : row.local, row.files === 0 && row.unchanged ? "dim" : "green"],
    ];
    const notes = output.results.flatMap((row) =>
      remarks(row, ui).map((remark) => `${ui.t`${row.name}`}: ${remark}`)
    );
    return [ui.table(["NAME", "SIZE", "TIME", "RESULT"], output.results.map(cells)), ...notes]
      .join("\n");
  }
  const { vps, local, remote, files, paths, recursive } = output;
  const [from, to] = isUpload ? [local, `${vps}:${remote}`] : [`${vps}:${remote}`, local];
  const [size, time] = [formatBytes(output.bytes), formatDuration(output.duration_ms)];
  if (!paths && !recursive && files === 0) return ui.t`${to} is up to date.`;
  const summary = paths
    ? ui.t`Copied ${files} of ${paths.length} files (${size} in ${time}).`
    : recursive
    ? ui.t`Copied ${from} to ${to} (files: ${files}, ${size} in ${time}).`
    : ui.t`Copied ${from} to ${to} (${size} in ${time}).`;
  return [summary, ...remarks(output, ui)].join("\n");
}

function remarks(copy: Partial<Copy>, ui: Ui): string[] {
  const { links, replaced, deleted, unchanged, resumed_bytes, skipped = [], skipped_count = 0 } =
    copy;
  const shown = skipped.slice(0, MOST_SKIPPED_SHOWN);
  return [
    links && ui.t`Symlinks: ${links}.`,
    replaced && ui.t`Replaced: ${replaced}.`,
    deleted && ui.t`Deleted: ${deleted}.`,
    unchanged && ui.t`Unchanged: ${unchanged}.`,
    resumed_bytes && ui.t`${formatBytes(resumed_bytes)} was already there.`,
    ...shown.map(({ path, reason }) => ui.t`Skipped ${path} (${ui.translate(reason)}).`),
    skipped_count > shown.length && ui.t`Skipped ${skipped_count - shown.length} more.`,
    copy.mode_preserved === false && ui.t`A mode is not the same as the source's.`,
    copy.mtime_preserved === false && ui.t`A modification time could not be set.`,
    copy.durable === false &&
    ui.t`It may not be on disk yet: run \`sync\` if it must survive a power cut.`,
    copy.atomic === false && ui.t`It was written straight to its name, with no temporary copy.`,
    copy.verified === false && ui.t`Its size could not be checked.`,
  ].filter((line) => typeof line === "string");
}

/** Remote files, much as `ls -l` shows them. */
export function entriesText(entries: Partial<RemoteEntry>[], ui: Ui): string {
  return ui.table(
    ["KIND", "MODE", "SIZE", "MODIFIED (UTC)", "NAME"],
    entries.map(({ kind, mode, size, mtime, name }) => [
      kind && ui.translate(kind),
      mode === undefined ? undefined : (mode & 0o7777).toString(8).padStart(4, "0"),
      size === undefined ? undefined : formatBytes(size),
      mtime === undefined
        ? undefined
        : new Date(mtime * 1000).toISOString().slice(0, 16).replace("T", " "),
      kind === "dir" ? [name, "cyan"] : name,
    ]),
  );
}
