/**
 * Shell functions that keep a backup of one call, tell what the call changed, and undo it.
 *
 * The backup is the folder `$root/undo/$slot`. Its file `paths` has a line for each saved path,
 * whose number is the one that `save`, `seal` and `restore` know it by.
 */
import { MAX_DIFFED_BYTES } from "../base/diff.ts";
import { BACKUP } from "./backup.ts";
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

const MAX_LISTED = 50;
const MAX_SHOWN = 20;

/** `tell WORD…` begins a record of the answer. What is printed next is that record's body. */
const COMMON = `${LOG}${BACKUP}hash_limit=${MAX_FILE_KIB * 1024}
tell() { printf '\\n%s %s\\n' "$tag" "$*"; }
each_path() {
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
    umask 077; load; wanted=$nl; count=0; total=32; limited=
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
    tell saved
  ) </dev/null 2>/dev/null
  tell output
}
`;

/**
 * `report_changes` seals the backup, keeps only what differs from now, and tells of that: a
 * `change`, followed by its `old` and `new` content, the `owners` that a restore must give
 * back with the `account` that would have to, and the list of paths that is `kept`.
 */
const REPORT = `kind_of() {
  if [ ! -e "$1" ] && [ ! -L "$1" ]; then kind=created
  elif [ -e "$2" ] || [ -L "$2" ]; then kind=modified
  else kind=deleted
  fi
}
tell_side() {
  if [ -L "$2" ]; then tell $1 link; readlink "$2"
  elif [ -f "$2" ]; then tell $1 file; head -c ${MAX_DIFFED_BYTES + 1} "$2" || tell $1 other
  elif [ -e "$2" ]; then tell $1 other
  fi
}
tell_change() {
  listed_count=$((listed_count + 1))
  [ $listed_count -le ${MAX_LISTED} ] || return 1
  kind_of "$1" "$2"; tell change $kind "$2"
  [ $listed_count -le ${MAX_SHOWN} ] || return 0
  tell shown
  case $1 in "$d/$number.link") tell old link; cat "$1" ;; *) tell_side old "$1"; esac
  tell_side new "$2"; :
}
tell_account() { [ "$told_account" ] || tell account "$(id -u) $(id -G)"; told_account=1; }
ids_in() { ids=\${1#*:*:}:; ids=\${ids%"\${ids#*:*:}"}; }
report_path() {
  fact before $1; was=$fact; fact after $1; mark=$fact
  if [ "$was" != "$mark" ]; then
    ids_in "$was"; old_ids=$ids; ids_in "$mark"; [ -z "$was" ] || [ "$ids" = "$old_ids" ] || tell_account
    note changed $1; tell marks "=$was =$mark"
    for old in "$d/$1.link" "$d/$1.file"; do [ ! -e "$old" ] || break; done
    [ ! -f "$d/$1.folder" ] || [ -e "$old" ] || old=$d
    tell_change "$old" "$2"
  fi
  has_contents "$@" && report_contents $1
  has changed $1 || { [ ! -f "$d/$1.file" ] || rm -f "$d/$1.file"; [ ! -d "$d/$1.tree" ] || remove_tree "$d/$1.tree"; }
  [ ! -f "$d/$1.linked.list" ] || { (each_linked report_path $1); load; }
}
report_contents() {
  before=; after=
  has contents $1 none || before=$(cat "$d/$1.before.list")
  has gone $1 || after=$(cat "$d/$1.after.list") || tell gap "cannot list $real"
  [ "$before" != "$after" ] || { [ ! -d "$d/$1.tree" ] || note same $1; return; }
  note changed $1
  case $after in "unlisted ."*) tell gap "a name in $real has a control character"; esac
  tell_account; tell owners; printf '%s\\n' "$before" "$after" "$after" | sed -n 's/^[0-9a-fA-F]*://p' | sort | uniq -u | cut -d' ' -f1 | sort -u
  differing "$before" "$after" >"$d/differing"
  {
    while IFS= read -r entry && tell_change "$d/$1.tree/\${entry#./}" "$real/\${entry#./}"; do :; done
    [ $listed_count -le ${MAX_LISTED} ] || listed_count=$((listed_count + $(wc -l)))
  } <"$d/differing"
}
add_known() { known=$known$2$nl; }
keep_time() { [ ! -f "$2" ] || touch -r "$2" "$d/$1.time"; }
put_time() { [ ! -f "$d/$1.time" ] || touch -a -c -r "$d/$1.time" "$2"; }
report_changes() {
  (
    export LC_ALL=C; load; has saved && ! has sealed || exit 0
    known=$nl; each_path add_known; count=$number; listed_count=0; told_account=
    [ -z "$finds_new" ] || named_paths : add_matches
    [ -z "$keeps_atime" ] || each_path keep_time
    each_path seal; each_path report_path
    [ -z "$keeps_atime" ] || each_path put_time
    case $log in
    *"\${nl}changed "*) echo sealed >>"$d/log" || tell gap "cannot write in $root"
      tell kept; printf %s "\${known#?}" ;;
    *) cd /; remove_tree "$d"
    esac
    tell reported $listed_count
  ) </dev/null 2>/dev/null
  tell output
}
`;

