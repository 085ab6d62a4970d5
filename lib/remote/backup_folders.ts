/** The part of a backup that covers what a folder holds. */
import { quote } from "../base/quote.ts";

const MAX_ENTRIES = 10_000;
const MAX_KIB = 1024 * 1024;
/** From here on, restoring by the folder saves more processes than it takes. */
const MANY_ENTRIES = 8;
/** Every system takes a command line of this length, however wide the characters. */
const MAX_ARGUMENT_CHARS = 30_000;

/**
 * `list_folder DIR` prints `FACT ./PATH` for the kind, mode and owner of each entry, and for the
 * hash of each file and symlink. Names with control characters do not fit in a line, so one line
 * for `.` stands for them all.
 *
 * With `$scope` set to lines of `./PATH`, the first of which is `.`, only those entries are listed.
 *
 * `by_folder FUNCTION` reads paths, and calls the function with each run of them that share a `$parent`.
 *
 * `differing` prints the paths on which two lists disagree, and `common` the lines that both have.
 */
export const LIST_FOLDER = String.raw`scope=; saved_tree=; nl='
'
below() {
  [ "$scope" ] || { find . -name '*[[:cntrl:]]*' -prune -o ! -name . "$@"; return; }
  if [ ${"${#scope}"} -le ${MAX_ARGUMENT_CHARS} ]; then
    # shellcheck disable=SC2086 # The lines are split on purpose.
    (set -f; IFS=$nl; exec find $scope -prune ! -name . "$@" 2>/dev/null); return 0
  fi
  # The names come last from xargs, and find needs them first.
  printf '%s\n' "$scope" | tr '\n' '\000' | xargs -0 sh -c '
    n=$0; while [ $((n -= 1)) -ge 0 ]; do set -- "$@" "$1"; shift; done; exec find "$@"
  ' $(($# + 4)) -prune ! -name . "$@" 2>/dev/null || :
}
stat_below() {
  if [ -r /proc/self/mountinfo ] || stat -c %f . >/dev/null 2>&1; then below -exec stat -c "$1 %n" {} +; else below -exec stat -f "$2 %N" {} +; fi
}
list_names() {
  [ "$scope" ] || [ -z "$(find . -name '*[[:cntrl:]]*')" ] || echo 'unlisted .'
  stat_below %f:%u:%g %Xp:%u:%g
}
list_folder() (
  [ -d "$1" ] && [ ! -L "$1" ] && cd "$1" || exit 0
  [ ! "$scope" ] || [ ! "$saved_tree" ] || scope=$(widened_scope)
  names=$(list_names); [ "$names" ] || exit 0
  printf '%s\n' "$names"
  singly='*'
  if command -v sha256sum >/dev/null; then
    singly='*\\*'; below -type f ! -path "$singly" -exec sha256sum {} + | sed 's/  / /'
    # The mode of a symlink begins with A.
    case $nl$names in *\\* | *"$nl"[aA]*) ;; *) exit 0; esac
  fi
  below \( -type l -o -type f -path "$singly" \) -print | while IFS= read -r entry; do
    printf '%s %s\n' "$(if [ -L "$entry" ]; then readlink "$entry" | digest_input; else digest "$entry"; fi)" "$entry"
  done
)
by_folder() {
  action=$1; parent=; set --
  while IFS= read -r each || each=; do
    if [ "${"${each%/*}"}" != "$parent" ] || [ $# -ge 400 ]; then
      [ $# = 0 ] || $action "$@" </dev/null || return
      set --; parent=${"${each%/*}"}
    fi
    [ "$each" ] || return 0
    set -- "$@" "$each"
  done
}
paths_in() { printf '%s\n' "$1" | cut -d' ' -f2- | sort -u | grep .; }
differing() { paths_in "$(printf '%s\n' "$1" "$2" | sort | uniq -u)"; }
common() { printf '%s\n' "$1" "$2" | sort | uniq -d | grep .; }
`;

/**
 * A folder that is reached through a symlink is saved and restored at its real path. The log has
 * the number of entries, which shows whether the copy is still whole.
 *
 * A copy into the folder writes through the symlinks in it, so the files outside that they lead to
 * are saved as well, numbered `N-1`, `N-2`…
 *
 * After `limit_backup N SCOPE`, only the entries in that scope are saved, sealed and restored, however
 * large the folder is. A folder in it is copied with all that it holds, and one that the
 * work made counts with all that it comes to hold.
 */
