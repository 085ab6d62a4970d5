/** Shell functions that back up paths on a host, and restore them. */
import { HARD_LINKS, RESTORE_ATTRIBUTES, SAVE_ATTRIBUTES } from "./backup_inodes.ts";
import { SAVE_CONTENTS } from "./backup_folders.ts";
import { DIGEST } from "./files.ts";
import { INSPECT, REPLACE_FILE, SWITCH_LINK } from "./replace.ts";
import { RESTORE_CONTENTS } from "./restore_folders.ts";
import { cleanUpWith } from "./script.ts";

/**
 * `mark PATH` describes all that a restore promises: link, mode, owner, content. The log has each
 * path's mark from before the work and, once `sealed`, from after it. A file of more than
 * `$hash_limit` bytes, if that is set, is known by its size and time.
 *
 * `copy` keeps ACLs, labels and capabilities where `cp` can.
 */
const MARK = `mark() {
  mark=; inode=; names=1; has_acl=
  [ ! -L "$1" ] || mark=$(readlink "$1" | od -An -v -tx1 | tr -d ' \\n')
  link=$mark
  [ -e "$1" ] && ! is_bare_link "$@" || return 0
  # shellcheck disable=SC2046 # The columns are split on purpose.
  set -- "$1" $(ls -ldinL "$1")
  mark="$mark:\${3%[.+@]}:$5:$6"; inode=$2; names=$4
  case $3 in *+) has_acl=1; esac
  [ -f "$1" ] || return 0
  if [ "$7" -gt "\${hash_limit:-$7}" ]; then sum=$7-$(date -r "$1" +%s%N); else hash_file "$1"; fi
  mark=$mark:$sum; [ "$sum" ]
}
is_bare_link() { [ "\${2-}" = link ] && [ -L "$1" ]; }
copy() { cp -PR --preserve=all "$@" 2>/dev/null || cp -pPR "$@"; }
`;

/** A file in a folder that is closed to us would pass for one that does not exist. */
const SAVE = `save() {
  above=\${2%/*}; until [ -e "$above/" ]; do above=\${above%/*}; done
  [ -x "$above/" ] && { [ -d "$2" ] || [ -w "$2" ] || [ -w "$above/" ]; } || [ "$(id -u)" = 0 ] ||
    cannot_save permission_denied "this account could not restore $2" "Use sudo, or fix the permissions."
  mark "$2" "$3" && note before $1 "=$mark" && note link $1 "=$link" && note inode $1 "=$inode\${inode:+:$mark}" &&
  { [ "$names" = 1 ] || [ ! -f "$2" ] || note shared $1; } &&
  { [ ! -L "$2" ] || { readlink "$2" >"$d/$1.link" && describe_file "$2" && echo "$owner" >"$d/$1.owner"; }; } &&
  if is_bare_link "$2" "$3"; then note contents $1 none
  elif [ -f "$2" ]; then (locate_file "$2"; copy "$target" "$d/$1.file") && note contents $1 none
  elif [ -d "$2" ]; then
    describe_file "$2/" && printf '%o %s\\n' "$mode" "$owner" >"$d/$1.folder" && { [ "$3" ] || save_contents $1 "$2"; }
  else [ ! -e "$2" ] && note contents $1 none
  fi && save_attributes $1 "$2" || cannot_save operation_failed "cannot back up $2" "Check that this account may read all of it."
}
seal() { mark "$2" "$3"; note after $1 "=$mark"; seal_contents $1 "$2"; seal_attributes $1 "$2"; each_linked seal $1; }
discard_backups() { set -- "$d"/*.tree; [ ! -e "$1" ] || chmod -R u+rwX "$@" 2>/dev/null; rm -rf "$d"/*.file "$d"/*.link "$d"/*.owner "$d"/*.folder "$d"/*.tree "$d"/*.list; }
`;

/**
 * `put_file BACKUP FILE INODE UID:GID` is told the owner, which a backup that was not made by root may
 * lack. A file that is still the inode that was saved, or that is mounted,
 * goes through `replace_file`, which keeps its other names and its attributes. Another file that
 * took its place is renamed over, so that the backup's attributes come back. Without room for a
 * copy, only a file that does not have to grow is written.
 */
const PUT_FILE = `put_rights() {
  describe_file "$1" && set -- "$2" "$3" "$mode" && describe_file "$1" || return
  [ "$owner $mode" = "$2 $3" ] || { chown "$2" "$1"; chmod "$(printf 0%04o "$3")" "$1"; }
}
put_file() (
  fail() { exit 1; }
  locate_file "$2"; temp=; ${cleanUpWith('[ ! -e "$temp" ] || rm -f "$temp"')}
  if ! { temp=$(make_temp .ssh-cli) && copy "$1" "$temp"; }; then
    rm -f "$temp"; describe_file "$target" && room=$bytes && describe_file "$1" && [ "$bytes" -le "$room" ] &&
      overwrite "$1" "$bytes" && { touch -r "$1" "$target"; put_rights "$1" "$target" "$4"; }
    exit
  fi
  sync "$temp"
  [ -e "$target" ] || { mv -f "$temp" "$target"; exit; }
  mark "$target"; present=$sum
  [ "$inode" = "$3" ] || ! describe_file "$temp" || [ "$owner" != "$4" ] || may_be_mounted || ! mv -f "$temp" "$target" || exit 0
  put_rights "$1" "$target" "$4"
  { hash_file "$1" && [ "$sum" = "$present" ]; } || replace_file "$temp" "$target"
)
`;