/**
 * Needs `$root`, `$d`, `$tag`, `$keeps_atime`, `$finds_new`, and a function `named_paths` that
 * calls its first argument as `want` and its second as `want_matches`. Gives `back_up`, to call
 * before the work, and `report_changes`, to call after it. Neither fails, nor sets a variable.
 */
export const BACK_UP_CALL = COMMON + CHOOSE + SAVE + REPORT;

/**
 * `undo_call HASH` restores what the call changed, if `paths` has that hash. It first looks for
 * later work, and changes nothing if there is any.
 */
export const UNDO_CALL = `${COMMON}
each_changed() { act=$1; each_path if_changed; }
if_changed() {
  if has changed $1; then $act "$@"; fi
  [ ! -f "$d/$1.linked.list" ] || (each_linked if_changed $1); load
}
find_conflicts() {
  has restored $1 && return
  is_back "$@" || has after $1 "=$mark" || { tell conflict "$2"; return; }
  has_contents "$@" && ! has same $1 || return 0
  before=; has contents $1 none || before=$(cat "$d/$1.before.list")
  to_restore $1 || return 0
  differing "$after" "$now" | while IFS= read -r entry; do
    case $nl$todo$nl in
    *"$nl$entry$nl"*) ;;
    *) # A folder that the call made cannot go while it holds later work.
      [ -e "$real/$entry" ] || [ -L "$real/$entry" ] || continue
      [ ! -d "$d/$1.tree/\${entry%/*}" ] || continue
      case $nl.$nl$todo$nl in *"$nl\${entry%/*}$nl"*) ;; *) continue; esac
    esac
    tell conflict "$real/\${entry#./}"
  done | head -n ${2 * MAX_LISTED}
}
try_restore() { restore "$@" || :; }
check_restored() { has restored $1 || restore "$@" || tell failed "$2"; }
undo_call() {
  export LC_ALL=C
  [ -f "$d/log" ] || { tell gone; return; }
  take "$d/turn" || ! holder "$d/turn" || { tell busy; return; }
  load
  has undone && { tell repeated; return; }
  has sealed && hash_file "$d/paths" && [ "$sum" = "$1" ] || { tell foreign; return; }
  conflicts=$(each_changed find_conflicts)
  [ -z "$conflicts" ] || { printf '%s\\n' "$conflicts"; return; }
  each_changed try_restore
  failures=$(each_changed check_restored)
  [ -z "$failures" ] || { printf '%s\\n' "$failures"; return; }
  note undone; discard_backups; echo 32 >"$d/kib"; tell undone
}
`;