const SAVE = `count_entries() { echo $(($(cd "$1" && find . | head -n ${
  MAX_ENTRIES + 2
} | wc -l) - 1)); }
linked_files() (
  cd "$real" && below -type l -print | while IFS= read -r entry; do
    [ -f "$entry" ] && [ -w "$entry" ] && entry=$(readlink -f "$entry") || continue
    case $entry in "$real"/* | /proc/* | /sys/* | *"$nl"*) ;; *) printf '%s\\n' "$entry"; esac
  done | sort -u
)
each_linked() {
  [ -f "$d/$2.linked.list" ] || return 0
  linked=0; all=0
  while IFS= read -r outside; do
    linked=$((linked + 1)); $1 $2-$linked "$outside" </dev/null || all=1
  done <"$d/$2.linked.list"
  return $all
}
save_inodes() {
  stat_below %i:%u:%g %i:%u:%g >"$d/$1.inodes.list" &&
    below -type f -links +1 -exec ls -i {} + | sed 's/^ *//' >"$d/$1.shared.list"
}
limit_backup() { printf '%s\\n' "$2" >"$d/$1.scope.list"; }
load_scope() { scope=; saved_tree=; [ ! -f "$d/$1.scope.list" ] || scope=$(cat "$d/$1.scope.list"); }
is_new_folder() { is_folder "$1" && [ ! -d "$saved_tree/$1" ]; }
find_all() { find "$@" -name '*[[:cntrl:]]*' -prune -o -print; }
widened_scope() { { printf '%s\\n' "$scope"; below -type d -print | only is_new_folder | by_folder find_all; } | LC_ALL=C sort -u; }
save_scope() (
  real=$(cd -P "$2" && pwd) && cd "$real" && mkdir "$d/$1.tree" && printf '%s\\n' "$real" >"$d/$1.path" &&
    list_folder . >"$d/$1.before.list" && save_inodes $1 || exit
  tree=$d/$1.tree
  tops=$(awk '{ sub("^[^ ]* ", ""); up = $0; sub("/[^/]*$", "", up); all[$0]; name[NR] = $0; above[NR] = up }
    END { for (n = 1; n <= NR; n++) if (!(above[n] in all)) print name[n] }' <"$d/$1.inodes.list")
  [ "$tops" ] || exit 0
  has_room "$(printf '%s\\n' "$tops" | kib_of)" || exit 2
  printf '%s\\n' "$tops" | by_folder save_entries || exit 1
)
save_entries() { { [ -d "$tree/$parent" ] || mkdir -p "$tree/$parent"; } && copy "$@" "$tree/$parent/"; }
kib_of() { tr '\\n' '\\000' | xargs -0 du -sk "$@" 2>/dev/null | awk '{ n += $1 } END { print n }'; }
measure_disk() {
  disk=$(df -Pk "$d")
  # shellcheck disable=SC2086 # The columns are split on purpose.
  set -- \${disk#*"$nl"}; disk_kib=$2; free_kib=$4
  case $2:$4 in :* | *: | *[!0-9:-]*) return 1; esac
}
has_room() { ! measure_disk || [ "$free_kib" -ge $((2 * \${1:-0})) ]; }
save_contents() {
  load_scope $1
  if [ "$scope" ]; then
    save_scope "$@" && note contents $1 "$(count_entries "$d/$1.tree")" && return
    [ $? != 2 ] || cannot_save capacity_exceeded "a backup of $2 would take over half of the free space" "Free some."
    return 1
  fi
  real=$(cd -P "$2" && pwd) && entries=$(count_entries "$real") || return
  advice="Name the files in it instead."
  case $(cd -P "$d" && pwd)/ in "\${real%/}"/*) cannot_save invalid_argument "$2 holds its own backup" "$advice"; esac
  [ $entries -le ${MAX_ENTRIES} ] && linked_files >"$d/$1.linked.list" &&
    kib=$(kib_of "$real" <"$d/$1.linked.list") &&
    [ "$kib" -le ${MAX_KIB} ] ||
    cannot_save invalid_argument "$2 is too large to back up: the limit is ${MAX_ENTRIES} entries and 1 GiB" "$advice"
  has_room "$kib" ||
    cannot_save capacity_exceeded "a backup of $2 would take over half of the free space" "$advice"
  list_folder "$real" >"$d/$1.before.list" && (cd "$real" && save_inodes $1) || return
  ! grep -qx 'unlisted [.]' "$d/$1.before.list" ||
    cannot_save invalid_argument "a name in $2 has a control character" "$advice"
  copy "$real" "$d/$1.tree" && printf '%s\\n' "$real" >"$d/$1.path" && note contents $1 $entries &&
    each_linked save $1
}
has_contents() {
  case $log in *"\${nl}contents $1 "*) ;; *) return 1; esac
  load_scope $1; saved_tree=$d/$1.tree; real=$2; has contents $1 none || real=$(cat "$d/$1.path")
}
seal_contents() {
  has_contents "$@" && [ -d "$real" ] || { note gone $1; return 0; }
  list_folder "$real" >"$d/$1.after.list" || rm -f "$d/$1.after.list"
}
`;

/**
 * Only the entries that the work changed are put back, and none if one of them has changed since.
 * Entries are removed children first, and made parents first, so no symlink is written through.
 * Without a seal there is no telling who changed an entry, so what it held is kept in `N.displaced`.
 *
 * A broken release is served until it is restored, so files go by the folder where they can:
 * `put_files` takes those that `put_file` would rename over, and leaves it any that it fails on.
 */
