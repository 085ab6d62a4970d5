/** The soak's world: lanes, each a user with stores and three hosts that no other lane touches. */
import { chmodSync, mkdirSync, statfsSync, symlinkSync, writeFileSync } from "node:fs";
import { addHost } from "../../lib/ops/hosts/manage.ts";
import { installedCommand } from "../support/installed.ts";
import { type Namespace, startNamespace } from "../support/namespace.ts";
import { enrol } from "../support/operator.ts";
import { mustRun } from "../support/process.ts";
import { startProxy } from "../support/proxies.ts";
import { type Relay, startRelay } from "../support/relay.ts";
import { type Server, SERVERS } from "../support/servers.ts";
import { tempDir } from "../support/temp.ts";
import { canGet } from "../support/tools.ts";
import { type Clock, withClock } from "./clock.ts";
import { type Endpoint, startEndpoint } from "./endpoint.ts";
import type { Deed } from "./report.ts";
import { PLANTED } from "./secrets.ts";

/** A folder on a file system of its own. */
export interface Disk {
  path: string;
  /** Leaves about this many bytes free, or plenty. */
  leave(bytes?: number): Promise<unknown>;
}

export interface SoakHost {
  name: string;
  uid: number;
  /** Holds `marks/`, where commands note what they did. It never fills. */
  home: string;
  /** Holds `files/`, and the state of jobs and changes. */
  disk: Disk;
  server: Server;
  relay: Relay;
  /** The URL of the proxy that leads to its relay. */
  proxy?: string;
  /** What its `.bashrc` holds now. */
  startUp?: string;
}

export interface Lane {
  /** The installed command, and the same with the lane's clock. */
  command: string;
  shifted: string;
  clock: Clock;
  hosts: SoakHost[];
  endpoint: Endpoint;
  /** What the calls from this store have done, for the check of its report. */
  deeds: Deed[];
  /** The same lane with a second store, in which every change needs `operator`. */
  guarded?: Lane;
  operator?: Awaited<ReturnType<typeof enrol>>;
  /** Holds the stores and the working folder. */
  disk: Disk;
  store: string;
  cwd: string;
}

const SUDOERS = [
  "ALL=(ALL) NOPASSWD: ALL",
  "ALL=(ALL) ALL",
  "ALL=(ALL) ALL\nDefaults:USER requiretty",
];
const OPEN = '[[rules]]\nverdict = "allow"\nclass = "destructive"\n';
const GUARDED = '[[rules]]\nverdict = "approve"\nclass = "write"\n' +
  '[[rules]]\nverdict = "deny"\nprograms = ["banned"]\n';
const PLENTY = 256 * 1024 * 1024;

/**
 * Mounts disks, so the calling process must have a mount namespace of its own. `serial` tells its
 * accounts from those of another soak on the machine.
 */
