/** This side's record of each change: `changes/ID.jsonl`, a head and then what became of hosts. */
import type { ChangeFile } from "../../../schemas/change_file.ts";
import type { ChangeHost } from "../../../schemas/changes.ts";
import { MIB, utf8 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { tryOrWarn } from "../../base/warn.ts";
import { keep } from "../../gate/sealed.ts";
import { readBytes, statOf, writeAll, writeAtomic, writing } from "../../store/files.ts";
import { inStore } from "../../store/location.ts";
import { idsIn, isId } from "../../store/ids.ts";
import { damaged, formatRecord, parseRecord } from "../../store/records.ts";
import { isProved } from "./states.ts";

const FORMAT = { versionKey: "version", version: 2, maxBytes: 64 * MIB };
const UNSTORED = [
  "output",
  "changed",
  "changed_omitted",
  "host_key",
  "jump_keys",
  "replayed",
  "redacted",
];

/** A host as it was registered when the change began. */
export interface RecordedHost {
  name: string;
  wave: number;
  /** `host:port`. */
  endpoint: string;
  user: string;
  /** The hash of what the templates come to with its variables. */
  rendered?: string;
}

/** All that is fixed when a change begins. */
export interface ChangeHead {
  /** The sources of its uploads are real paths. */
  change: ChangeFile;
  /** If the change holds a secret, it is stored masked, and this is the exact one. */
  sealed?: string;
  plan_hash: string;
  /** The SHA-256 of each uploaded file and synced folder, by its source. */
  contents: Record<string, string>;
  hosts: RecordedHost[];
  /** The wait of the lock-out timer, when it is armed. */
  confirm_ms?: number;
  started_at: string;
  agent?: string;
  task?: string;
}

interface LogLine {
  at: string;
  host?: ChangeHost;
  withdrawn?: boolean;
}

/** The record of one change. */
export class ChangeLog {
  /** The last that is known of each host, in the order of their turn. */
  readonly hosts: Map<string, ChangeHost>;
  /** Set once a rollback was asked for, after which the change never goes forward. */
  withdrawn = false;
  /** The hosts on which the change passed, whatever became of them later. */
  readonly passed = new Set<string>();
  /** When it began on each host, in milliseconds. A resume may come after a younger change. */
  readonly begun = new Map<string, number>();
  updated_at: string;

  private constructor(
    readonly id: string,
    readonly head: ChangeHead,
    readonly path: string,
    /** The change as it is stored, with its secrets masked. */
    readonly shown = head.change,
  ) {
    this.hosts = new Map(
      head.hosts.map(({ name, wave }) => [name, { name, wave, state: "pending" }]),
    );
    this.updated_at = head.started_at;
  }

  /** Begins a record, durably. */
  static async create(
    id: string,
    head: ChangeHead,
    known: string[],
    context: Context,
  ): Promise<ChangeLog> {
    const path = pathOf(id, context);
    const { shown, sealed } = await keep(head.change, known, context);
    writeAtomic(path, formatRecord({ ...head, change: shown, sealed }, FORMAT));
    return new ChangeLog(id, head, path, shown);
  }

  /** Reads a record, if there is one. Its change is still masked. */
  static find(id: string, context: Context): ChangeLog | undefined {
    const path = pathOf(id, context);
    const bytes = isId(id) && readBytes(path, FORMAT.maxBytes);
    if (!bytes) return undefined;
    const [head, ...entries] = new TextDecoder().decode(bytes).split("\n").map((line) =>
      parseRecord<Partial<ChangeHead & LogLine>>(line, FORMAT, path)
    );
    if (!head?.change || !Array.isArray(head.hosts)) throw damaged(path);
    const log = new ChangeLog(id, head as ChangeHead, path);
    for (const entry of entries) if (entry?.at) log.#take(entry as LogLine);
    return log;
  }

  /** The records written to since a time, oldest first. One that cannot be read is a warning. */
  static all(context: Context, since = 0): ChangeLog[] {
    return idsIn(inStore(context, "changes"), ".jsonl").flatMap((id) => {
      if (Number(statOf(pathOf(id, context))?.mtime) < since) return [];
      return tryOrWarn(() => ChangeLog.find(id, context), context) ?? [];
    }).sort((a, b) => Date.parse(a.head.started_at) - Date.parse(b.head.started_at));
  }

  /** Records what became of hosts, with one wait for the disk. */
  update(hosts: ChangeHost[]): void {
    const entries = hosts.map((host) => ({ at: new Date().toISOString(), host }));
    this.#write(entries);
    for (const entry of entries) this.#take(entry);
  }

  /** Records what is so whatever the disk says. A failure to write is only a warning. */
  note(facts: Omit<LogLine, "at">[], context: Context): void {
    const entries = facts.map((fact) => ({ at: new Date().toISOString(), ...fact }));
    for (const entry of entries) this.#take(entry);
    tryOrWarn(() => this.#write(entries), context, "not recorded");
  }

  #write(entries: LogLine[]): void {
    if (entries.length === 0) return;
    // The newline goes first, so that a line torn by a crash cannot spoil the next.
    const lines = entries.map((entry) => `\n${JSON.stringify(entry, storable)}`);
    writing(this.path, undefined, () => {
      using file = Deno.openSync(this.path, { append: true });
      writeAll(file, utf8(lines.join("")));
      file.syncDataSync();
    });
  }

  #take({ at, host, withdrawn = false }: LogLine): void {
    this.updated_at = at;
    this.withdrawn ||= withdrawn;
    if (!host) return;
    if (host.state === "verified") this.passed.add(host.name);
    if (host.verify === "passed" && !isProved(host)) delete host.verify;
    if (this.hosts.get(host.name)?.state === "pending") this.begun.set(host.name, Date.parse(at));
    this.hosts.set(host.name, host);
  }
}

function pathOf(id: string, context: Context): string {
  return inStore(context, "changes", `${id}.jsonl`);
}

/** Output may hold secrets, and the notes are true only of the call that made them. */
function storable(key: string, value: unknown): unknown {
  return UNSTORED.includes(key) ? undefined : value;
}
