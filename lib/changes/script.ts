/**
 * The script that carries out a change on one host.
 *
 * One run backs up, steps, verifies and, on a failure, rolls back. It prints nothing until the end,
 * so it finishes by itself when the caller dies. Each thing that it does goes into `log` first,
 * and a later run goes on from there; `progress.ts` reads the same lines.
 */
import { dirname } from "node:path/posix";
import type { ChangeFile } from "../../schemas/changes.ts";
import { resolve } from "../classify/paths.ts";
import { DIGEST, REPLACE_FILE } from "../remote/files.ts";
import { KEEP_DAYS, stateFunctions } from "../remote/state.ts";
import { TREE } from "../remote/tree.ts";
import { quote } from "../shell/quote.ts";
import type { ChangeLog } from "../store/changes.ts";

/** Why a host is rolled back from this side. */
export type Cause = "asked" | "timebox" | "login";

/** What to do. Each ends by printing the log. */
export type Entry = "forward" | "confirm" | "report" | `withdraw ${Cause}`;

const DEFAULT_TIMEBOX_MS = 600_000;

/** The log, and the end of the output of a command that failed. */
const REPORT = `nl='
'
load() {
  log=$nl; state=
  [ -f "$d/log" ] || return 0
  while read -r line; do remember "$line"; done <"$d/log"
}
remember() { log=$log$1$nl; case $1 in "state "*) state=\${1#* }; esac; }
report() {
  busy=; holder "$d/turn" && [ "\${holder%:*}" != $$ ] && busy=busy
  [ "$log" ] || load
  printf '%s\\n' "$log$busy" output
  [ ! -s "$d/failure" ] || tail -c 2000 "$d/failure"
}
log=
`;

/**
 * `enter` waits until no other run works on this folder; `enter force` stops one that is in its
 * steps. `hold` keeps other changes off the account: each announces itself before it looks for
 * others, so two can never both go on.
 */
const MARKERS = `note() { remember "$*"; echo "$*" >>"$d/log"; }
has() { case $log in *"$nl$*$nl"*) ;; *) return 1; esac; }
enter() {
  private "$d" "$root/held" && [ -w "$d" ] || fail cannot_write "cannot write in $root"
  waited=0
  until take "$d/turn"; do
    if holder "$d/turn"; then
      load
      if [ "$1" ] && [ "$state" = running -o $waited -gt $timebox ]; then stop_tree $holder >/dev/null; fi
    elif [ $waited -gt 3 ] && [ ! -e "$d/turn.$next" ]; then fail cannot_write "cannot write in $root"
    fi
    sleep 1; waited=$((waited + 1))
  done
  load
}
hold() {
  true >"$root/held/$slot" || give_up cannot_write "cannot write in $root"
  for other in "$root"/held/*; do
    other=\${other##*/}
    if [ "\${other%.*}" != "\${slot%.*}" ] && (d=$root/changes/$other; holder "$d/turn" || midway)
    then release; echo "held \${other%.*}"; exit; fi
  done
}
midway() { load; [ "$state" = running -o "$state" = unconfirmed -o "$state" = undoing ]; }
release() { rm -f "$root/held/$slot" "$d/payload"; [ "$state" ] || rm -rf "$d"; }
give_up() { release; fail "$@"; }
finish() { note state $1; release; }
run() { sh -c "$1" </dev/null >"$d/output" 2>&1; }
failed() { note "$@"; mv -f "$d/output" "$d/failure" 2>/dev/null; return 1; }
`;

/**
 * `mark FILE` describes all that a rollback promises to restore: link, mode, owner, content. The
 * log has each file's mark from before the change and, once `sealed`, from after it. A file is
 * written in place only when no copy with its owner can be made or moved there.
 */
