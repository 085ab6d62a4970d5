/** The scripts around a host's `scp`. Each exits with 127 where there is none. */
import { quote } from "../base/quote.ts";
import { INSPECT } from "./replace.ts";
import { cleanUpWith, PRELUDE } from "./script.ts";
import { word } from "./files.ts";

/** The line that ends whatever the login shell printed. */
export const SCP_BEGINS = "ssh-cli-scp";

/** One file that the host is to receive. */
export interface ScpUpload {
  remote: string;
  /** The file's name inside `remote`, should that be a folder. */
  name?: string;
  /** The name of its temporary file. */
  temporary: string;
  size: number;
  mode: number;
}

/**
 * Receives one file. It first prints three lines: `inside` and `exists` where they hold, the file's
 * path, and the temporary file's. A new file is then put in its place; one that exists is left to
 * the caller to replace.
 */
export function scpReceiveScript({ remote, name, temporary, size, mode }: ScpUpload): string {
  return `${opening(remote)}${INSPECT}inside=; exists=
${name === undefined ? "" : `if [ -d "$file" ]; then file=$file/${quote(name)} inside=inside; fi`}
[ -e "$file" ] || [ -d "$(dirname "$file")" ] ||
  fail file_not_found "file not found: $(dirname "\${file#./}")" "Create the folder first."
locate_file "$file"
temp=$folder${temporary}
if [ -e "$target" ]; then exists=exists; [ -w "$folder" ] || temp=/tmp/${temporary}
elif [ ! -w "$folder" ]; then ${DENIED}
fi
${cleanUpWith('rm -f "$temp"')}
printf '\\n%s' ${SCP_BEGINS} "$inside $exists" "$target" "$temp" ""
(umask 77; set -C; true >"$temp") && scp -tp "$temp" && [ $(($(wc -c <"$temp"))) = ${size} ] || exit 1
[ "$exists" ] || { chmod ${mode.toString(8)} "$temp" && mv -f "$temp" "$target"; } || exit 1
temp=`;
}

/** Sends one file. scp sends nothing of a file that claims to be empty, as those under /proc do. */
export function scpSendScript(remote: string): string {
  return `${
    opening(remote)
  }[ -e "$file" ] || fail file_not_found "file not found: \${file#./}" "Check the path."
[ -f "$file" ] || fail invalid_argument "\${file#./} is not a regular file" "Name a file."
[ -r "$file" ] || ${DENIED}
printf '\\n%s\\n' ${SCP_BEGINS}
[ -s "$file" ] && exec scp -fp "$file"
scp -fp "$file" && cat "$file"`;
}

const DENIED = `fail permission_denied "permission denied on the server: \${file#./}" \\
  "Check the owner and mode of the path and of its folder."`;

function opening(path: string): string {
  return `command -v scp >/dev/null || exit 127\n${PRELUDE}file=${word(path)}\n`;
}