/**
 * A folder that is new is emptied before it is removed, and one that is gone is filled once made.
 *
 * Owner, mode and content go back one by one, and a restore may be killed in between. So a path
 * `has_no_later_work` while each of them is as it was either before the work or after it. Once
 * a restore has begun, it may also be missing, or be a folder that is yet to get its rights.
 */
const RESTORE = `is_back() { mark "$2" "$3"; has before $1 "=$mark"; }
has_no_later_work() { has after $1 "=$mark" || is_half_back $1 || is_half_made $1; }
is_half_made() {
  has restoring $1 || return
  fact after $1
  case $mark in "") ;; :d*) [ -f "$d/$1.folder" ] && [ "$fact" = "\${fact#:d}" ] ;; *) return 1; esac
}
is_half_back() (
  fact before $1; old=$fact:; fact after $1; new=$fact:; now=$mark:
  [ "$inode" ] && [ "\${old%%:*}" = "\${new%%:*}" ] || exit
  for _ in link mode user group content; do
    case \${now%%:*} in "\${old%%:*}" | "\${new%%:*}") ;; *) exit 1; esac
    old=\${old#*:}; new=\${new#*:}; now=\${now#*:}
  done
)
put_back() {
  if ! has link $1 "=$link"; then
    [ ! -L "$2" ] || [ ! -f "$d/$1.link" ] || ! switch_link "$(cat "$d/$1.link")" "$2" || return 0
    [ -d "$2" ] && [ ! -L "$2" ] || rm -f "$2"
    if [ -f "$d/$1.link" ]; then [ ! -d "$2" ] || rmdir "$2"; [ -e "$2" ] || ln -s "$(cat "$d/$1.link")" "$2"; return; fi
  fi
  file=$2; [ ! -L "$2" ] || file=$(readlink -f "$2")
  if [ -f "$d/$1.folder" ]; then
    [ -d "$file" ] || { rm -f "$file"; mkdir "$file"; }
    read -r mode owner <"$d/$1.folder" && { chown "$owner" "$file"; chmod "00$mode" "$file"; }
  elif [ -d "$file" ] && ! rmdir "$file"; then return
  elif [ -f "$d/$1.file" ]; then
    fact inode $1; ids=\${fact#*:*:*:}
    put_file "$d/$1.file" "$file" "\${fact%%:*}" "\${ids%:*}"
  elif has inode $1 =; then rm -f "$file"
  fi
}
restore() {
  has restored $1 && return
  close_left_open "$@"
  is_back "$@"; was_back=$?
  attributes_to_restore $1 "$2" || return
  if [ $was_back != 0 ]; then
    ! has sealed || has_no_later_work $1 || return
    if [ "$keep_displaced" ] && [ -f "$2" ] && [ ! -e "$d/$1.displaced" ]; then cp -p "$2" "$d/$1.displaced"; fi
    before_restore
    if has contents $1 none; then restore_contents "$@" || return; fi
    note restoring $1
    put_back "$@" 2>/dev/null
    is_back "$@" || return
  fi
  if has restoring $1 && [ -f "$d/$1.owner" ] && [ -L "$2" ]; then chown -h "$(cat "$d/$1.owner")" "$2" 2>/dev/null; fi
  if [ -f "$d/$1.folder" ]; then restore_contents "$@" || return; fi
  restore_attributes $1 "$2" || return
  rejoin_links $1 "$2" 2>/dev/null
  each_linked restore_linked $1 || return
  note restored $1; :
}
`;

/**
 * Backups of files, symlinks, whole folders and absent paths, with owner, mode, ACL and hard links. They are kept in
 * the private folder `$d`, whose `LOG` must be loaded. Each function takes a number that the caller
 * gives the path, and the path, which is absolute.
 *
 * - `save N PATH [shallow|link]` backs it up; with `shallow`, a folder without what it holds, and
 *   with `link`, which `seal` and `restore` must get too, a symlink without what it leads to. If it
 *   cannot, it calls `cannot_save CODE MESSAGE SUGGESTION`, which by default is `fail`.
 * - `seal N PATH` records what the work made of it. Once all are sealed, `note sealed`.
 * - `discard_backups` frees the space, and leaves the log and what was displaced.
 *
 * Includes {@linkcode DIGEST}.
 */
export const SAVE_PATHS = `${DIGEST}${INSPECT}${MARK}${SAVE}${SAVE_CONTENTS}${SAVE_ATTRIBUTES}
cannot_save() { fail "$@"; }
hash_limit=
`;

/**
 * `restore N PATH` puts a saved path back, and fails if it cannot or if that would overwrite what
 * changed after the seal. It can be repeated. It calls `before_restore` before it changes anything,
 * and with `$keep_displaced` set it keeps a file that it replaces as `N.displaced`.
 *
 * Needs {@linkcode SAVE_PATHS}, and includes {@linkcode REPLACE_FILE}.
 */
export const RESTORE_PATHS =
  `${REPLACE_FILE}${SWITCH_LINK}${PUT_FILE}${RESTORE_CONTENTS}${RESTORE_ATTRIBUTES}${HARD_LINKS}${RESTORE}
before_restore() { :; }
keep_displaced=; shared_folders=
`;

/** All the functions that save paths and restore them. */
export const BACKUP = SAVE_PATHS + RESTORE_PATHS;
