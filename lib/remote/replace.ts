/** The one routine that replaces a file on a host, for `file write`, uploads and changes. */
import { PARTIAL_SUFFIX } from "../base/names.ts";
import { cleanUpWith, IGNORE_SIGNALS, stagingIn } from "./script.ts";

/**
 * `locate_file PATH` follows the symlinks at the end of PATH, to `$target` in `$folder`.
 *
 * `describe_file FILE` sets `$links`, `$owner`, `$bytes`, `$mode` as a number, and `$marks`, which
 * holds the `+` of an ACL. It reads `ls`, because no two systems agree on `stat`.
 */
export const INSPECT = `locate_file() {
  case $1 in /*) target=$1 ;; *) target=./\${1#./} ;; esac
  hops=0
  while [ -L "$target" ]; do
    hops=$((hops + 1))
    if [ $hops -gt 40 ] || ! leads_to=$(readlink "$target"); then
      fail invalid_argument "the symlink $1 cannot be followed" "Name the file that it should lead to."
    fi
    case $leads_to in /*) target=$leads_to ;; *) target=\${target%/*}/$leads_to ;; esac
  done
  folder=\${target%/*}/
  [ -f "$target" ] || [ ! -e "$target" ] || fail invalid_argument "$1 is not a regular file"
  [ -d "$folder" ] || fail file_not_found "file not found: \${folder%/}" "Create the folder first."
}
describe_file() {
  listed=$(LS_BLOCK_SIZE=1 LC_ALL=C ls -ldn "$1") || return
  # shellcheck disable=SC2086 # The columns are split on purpose.
  set -- \${listed%%/*}; marks=\${1#?}; links=$2; owner=$3:$4; bytes=$5
  mode=0
  for bit in 256 128 64 32 16 8 4 2 1; do
    case $marks in [rwxst]*) mode=$((mode | bit)) ;; esac
    case $bit$marks in
    64[sS]*) mode=$((mode | 04000)) ;; 8[sS]*) mode=$((mode | 02000)) ;; 1[tT]*) mode=$((mode | 01000)) ;;
    esac
    marks=\${marks#?}
  done
}
`;

/**
 * A container that mounts a file holds its inode, and would never see a renamed one. Mounts are
 * compared by their last name alone, which errs only towards writing in place. So does a host that
 * hides its processes, or has no `/proc`. The kernel writes blanks and backslashes as escapes.
 *
 * Writing out every process's table takes the kernel long. Tables that begin with the same mount,
 * at the same place, are the same, so only one of each is read whole.
 */
const MOUNTS = `list_mounts() {
  mounts=$(head -c 128 /proc/[0-9]*/mountinfo 2>/dev/null | awk '
  function add(path) { sub(/.*\\//, "", path); sub(/\\\\.*/, "", path); if (!named[path]++) printf "/%s ", path }
  /^==> / {
    table = $2; getline; first = $1 " " $5
    if (!(first in seen)) while ((getline <table) > 0) { seen[first]; add($4); add($5) }
    close(table)
  }' 2>/dev/null) || mounts=
}
may_be_mounted() {
  [ -r /proc/1/mountinfo ] || return 0
  [ "\${mounts-}" ] || list_mounts
  name=\${target##*/}
  case $mounts in "" | *"/\${name%%[[:space:]\\\\]*} "*) return 0 ;; esac
  return 1
}
`;

/**
 * Only GNU's `cp` can carry every extended attribute over, or say that it could not. With other
 * tools there is no telling what a rename would lose.
 */
const BY_RENAME = `# shellcheck disable=SC3013 # Every shell has -ef, as POSIX has since 2024.
is_beside() {
  case \${staged%/*} in *${PARTIAL_SUFFIX}) [ "\${staged%/*}/.." -ef "$folder" ] && return; esac
  [ "\${staged%/*}/" -ef "$folder" ]
}
can_rename() { [ "$links" = 1 ] && is_beside && ! may_be_mounted; }
copy_attributes() {
  case $marks in *+*) return 1 ;; esac
  context=; [ "$marks" != . ] || context=,context
  cp --attributes-only --preserve=ownership,xattr,mode$context "$@"
}
rename_over() {
  (
    old=$owner; describe_file "$staged" && [ "$owner $bytes" = "$old $new_bytes" ] &&
      correct_rights "$staged" && exec mv -f "$staged" "$target"
  )
}
correct_rights() {
  { [ $mode = "$new_mode" ] || chmod "$(printf %o "$new_mode")" "$1"; } &&
    { [ -z "$capabilities" ] || setcap "$capabilities" "$1"; }
}
set_rights() (describe_file "$1" && correct_rights "$1")
`;

/**
 * The file is cut to length only after the copy, so putting the old content back needs no free
 * space. A write clears setuid and capabilities, so it starts only if they can be set again. A
 * running program cannot be opened for writing, which leaves only the rename.
 */
