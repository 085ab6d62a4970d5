/** Shell functions that compare a call's backup with what is there now. */
import { MAX_DIFFED_BYTES } from "../base/diff.ts";

/** How many changed paths a host names, and of how many it sends the content. */
export const MAX_LISTED = 50;
const MAX_SHOWN = 20;

/** `tell WORD…` begins a record of the answer. What is printed next is that record's body. */
export const TELL = `tell() { printf '\\n%s %s\\n' "$tag" "$*"; }
`;

/**
 * `report_changes` seals the backup, keeps only what differs from now, and tells of that: a
 * `change`, followed by its `old` and `new` content, the `owners` that a restore must give
 * back with the `account` that would have to, the old and new `modes` of a folder's entries, and
 * the list of paths that is `kept`.
 */
export const REPORT_CHANGES = `kind_of() {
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
tell_owners() {
  tell_account; tell owners
  printf '%s\\n' "$before" "$after" "$after" | sed -n 's/^[0-9a-fA-F]*://p' | sort | uniq -u | cut -d' ' -f1 | sort -u
}
tell_modes() {
  tell modes "$real"
  printf '%s\\n' "$before" "$after" | awk 'NR == FNR { if (NR <= ${MAX_LISTED}) listed[$0]; next }
    $1 ~ /:/ && (name = substr($0, length($1) + 2)) in listed {
      if (name in was) print was[name], $0; else was[name] = $1
    }' "$d/differing" -
}
report_contents() {
  before=; after=
  has contents $1 none || before=$(cat "$d/$1.before.list")
  has gone $1 || after=$(cat "$d/$1.after.list") || tell gap "cannot list $real"
  [ "$before" != "$after" ] || { [ ! -d "$d/$1.tree" ] || note same $1; return; }
  note changed $1
  case $after in "unlisted ."*) tell gap "a name in $real has a control character"; esac
  [ -z "$before" ] || tell_owners
  differing "$before" "$after" >"$d/differing"
  [ -z "$before" ] || tell_modes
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
