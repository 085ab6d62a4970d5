import { basename, resolve } from "node:path";
import { writeKey } from "./keys.ts";
import { killTree, mustRun, run, type RunOptions, type RunResult, spawnTied } from "./process.ts";
import { eventually, exists, tempDir } from "./temp.ts";
import { type Tool, TOOLS, unpackedRoot } from "./tools.ts";

export { rootTest, testWith } from "./needs.ts";

/** An account that exists only inside a namespace. */
export interface Account {
  name: string;
  /** Without one, the account logs in by key only. */
  password?: string;
  /** A name or a path; bash by default. tcsh, fish, zsh and ash (BusyBox) are fetched. */
  shell?: string;
  /** The account's rule, such as `ALL=(ALL) NOPASSWD: ALL`. The name in front is optional. */
  sudoers?: string;
}

/** What a namespace holds. */
export interface NamespaceOptions {
  users?: Account[];
  rootPassword?: string;
  /** Whole lines of sudoers, such as `Defaults requiretty`. */
  sudoers?: string;
  /** Files owned by root, by path. */
  files?: Record<string, string>;
  /** Further programs to put at their usual paths. */
  tools?: Tool[];
}

/** A private view of the machine, with accounts of its own. `/tmp` is shared with the test. */
export interface Namespace extends AsyncDisposable {
  /** The first account, or root when there is none. */
  user: string;
  /** A private key that logs in every account, and root. */
  keyPath: string;
  /** Deno, at a path that every account can run. */
  deno: string;
  /** This project, read-only, at a path that every account can reach. */
  project: string;
  /** Goes in front of a command line to run it inside, as root. */
  enter: string[];
  /** An account's home, which the test sees at the same path. */
  home(user: string): string;
  /** Runs a program inside with a clean environment, as root unless `user` is given. */
  run(argv: string[], options?: RunOptions & { user?: string }): Promise<RunResult>;
  /** Writes a file owned by root, making its folders. */
  write(path: string, text: string, mode?: number): Promise<void>;
  /** Mounts a small disk that anyone may fill, seen only inside, and gives its path. */
  tmpfs(bytes: number): Promise<string>;
}

const PRIVATE_PATH = /^\/(etc|usr|var|opt|srv|run|tmp)\//;
const PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const DENO = "/usr/local/bin/deno";
const DENO_DIR = "/var/cache/deno";
const PROJECT = "/opt/ssh-cli-project";

/** Starts a private mount namespace. It needs root, so declare the test with `rootTest`. */
export async function startNamespace(options: NamespaceOptions = {}): Promise<Namespace> {
  const { users = [], rootPassword, files = {} } = options;
  await using stack = new AsyncDisposableStack();
  const dir = stack.use(await tempDir());
  await Deno.chmod(dir.path, 0o755);
  const key = await writeKey(dir.join("client_key"));

  // `cat` keeps the namespace alive. The marker proves that every mount is in place.
  const script = `${import.meta.dirname}/namespace_mounts.sh`;
  const holder = stack.use(spawnTied(["unshare", "-m", "sh", script, ...await layers(options)], {
    stdin: "piped",
    cwd: dir.path,
    env: { DENO, DENO_DIR, PROJECT, ...await realPaths() },
  }));
  stack.defer(() => holder.stdin.close());
  await eventually(() => exists(dir.join("mounted")));
  const mounts = `/proc/${holder.pid}/ns/mnt`;
  const identity = await Deno.readLink(mounts);
  stack.defer(() =>
    killTree(undefined, (proc) => Deno.readLinkSync(`${proc}/ns/mnt`) === identity)
  );

  const enter = ["nsenter", `--mount=${mounts}`, "--"];
  const home = (user: string) => dir.join("home", user);
  const shell = (script: string, args: string[], stdin?: string) =>
    mustRun([...enter, "sh", "-ec", script, "sh", ...args], { stdin, env: { PATH } });

  async function write(path: string, text: string, mode = 0o644): Promise<void> {
    if (!PRIVATE_PATH.test(resolve(path))) throw new Error(`${path} is on the real machine`);
    await shell('install -D -m "$2" /dev/stdin "$1"', [path, mode.toString(8)], text);
  }

  for (const account of [{ name: "root", password: rootPassword }, ...users] as Account[]) {
    const { name, password } = account;
    const args = [name, home(name), account.shell ?? "bash", key.publicKey];
    await shell(ADD_ACCOUNT, args, password === undefined ? "" : `${name}:${password}\n`);
  }
  await write("/etc/sudoers", sudoers(options), 0o440);
  for (const [path, text] of Object.entries(files)) await write(path, text);

  const owned = stack.move();
  return {
    user: users[0]?.name ?? "root",
    keyPath: key.path,
    deno: DENO,
    project: PROJECT,
    enter,
    home,
    write,
    run(argv, { user = "root", stdin, env, cwd = home(user) } = {}) {
      const variables = { PATH, DENO_DIR, HOME: home(user), USER: user, LOGNAME: user, ...env };
      return run([
        ...[...enter, "setsid", "-w"],
        ...["setpriv", `--reuid=${user}`, `--regid=${user}`, "--init-groups"],
        ...["env", "-i", "-C", cwd, ...Object.entries(variables).map((pair) => pair.join("="))],
        ...argv,
      ], { stdin });
    },
    async tmpfs(bytes) {
      const path = await Deno.makeTempDir({ dir: dir.path, prefix: "disk-" });
      await shell('mount -nt tmpfs -o "size=$1" tmpfs "$2"', [`${bytes}`, path]);
      return path;
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

const ADD_ACCOUNT = `
  shell=$(command -v "$3")
  echo "$shell" >>/etc/shells
  if [ "$1" = root ]; then
    sed -i "s|^root:.*|root:x:0:0:root:$2:$shell|" /etc/passwd
  else
    useradd --no-log-init -M -U -p '*' -d "$2" -s "$shell" "$1"
  fi
  mkdir -p "$2/.ssh"
  echo "$4" >"$2/.ssh/authorized_keys"
  chown -R "$1:" "$2"
  chpasswd -c SHA512`;

function sudoers({ users = [], sudoers = "" }: NamespaceOptions): string {
  const rules = users.flatMap(({ name, sudoers }) =>
    (sudoers?.split("\n") ?? []).filter(Boolean).map((line) =>
      line.startsWith("Defaults") || line.startsWith(`${name} `) ? line : `${name} ${line}`
    )
  );
  const base = [`Defaults secure_path="${PATH}"`, "root ALL=(ALL:ALL) ALL"];
  return [...base, sudoers, ...rules, ""].join("\n");
}

/** The unpacked packages to lay under the machine's own files. */
async function layers({ users = [], tools = [] }: NamespaceOptions): Promise<string[]> {
  const shells = users.map(({ shell = "" }) => basename(shell).replace(/^ash$/, "busybox"));
  const wanted = ["sudo", "sftp-server", "scp", ...tools, ...shells];
  const roots = await Promise.all(TOOLS.filter((name) => wanted.includes(name)).map(unpackedRoot));
  return [...new Set(roots.filter((root) => root !== undefined))];
}

let denoDir: string | undefined;

async function realPaths(): Promise<Record<string, string>> {
  denoDir ??= JSON.parse(await mustRun([Deno.execPath(), "info", "--json"])).denoDir as string;
  return {
    REAL_DENO: Deno.execPath(),
    REAL_DENO_DIR: denoDir,
    REAL_PROJECT: resolve(import.meta.dirname!, "../.."),
  };
}
