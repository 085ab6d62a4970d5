/** The part of a backup that no mark shows: ACLs, capabilities and hard links. */
import { stagingIn } from "./script.ts";

/** How long one restore may look for the other names of its files. */
const SEARCH_SECONDS = 10;

/**
 * `list_attributes N PATH` follows a `mark`, and prints `FACT ./ENTRY` for each ACL at or below the
 * path, and for the capabilities of a named program. Entries keep the escapes of `getfacl`. A host
 * that lacks the programs to read these has none to change them with either.
 */
export const SAVE_ATTRIBUTES = String.raw`acl_lines() {
  awk '/^# file: / { name = substr($0, 9) } /^#/ { next }
    NF { acl = acl "," $1; next } { print "acl=" substr(acl, 2), at ? at : name; acl = "" }' at="$1"
}
list_attributes() (
  [ "$inode" ] || exit 0
  [ ! "$has_acl" ] || getfacl -pn "$2" | acl_lines .
  if [ -d "$d/$1.tree" ]; then
    command -v getfacl >/dev/null && load_scope $1 && cd "$2" && below ! -type l -exec getfacl -spn {} + | acl_lines ""
  elif [ -f "$2" ] && [ -x "$2" ]; then
    PATH=$PATH:/usr/sbin:/sbin
    getcap "$(readlink -f "$2")" | sed 's/.* \([^ ]*[=+][eip]*\)$/cap=\1 ./'
  fi; :
) 2>/dev/null
note_attributes() {
  note $1 $2
  [ "$has_acl" ] || [ -x "$3" ] || return 0
  list_attributes $2 "$3" >"$d/$2.$1.list"
}
save_attributes() { note_attributes attributes "$@"; }
seal_attributes() { ! has attributes $1 || note_attributes attributes_after "$@"; }
`;

/**
 * `attributes_to_restore` sets `$stale` to the entries whose attributes the work changed, and fails
 * if they have changed again since. `restore_attributes` follows once content and mode are back.
 */
export const RESTORE_ATTRIBUTES = String
  .raw`noted() { [ ! -s "$d/$2.$1.list" ] || cat "$d/$2.$1.list"; }
attributes_to_restore() {
  stale=
  has attributes $1 && ! has inode $1 = || return 0
  if has sealed; then [ -s "$d/$1.attributes.list" ] || [ -s "$d/$1.attributes_after.list" ] || return 0; fi
  stale=$(
    export LC_ALL=C; before=$(noted attributes $1); now=$(list_attributes "$@"); after=$now
    ! has sealed || after=$(noted attributes_after $1)
    todo=$(common "$(differing "$before" "$after")" "$(differing "$before" "$now")")
    printf %s "$todo"; ! common "$todo" "$(differing "$after" "$now")" >/dev/null
  )
}
put_attributes() {
  file=$(readlink -f "$2$(printf %b "${"${3#.}"}")"); [ -e "$file" ] || return 0
  wanted=$(entry=$3 awk 'substr($0, length($1) + 2) == ENVIRON["entry"] { print $1 }' "$d/$1.attributes.list")
  acl=$(echo "$wanted" | sed -n 's/^acl=//p'); caps=$(echo "$wanted" | sed -n 's/^cap=//p')
  describe_file "$file"; case $marks in *+) setfacl -b "$file"; chmod "$(printf 0%04o $mode)" "$file"; esac
  [ ! "$acl" ] || setfacl --set "$acl" "$file"
  if [ "$caps" ]; then setcap "$caps" "$file"; elif [ "$3" = . ]; then setcap -r "$file"; fi
}
restore_attributes() {
  [ "$stale" ] || return 0
  before_restore
  (
    export LC_ALL=C; PATH=$PATH:/usr/sbin:/sbin
    printf '%s\n' "$stale" | while IFS= read -r entry; do put_attributes $1 "$2" "$entry"; done
    mark "$2"; ! common "$stale" "$(differing "$(noted attributes $1)" "$(list_attributes "$@")")" >/dev/null
  ) 2>/dev/null
}
`;

/**
 * `sed -i` and its like put a new file in the place of one that has other names, so it comes back
 * as a copy. `rejoin_links N PATH` makes such a copy a name of the old file again, if that still has
 * the same content, owner and mode. Keeping a link in the backup would show in the file's count of
 * links, so the old file is searched for by its inode, in ever wider folders.
 */
export const HARD_LINKS = String.raw`join_to() (
  mark "$2"; other=$mark; mark "$1"; [ "$mark" = "$other" ] || exit
  ${stagingIn("${1%/*}")} || exit
  ln "$2" "$staging/file" && mv -f "$staging/file" "$1"
)
rejoin() {
  [ -f "$d/search.list" ] || echo $(($(date +%s) + ${SEARCH_SECONDS})) >"$d/search.list"
  read -r search_ends <"$d/search.list"; around=${"${1%/*}"}
  while left=$((search_ends - $(date +%s))) && [ $left -gt 0 ]; do
    limit=; ! command -v timeout >/dev/null || limit="timeout $left"
    found=$($limit find "$around/" -xdev -type f -inum "$2" -print -quit)
    [ ! "$found" ] || { join_to "$1" "$found"; return; }
    [ "$around" ] && [ "$(stat -c %d "$around" "$around/.." | uniq | wc -l)" -le 1 ] || break
    around=${"${around%/*}"}
  done
  return 1
}
rejoin_links() (
  if has shared $1; then
    fact inode $1; was=${"${fact%%:*}"}; mark "$2"
    [ "$inode" = "$was" ] || rejoin "$(readlink -f "$2")" "$was"
  elif [ -s "$d/$1.shared.list" ] && has_contents "$@" && cd "$real"; then
    now=$nl$(stat_below %i %i)$nl; last=
    sort -n "$d/$1.shared.list" | while IFS= read -r line; do
      was=${"${line%% *}"}; file=$real/${"${line#* ./}"}
      case $now in *"$nl$line$nl"*) ;; *)
        is_file "$file" || continue
        if [ "$was" = "$last" ]; then join_to "$file" "$last_file"; else rejoin "$file" "$was"; fi
      esac
      last=$was; last_file=$file
    done
  fi </dev/null
)
`;
