/** Gets the content of a remote file, through its shell. */
import { MIB, sha256 } from "../../base/bytes.ts";
import { shownText, unifiedDiff } from "../../base/diff.ts";
import { Fault } from "../../base/fault.ts";
import type { Masker } from "../../base/masking/masker.ts";
import { shellOn } from "../../gate/shell.ts";
import type { OnHost } from "../undo/backup.ts";
import { elevationOf, type FileTarget, fileVariable } from "./target.ts";

/** The most that a read returns, and so the largest file that can be edited. */
export const MAX_READ_BYTES = 8 * MIB;

const OPEN =
  `[ -e "$file" ] || case $(LC_ALL=C ls -dL "$file" 2>&1) in *": Permission denied") ;; *)
  fail file_not_found "file not found: $file" "Check the path."
esac
[ -r "$file" ] || fail permission_denied "may not read $file" "Add --sudo, or check its owner and mode."
[ -f "$file" ] || fail invalid_argument "$file is not a regular file"
size=$(LS_BLOCK_SIZE=1 ls -ldnL "$file") || exit
# shellcheck disable=SC2086 # The columns are split on purpose.
set -- \${size%%/*}; size=$5
`;

/** Makes `$size` exact. Files in /proc and /sys misstate it, and some `wc` read all of a large file. */
export const COUNT_BYTES = `[ "$size" -gt 65536 ] || size=$(($(wc -c <"$file"))) || exit\n`;

/**
 * Runs a script that has the readable `$file` and the `$size` that it states, and that prints a line of words and
 * then content.
 */
export async function askFile(
  { session, host, targets, signal }: OnHost,
  file: FileTarget,
  script: string,
  stays = false,
): Promise<{ words: string[]; bytes: Uint8Array }> {
  const said = await shellOn(session, host, targets, signal)
    .script(`${fileVariable(file)}\n${OPEN}${script}`, {
      elevation: elevationOf(file),
      stays,
      inline: true,
    });
  const start = said.indexOf(0x0a) + 1;
  const words = new TextDecoder().decode(said.subarray(0, start)).trim().split(" ");
  return { words, bytes: said.subarray(start) };
}

/** All of a file, and its hash. The shell stays for the script that may write it. */
export async function fetchFile(
  on: OnHost,
  file: FileTarget,
): Promise<{ bytes: Uint8Array; sha256: string }> {
  const script = `echo "$size"; [ "$size" -gt ${MAX_READ_BYTES} ] || head -c ${
    MAX_READ_BYTES + 1
  } <"$file"`;
  const { words: [size], bytes } = await askFile(on, file, script, true);
  if (Math.max(Number(size), bytes.length) > MAX_READ_BYTES) {
    throw new Fault("invalid_argument", `${file.path} is larger than ${MAX_READ_BYTES / MIB} MiB`, {
      suggestion: "Change it with `exec`, or download it and upload it again.",
    });
  }
  return { bytes, sha256: await sha256(bytes) };
}

/** The diff between two contents, with their secrets masked. */
export async function maskedDiff(
  masker: Masker,
  labels: [old: string, now: string],
  ...contents: [old: Uint8Array, now: Uint8Array]
): Promise<string> {
  if (contents.some((bytes) => bytes.includes(0))) return "\\ binary content\n";
  const texts = contents.map(shownText);
  for (const text of texts) masker.learn(text);
  return await unifiedDiff(labels[0], masker.text(texts[0]), masker.text(texts[1]), { labels });
}
