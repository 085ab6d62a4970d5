/** Replaces many files with a few processes for each folder, for tree uploads and `sync` steps. */
import { basename, dirname } from "node:path/posix";
import { quote } from "../base/quote.ts";
import { word } from "./files.ts";

/** From this many files on, flushing their file system takes less than flushing each. */
const FLUSH_TOGETHER = 16;
/** Keeps a command line far below the smallest limit. */
const NAMES_AT_ONCE = 400;

/** A new version of a file, under the same name in a private folder beside that file. */
export interface StagedInFolder {
  staged: string;
  /** The old file's mode is to stay as it is. */
  same_mode?: boolean;
}

/**
 * `rename_together STAGING NAME…` takes the route of `replace_file` that renames, for all the files
 * that it is open to. The others stay in STAGING, whose own owner stands for that of its files.
 * Needs `REPLACE_FILE`, and a call of `list_mounts`.
 *
 * `flush_disks FOLDER…` flushes their file systems, and not once more for each folder.
 */
export const RENAME_TOGETHER = `rename_together() (
  staging=./\${1##*/}; cd "\${1%/*}/" || exit; shift
  listing=$(LC_ALL=C ls -ldnbU -- "$staging" "$@") || exit
  read_row() { marks=$1; links=$2; owner=$3:$4; }
  set -f; new_owner=; label=; IFS='
'
  for line in $listing; do
    # shellcheck disable=SC2086 # The columns are split on purpose.
    { unset IFS; read_row $line; }
    [ "$new_owner" ] || { new_owner=$owner; continue; }
    target=./$1; shift
    case $links$marks in 1-?????????) ;; 1-?????????.) label=. ;; *) continue ;; esac
    case $new_owner in 0:* | "$owner") may_be_mounted || set -- "$@" "$target" ;; esac
  done
  marks=$label; [ $# != 0 ] && copy_attributes "$@" "$staging/" && cd "$staging" && mv -f "$@" ..
) </dev/null 2>/dev/null
flush_disks() {
  flushed=
  for device in $(stat -c %d "$@"); do [ "$device" = "$flushed" ] || sync -f "$1" || return; flushed=$device; shift; done
  [ $# = 0 ]
}
`;

/** Shell that puts the files on disk, and renames what it can. The rest is for `replace_file`. */
export function renameTogether(files: StagedInFolder[]): string {
  if (files.length === 0) return "";
  const byFolder = Map.groupBy(files, ({ staged }) => dirname(staged));
  const flushes = files.length < FLUSH_TOGETHER
    ? [`sync ${files.map(({ staged }) => word(staged)).join(" ")}`]
    : inCommands("flush_disks", [...byFolder.keys()].map(word));
  const renames = [...byFolder].flatMap(([staging, inside]) =>
    inCommands(
      `rename_together ${word(staging)}`,
      inside.filter(({ same_mode }) => same_mode).map(({ staged }) => quote(basename(staged))),
    )
  );
  return `${[...flushes.map((line) => `${line} 2>/dev/null || sync`), ...renames].join("\n")}\n`;
}

/** Command lines that take all of `words` between them, as `xargs` would make. */
export function inCommands(command: string, words: string[]): string[] {
  return Array.from({ length: Math.ceil(words.length / NAMES_AT_ONCE) }, (_, at) => {
    const some = words.slice(at * NAMES_AT_ONCE, (at + 1) * NAMES_AT_ONCE);
    return [command, ...some].join(" ");
  });
}
