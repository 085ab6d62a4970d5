/** An ssh_config or an inventory, and a record of everything that reading it looked at. */
import { resolve } from "node:path";
import { MIB } from "../../base/bytes.ts";
import { Fault } from "../../base/fault.ts";
import { visibleVariable } from "../../store/environment.ts";
import { entriesIn, fileNotFound, readBytes, statOf, versionOf } from "../../store/files.ts";
import { homeDir } from "../../store/location.ts";
import { Findings } from "./findings.ts";
import type { Source, Stamps } from "./records.ts";

const MAX_BYTES = 16 * MIB;

/** The coarsest step of a file system's clock, within which a second write leaves no trace. */
const CLOCK_STEP_MS = 2000;

/** How a source is read. */
export interface ReadOptions {
  /**
   * Reads only where each host leads: no keys and no secrets. The recorded environment outranks
   * this process's, so that the answer depends on the files alone.
   */
  routesOnly?: boolean;
  /** The folder of the system's ssh_config. */
  systemFolder?: string;
  signal?: AbortSignal;
}

/** One reading of a source. All of its files and variables are reached through this. */
export class SourceReader {
  readonly findings = new Findings();
  readonly stamps: Stamps = { shared: {}, hosts: Object.create(null) };
  /** The variables that were looked at; `null` for one that was not set. */
  readonly env: Source["env"] = {};
  readonly home: string;

  constructor(readonly source: Source, readonly options: ReadOptions = {}) {
    this.home = this.env.HOME = source.env.HOME ?? homeDir();
  }

  /** Makes a path absolute, expanding a leading `~`. */
  path(path: string, from = this.source.cwd): string {
    return resolve(from, path.replace(/^~(?=[/\\]|$)/, () => this.home));
  }

  /** What a path leads to. `host` names the only host that it can concern. */
  stat(path: string, host?: string): Deno.FileInfo | undefined {
    const info = statOf(path);
    const stamps = host === undefined ? this.stamps.shared : this.#stampsOf(host);
    const age = Math.abs(Date.now() - Number(info?.ctime ?? info?.mtime ?? 0));
    stamps[path] ??= age < CLOCK_STEP_MS ? "too new to tell" : versionOf(info);
    return info;
  }

  /** Says that other hosts depend on this one's files too. */
  share(host: string): void {
    Object.assign(this.stamps.shared, this.#stampsOf(host));
  }

  /** Under the name that the host is registered with. */
  #stampsOf(host: string): Record<string, string> {
    return this.stamps.hosts[host.normalize()] ??= {};
  }

  /** The names in a folder, sorted; none when it does not exist. */
  list(dir: string, host?: string): string[] {
    if (!this.stat(dir, host)?.isDirectory) return [];
    return entriesIn(dir).map(({ name }) => name).sort();
  }

  /** A file's text. Bytes that are not UTF-8, as in an old comment, become U+FFFD. */
  text(path: string, host?: string): string {
    const bytes = this.stat(path, host) && readBytes(path, MAX_BYTES);
    if (!bytes) throw fileNotFound(path);
    if (!bytes.includes(0)) return new TextDecoder().decode(bytes);
    throw new Fault("config", `${path} is not UTF-8 text`, { suggestion: "Save it as UTF-8." });
  }

  /** A variable of the environment. A `secret` one is never recorded. */
  variable(name: string, { secret = false } = {}): string | undefined {
    const recorded = this.source.env[name];
    const value = this.options.routesOnly && recorded !== undefined
      ? recorded
      : visibleVariable(name) ?? recorded ?? null;
    if (!secret) this.env[name] = value;
    return value ?? undefined;
  }

  /** Reads the source's hosts into `findings`. */
  async read(): Promise<this> {
    const read = this.source.kind === "ssh_config"
      ? (await import("./openssh/hosts.ts")).readSshConfig
      : (await import("./ansible/hosts.ts")).readAnsible;
    await read(this);
    return this;
  }
}
