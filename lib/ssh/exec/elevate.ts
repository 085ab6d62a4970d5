/**
 * Starts a command as root.
 *
 * sudo is first tried on one plain channel. Where it wants a terminal or allows only certain
 * commands, and always for su, the password is asked for on a second channel that has a terminal,
 * while the command's own three streams reach the first through FIFOs, byte for byte.
 */
import { abortable } from "../../abortable.ts";
import { utf8 } from "../../bytes.ts";
import { Fault } from "../../fault.ts";
import { inSh, quote } from "../../shell/quote.ts";
import type { Link } from "../link.ts";
import { type Listener, type RemoteProcess, spawn } from "./channel.ts";
import { Dialogue, type Elevation } from "./dialogue.ts";

/** A command whose words `sudo` can run as they are, as a rule for that one command requires. */
const SIMPLE = /^ *[\w./][\w./-]*(?: (?:[\w@%+=:,./ -]|'[^']*'|"[^"$`\\]*")*)?$/;

/** An elevated command that may be running. */
export interface Elevated extends RemoteProcess {
  /** Why it did not run, once it has ended. */
  refusal(): Fault | undefined;
}

/** Sends a command through sudo or su. Its input waits until the password is out of the way. */
export async function elevate(
  link: Link,
  command: string,
  elevation: Elevation,
  listen: Listener,
  signal: AbortSignal,
): Promise<Elevated> {
  const start = async (how: typeof onPipes) => {
    const dialogue = new Dialogue(elevation, link.name, listen);
    const process = await how(link, command, dialogue, signal);
    await abortable(Promise.race([dialogue.opened, process.closed]), signal).catch(() => {});
    return { dialogue, process: { ...process, refusal: () => dialogue.refusal() } };
  };
  if (elevation.kind === "su") return (await start(onTerminal)).process;
  const first = await start(onPipes);
  if (signal.aborted || link.lost.aborted || !first.dialogue.mayRetry(SIMPLE.test(command))) {
    return first.process;
  }
  const second = await start(onTerminal).catch(() => first);
  return (await second.process.accepted ? second : first).process;
}

async function onPipes(
  link: Link,
  command: string,
  dialogue: Dialogue,
  signal: AbortSignal,
): Promise<RemoteProcess> {
  const sudo = `sudo ${dialogue.sudoFlags("-S")}`;
  // Asking first keeps "command not allowed" out of the server's log.
  const ask = SIMPLE.test(command)
    ? `${sudo} -l sh >/dev/null && ${dialogue.say("next")} >&2 &&`
    : "";
  const line = inSh(`${ask} exec ${sudo} ${wrapped(command, dialogue)}`);
  const process = await spawn(link, line, { listen: dialogue.onPipes }, signal);
  dialogue.answerOn(process);
  return process;
}

async function onTerminal(
  link: Link,
  command: string,
  dialogue: Dialogue,
  signal: AbortSignal,
): Promise<RemoteProcess> {
  const dir = `/tmp/${dialogue.marker}`;
  const data = await spawn(
    link,
    inSh(relayScript(dir, dialogue)),
    { listen: dialogue.onPipes },
    signal,
  );
  try {
    if (!await abortable(Promise.race([dialogue.piped, data.closed.then(() => false)]), signal)) {
      return data;
    }
    const line = inSh(
      `exec 4<${dir}/0 5>${dir}/1 6>${dir}/2\n${terminalScript(command, dir, dialogue)}`,
    );
    const control = await spawn(
      link,
      line,
      { listen: dialogue.onTerminal, terminal: true },
      signal,
    );
    dialogue.answerOn(control);
    if (await control.accepted) data.write(utf8("\n"));
    control.closed.then(data.end);
    return {
      ...control,
      closed: control.closed.then(() => data.closed),
      write: data.write,
      end: data.end,
      close: () => [control, data].forEach((process) => process.close()),
    };
  } catch (cause) {
    data.end();
    throw cause;
  }
}

/** Makes the FIFOs, and on a line of input joins them to its own streams. */
function relayScript(dir: string, dialogue: Dialogue): string {
  return `mkdir -m 700 ${dir} || exit
trap 'rm -rf ${dir}' EXIT; trap exit HUP PIPE TERM
mkfifo ${dir}/0 ${dir}/1 ${dir}/2 && ${dialogue.say("piped")} >&2 && read go || exit
exec 3<&0
cat <&3 >${dir}/0 2>/dev/null &
cat ${dir}/1 & out=$!
cat ${dir}/2 >&2 & wait $out $!`;
}

function terminalScript(command: string, dir: string, dialogue: Dialogue): string {
  const release = "4<&- 5>&- 6>&-";
  if (dialogue.elevation.kind === "su") {
    // su wants the terminal on its own streams, so root's side opens the FIFOs again.
    const asRoot = `exec <${dir}/0 >${dir}/1 2>${dir}/2 ${release}; ${dialogue.say("ready")} >&2
case $SHELL in */bash) s=$SHELL;; *) s=sh;; esac; exec "$s" -c ${quote(command)}`;
    return `LC_ALL=C; export LC_ALL; exec su - -c ${quote(inSh(asRoot))}`;
  }
  const sudo = `sudo ${dialogue.sudoFlags("")}`;
  // sshd stops reading a terminal that no process holds open, and would miss the prompt.
  const streams = `7>&1 <&4 >&5 2>&6 ${release}`;
  const inShell = `exec ${sudo} ${wrapped(command, dialogue)} ${streams}`;
  if (!SIMPLE.test(command)) return inShell;
  return `${sudo} -l ${command} >/dev/null && {
${dialogue.say("next")}; ${dialogue.say("direct")} >&6; exec ${sudo} ${command} ${streams}; }
${dialogue.say("next")}; ${sudo} -l sh >/dev/null || exit
${dialogue.say("next")}; ${inShell}`;
}

function wrapped(command: string, dialogue: Dialogue): string {
  return `sh -c ${quote(`${dialogue.say("ready")} >&2; exec sh -c "$1"`)} sh ${quote(command)}`;
}