const IN_PLACE = `overwrite() {
  cat "$1" 1<>"$target" || return
  [ $(($(wc -c <"$target"))) -le "$2" ] || dd if=/dev/null of="$target" bs=1 seek="$2" 2>/dev/null
}
can_restore_rights() {
  [ $((mode & 06000))"$capabilities" = 0 ] || [ "$(id -u)" = 0 ] || {
    [ -z "$capabilities" ] && [ "$(id -u)" = "\${owner%:*}" ] &&
      { [ $((mode & 02000)) = 0 ] || id -G | tr ' ' '\\n' | grep -qx "\${owner#*:}"; }
  }
}
write_in_place() {
  can_restore_rights ||
    fail permission_denied "writing $1 would clear its setuid or setgid bit, or its capabilities" "Use sudo."
  [ -r "$target" ] || fail permission_denied "may not read $1, to save its old content" "Use sudo."
  ${IGNORE_SIGNALS}
  if ! saved=$(make_temp .ssh-cli.old) || ! cat "$target" >"$saved"; then
    rm -f "$saved"
    fail cannot_write "cannot save the old content of $1" "Free some space. The old file is whole."
  fi
  touch -r "$target" "$saved"; sync "$saved" 2>/dev/null
  [ -w "$target" ] || chmod u+w "$target"
  if ! true 2>/dev/null 3<>"$target"; then
    rm -f "$saved"
    [ -x "$target" ] && [ -w "$target" ] && [ "$marks" != + ] && can_rename &&
      chown "$owner" "$staged" && rename_over && return
    new_mode=$mode; set_rights "$target"
    fail permission_denied "may not write $1" "Use sudo, or stop the program if it is running."
  elif overwrite "$staged" "$new_bytes"; then
    { touch -r "$staged" "$target"; sync "$target"; } 2>/dev/null; rm -f "$saved" "$staged"
    set_rights "$target" 2>/dev/null || [ $((mode & 06000))"$capabilities" = 0 ] ||
      fail operation_failed "$1 is written, but lost its setuid bit or its capabilities" "Set them again."
  else
    rm -f "$staged"; new_mode=$mode
    overwrite "$saved" "$bytes" || cmp -s "$saved" "$target" ||
      fail outcome_unknown "$1 is half written" "Copy its old content back from $saved."
    touch -r "$saved" "$target"; set_rights "$target"; rm -f "$saved"
    fail cannot_write "cannot write all of $1" "Check the free space. The old file is whole."
  fi
}
make_temp() {
  ${IGNORE_SIGNALS} # Callers are in a subshell, and must learn the name of what it made.
  mktemp "$folder$1.XXXXXXXX" 2>/dev/null || { [ -e "$target" ] && mktemp "\${TMPDIR:-/tmp}/$1.XXXXXXXX"; }
}
`;

/**
 * Shell functions that need `fail`.
 *
 * `replace_file STAGED PATH [MODE [SIZE]]` gives PATH the content and the time of the file STAGED, and
 * removes STAGED. It renames where that loses nothing. Otherwise it saves the old content, writes
 * in place, and puts the old content back if that fails. A replaced file keeps its other names,
 * owner, mode, ACL and extended attributes. An octal MODE is applied as far as it gives nobody new
 * read or write access. It runs in a subshell: after a `fail` it returns 1, and STAGED is the
 * caller's to remove. Before many files, call `list_mounts` once.
 *
 * `stage_file PATH SIZE` reads SIZE bytes of input into `$temp`, and sets `$target` and `$folder`.
 * `commit_file [MODE]` then replaces the file, or ends the script. A script that ends between the
 * two leaves nothing behind; they use the EXIT trap for that.
 */
export const REPLACE_FILE = `${INSPECT}${MOUNTS}${BY_RENAME}${IN_PLACE}replace_file() (
  case $1 in /*) staged=$1 ;; *) staged=./$1 ;; esac
  locate_file "$2"
  if [ ! -e "$target" ]; then
    { [ -z "\${3-}" ] || chmod "$3" "$staged"; } && mv -f "$staged" "$target" && exit
    fail cannot_write "cannot create $2" "Check the folder's owner and mode, and the free space."
  fi
  bytes=\${4-}
  { [ "$bytes" ] || describe_file "$staged"; } && new_bytes=$bytes && describe_file "$target" ||
    fail operation_failed "cannot inspect $2"
  new_mode=$mode
  [ -z "\${3-}" ] || new_mode=$((mode & 07000 | 0$3 & (mode & 0777 | (mode & 0444) >> 2)))
  PATH=$PATH:/usr/sbin:/sbin; capabilities=
  if [ $((mode & 0111)) != 0 ]; then
    capabilities=$(getcap "$target" 2>/dev/null); capabilities=\${capabilities#"$target" }; capabilities=\${capabilities#= }
  fi
  { can_rename && { [ -w "$staged" ] || chmod 600 "$staged"; } && copy_attributes "$target" "$staged" && rename_over; } 2>/dev/null && exit
  write_in_place "$2"
)
stage_file() {
  locate_file "$1"
  if [ -e "$target" ]; then [ -w "$target" ]; else [ -w "$folder" ]; fi ||
    fail permission_denied "may not write $1" "Use sudo, or check its owner and mode."
  temp=; temp_bytes=$2; ${cleanUpWith('[ -z "$temp" ] || rm -f "$temp"')}
  temp=$(make_temp .ssh-cli) || fail cannot_write "cannot write in $folder"
  # A new file gets the rights that the umask or the folder's default ACL gives.
  [ -e "$target" ] || (rm -f "$temp"; set -C; true >"$temp") || fail cannot_write "cannot write in $folder"
  { [ "$2" = 0 ] || head -c "$2" >"$temp"; } && [ $(($(wc -c <"$temp"))) = "$2" ] ||
    fail cannot_write "cannot write all of $1" "Check the free space. The old file is whole."
  sync "$temp" 2>/dev/null || :
}
commit_file() { replace_file "$temp" "$target" "\${1-}" "$temp_bytes" || exit; temp=; }
`;

/**
 * `switch_link TARGET PATH` makes PATH a symlink with one rename, so that it never leads nowhere.
 * `mv` would follow an old link to a folder, so the new one is moved into its parent by name.
 */
export const SWITCH_LINK = `switch_link() (
  ${stagingIn("${2%/*}")} || exit
  ln -s -- "$1" "$staging/\${2##*/}" && mv -f "$staging/\${2##*/}" "\${2%/*}/"
)
`;
