/**
 * Shell functions that keep a backup of one call, for `undo`.
 *
 * The backup is the folder `$root/undo/$slot`. Its file `paths` has a line for each saved path,
 * whose number is the one that `save`, `seal` and `restore` know it by.
 */
import { SAVE_PATHS } from "./backup.ts";
import { REPORT_CHANGES, TELL } from "./call_report.ts";
import { LOG } from "./log.ts";
import { KEEP_DAYS } from "./state.ts";

/** The most that one call may save. */
const MAX_CALL_KIB = 256 * 1024;
/** A larger file is neither saved by itself nor hashed, which would hold up every large upload. */
const MAX_FILE_KIB = 64 * 1024;
const MAX_PATHS = 200;
/** A pattern with more matches is saved as its whole folder, which takes fewer processes. */
const MAX_MATCHES = 40;

/** The most that an account keeps. The oldest backups go first. */
const MAX_KEPT_KIB = 1024 * 1024;
const MAX_KEPT_CALLS = 2000;

/** What both making a call's backup and undoing the call need. */
export const CALL_BACKUP = `${LOG}${SAVE_PATHS}hash_limit=${MAX_FILE_KIB * 1024}
${TELL}each_path() {
  number=0
  while IFS= read -r saved_path; do number=$((number + 1)); $1 $number "$saved_path" link </dev/null; done <"$d/paths"
}
remove_tree() { rm -rf "$1" || { chmod -R u+rwX "$1"; rm -rf "$1"; }; } 2>/dev/null
`;

/**
 * `want CONTENTS PATH` adds a path to the backup, under its real folder. Of a path whose folder is
 * missing, the topmost missing folder is saved. What a symlink leads to is saved as a path of its
 * own, if this account could change it.
 *
 * `want_matches CONTENTS PATTERN FOLDER MATCH…` does so for the matches of a numbered pattern in one
 * folder. After the work, `add_matches` takes the same words, and notes the new ones as created.
 */
const CHOOSE = `want() {
  path=$2
  until [ -e "\${path%/*}/" ]; do path=\${path%/*}; done
  cd -P "\${path%/*}/" || refuse "this account may not enter \${path%/*}"
  path=\${PWD%/}/\${path##*/}
  case $path in
  *"$nl"*) refuse "a name has a line break" ;;
  /dev/shm/*) ;;
  /dev/* | /proc/* | /sys/*) refuse "$path is not an ordinary file"
  esac
  if [ -L "$path" ]; then set -- "$1" "$path"; want_target "$@"; path=$2; fi
  how=shallow; [ "$1" = none ] || [ -L "$path" ] || [ ! -d "$path" ] || how=whole
  case $wanted in *"$nl$how $path$nl"*) return; esac
  wanted=$wanted$how" "$path$nl; count=$((count + 1))
  [ $count -le ${MAX_PATHS} ] || refuse "it writes more than ${MAX_PATHS} paths"
}
# shellcheck disable=SC3067 # Every shell has -O.
want_target() {
  leads_to=$(readlink -f "$2") && [ ! -L "$leads_to" ] || { [ ! -e "$2" ] || refuse "cannot follow $2"; return; }
  if [ "$1" = followed ]; then want own "$leads_to"
  elif [ "$leads_to" = /dev/null ]; then return
  elif [ -w "$leads_to" ] || [ -O "$leads_to" ] || { [ ! -e "$2" ] && [ -w "\${leads_to%/*}/" ]; }; then want none "$leads_to"
  fi
}
want_matches() {
  contents=$1; pattern=$2; parent=$3; shift 3
  cd -P "$parent" || { want own "\${parent%/}"; return; }
  [ -r . ] || refuse "this account may not list $parent"
  [ $# -le ${MAX_MATCHES} ] || { want own "$PWD"; return; }
  note listed $pattern "$PWD/"
  for match; do is_match "$match" && want $contents "$match"; done; :
}
is_match() { case $1 in */. | */..) return 1; esac; [ -e "$1" ] || [ -L "$1" ]; }
add_matches() {
  cd -P "$3" && has listed $2 "$PWD/" || return 0
  shift 3
  for match; do
    is_match "$match" || continue
    match=\${PWD%/}/\${match##*/}
    case $match in *"$nl"*) tell gap "a name has a line break"; continue; esac
    case $known in *"$nl$match$nl"*) continue; esac
    known=$known$match$nl; count=$((count + 1)); printf '%s\\n' "$match" >>"$d/paths"
    for fact in before link inode; do note $fact $count =; done; note contents $count none
  done
}
`;

