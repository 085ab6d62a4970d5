/** Turns the names that ssh understands into hosts, with their jump hosts and their keys. */
import { userInfo } from "node:os";
import type { Host } from "../../../../schemas/host.ts";
import { checkName, checkTags } from "../../../base/names.ts";
import { LEGACY_NAMES } from "../../../ssh/connect/algorithms.ts";
import { fileNotFound } from "../../../store/files.ts";
import { formatProxy } from "../../proxy.ts";
import { blankHost } from "../../settings.ts";
import { cannotCarry, type Findings } from "../findings.ts";
import type { SourceReader } from "../source.ts";
import { SshConfig, systemFolder } from "./config.ts";
import { CredentialFinder } from "./credentials.ts";
import type { Directive } from "./lines.ts";
import { type Jump, proxyOf } from "./proxy.ts";
import { Resolved } from "./resolve.ts";
import { ALGORITHMS, CARRIED, IRRELEVANT } from "./settings.ts";
import { findKeys, type KeyLookup } from "./trust.ts";

const USER_KEY_FILES = ["~/.ssh/known_hosts", "~/.ssh/known_hosts2"];

/** Ends a configuration in which every jump host has another before it. */
const MAX_JUMP_HOSTS = 100_000;

/** One call of ssh. */
export interface Destination {
  /** The name to register. */
  name: string;
  /** The name that ssh is given. */
  alias: string;
  /** The configuration that it reads; empty for none. */
  file: string;
  /** The settings on its command line. */
  given: Directive[];
}

/** Every host that a configuration names outright, and those that were asked for. */
export async function readSshConfig(reader: SourceReader): Promise<void> {
  const file = reader.source.path;
  const info = reader.stat(file);
  if (!info) throw fileNotFound(file);
  reader.findings.isCopy = !info.isFile;
  const ssh = new SshHosts(reader);
  const aliases = new Set([...ssh.config(file).aliases, ...reader.source.also ?? []]);
  await ssh.addAll(
    [...aliases].map((alias) => ({ name: alias.normalize(), alias, file, given: [] })),
  );
}

/** Collects hosts into the reader's findings. */
export class SshHosts {
  readonly #configs = new Map<string, SshConfig>();
  readonly #credentials: CredentialFinder;
  readonly #localUser = userInfo().username;
  readonly #blank = blankHost("-");
  readonly #lookups: KeyLookup[] = [];
  /** The name of each destination, by what ssh is told about it. */
  readonly #names = new Map<string, string>();
  readonly #queue = new Map<string, Destination>();
  readonly findings: Findings;
  readonly #systemFolder?: string;
  #jumpHosts = 0;

  constructor(readonly reader: SourceReader) {
    this.findings = reader.findings;
    this.#credentials = new CredentialFinder(reader);
    this.#systemFolder = systemFolder(reader);
  }

  /** The configuration that ssh reads when its `-F` has this value. */
  static configFile(given: string | undefined, reader: SourceReader): string {
    if (given === "none" || given === "/dev/null") return "";
    const file = reader.path(given ?? "~/.ssh/config");
    if (given === undefined || reader.stat(file)) return file;
    throw cannotCarry(`its ssh configuration ${file} does not exist`);
  }

  /** A configuration, read once. */
  config(file: string): SshConfig {
    return this.#configs.getOrInsertComputed(file, () => SshConfig.read(file, this.reader));
  }

