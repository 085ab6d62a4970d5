/** Stops a running command with all that it started, and finds out whether that worked. */
import { within } from "../../base/abortable.ts";
import { packScript } from "../../remote/script.ts";
import { TREE } from "../../remote/tree.ts";
import { inSh } from "../../base/quote.ts";
import type { Link } from "../link.ts";
import type { Listener, RemoteProcess } from "./channel.ts";
import type { Elevation } from "./dialogue.ts";
import { elevate } from "./elevate.ts";
import { spawnGuarded } from "./guard.ts";
import { dismiss } from "./script.ts";

const START_MS = 6000;
/** The script reads the whole process table a dozen times, on a host that may be overloaded. */
const SCRIPT_MS = 15_000;
const SIGNAL_MS = 1000;

/**
 * OpenSSH and Dropbear serve each connection from a process of its own, so the command is a sibling
 * of this script. Under any other server the siblings could be other people's. Dropbear gives a
 * command no session of its own, so its orphans are told from earlier ones by their age.
 */
const SIBLINGS = `# shellcheck disable=SC2046 # Process names are split on purpose.
{ case $(cat /proc/$PPID/comm 2>/dev/null || ps -o comm= -p $PPID) in
*sshd*|*dropbear*) ;; *) exit;; esac
set -- $(tree ^$PPID)
[ $# = 0 ] || set -- "$@" @$PPID:$(printf '%s\\n' "$@" | cut -d: -f2 | sort -n | sed q); }`;

/** How to stop a command. */
export interface StopOptions {
  /** How to reach those of its processes that the login cannot stop. */
  stop_as?: Elevation;
  /** Shell that cleans up for a command which was killed before it could. */
  after_stop?: string;
}

/** Gives `stopped` only when the host shows none of the command's processes any more. */
export async function stop(
  link: Link,
  process: RemoteProcess,
  { stop_as, after_stop = "" }: StopOptions,
): Promise<"stopped" | "unknown"> {
  // A waiting shell is a sibling too, and holds a session that the server may not have to spare.
  await within(START_MS, dismiss(link));
  let survivors = await stopTree(link, SIBLINGS, after_stop);
  if (survivors && stop_as) {
    survivors = await stopTree(link, `set -- ${survivors}`, after_stop, stop_as);
  }
  const hasEnded = async () => await within(SIGNAL_MS, process.closed);
  if (survivors === "" && await hasEnded()) return "stopped";
  for (const signal of ["TERM", "KILL"] as const) {
    process.signal(signal);
    if (await hasEnded()) break;
  }
  return "unknown";
}

/** The names of the processes that are left, or `undefined` when the host does not say. */
async function stopTree(
  link: Link,
  names: string,
  after: string,
  root?: Elevation,
): Promise<string | undefined> {
  const signal = AbortSignal.timeout(START_MS);
  let said = "";
  const listen: Listener = (_, bytes) =>
    void (said = said.slice(-65536) + new TextDecoder().decode(bytes));
  // The script finds itself first, which proves that it can see processes at all.
  // Survivors come with the names that they were found by, which lead root to later orphans.
  const { command, stdin } = packScript(`${TREE}${names}
[ "$(tree "$(identity $$)")" ] || exit
left=$(stop_tree "$@")
${after}
echo survivors $left \${left:+$*} .`);
  try {
    const helper = root
      ? await elevate(link, command, root, listen, signal)
      : await spawnGuarded(link, inSh(command), listen, signal, {
        startUp: AbortSignal.timeout(SCRIPT_MS),
      });
    if (!helper.refusal()) helper.write(stdin);
    helper.end();
    await within(helper.refusal() ? 0 : SCRIPT_MS, helper.closed);
    helper.close();
  } catch {
    return undefined;
  }
  return said.match(/survivors ([\d:@ ]*)\./)?.[1].trim();
}