export async function startSite(size: number, seed: number, serial: number) {
  await using stack = new AsyncDisposableStack();
  const dir = stack.use(await tempDir());
  chmodSync(dir.path, 0o755);
  const users = Array.from({ length: 3 * size }, (_, at) => {
    const name = `soak${serial}x${at}x`;
    const sudoers = SUDOERS[(at + Math.floor(at / 3)) % 3].replace("USER", name);
    return { name, sudoers, password: PLANTED.password, shell: at % 2 ? "sh" : "bash" };
  });
  // The servers' namespace is a copy of ours, so it sees the disks that are mounted before it.
  const mount = async (name: string) => await mountDisk(dir.join(name), stack);
  const remote = await Promise.all(users.map(({ name }) => mount(name)));
  const local = await Promise.all(Array.from({ length: size }, (_, at) => mount(`lane${at}`)));
  const [{ command: [command] }, namespace] = await Promise.all([
    installedCommand().then((installed) => stack.use(installed)),
    startNamespace({ users, rootPassword: PLANTED.password }).then((started) => stack.use(started)),
  ]);
  // `/tmp` is shared, and only a uid that nobody else has tells whose litter is whose.
  const uidOf = (at: number) => 100_000 + (serial % 10_000) * 100 + at;
  const renumber = users.map(({ name }, at) => `s/^${name}:x:[0-9]*/${name}:x:${uidOf(at)}/`);
  await mustRun([...namespace.enter, "sed", "-i", renumber.join(";"), "/etc/passwd"]);

  const proxies = await Promise.all((["socks5", "http"] as const).map(async (kind) => {
    const { address } = stack.use(await startProxy(kind, { login: ["soak", PLANTED.proxy] }));
    return `${kind}://soak:${PLANTED.proxy}@${address}`;
  }));
  const kinds = ["sshd", "dropbear", canGet("sshd-current") ? "sshd-current" : "sshd"];
  const hosts = await Promise.all(users.map(async ({ name }, at) => {
    const server = stack.use(await SERVERS[kinds[at % 3]]({ namespace }));
    const split = at % 4 === 3 ? seed + at : undefined;
    const relay = stack.use(await startRelay({ to: server, split, delayMs: at % 5 ? 0 : 10 }));
    const host = { name, uid: uidOf(at), home: namespace.home(name), disk: remote[at] };
    await furnish(host);
    return { ...host, server, relay, proxy: proxies[at % 7 - 1] };
  }));
  const shifted = withClock(command);
  const lanes = await Promise.all(local.map((disk, at) => {
    const [own, endpoint] = [hosts.slice(3 * at, 3 * at + 3), stack.use(startEndpoint())];
    return startLane({ command, shifted, disk, hosts: own, endpoint }, namespace);
  }));
  const owned = stack.move();
  return { lanes, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

async function mountDisk(path: string, stack: AsyncDisposableStack): Promise<Disk> {
  mkdirSync(path);
  await mustRun(["mount", "-nt", "tmpfs", "-o", `size=${PLENTY},mode=755`, "tmpfs", path]);
  stack.defer(async () => void await mustRun(["umount", "-nl", path]));
  return {
    path,
    leave(bytes = PLENTY) {
      const { blocks, bfree, bsize } = statfsSync(path);
      const size = Math.max(bsize, (blocks - bfree) * bsize + bytes);
      return mustRun(["mount", "-no", `remount,size=${size}`, path]);
    },
  };
}

async function furnish({ home, disk, uid }: Pick<SoakHost, "home" | "disk" | "uid">) {
  for (
    const folder of [
      `${home}/marks`,
      `${home}/elsewhere`,
      `${disk.path}/files`,
      `${disk.path}/state`,
    ]
  ) {
    mkdirSync(folder);
  }
  // A change may write no file that it does not declare, and would roll back one that it did.
  writeFileSync(`${home}/mark`, `#!/bin/sh\necho "$2" >>"${home}/marks/$1"\n`, { mode: 0o755 });
  symlinkSync("mark", `${home}/banned`);
  // A start-up file may go there, and commands must still find these.
  for (const name of ["marks", "mark", "banned"]) {
    symlinkSync(`../${name}`, `${home}/elsewhere/${name}`);
  }
  symlinkSync(`${disk.path}/files`, `${home}/files`);
  symlinkSync(`${disk.path}/state`, `${home}/.ssh-cli-state`);
  await mustRun(["chown", "-R", `${uid}`, home, disk.path]);
}

/** A new store with these hosts, whose policy has these rules and notifies the endpoint. */
async function startStore(
  store: string,
  rules: string,
  hosts: SoakHost[],
  { url }: Endpoint,
  key: string,
): Promise<string> {
  mkdirSync(store, { mode: 0o700 });
  const policy = `${rules}\n[[notify]]\nkind = "webhook"\nurl = "${url}"\ndetail = true\n`;
  writeFileSync(`${store}/policy.toml`, policy, { mode: 0o600 });
  const secrets = { key, sudo_password: PLANTED.password, su_password: PLANTED.password };
  for (const { name, proxy, relay: { host, port } } of hosts) {
    await addHost({ name, host, port, user: name, proxy, ...secrets }, { config_dir: store });
  }
  return store;
}

async function startLane(
  shared: Pick<Lane, "command" | "shifted" | "disk" | "hosts" | "endpoint">,
  { keyPath }: Namespace,
): Promise<Lane> {
  const { disk: { path }, hosts, endpoint } = shared;
  const common = { ...shared, cwd: `${path}/work`, clock: { offset: 0 } };
  mkdirSync(common.cwd, { mode: 0o700 });
  const open = await startStore(`${path}/store`, OPEN, hosts, endpoint, keyPath);
  const store = await startStore(`${path}/guarded`, GUARDED, hosts, endpoint, keyPath);
  const operator = await enrol({ home: path, store, context: { config_dir: store } });
  const guarded = { ...common, store, operator, deeds: [] };
  return { ...common, store: open, guarded, deeds: [] };
}
