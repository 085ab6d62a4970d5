import { userInfo } from "node:os";
import { writeKey } from "./keys.ts";
import type { Namespace } from "./namespace.ts";
import { canUnshare } from "./needs.ts";
import { debianPackage } from "./packages.ts";
import type { TempDir } from "./temp.ts";
import { libraryDir } from "./tools.ts";

/** The account that a server logs in by default, and how a server gets to see it. */
export interface Site {
  user: string;
  home: string;
  keyPath: string;
  /** Goes in front of the server's command line. */
  prefix: string[];
}

/** The accounts of a namespace, with its first user as the default. */
export function namespaceSite(namespace: Namespace): Site {
  const { user, keyPath, enter } = namespace;
  return { user, home: namespace.home(user), keyPath, prefix: enter };
}

/** The current user, whom nss_wrapper shows to the server with an empty temporary home. */
export async function currentUserSite(dir: TempDir): Promise<Site> {
  const { username: user, uid, gid } = userInfo();
  const home = dir.join("home");
  const key = await writeKey(dir.join("client_key"));
  await Deno.mkdir(`${home}/.ssh`, { recursive: true, mode: 0o700 });
  await Deno.writeTextFile(`${home}/.ssh/authorized_keys`, `${key.publicKey}\n`, { mode: 0o600 });
  await Deno.writeTextFile(
    dir.join("passwd"),
    `${user}:*:${uid}:${gid}::${home}:/bin/bash\nsshd:*:65534:65534::/:/bin/false\n`,
  );
  const prefix = [
    ...await privilegeSeparationPrefix(),
    "env",
    `LD_PRELOAD=${libraryDir(await debianPackage("libnss-wrapper"))}/libnss_wrapper.so`,
    `NSS_WRAPPER_PASSWD=${dir.join("passwd")}`,
    "NSS_WRAPPER_GROUP=/etc/group",
  ];
  return { user, home, keyPath: key.path, prefix };
}

const PRIVATE_FOLDERS = `
  mount -nt tmpfs -o mode=755 tmpfs /run
  mkdir -p /run/sshd /run/upper/empty /run/work
  mount -nt overlay -o lowerdir=/var,upperdir=/run/upper,workdir=/run/work overlay /var
  exec "$@"`;

/**
 * As root, Debian's sshd insists on `/run/sshd` and conda-forge's on `/var/empty`. They get
 * private ones wherever that is possible.
 */
async function privilegeSeparationPrefix(): Promise<string[]> {
  if (canUnshare()) return ["unshare", "-m", "sh", "-ec", PRIVATE_FOLDERS, "sh"];
  if (Deno.uid() === 0) await Deno.mkdir("/run/sshd", { recursive: true, mode: 0o755 });
  return [];
}
