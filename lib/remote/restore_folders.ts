/** The part of a restore that covers what a folder holds. */
import { stagingIn } from "./script.ts";

/** From here on, restoring by the folder saves more processes than it takes. */
const MANY_ENTRIES = 8;

/**
 * A restore may be killed between any two of its steps, and is then repeated.
 *
 * `later_work N` prints the entries that have changed since the work. Once a restore has begun, that
 * leaves out what it may have done itself: an entry that is missing, a folder that it has made, and
 * a mode, owner or content that is as it was before the work.
 *
 * `close_left_open N PATH` takes back the right to write that such a restore gave to folders.
 */
const RESUME = `later_work() {
  has restoring_contents $1 || { differing "$after" "$now"; return; }
  printf '%s\\n' "$before" - "$after" - "$now" | awk '
    NF < 2 { part += NF; next }
    { name = substr($0, length($1) + 2); n = split($1, fact, ":") }
    n > 1 && /^4/ { if (part < 2) removed[name] = !part; else if (removed[name]) next }
    { for (i = 1; i <= n; i++) if (part < 2) known[name, i, fact[i]]; else if (!((name, i, fact[i]) in known)) print name }
  ' | sort -u
}
open_folders() { [ ! "$2" ] || { printf '%s\\n' "$2" >"$d/$1.opened.list"; with_lines "$2" chmod u+w; }; }
close_folders() {
  [ ! "$2" ] || { with_lines "$(printf '%s\\n' "$2" | only is_folder)" chmod u-w; rm -f "$d/$1.opened.list"; }
}
close_left_open() {
  [ ! -f "$d/$1.opened.list" ] || (has_contents "$@" && cd "$real" && close_folders $1 "$(cat "$d/$1.opened.list")")
}
`;

/**
 * Without a seal there is no telling who changed an entry, so `keep_entries N ENTRIES` keeps what the
 * files hold in `N.displaced`. A copy gets there only when it is whole. A file that is to be removed,
 * and has no other name, is linked, which needs no room. Keeping that fails is still owed after a seal.
 *
 * Others may have written in the `$shared_folders` before the seal, so their files are kept too,
 * unless that could take the room that the restore needs.
 *
 * After `note_unlisted N`, a folder whose seal could not be written counts as one without. Its files
 * may change between two restores, so each keeps them in a folder of its own.
 */
const KEEP_DISPLACED = `is_sealed() { has sealed && ! has unlisted $1; }
note_unlisted() { has gone $1 || [ -f "$d/$1.after.list" ] || note unlisted $1; }
is_unkept() { is_file "$1" && [ ! -e "$displaced/$1" ]; }
keep_files() (
  copies=$d/copies.tree
  mkdir -p "$copies" "$displaced/$parent" && cp -fp "$@" "$copies/" || { rm -rf "$copies"; exit 1; }
  for each; do set -- "$@" "$copies/\${each##*/}"; shift; done
  mv -f "$@" "$displaced/$parent/"
)
keep_links() { mkdir -p "$displaced/$parent" && find "$@" -links 1 -exec sh -c 'ln "$@" "$0"' "$displaced/$parent/" {} +; :; }
is_worth_keeping() {
  case " $shared_folders " in *" $1 "*) ;; *) return 1; esac
  has_room "$(printf '%s\\n' "$2" | only is_unkept | kib_of "$tree")"
}
keep_entries() {
  owed=1; ! is_sealed $1 || has unkept $1 || owed=
  [ "$owed" ] || is_worth_keeping "$@" || return 0
  ! has unlisted $1 || displaced=$displaced.$$
  printf '%s\\n' "$2" | only is_unkept | only is_extra | by_folder keep_links
  printf '%s\\n' "$2" | only is_unkept | by_folder keep_files || [ ! "$owed" ] || { note unkept $1; return 1; }
}
`;

/**
 * `blocking_entries N PATH` prints the later work that keeps a folder from being restored: what has
 * changed among the entries to put back, and all that is now inside a folder to remove.
 */
