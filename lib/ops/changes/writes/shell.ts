/** The shell that takes the steps which write files. */
import { sha256 } from "../../../base/bytes.ts";
import { scopeOf } from "../../../remote/backup_folders.ts";
import { pathWord, word } from "../../../remote/files.ts";
import { inCommands, RENAME_TOGETHER } from "../../../remote/replace_many.ts";
import { cleanUpWith } from "../../../remote/script.ts";
import { wholeFolders } from "../backups.ts";
import { filesOf } from "../declared.ts";
import { touchedBy } from "./difference.ts";
import type { Piece } from "./sources.ts";
import { LOOK, lookCommand, targetWord } from "./survey.ts";
import { syncScript } from "./sync_script.ts";
import type { Inputs, Write } from "./writes.ts";

/**
 * `writing OFFSET FUNCTION…` runs a function as a step, with the payload from that byte on as its
 * input. `dd` seeks, where BusyBox's `tail` would read all before it and miscount past 4 GiB.
 *
 * `enter_folder N PATH MODE` goes to the folder that was backed up as N, and to no other.
 * `keep_unsaved N ENTRY…` keeps in `N.displaced` the files that came after that backup was made.
 */
export const WRITE = `${LOOK}${RENAME_TOGETHER}writing() {
  output=$( (
    fail() { printf '%s\\n' "$2"; exit 1; }
    [ $1 = 0 ] || dd bs=1 skip=$1 count=0 2>/dev/null || exit
    shift; "$@"
  ) 2>&1 <"$d/payload"); code=$?
  return $code
}
upload() { stage_file "$1" $2; commit_file; }
link() {
  [ -L "$2" ] || [ ! -d "$2" ] || fail - "$2 is a folder"
  [ "$(readlink "$2")" = "$1" ] || switch_link "$1" "$2"
}
enter_folder() {
  [ -e "$2" ] || mkdir -m $3 "$2" || exit
  if [ -f "$d/$1.path" ]; then cd -P "$2" && [ "$PWD" = "$(cat "$d/$1.path")" ]; else [ ! -L "$2" ] && cd "$2"; fi ||
    fail - "$2 no longer leads to the folder that was backed up"
  ${cleanUpWith("remove_staging")}
}
keep_unsaved() {
  load_scope $1; displaced=$d/$1.displaced; shift
  [ ! "$scope" ] || printf '%s\\n' "$@" | only is_unsaved | by_folder keep_files || exit
}
is_unsaved() { case $scope$nl in *"$nl$1$nl"*) return 1; esac; is_file "$1"; }
unpack() {
  command -v tar >/dev/null || fail - "a sync needs tar on the host"
  head -c $1 | (unset TAR_OPTIONS; tar -xpof -)
}
move_up() (cd "$1" && shift && mv -f -- "$@" ..)
replace_rest() {
  from=$1; rights=$2; shift 2
  for each; do [ ! -f "$from/$each" ] || replace_file "$from/$each" "\${from%/*}/$each" $rights || exit; done
}
`;

/** The steps that write files, as far as they are known, for one run of a host's script. */
export interface Batch {
  /** The shell of each step, by its number. It ends at a step that has none. */
  lines: Map<number, string>;
  /** Shell to run before the backup. */
  scopes: string[];
  payload: Piece[];
}

/**
 * An edit or a sync that finds something other than what it was worked out from is not taken: the
 * host pauses there, and is read again.
 */
export async function toBatch(
  writes: Write[],
  { change, sources }: Inputs,
  afterPause: boolean,
): Promise<Batch> {
  const batch: Batch = { lines: new Map(), scopes: scopesOf(writes, change), payload: [] };
  let offset = 0;
  for (const { step, before, content, difference, fault, uncertain, stale } of writes) {
    if (fault || stale) break;
    const [{ number }, path] = [step, pathWord(step.path)];
    const take = `step ${number} writing ${offset}`;
    const expecting = async (look: string) =>
      `[ "$( ${look})" = ${await sha256(before.body!)} ] || pause ${number} || return\n`;
    let [line, piece]: [string, Piece?] = [`${take} upload ${path} ${content?.size}`, content];
    if ("link" in step) line = `${take} link ${targetWord(step.link)} ${path}`;
    if ("edit" in step) line = await expecting(`digest ${path}`) + line;
    if ("sync" in step) {
      const { lines, payload } = syncScript(difference!);
      const mode = (sources.tree(step.sync).mode | 0o700).toString(8);
      const backup = filesOf(change).indexOf(step.path);
      const lost = afterPause ? touchedBy({ ...difference!, created: [] }) : [];
      const enter = [
        `enter_folder ${backup} ${path} ${mode}`,
        ...inCommands(`keep_unsaved ${backup}`, lost.map(word)),
      ];
      const look = `${lookCommand(step, sources)} | sed 1d | digest_input`;
      line = `${uncertain ? await expecting(look) : ""}sync_folder() {
${[...enter, ...lines].join("\n")}
}
${take} sync_folder`;
      piece = payload;
    }
    batch.lines.set(number, `${line} || return`);
    if (piece) batch.payload.push(piece);
    offset += piece?.size ?? 0;
  }
  return batch;
}

/** Of a folder that only syncs write to, the backup takes no more than what they touch. */
function scopesOf(writes: Write[], change: Inputs["change"]): string[] {
  const [files, whole] = [filesOf(change), wholeFolders(change)];
  const syncs = Map.groupBy(writes.filter(({ step }) => "sync" in step), ({ step }) => step.path);
  return [...syncs].flatMap(([path, all]) => {
    const isKnown = all.every(({ found, fault, stale }) =>
      found.kind === "folder" && !fault && !stale
    );
    if (whole.has(path) || !isKnown) return [];
    const scope = scopeOf(touchedBy(all[0].difference!));
    return `limit_backup ${files.indexOf(path)} ${scope}`;
  });
}
