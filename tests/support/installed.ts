import { ROOT } from "./cli.ts";
import { mustRun } from "./process.ts";
import { tempDir } from "./temp.ts";

/** Installs the command in a folder that every account can read. Pass the result to `startCli`. */
export async function installedCommand(...flags: string[]) {
  const dir = await tempDir();
  await Deno.chmod(dir.path, 0o755);
  await mustRun([Deno.execPath(), "task", "install", "--root", dir.path, ...flags], { cwd: ROOT });
  return { ...dir, command: [dir.join("bin/ssh-cli")] };
}
