/** How a script travels to a host, and how one of ours reports a fault. */
import { type ErrorCode, EXIT_CODES } from "../../schemas/error_codes.ts";
import { concat, utf8 } from "../base/bytes.ts";
import { Fault } from "../base/fault.ts";
import { quote } from "../base/quote.ts";

/** A word that no script, data or start-up file can hold by chance. */
export function newMarker(): string {
  return `ssh-cli-${crypto.getRandomValues(new Uint8Array(12)).toHex()}`;
}

/** A part of a script's output: its first line, and what follows that. */
export interface Section {
  head: string;
  body: Uint8Array;
}

/** What is before, between and after the places where a script printed `separator`. */
export function sectionsOf(output: Uint8Array, separator: string): Section[] {
  let start = 0;
  // One character for each byte, so that an index in the text is an index in the bytes.
  return new TextDecoder("latin1").decode(output).split(separator).map((text) => {
    const bytes = output.subarray(start, start + text.length);
    start += text.length + separator.length;
    const [{ length }] = text.split("\n", 1);
    return {
      head: new TextDecoder().decode(bytes.subarray(0, length)),
      body: bytes.subarray(length + 1),
    };
  });
}

/**
 * Goes in front of a command line, in any login shell. It prints `MARKER:ready` once the start-up
 * files are done, and skips input up to a line that is the marker. Then it prints `MARKER:started`,
 * and the command has the rest of the input. The quotes keep a trace of it from looking like either.
 */
export function inputGuard(marker: string): string {
  const wait = `while read -r l; do [ "$l" != ${marker} ] || exec echo ${marker}:"started"; done`;
  return `sh -c 'echo ${marker}:"ready"; ${wait}; exit 1' || exit 1; `;
}

/** Like {@linkcode inputGuard}, for a command that itself skips input that is not meant for it. */
export function noGuard(marker: string): string {
  return `echo ${marker}:"ready"; echo ${marker}:"started"; `;
}

/** A POSIX command, and the input that it needs. */
export interface Packed {
  command: string;
  stdin: Uint8Array;
}

/** The shell's `read` takes one byte at a time, so `dd` first takes a long line's whole blocks. */
const BLOCK_BYTES = 256;

/**
 * Runs each {@linkcode nextScript} of its input, which keeps a script of any length out of process
 * lists and sudo's log. Only a whole line that follows the marker is run, so data is never taken
 * for it, and nothing past that line is read.
 */
export function awaitingScripts(marker: string): string {
  return `while read -r _ssh_cli _blocks; do
  [ "$_ssh_cli" = ${marker} ] || continue
  _ssh_cli=; [ "$_blocks" -lt 8 ] || _ssh_cli=$(dd bs=${BLOCK_BYTES} count="$_blocks" 2>/dev/null)
  IFS= read -r _rest || break
  [ -z "\${_paused_in-}" ] || cd "$_paused_in" 2>/dev/null
  eval "$(printf %b "$_ssh_cli$_rest")"
done
echo "ssh-cli: the script did not arrive whole, and was not run" >&2; exit 126`;
}

/** The input that has a shell which is {@linkcode awaitingScripts} run one. */
export function nextScript(script: string, marker: string): Uint8Array {
  const line = utf8(`${script.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`);
  return concat([utf8(`${marker} ${Math.floor((line.length - 1) / BLOCK_BYTES)}\n`), line]);
}

/**
 * Runs a script with no input, and then writes `MARKER:` and its status in three digits to both
 * outputs. The shell lives on, and holds no folder.
 */
export function thenPause(script: string, marker: string): string {
  return `(
${script}
) </dev/null
set -- ${marker} $?; printf %s:%03d "$@"; printf %s:%03d "$@" >&2; set --
_paused_in=$PWD; cd /`;
}

/** A command for one script, which gets `data` as its input. */
export function packScript(script: string, data: Uint8Array = new Uint8Array()): Packed {
  const marker = newMarker();
  const stdin = concat([nextScript(`${script}\nexit`, marker), data]);
  return { command: awaitingScripts(marker), stdin };
}