const FILES = `mark() {
  mark=
  [ ! -L "$1" ] || mark=$(readlink "$1" | od -An -v -tx1 | tr -d ' \\n')
  link=$mark
  [ -e "$1" ] || return 0
  set -- "$1" $(ls -ldnL "$1")
  mark="$mark:\${2%[.+@]}:$4:$5"
  [ ! -f "$1" ] || { sum=$(digest "$1"); mark=$mark:$sum; [ "$sum" ]; }
}
save() {
  mark "$2" && note before $1 "=$mark" && note link $1 "=$link" &&
  { [ ! -L "$2" ] || readlink "$2" >"$d/$1.link"; } &&
  if [ -f "$2" ]; then cp -p "$2" "$d/$1.file"; elif [ -d "$2" ]; then note folder $1; else [ ! -e "$2" ]; fi ||
    give_up operation_failed "cannot back up $2" "Check that it is a file that this account may read."
}
seal() { mark "$2"; note after $1 "=$mark"; }
put_back() {
  if ! has link $1 "=$link"; then
    [ -d "$2" -a ! -L "$2" ] || rm -f "$2"
    if [ -f "$d/$1.link" ]; then [ -e "$2" ] || ln -s "$(cat "$d/$1.link")" "$2"; return; fi
  fi
  file=$2; [ ! -L "$2" ] || file=$(readlink -f "$2")
  if has folder $1; then mkdir -p "$file"
  elif [ -d "$file" ]; then rmdir "$file"
  elif [ ! -f "$d/$1.file" ]; then rm -f "$file"
  else
    via=$link
    temp=$(mktemp "\${file%/*}/.ssh-cli.XXXXXXXX") && cp -p "$d/$1.file" "$temp" && mark "$temp" &&
      { has before $1 "=$via$mark" || [ ! -e "$file" ]; } && { sync "$temp"; mv -f "$temp" "$file"; } ||
      { rm -f "$temp"; cat "$d/$1.file" >"$file"; }
  fi
}
restore() {
  has restored $1 && return
  mark "$2"
  if ! has before $1 "=$mark"; then
    if has sealed && ! has after $1 "=$mark"; then outcome=conflict; return; fi
    if ! has sealed && has failed cut && [ -f "$2" ]; then cp -p "$2" "$d/$1.displaced"; fi
    [ "$redo" ] || { redo=1; note round $((round += 1)); }
    put_back "$@" 2>/dev/null; mark "$2"
    has before $1 "=$mark" || { outcome=conflict; return; }
  fi
  note restored $1
}
`;

/**
 * A rollback command passes once in each round, and restoring a file begins a new round. One whose
 * start is in the log with no end after it is never run again.
 */