export const BLOCKING_ENTRIES =
  `is_due() { case $nl.$nl$todo$nl in *"$nl$1$nl"*) ;; *) return 1; esac; }
is_blocking() {
  is_due "$1" && return
  [ -e "$real/$1" ] || [ -L "$real/$1" ] || return
  above=$1
  while above=\${above%/*}; [ ! -d "$saved_tree/$above" ]; do is_due "$above" && return; done
  return 1
}
blocking_entries() (
  export LC_ALL=C; before=
  has_contents "$@" && { has contents $1 none || before=$(cat "$d/$1.before.list"); } &&
    to_restore $1 && later_work $1 | only is_blocking
)
`;

/**
 * `restore_contents` takes a number and a path.
 *
 * Only the entries that the work changed are put back, and none if one of them has changed since.
 * Entries are removed children first, and made parents first, so no symlink is written through.
 * A folder that may not be written is opened meanwhile, if it is ours.
 *
 * A broken release is served until it is restored, so files go by the folder where they can:
 * `put_files` takes those that `put_file` would rename over, and leaves it any that it fails on.
 */
export const RESTORE_CONTENTS = `${RESUME}${KEEP_DISPLACED}to_restore() {
  now=$(list_folder "$real"); after=$now
  if is_sealed $1; then after=; has gone $1 || after=$(cat "$d/$1.after.list") || return; fi
  todo=$(common "$(differing "$before" "$after")" "$(differing "$before" "$now")"); :
}
is_extra() { [ "$1" ] && ! is_folder "$1" && ! { is_file "$1" && is_file "$tree/$1"; }; }
is_locked() { is_folder "$1" && [ ! -w "$1" ]; }
is_extra_folder() { is_folder "$1" && ! is_folder "$tree/$1"; }
clear_entries() {
  keep_entries "$@" &&
    printf '%s\\n' "$2" | only is_extra | by_folder "rm -f" &&
    printf '%s\\n' "$2" | sort -r | only is_extra_folder | by_folder rmdir
}
renameable() {
  { cat "$d/$1.inodes.list"; echo; stat_below %i %i; echo; (cd "$tree" && stat_below %u:%g %u:%g); echo; printf '%s\\n' "$todo"; } |
    awk '!NF { part++; next }
      part < 3 { fact[part + 0, substr($0, length($1) + 2)] = $1; next }
      split(fact[0, $0], was, ":") && was[1] "" != fact[1, $0] && was[2] ":" was[3] == fact[2, $0]'
}
is_unmounted_file() { target=$1; is_file "$tree/$1" && { [ ! -e "$1" ] || ! may_be_mounted; }; }
put_files() (
  ${stagingIn("$real/$parent")} || exit 0
  for each; do set -- "$@" "./\${each##*/}"; shift; done
  cd "$tree/$parent" && copy "$@" "$staging/" && cd "$staging" && { sync -f . || sync; } && mv -f "$@" ..
  cd /; :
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
    to_restore $1 && ! common "$todo" "$(later_work $1)" >/dev/null && cd "$real" || exit
    note restoring_contents $1
    present=$(paths_in "$now")
    locked=$(common "$(printf '%s\\n' "$todo" | sed 's,/[^/]*$,,' | sort -u | only is_locked)" ".$nl$present")
    open_folders $1 "$locked"
    clear_entries $1 "$(common "$todo" "$present")" && { put_entries $1; :; }; cleared=$?
    close_folders $1 "$locked"
    [ $cleared = 0 ] || exit
    printf '%s\\n' "$todo" | sort -r | while IFS= read -r entry; do
      [ -L "$entry" ] || [ ! -d "$entry" ] || { saved_inode $1 "$entry"; put_rights "$tree/$entry" "$entry" "\${was#*:}"; }
    done
    ! common "$todo" "$(differing "$before" "$(list_folder "$real")")" >/dev/null
  ) 2>/dev/null
}
`;