/**
 * A command line for a POSIX login shell that holds a script of ours. It moves the script out of
 * the process list at once.
 */
export function inlineScript(script: string): string {
  return `_ssh_cli=${
    quote(script)
  }; export _ssh_cli; exec sh -c 'eval "unset _ssh_cli; $_ssh_cli"'`;
}

/**
 * A first line that ends csh, which carries on after an error and would run each line inside a
 * quoted word. Only to sh is `$?0` the last status and a zero.
 */
export const NOT_FOR_CSH = "true; test $?0 = 00 || exec false\n";

/** For a shell, and the programs that it starts. */
export const IGNORE_SIGNALS = 'trap "" HUP INT PIPE TERM';

/**
 * Has a shell run `command`, once or twice, however it ends. A lost link can bring several signals,
 * and a later one must not cut the cleaning short.
 */
export function cleanUpWith(command: string): string {
  const action = `${IGNORE_SIGNALS}; ${command}`;
  return `trap ${quote(action)} EXIT; trap ${quote(`${action}; exit 1`)} HUP INT PIPE TERM`;
}

/**
 * Makes the private folder `$staging` in the one that `folder` expands to, for as long as this
 * subshell lasts. No signal comes between its making and the trap that removes it.
 */
export function stagingIn(folder: string): string {
  return `staging=; ${cleanUpWith('[ -z "$staging" ] || rm -rf "$staging"')}
  staging=$(${IGNORE_SIGNALS}; mktemp -d "${folder}/.ssh-cli.XXXXXXXX")`;
}

const SCRIPT_PLACES = '"${TMPDIR:-/tmp}" /dev/shm /var/tmp "$HOME"';

/**
 * A script that runs a caller's `text` from a private file, as it would run from their own: `$0`,
 * `BASH_SOURCE` and `__file__` name it. It outlives the signals that end the program, to clean up.
 * `folder` is a new marker.
 */
export function runFromFile(
  interpreter: string,
  folder: string,
  name: string,
  text: string,
): string {
  return `trap : HUP INT PIPE TERM
trap 'rm -rf "$_ssh_cli"' EXIT
for _ssh_cli in ${SCRIPT_PLACES}; do
  _ssh_cli=$_ssh_cli/${folder}
  { mkdir -m 700 "$_ssh_cli" && printf %s ${quote(text)} >"$_ssh_cli"/${quote(name)} &&
    chmod 700 "$_ssh_cli"/${quote(name)}; } 2>/dev/null || { rm -rf "$_ssh_cli"; continue; }
  ${interpreter} "$_ssh_cli"/${quote(name)}
  exit
done
echo "ssh-cli: there is no room for the script in /tmp, /dev/shm, /var/tmp or the home" >&2
exit 126`;
}

/** Removes what {@linkcode runFromFile} leaves when it is sent KILL. */
export function removeScript(folder: string): string {
  return `for place in ${SCRIPT_PLACES}; do rm -rf "\${place:?}"/${folder}; done 2>/dev/null`;
}

/** Marks where a script's own output begins, after whatever the login shell prints. */
export const OUTPUT_BEGINS = "ssh-cli-output\n";

/** Goes before each of our scripts. `fail CODE MESSAGE [SUGGESTION]` ends it with that fault. */
export const PRELUDE = String
  .raw`fail() { printf '\nssh-cli-fault\t%s\t%s\t%s' "$1" "$2" "$3" >&2; exit 1; }
echo ${OUTPUT_BEGINS}`;

/** The fault that a script reported through `fail`, if it did. */
export function reportedFault(stderr: string): Fault | undefined {
  const [, code, message, suggestion] = stderr.match(/\nssh-cli-fault\t(\w+)\t(.*)\t(.*)$/s) ?? [];
  if (!Object.hasOwn(EXIT_CODES, code)) return undefined;
  return new Fault(code as ErrorCode, message, { suggestion });
}