const RESTORE = `to_restore() {
  now=$(list_folder "$real"); after=$now
  if has sealed; then after=; has gone $1 || after=$(cat "$d/$1.after.list") || return; fi
  todo=$(common "$(differing "$before" "$after")" "$(differing "$before" "$now")"); :
}
is_file() { [ -f "$1" ] && [ ! -L "$1" ]; }
only() { while IFS= read -r entry; do if $1 "$entry"; then printf '%s\\n' "$entry"; fi; done; }
is_unkept() { is_file "$1" && [ ! -e "$displaced/$1" ]; }
keep_files() { mkdir -p "$displaced/$parent" && cp -p "$@" "$displaced/$parent/"; }
is_extra() { [ "$1" ] && ! is_folder "$1" && ! { is_file "$1" && is_file "$tree/$1"; }; }
is_folder() { [ -d "$1" ] && [ ! -L "$1" ]; }
is_extra_folder() { is_folder "$1" && ! is_folder "$tree/$1"; }
clear_entries() {
  { has sealed || printf '%s\\n' "$1" | only is_unkept | by_folder keep_files; } &&
    printf '%s\\n' "$1" | only is_extra | by_folder "rm -f" &&
    printf '%s\\n' "$1" | sort -r | only is_extra_folder | by_folder rmdir
}
renameable() {
  { cat "$d/$1.inodes.list"; echo; stat_below %i %i; echo; (cd "$tree" && stat_below %u:%g %u:%g); echo; printf '%s\\n' "$todo"; } |
    awk '!NF { part++; next }
      part < 3 { fact[part + 0, substr($0, length($1) + 2)] = $1; next }
      split(fact[0, $0], was, ":") && was[1] "" != fact[1, $0] && was[2] ":" was[3] == fact[2, $0]'
}
is_unmounted_file() { target=$1; is_file "$tree/$1" && { [ ! -e "$1" ] || ! may_be_mounted; }; }
put_files() (
  staging=$(mktemp -d "$real/$parent/.ssh-cli.XXXXXXXX") || exit 0
  for each; do set -- "$@" "./\${each##*/}"; shift; done
  cd "$tree/$parent" && copy "$@" "$staging/" && cd "$staging" && { sync -f . || sync; } && mv -f "$@" ..
  cd /; rm -rf "$staging"; :
)
saved_inode() {
  was=$(entry=$2 awk 'substr($0, length($1) + 2) == ENVIRON["entry"] { print $1 }' "$d/$1.inodes.list")
}
put_entry() {
  if is_file "$tree/$1"; then :
  elif is_folder "$tree/$1"; then [ -d "$1" ] || mkdir -m 700 "$1"
  elif [ -L "$tree/$1" ] || [ -e "$tree/$1" ]; then copy "$tree/$1" "$1"
  fi
}
put_entries() {
  printf '%s\\n' "$todo" | while IFS= read -r entry; do put_entry "$entry"; done
  rest=$todo
  if [ -d "$tree" ] && [ $(($(printf '%s\\n' "$todo" | wc -l))) -ge ${MANY_ENTRIES} ]; then
    renameable $1 | only is_unmounted_file | by_folder put_files
    rest=$(common "$todo" "$(differing "$before" "$(list_folder "$real")")")
  fi
  printf '%s\\n' "$rest" | while IFS= read -r entry; do
    is_file "$tree/$entry" && saved_inode $1 "$entry" && put_file "$tree/$entry" "$entry" "\${was%%:*}" "\${was#*:}"
  done
}
restore_linked() {
  if has sealed; then
    fact before $1
    ! has after $1 "=$fact" || return 0
  fi
  kept_before=$keep_displaced; has sealed || keep_displaced=1
  restore "$@"; set -- $?; keep_displaced=$kept_before; return $1
}
restore_contents() {
  has_contents "$@" || return 0
  tree=$d/$1.tree; displaced=$d/$1.displaced; before=
  has contents $1 none || { has contents $1 "$(count_entries "$tree")" && before=$(cat "$d/$1.before.list"); } || return
  ( export LC_ALL=C; to_restore $1 && [ -z "$todo" ] ) && return
  before_restore
  (
    export LC_ALL=C; list_mounts
    to_restore $1 && ! common "$todo" "$(differing "$after" "$now")" >/dev/null && cd "$real" || exit
    clear_entries "$(common "$todo" "$(paths_in "$now")")" || exit
    put_entries $1
    printf '%s\\n' "$todo" | sort -r | while IFS= read -r entry; do
      [ -L "$entry" ] || [ ! -d "$entry" ] || { saved_inode $1 "$entry"; put_rights "$tree/$entry" "$entry" "\${was#*:}"; }
    done
    ! common "$todo" "$(differing "$before" "$(list_folder "$real")")" >/dev/null
  ) 2>/dev/null
}
`;

/** Places in a folder, none with a control character, as a shell word for `$scope`. */
export function scopeOf(paths: string[]): string {
  return quote([".", ...paths.map((path) => `./${path}`)].join("\n"));
}

/** `save_contents`, `seal_contents` and `restore_contents`, each with a number and a path. */
export const FOLDER_CONTENTS = LIST_FOLDER + SAVE + RESTORE;
