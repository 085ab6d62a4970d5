/** Compares one file across a fleet. */
import type { FileDiff, FileVersion } from "../../../schemas/files.ts";
import { MIB, sha256 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault, toFault } from "../../base/fault.ts";
import { batchOf, rowOf } from "../../gate/documents.ts";
import { type HostResult, Run } from "../../gate/run.ts";
import { isFleet } from "../../hosts/select.ts";
import { Targets } from "../../hosts/targets.ts";
import { DIGEST } from "../../remote/files.ts";
import type { OnHost } from "../undo/backup.ts";
import { askFile, maskedDiff } from "./fetch.ts";
import { fileAction, type FileTarget, withNormalPath } from "./target.ts";

/** A larger file is compared by its hash alone. */
const MAX_COMPARED_BYTES = MIB;

const SCRIPT = `${DIGEST}if [ "$size" -le ${MAX_COMPARED_BYTES} ]; then echo "$size"; head -c ${
  2 * MAX_COMPARED_BYTES
} <"$file"; exit; fi
hash_file "$file" || fail operation_failed "cannot hash $file" "The host needs sha256sum, shasum or openssl."
echo "$size $sum"`;

/** What a host has at the path. */
type Found = Pick<FileVersion, "sha256" | "size">;

/**
 * Groups hosts by the content of a file, and gives each minority as a diff against the majority.
 *
 * @example Usage
 * ```ts ignore
 * await editFile({ vps: "web2", path: "~/app.conf", old: "=2", new: "=8" }, context);
 * const { groups } = await diffFile({ all: true, path: "~/app.conf" }, context);
 * match(groups.find(({ hosts }) => hosts.includes("web2"))!.diff!, /^\+workers=8$/m);
 * ```
 */
export async function diffFile(given: FileTarget, context: Context = {}): Promise<FileDiff> {
  const input = withNormalPath(given);
  if (!isFleet(input)) {
    throw new Fault("invalid_argument", "a comparison needs --all, --hosts or --tags");
  }
  const targets = await Targets.resolve(input, context);
  await using run = await Run.start(fileAction("file-diff", input, "read"), targets);
  // One copy of each content is kept, however many hosts have it.
  const contents = new Map<string | null, Uint8Array>([[null, new Uint8Array()]]);
  const results = await run.each<Found>(targets.hosts, {
    async run(session, host, signal) {
      const { bytes, ...found } = await look({ session, host, targets, signal }, input);
      if (bytes) contents.getOrInsert(found.sha256, bytes);
      return { value: found };
    },
    sessions: 1,
    brief: (found) => found,
  });
  const groups = groupsOf(results);
  if (groups.length === 1 && groups[0].sha256 === null) {
    throw new Fault("file_not_found", `no host that answered has ${input.path}`, {
      suggestion: "Check the path.",
      details: run.pass.notes as Record<string, unknown>,
    });
  }
  const masker = run.pass.newMasker();
  const label = ({ hosts, count }: FileVersion) =>
    `${input.path} on ${hosts[0]}${count > 1 ? ` and ${count - 1} more` : ""}`;
  for (const group of groups.slice(1)) {
    const [old, now] = [groups[0], group].map(({ sha256 }) => contents.get(sha256));
    if (old && now) {
      group.diff = await maskedDiff(masker, [label(groups[0]), label(group)], old, now);
    }
  }
  const head = { id: run.pass.id, max_concurrency: run.concurrency, notes: run.pass.notes };
  const { results: rows, ...batch } = batchOf("file-diff", head, results.map(rowOf));
  return {
    ...batch,
    path: input.path,
    identical: groups.length === 1 && batch.failed === 0,
    groups,
    results: rows.filter(({ ok, host_key, jump_keys }) => !ok || host_key || jump_keys),
    ...masker.count > 0 && { redacted: masker.count },
  };
}

async function look(on: OnHost, file: FileTarget): Promise<Found & { bytes?: Uint8Array }> {
  try {
    const { words: [size, hash], bytes } = await askFile(on, file, SCRIPT);
    return hash
      ? { sha256: hash, size: Number(size) }
      : { sha256: await sha256(bytes), size: bytes.length, bytes };
  } catch (cause) {
    if (toFault(cause).code !== "file_not_found") throw cause;
    return { sha256: null, size: null };
  }
}

/** The largest group first. Of two that are as large, one that has the file comes first. */
function groupsOf(results: HostResult<Found>[]): FileVersion[] {
  const groups = new Map<string | null, FileVersion>();
  for (const { host, value } of results) {
    if (!value) continue;
    const group = groups.getOrInsert(value.sha256, { hosts: [], count: 0, ...value });
    group.count = group.hosts.push(host.name);
  }
  const isMissing = ({ sha256 }: FileVersion) => Number(sha256 === null);
  return [...groups.values()].sort((a, b) => b.count - a.count || isMissing(a) - isMissing(b));
}
