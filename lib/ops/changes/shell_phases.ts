/** The shell functions that take a host through a change, and keep its log. */
import { LOG } from "../../remote/log.ts";
import { BLOCKING_ENTRIES } from "../../remote/restore_folders.ts";
import { KEEP_DAYS } from "../../remote/state.ts";

/** How long a host that has paused waits for the caller, unless the timebox is shorter. */
const PAUSE_SECONDS = 120;
/** How many of the entries that block a rollback are named. */
export const MAX_IN_THE_WAY = 20;

/**
 * `report` prints where displaced files are, what blocked a rollback, the log, and the end of the
 * output of a command that failed. A log serves only the plan that began it, so that a forged record
 * can neither run other commands as a rollback nor aim a backup at another file.
 */
export const REPORT =
  `${LOG}own_log() { [ "$state" = "" ] || [ "$state" = untouched ] || has plan $plan || { echo foreign; exit; }; }
report() {
  busy=; holder "$d/turn" && [ "\${holder%:*}" != $$ ] && busy=busy
  [ "$log" ] || load
  own_log
  for kept in "$d"/*.displaced*; do [ ! -e "$kept" ] || printf 'displaced %s\\n' "$kept"; done
  [ ! -s "$d/blocking.list" ] || cat "$d/blocking.list"
  printf '%s\\n' "$log$busy" output
  [ ! -s "$d/failure" ] || cat "$d/failure"
}
`;

/**
 * `enter` waits until no other run works on this folder; `enter force` stops one that is in its
 * steps. `hold` keeps other changes off the account: each announces itself before it looks for
 * others, so two can never both go on.
 */
export const MARKERS = `enter() {
  private "$d" "$root/held" && [ -w "$d" ] || fail cannot_write "cannot write in $root"
  waited=0
  until take "$d/turn"; do
    if holder "$d/turn"; then
      load
      if [ "$1" ] && has plan $plan && { [ "$state" = running ] || [ $waited -gt $timebox ]; }; then stop_tree $holder >/dev/null; fi
    elif [ ! -e "$d/turn.$next" ]; then
      [ $waited -le 3 ] || fail cannot_write "cannot write in $root" "Free some space on the host."
      rm -f "$d/spare"
    fi
    sleep 1; waited=$((waited + 1))
  done
  load
  own_log
}
hold() {
  true >"$root/held/$slot" || give_up cannot_write "cannot write in $root"
  for other in "$root"/held/*; do
    other=\${other##*/}
    if [ "\${other%.*}" != "\${slot%.*}" ] && (d=$root/changes/$other; holder "$d/turn" || in_progress)
    then release; echo "held \${other%.*}"; exit; fi
  done
}
in_progress() { load; [ "$state" = running ] || [ "$state" = unconfirmed ] || [ "$state" = undoing ]; }
release() { rm -f "$root/held/$slot" "$d/payload"; [ "$state" ] || { discard_backups; rm -rf "$d"; }; }
give_up() { release; fail "$@"; }
cannot_save() { give_up "$@"; }
finish() { note state $1; release; }
runs=0
run() { runs=$((runs + 1)); supervise "$d/output.$$.$runs" "$@"; }
failed() { note "$@" "$code"; { printf %s "$output" >"$d/failure"; } 2>/dev/null; return 1; }
`;

/**
 * A rollback command passes once in each round, and restoring a file begins a new round. One whose
 * start is in the log with no end after it is never run again. A folder is removed after its files
 * and made before them, hence the two passes. A full disk that stops a rollback may stop its seal
 * too, which must not bar the next one. Names stay out of the log, as `echo` may read a backslash
 * in one as a line break.
 */