/**
 * A backup leaves free as much as it takes, and a twentieth of the disk or else 1 GiB: the command
 * must not fail for want of the room that its backup took.
 */
const SAVE = `refuse() { cd /; remove_tree "$d"; tell gap "$1"; exit 1; }
cannot_save() { refuse "$2"; }
measure() {
  if [ "$1" = whole ] && [ "$limited" ]; then
    size=$(cd "$2" && printf '%s\\n' "$limited" | grep '^[.]/[^/]*$' | kib_of); total=$((total + \${size:-0}))
  elif [ "$1" = whole ]; then
    [ "$(count_entries "$2")" -le 10000 ] || refuse "$2 holds more than 10000 entries"
    size=$(du -sk "$2" | cut -f1); total=$((total + \${size:-0}))
  elif [ -f "$2" ] && [ ! -L "$2" ]; then
    describe_file "$2"; total=$((total + bytes / 1024 + 4))
    [ "$bytes" -le $hash_limit ] || refuse "$2 is larger than ${MAX_FILE_KIB / 1024} MiB"
  fi
}
each_wanted() {
  number=0
  while IFS= read -r line; do
    [ "$line" ] || continue
    number=$((number + 1)); $1 "\${line%% *}" "\${line#* }" </dev/null
  done <"$d/wanted"
}
save_wanted() {
  printf '%s\\n' "$2" >>"$d/paths"
  [ "$1" != whole ] || [ ! "$limited" ] || limit_backup $number "$limited"
  if [ -L "$2" ]; then save $number "$2" link; else save $number "$2" \${1#whole}; fi
}
prune_backups() {
  find "$root/undo" -mindepth 1 -maxdepth 1 -mtime +${KEEP_DAYS - 1} |
    while IFS= read -r old; do remove_tree "$old"; done
  kept=0; set -- "$root"/undo/*; calls=$#
  for old; do size=0; read -r size <"$old/kib"; kept=$((kept + \${size:-0})); done
  for old; do
    [ $kept -gt ${MAX_KEPT_KIB} ] || [ $calls -gt ${MAX_KEPT_CALLS} ] || break
    size=0; read -r size <"$old/kib"; kept=$((kept - \${size:-0})); calls=$((calls - 1))
    [ "$old" = "$d" ] || remove_tree "$old"
  done
}
back_up() {
  (
    umask 077; load; wanted=$nl; count=0; total=32; limited=; told_account=
    mkdir -p "$d" && true >"$d/paths" || refuse "cannot write in $root"
    named_paths want want_matches
    printf %s "$wanted" >"$d/wanted" || refuse "cannot write in $root"
    each_wanted measure
    [ $total -le ${MAX_CALL_KIB} ] || refuse "the old files take more than ${
  MAX_CALL_KIB / 1024
} MiB"
    echo $total >"$d/kib"; prune_backups
    ! measure_disk || [ $(((left = free_kib - total) >= total && (left >= disk_kib / 20 || left >= 1048576))) = 1 ] ||
      refuse "the disk of $root is nearly full"
    each_wanted save_wanted
    echo saved >>"$d/log" || refuse "cannot write in $root"
    [ -z "$lists_owners" ] || [ "$(id -u)" = 0 ] || { tell_account; tell entries; cat "$d"/*.inodes.list; }
    tell saved "$d"
  ) </dev/null 2>/dev/null
  tell output
}
`;

/**
 * Needs `$root`, `$d`, `$tag`, `$keeps_atime`, `$finds_new`, `$lists_owners`, and a function
 * `named_paths` that calls its first argument as `want` and its second as `want_matches`. Gives
 * `back_up`, to call before the work, and `report_changes`, to call after it. Neither fails, nor
 * sets a variable.
 */
export const BACK_UP_CALL = CALL_BACKUP + CHOOSE + SAVE + REPORT_CHANGES;
