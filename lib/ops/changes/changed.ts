/**
 * What a verified host shows in `changed`. The diff of a step that writes is known beforehand. For
 * what commands wrote, and the steps of an earlier call, the host compares its backup as `exec` does.
 */
import type { ChangeFile } from "../../../schemas/change_file.ts";
import type { ChangedPath, HostChanges } from "../../../schemas/common.ts";
import type { Host } from "../../../schemas/host.ts";
import type { AdmittedSession } from "../../gate/judged.ts";
import { REPORT_CHANGES, TELL } from "../../remote/call_report.ts";
import { changedPaths, showableAmong } from "../undo/changes.ts";
import type { Told } from "../undo/script.ts";
import { commandWrites, wholeFolders } from "./backups.ts";
import { filesOf, fileSteps, isAtOrBelow, namedFiles } from "./declared.ts";
import { changedPathOf, previewOf } from "./writes/preview.ts";
import type { Write } from "./writes/writes.ts";

/**
 * `compare_backup` tells what became of the paths of `each_compared`, once `verify` has passed. It
 * names them by their real folders, which is how the policy must judge them.
 *
 * `report_path` drops the backup of a path that is not `changed`, and a rollback needs them all.
 * What has moved on since an earlier run sealed it is `stale`: its content is not the change's work.
 */
export const COMPARE_BACKUP = `${TELL}${REPORT_CHANGES}is_as_sealed() {
  mark "$2" "$3"; has after $1 "=$mark" || return
  ! has_contents "$@" || has gone $1 || [ "$(list_folder "$real")" = "$(cat "$d/$1.after.list")" ]
}
compare_path() {
  number=$1; named=$2; remember "changed $1"
  ! cd -P "\${2%/*}/" || named=\${PWD%/}/\${2##*/}
  mark=; [ ! -L "$2" ] || mark "$2" "$3"
  leads_to=$named; [ "$3" = link ] || [ ! "$mark" ] || ! has link $1 "=$link" || leads_to=$(readlink -f "$2")
  [ "$sealed_here" ] || is_as_sealed "$@" || tell stale "$leads_to"
  if [ "$leads_to" = "$named" ] || [ ! -f "$d/$1.file" ]; then report_path $1 "$named"
  elif fact before $1; ! has after $1 "=$fact"; then tell_change "$d/$1.file" "$leads_to"
  fi
}
compare_backup() (
  case $state in verified | unconfirmed) ! has pruned || exit 0 ;; *) exit 0; esac
  note() { remember "$*"; }
  export LC_ALL=C; listed_count=0; told_account=1
  each_compared compare_path
  tell reported $listed_count
) </dev/null 2>/dev/null
`;

/** The declared paths that the host is to compare, when this call takes the steps from `first` on. */
export function comparedPaths(change: ChangeFile, first: number): Set<string> {
  const { shallow, deep } = commandWrites(change.steps);
  const named = change.steps.some((step) => "exec" in step) ? namedFiles(change) : [];
  return new Set([
    ...named,
    ...shallow,
    ...deep,
    ...wholeFolders(change),
    ...fileSteps(change).filter(({ number }) => number < first).map(({ path }) => path),
  ]).intersection(new Set(filesOf(change)));
}

/** The masked diffs of the `writes` that this call took, and of what the host `told` of the rest. */
export async function changesOf(
  writes: Write[],
  { compared, told }: { compared: Set<string>; told: Told[] },
  { pass, masker }: AdmittedSession,
  host: Host,
): Promise<HostChanges> {
  const said = (wanted: string) => told.filter(({ word }) => word === wanted).map((it) => it.rest);
  const changed: ChangedPath[] = [];
  for (const write of writes) {
    const { path } = write.step;
    const isCompared = compared.values().some((it) => isAtOrBelow(path, it));
    // A sync's list is kept, as it names more entries than a host tells of.
    if (isCompared && !("sync" in write.step)) continue;
    const showsContent = await pass.mayRead(path, host);
    // A local file that has changed since it was sent leaves its step without a diff.
    const preview = await previewOf(write, masker, showsContent)
      .catch(() => previewOf(write, masker, false));
    changed.push(...changedPathOf(preview));
  }
  const isStale = (path: string) => said("stale").some((it) => isAtOrBelow(path, it));
  const named = [...compared, ...writes.map(({ step }) => step.path)];
  const isShowable = showableAmong(named, (path) => pass.mayRead(path, host));
  const mayShow = async (path: string) => !isStale(path) && await isShowable(path);
  changed.push(...await changedPaths(told, masker, mayShow));
  const omitted = Number(said("reported")[0]) - said("change").length;
  return { changed, ...omitted > 0 && { changed_omitted: omitted } };
}