export const UNDO =
  `${BLOCKING_ENTRIES}before_restore() { [ "$redo" ] || { redo=1; round=$((round + 1)); note round $round; }; }
restore_or_report() { restore "$@" || outcome=conflict; }
name_blocking() { has restored $1 || blocking_entries "$@" | sed -n "1,${MAX_IN_THE_WAY}s/^/blocking $1 /p"; }
undo() {
  rm -f "$d/spare"; note state undoing; outcome=rolled_back; redo=; round=0
  keep_displaced=; has sealed || ! has failed cut || keep_displaced=1
  while has round $((round + 1)); do round=$((round + 1)); done
  each_file_back restore_or_report
  [ $outcome = rolled_back ] || { outcome=rolled_back; each_file restore_or_report; }
  [ $outcome = rolled_back ] || (each_file name_blocking >"$d/blocking.list") 2>/dev/null
  has sealed || { each_file seal; each_file note_unlisted; note sealed; }
  seconds=$timebox; rollback_commands
  finish $outcome
  [ $outcome != rolled_back ] || discard_backups
}
undo_with() {
  has undone $round $1 && return
  case \${log##*"\${nl}undo $1"$nl} in "$log" | undone* | undo_failed*) ;; *) outcome=rollback_failed; return; esac
  number=$1; shift; note undo $number
  if run "$@"; then note undone $round $number; else failed undo_failed $number; outcome=rollback_failed; fi
}
roll_back() {
  enter force
  case $state in
  "") finish untouched ;;
  untouched | rolled_back) ;;
  *) has pruned && return
    hold
    if [ $1 != asked ]; then note failed $1; elif [ $state = running ] && ! has sealed; then note failed cut; fi
    undo
  esac
}
is_paused() { case $log in *"\${nl}paused $1$nl") ;; *) return 1; esac; }
await_caller() {
  echo armed; exec >/dev/null; left=$((timebox < ${PAUSE_SECONDS} ? timebox : ${PAUSE_SECONDS}))
  fail() { exit 1; }
  while load; is_paused $1; do
    if [ $((left -= 1)) -lt 0 ]; then enter; ! is_paused $1 || { note failed abandoned; undo; }; return; fi
    sleep 1
  done
}
timer() {
  echo armed; exec >/dev/null; budget=$timebox
  fail() { exit 1; }
  while in_progress; do
    if [ $budget -gt 0 ] && holder "$d/turn"; then budget=$((budget - 1))
    elif [ $((grace -= 1)) -lt 0 ]; then
      enter force
      case $state in running | unconfirmed) note failed timer; undo ;; undoing) undo; esac
      return
    fi
    sleep 1
  done
}
`;

/**
 * `spare` holds room for the log of a rollback on a disk that has filled up. `prune` leaves each
 * log, without which a late resume would take the steps again, and the displaced files, of which
 * there may be no other copy.
 */
export const FORWARD = `forward() {
  sealed_here=; enter
  case $state in
  "") [ $first != 1 ] || { begin; go; } ;;
  running)
    if has applied; then check
    elif is_paused $first; then if receive; then go; else note failed paused; undo; fi
    elif paused_at=\${log##*paused }; ! is_paused "\${paused_at%"$nl"}"; then note failed cut; undo
    fi ;;
  undoing) undo
  esac
}
go() { paused=; if steps; then note applied; check; elif [ ! "$paused" ]; then undo; fi; }
pause() {
  ! has paused $1 && note paused $1 && [ "$(detach "$program\${nl}await_caller $1")" = armed ] &&
    paused=1 || note failed paused
  return 1
}
receive() {
  if [ $size = 0 ]; then true >"$d/payload"; return; fi
  cat >"$d/payload" && [ $(($(wc -c <"$d/payload"))) -eq $size ]
}
begin() {
  hold; prune
  receive || give_up cannot_write "cannot store the uploads in $root"
  log=$nl; true >"$d/log"; note plan $plan
  limit_backups; each_file save
  head -c 32768 /dev/zero >"$d/spare"
  note state running || { state=; give_up cannot_write "cannot write in $root"; }
  sync "$d" "$d/log" "$d/spare" "$d"/[0-9]* 2>/dev/null
  [ -z "$grace" ] || [ "$(detach "$program\${nl}timer")" = armed ] ||
    { state=; give_up operation_failed "cannot arm the lock-out timer"; }
}
prune() {
  find "$root/changes" -maxdepth 2 -name 'turn.*' -mtime +${
  KEEP_DAYS - 1
} 2>/dev/null | while IFS= read -r old; do
    d=\${old%/*}; load
    case $state in verified | rolled_back | untouched)
      note pruned; discard_backups; set --
      for kept in "$d"/[0-9]*; do case \${kept##*/} in *.displaced*) ;; *) set -- "$@" "$kept"; esac; done
      rm -rf "$@" "$old" "$d/spare" "$d"/output* "$d/failure" "$d/differing"
    esac
  done
}
step() { note step $1; shift; "$@" || failed failed step; }
check() {
  if run_verify; then note passed; else failed failed verify; undo; return; fi
  has sealed || { each_file seal; note sealed; sealed_here=1; }
  if [ "$grace" ]; then note state unconfirmed; else finish verified; fi
}
confirm() { enter; [ "$state" != unconfirmed ] || finish verified; }
`;
