import { assertParses } from "./cli.ts";
import { mustRun } from "./process.ts";

/** The lines of a page's `sh` blocks that begin with the command. */
export function commandsIn(text: string): string[] {
  return [...text.matchAll(/^```sh\n([^]*?)^```/gm)]
    .flatMap(([, block]) => block.replaceAll("\\\n", " ").split("\n"))
    .filter((line) => line.startsWith("ssh-cli "));
}

/** The command that such a line calls. Throws unless its arguments are valid. */
export async function commandOf(line: string) {
  const words = line.match(/^(?:'[^']*'|"[^"]*"|[^'"|<>;&#])*/)![0];
  const script = `printf '%s\\0' ${words.replaceAll(/\$\w+|\$\([^)]*\)/g, "x")}`;
  return await assertParses((await mustRun(["sh", "-fc", script])).split("\0").slice(1, -1));
}