const UNDO = `undo() {
  note state undoing; outcome=rolled_back; redo=; round=0
  while has round $((round + 1)); do round=$((round + 1)); done
  each_file_back restore
  has sealed || { each_file seal; note sealed; }
  rollback_commands
  finish $outcome
  [ $outcome != rolled_back ] || rm -f "$d"/*.file "$d"/*.link
}
undo_with() {
  has undone $round $1 && return
  case \${log##*"\${nl}undo $1"$nl} in "$log" | undone* | undo_failed*) ;; *) outcome=rollback_failed; return; esac
  note undo $1
  if run "$2"; then note undone $round $1; else failed undo_failed $1 $?; outcome=rollback_failed; fi
}
withdraw() {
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
timer() {
  echo armed; exec >/dev/null; budget=$timebox
  fail() { exit 1; }
  while midway; do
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

/** `prune` leaves each log, without which a late resume would take the steps again. */
const FORWARD = `forward() {
  enter
  case $state in
  "") begin; if steps; then note applied; check; else undo; fi ;;
  running) if has applied; then check; else note failed cut; undo; fi ;;
  undoing) undo
  esac
}
begin() {
  hold; prune
  [ $size = 0 ] || { cat >"$d/payload" && [ $(wc -c <"$d/payload") -eq $size ]; } ||
    give_up cannot_write "cannot store the uploads in $root"
  log=$nl; true >"$d/log"
  each_file save
  note state running || { state=; give_up cannot_write "cannot write in $root"; }
  sync "$d" "$d"/* 2>/dev/null
  [ -z "$grace" ] || [ "$(detach "$program\${nl}timer")" = armed ] ||
    { state=; give_up operation_failed "cannot arm the lock-out timer"; }
}
prune() {
  find "$root/changes" -name 'turn.*' -mtime +${
  KEEP_DAYS - 1
} 2>/dev/null | while IFS= read -r old; do
    d=\${old%/*}; load
    case $state in verified | rolled_back | untouched)
      note pruned; rm -f "$d"/[0-9]* "$old" "$d/output" "$d/failure"
    esac
  done
}
step() { note step $1; shift; "$@" || failed failed step $?; }
upload() {
  tail -c +$2 "$d/payload" | (
    fail() { printf '%s\\n' "$2"; exit 1; }
    stage_file "$1" $3; commit_file
  ) >"$d/output" 2>&1
}
check() {
  if run "$verify"; then note passed; else failed failed verify $?; undo; return; fi
  has sealed || { each_file seal; note sealed; }
  if [ "$grace" ]; then note state unconfirmed; else finish verified; fi
}
confirm() { enter; [ "$state" != unconfirmed ] || finish verified; }
`;

/** How long one call may take over a change. */
export function timeboxOf({ timebox_ms }: ChangeFile): number {
  return timebox_ms ?? DEFAULT_TIMEBOX_MS;
}

/** A declared path as a shell word. `~` is the home that the steps see. */
export function fileWord(path: string): string {
  return path.startsWith("~") ? `"$HOME"${quote(path.slice(1))}` : quote(path);
}

/** The folders of the declared files, as shell words. */
export function folderWords({ files = [] }: ChangeFile): string[] {
  return [...new Set(files.map((path) => fileWord(dirname(path))))];
}

/** The declared files, once each, every folder before what it holds. */
export function filesOf({ files = [] }: ChangeFile): string[] {
  return [...new Set(files.map((path) => resolve(path)))].sort();
}

/** The script for one host. `sizes` are those of the uploads, which `forward` reads as its input. */
export function hostScript(
  log: ChangeLog,
  host: string,
  entry: Entry,
  sizes: number[] = [],
): string {
  const { change, hosts, confirm_ms } = log.head;
  // Registered hosts may share an account, so each has a folder of its own.
  const slot = `${log.id}.${hosts.findIndex(({ name }) => name === host)}`;
  const place = `${
    stateFunctions(change.sudo === true)
  }slot=${slot}; d=$root/changes/$slot\n${REPORT}`;
  if (entry === "report") return `${place}report`;

  const files = filesOf(change).map((path, at) => `$1 ${at} ${fileWord(path)}`);
  const rollback = (change.rollback ?? []).map((line, at) => `undo_with ${at + 1} ${quote(line)}`);
  const program = [
    place + TREE + DIGEST + MARKERS + FILES + UNDO,
    `timebox=${Math.ceil(timeboxOf(change) / 1000)}`,
    `grace=${confirm_ms === undefined ? "" : Math.ceil(confirm_ms / 1000)}`,
    shellFunction("each_file", files),
    shellFunction("each_file_back", files.toReversed()),
    shellFunction("rollback_commands", rollback),
  ].join("\n");

  let [offset, uploads] = [0, 0];
  const steps = entry !== "forward" ? [] : change.steps.map((step, at) => {
    if ("exec" in step) return `step ${at + 1} run ${quote(step.exec)} || return`;
    const [start, size] = [offset + 1, sizes[uploads++]];
    offset += size;
    return `step ${at + 1} upload ${fileWord(step.upload.to)} ${start} ${size} || return`;
  });
  return [
    `program=${quote(program)}; eval "$program"`,
    REPLACE_FILE + FORWARD,
    `size=${offset}; verify=${quote(change.verify ?? "")}`,
    shellFunction("steps", steps),
    `${entry}; report`,
  ].join("\n");
}

function shellFunction(name: string, lines: string[]): string {
  return `${name}() {\n${[":", ...lines].join("\n")}\n}`;
}
