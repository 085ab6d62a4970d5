import { mustRun, spawnTied } from "./process.ts";
import { eventually, tempDir } from "./temp.ts";
import { tool } from "./tools.ts";

/** The kinds of key that `ssh-keygen` makes. */
export type KeyType = "ed25519" | "ecdsa" | "rsa";

/** What kind of key to make. The default is a plain Ed25519 key in OpenSSH's format. */
export interface KeyOptions {
  type?: KeyType;
  bits?: number;
  passphrase?: string;
  format?: "openssh" | "pem" | "pkcs8";
}

/** A key pair on disk: the private half at `path`, the public half beside it as `.pub`. */
export interface Key {
  path: string;
  /** The line for `authorized_keys`. */
  publicKey: string;
  /** `SHA256:…`, as `ssh-keygen -l` prints it. */
  fingerprint: string;
  passphrase?: string;
}

/** Writes a new key pair at a path that the caller cleans up. */
export async function writeKey(path: string, options: KeyOptions = {}): Promise<Key> {
  const { type = "ed25519", passphrase, format = "openssh" } = options;
  const bits = options.bits ?? (type === "rsa" ? 2048 : 256);
  const printed = await mustRun([
    await tool("ssh-keygen"),
    ...["-t", type, "-b", `${bits}`, "-N", passphrase ?? "", "-C", "test", "-f", path],
    ...(format === "openssh" ? [] : ["-m", format]),
  ]);
  const publicKey = (await Deno.readTextFile(`${path}.pub`)).trim();
  return { path, publicKey, fingerprint: fingerprintIn(printed), passphrase };
}

/** Makes a key pair in a folder of its own, which disposal removes. */
export async function makeKey(options?: KeyOptions): Promise<Key & AsyncDisposable> {
  const dir = await tempDir();
  const key = await writeKey(dir.join("key"), options);
  return { ...key, [Symbol.asyncDispose]: dir[Symbol.asyncDispose] };
}

/** Has `authority` certify a key, and gives the path of `KEY-cert.pub`. Flags go to ssh-keygen. */
export async function certify(key: Key, authority: Key, ...flags: string[]): Promise<string> {
  await mustRun([await tool("ssh-keygen"), "-s", authority.path, "-I", "test", ...flags, key.path]);
  return `${key.path}-cert.pub`;
}

/** Picks the fingerprint out of what a key generator printed. */
export function fingerprintIn(printed: string): string {
  return printed.match(/SHA256:\S+/)![0];
}

/** A running `ssh-agent`. */
export interface Agent extends AsyncDisposable {
  /** The value for `SSH_AUTH_SOCK`. */
  socket: string;
}

/** Starts an agent that holds these keys, given without a passphrase, in this order. */
export async function startAgent(keys: (Key | string)[] = []): Promise<Agent> {
  await using stack = new AsyncDisposableStack();
  const socket = stack.use(await tempDir()).join("agent");
  stack.use(spawnTied([await tool("ssh-agent"), "-D", "-a", socket], { stdout: "null" }));
  await eventually(async () => (await Deno.connect({ transport: "unix", path: socket })).close());
  for (const key of keys) {
    const argv = [await tool("ssh-add"), typeof key === "string" ? key : key.path];
    await mustRun(argv, { env: { SSH_AUTH_SOCK: socket } });
  }
  const owned = stack.move();
  return { socket, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
