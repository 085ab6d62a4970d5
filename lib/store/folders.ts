/** Lists the folders in which other programs keep their settings. */
import { ifExists } from "./files.ts";

/** The names in a folder, sorted; none when it does not exist. */
export function namesIn(dir: string): string[] {
  return ifExists(() => [...Deno.readDirSync(dir)].map(({ name }) => name).sort()) ?? [];
}
