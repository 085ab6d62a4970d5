import { homedir } from "node:os";
import { mustRun } from "./process.ts";
import { exists } from "./temp.ts";

/** Where fetched programs are kept between runs. */
function cacheDir(): string {
  return `${homedir()}/.cache/ssh-cli-tests`;
}

/** Fills a folder of the cache once, however many test processes ask at the same moment. */
export async function cached(name: string, fill: (dir: string) => Promise<void>): Promise<string> {
  const dir = `${cacheDir()}/${name}`;
  if (exists(`${dir}.done`)) return dir;
  // Closed to other users, because it holds a set-uid sudo.
  await Deno.mkdir(cacheDir(), { recursive: true, mode: 0o700 });
  using lock = await Deno.open(`${dir}.lock`, { create: true, write: true });
  await lock.lock(true);
  if (exists(`${dir}.done`)) return dir;
  if (exists(dir)) await Deno.remove(dir, { recursive: true });
  await Deno.mkdir(dir);
  await fill(dir);
  await Deno.writeTextFile(`${dir}.done`, "");
  return dir;
}

/** Unpacks a Debian package, with the dependencies that this machine lacks, and gives its root. */
export function debianPackage(name: string): Promise<string> {
  return cached(name, async (root) => {
    const apt = await aptWithFreshLists();
    const plan = await mustRun([...apt, "install", "-s", "--no-install-recommends", name]);
    const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map((match) => match[1]);
    await mustRun([...apt, "download", ...new Set([name, ...missing])], { cwd: root });
    await mustRun(["sh", "-ec", UNPACK], { cwd: root });
  });
}

/** Installs a package from conda-forge, and gives its prefix. */
export function condaPackage(name: string): Promise<string> {
  return cached(`conda-${name}`, async (prefix) => {
    await Deno.remove(prefix);
    const channel = ["--override-channels", "-c", "conda-forge"];
    const env = { MAMBA_ROOT_PREFIX: `${cacheDir()}/mamba` };
    await mustRun(["micromamba", "create", "-qy", "-p", prefix, ...channel, name], { env });
  });
}

// The links fold /bin and /lib into /usr, so that one overlay brings a whole package.
const UNPACK = `
  umask 022
  mkdir -p etc usr/bin usr/sbin usr/lib
  ln -s usr/bin usr/sbin usr/lib .
  for deb in *.deb; do dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink; done
  rm *.deb`;

/** Private lists need no root. They are per day, as mirrors drop superseded packages. */
async function aptWithFreshLists(): Promise<string[]> {
  const apt = (dir: string) => [
    "apt-get",
    "-q",
    `-oDir::State::Lists=${dir}`,
    `-oDir::Cache=${dir}/cache`,
    "-oDebug::NoLocking=1",
  ];
  const today = new Date().toISOString().slice(0, 10);
  return apt(
    await cached(`apt-${today}`, async (dir) => {
      await Deno.mkdir(`${dir}/partial`);
      await Deno.mkdir(`${dir}/cache/archives/partial`, { recursive: true });
      await mustRun([...apt(dir), "update"]);
    }),
  );
}