  /** Adds these hosts and the jump hosts that they need, or says why not. */
  async addAll(destinations: Destination[]): Promise<void> {
    for (const destination of destinations) this.#enqueue(destination);
    // Jump hosts join the queue while it is being worked off.
    for (const [name, destination] of this.#queue) {
      const config = this.config(destination.file);
      await this.findings.orSkip(name, () => this.#add(destination, config));
    }
    await findKeys(this.#lookups, this.findings, this.reader.options.signal);
  }

  #enqueue(destination: Destination): string {
    this.#queue.set(destination.name, destination);
    return this.#names.getOrInsert(identityOf(destination), destination.name);
  }

  async #add({ name, alias, file, given }: Destination, config: SshConfig): Promise<void> {
    checkName(name);
    const resolved = new Resolved(config, alias, this.#localUser, given);
    const note = (text: string) => this.findings.note(text, name);
    const { port } = resolved;
    if (!/^\d+$/.test(port)) throw cannotCarry(`the port ${port} is not a number`);
    if (/%|\$\{/.test(resolved.user)) throw cannotCarry(`the user ${resolved.user} holds a token`);
    const { jumps, target, server, command } = proxyOf(resolved, file, this.reader);
    const host: Host = {
      ...this.#blank,
      name,
      host: resolved.hostname,
      port: Number(port),
      ...target,
      username: resolved.user,
      tags: checkTags(resolved.all("tag").slice(0, 1)),
      jump: jumps.length > 0 ? jumps.map((jump) => this.#jumpHost(jump, config, file)) : undefined,
      proxy: server && formatProxy(server),
      proxy_password: server?.password,
      proxy_command: command,
      legacy_algorithms: wantsLegacy(resolved) || undefined,
      host_key_alias: resolved.get("hostkeyalias")?.toLowerCase(),
      // These two come from the files of known hosts, which are read last.
      host_ca: undefined,
      revoked_keys: undefined,
      strict_host_keys: /^(yes|true)$/i.test(resolved.get("stricthostkeychecking") ?? "") ||
        undefined,
    };
    if (`${host.host}${host.username}`.includes("\uFFFD")) {
      throw cannotCarry("its address or user is not UTF-8 text");
    }
    this.findings.hosts.set(name, host);
    if (this.reader.options.routesOnly) return;
    Object.assign(host, await this.#credentials.find(resolved, note));
    resolved.undecided.forEach(note);
    if (host.legacy_algorithms) note("old algorithms are asked for, so SHA-1 and CBC are allowed");
    for (const [keyword, [{ spelling, isSystem }]] of resolved.lines) {
      if (!isSystem && !CARRIED.has(keyword) && !IRRELEVANT.has(keyword)) {
        note(`${spelling} is not carried over`);
      }
    }
    this.#lookups.push(this.#lookup(name, resolved));
  }

  /** The name of a jump host, which joins the queue unless it is known. */
  #jumpHost({ alias, given, file: named }: Jump, outer: SshConfig, outerFile: string): string {
    let file = named === outerFile ? named : SshHosts.configFile(named, this.reader);
    // A file that is imported by name is meant to stand in for the user's own.
    if (named === undefined && outer.aliases.has(alias) && !this.config(file).aliases.has(alias)) {
      file = outerFile;
    }
    const known = this.#names.get(identityOf({ alias, file, given }));
    if (known) return known;
    if (++this.#jumpHosts > MAX_JUMP_HOSTS) throw cannotCarry("its jump hosts never end");
    const [user, port] = ["user", "port"]
      .map((wanted) => given.find(({ keyword }) => keyword === wanted)?.values[0]);
    const account = user ? `${user.replaceAll("\\", "-")}@` : "";
    // A name that began with a dash, as that of `::1` would, could not be typed as an argument.
    const address = alias.replace(/^:/, account ? ":" : "0:").replaceAll(":", "-");
    const plain = `${account}${address}${port ? `_${port}` : ""}`;
    const isTaken = (name: string) => this.#queue.has(name) || this.findings.whySkipped(name);
    let name = plain;
    for (let count = 1; isTaken(name); count++) name = `${plain}-jump${count > 1 ? count : ""}`;
    return this.#enqueue({ name, alias, file, given });
  }

  #lookup(name: string, resolved: Resolved): KeyLookup {
    const files = (keyword: string, usual: string[]) =>
      resolved.lines.has(keyword) ? resolved.all(keyword) : usual;
    const { hostname, port } = resolved;
    const alias = resolved.get("hostkeyalias")?.toLowerCase();
    const system = this.#systemFolder;
    return {
      name,
      known_as: alias
        ? [alias]
        : [...Number(port) === 22 ? [] : [`[${hostname}]:${port}`], hostname],
      files: [
        ...files("userknownhostsfile", USER_KEY_FILES),
        ...files("globalknownhostsfile", system ? [`${system}/ssh_known_hosts`] : []),
      ].filter((file) => file !== "none" && file !== "/dev/null")
        .map((file) => resolved.path(file)),
    };
  }
}

function identityOf({ alias, file, given }: Omit<Destination, "name">): string {
  const settings = given.filter(({ keyword }) => CARRIED.has(keyword));
  return JSON.stringify([alias, file, settings.map(({ keyword, values }) => [keyword, values])]);
}

/** The system's lists do not count: some name old algorithms last, for every host alike. */
function wantsLegacy(resolved: Resolved): boolean {
  return ALGORITHMS.values().some((keyword) => {
    const list = resolved.get(keyword) ?? "-";
    return !resolved.lines.get(keyword)?.[0].isSystem && list[0] !== "-" &&
      list.split(/[+^,]/).some((it) => LEGACY_NAMES.has(it));
  });
}
