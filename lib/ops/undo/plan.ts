/** What a call saves, and the shell that does so. Pure. */
import { quote } from "../../base/quote.ts";
import { BACK_UP_CALL } from "../../remote/call_backup.ts";
import {
  namedPaths,
  placeOf,
  type SavedPath,
  START_FOLDERS,
  tryFolder,
  type WorkFolder,
} from "./script.ts";

/** What to save. */
export interface BackupPlan {
  paths: SavedPath[];
  /** How the work becomes root. */
  elevation?: "sudo" | "su";
  /** Set when a command calls sudo itself. The backup then does too, if that needs no password. */
  calls_sudo?: boolean;
  /**
   * What `~` stands for: by default the `login`'s home, or the folder where sessions `start`, or
   * for a caller's command `either` that or the home of whoever runs it.
   */
  home?: keyof typeof HOMES;
  /** Set when the work gives files an access time, which reading them for the seal would move. */
  keeps_atime?: boolean;
  /** Set to learn, before the work, whose the entries of a saved folder are. */
  lists_owners?: boolean;
  /** The folders that a caller's command must be able to enter, before its work or after it. */
  folders?: WorkFolder[];
  /** Why the paths are not all that the work changes, if they are not. */
  gap?: string;
}

const HOMES = { login: ['"$HOME"'], start: ['"$began"'], either: START_FOLDERS };

/** Shell that defines `back_up` and `report_changes`. */
export function backupFunctions(plan: BackupPlan, slot: string, tag: string): string {
  const { paths, elevation, calls_sudo, home = "login", keeps_atime, lists_owners, gap } = plan;
  const place = placeOf(slot, elevation !== undefined || calls_sudo === true, tag);
  return `${place}keeps_atime=${keeps_atime ? 1 : ""}; finds_new=${gap ? "" : 1}
lists_owners=${lists_owners ? 1 : ""}
${BACK_UP_CALL}${namedPaths(paths, HOMES[home])}`;
}

/** Shell in which `part NAME` calls one of the `functions`, as root if the command calls sudo. */
export function backupPrelude(plan: BackupPlan, functions: string, tag: string): string {
  const here = "began=$PWD; home=$HOME\n";
  const [tryOwn, tryRoots] = [false, true].map((sudo) =>
    (plan.folders ?? [])
      .map((folder, at) => folder.sudo === sudo ? tryFolder(folder, at, tag) : "").join("")
  );
  if (plan.elevation || !plan.calls_sudo) {
    return `${here}${functions}part() {\n${tryOwn + tryRoots}\n$1\n}\n`;
  }
  // The program goes by a pipe, which keeps it out of sudo's log.
  return `${here}program=${quote(functions + tryRoots)}
part() {
${tryOwn}
  if [ "$(id -u)" = 0 ]; then part_name=$1; eval "$program"; $part_name
  elif sudo -n -l sh >/dev/null 2>&1; then
    printf '%s\\n' 'began=$1; home=$2; {' "$program$1" '}' | sudo -n sh -s "$began" "$home"
  else printf '\\n%s gap %s\\n' ${tag} "sudo gives this account no shell without a password"
  fi
}
`;
}
