/** Reads the files that an action would write: for its request, and again before it writes them. */
import type { Host } from "../../../schemas/host.ts";
import { sha256 } from "../../base/bytes.ts";
import { toFault, unsent } from "../../base/fault.ts";
import { replaceSecrets } from "../../base/masking/records.ts";
import { classifyUses } from "../../classify/paths.ts";
import { Targets } from "../../hosts/targets.ts";
import { peekScript, readPeeked } from "../../remote/peek.ts";
import { newMarker } from "../../remote/script.ts";
import type { AdmittedSession } from "../judged.ts";
import { readChecker } from "../may_read.ts";
import { changedSinceSigned, type PlannedWrite } from "../preview.ts";
import type { GateRequest } from "../request.ts";
import { perform } from "../run.ts";
import { shellOn } from "../shell.ts";
import { Differ, folded, type HostChange, isAsSigned, isRemoval, type Written } from "./diffs.ts";
import type { FileChange } from "./outline.ts";
import { programsIn } from "./redact.ts";

const MAX_FILES = 500;
/** Of files times hosts. A request holds a hash for each. */
const MAX_HASHES = 20_000;
/** A host that does not answer holds up the refusal for no longer than this, for each phase. */
const PEEK_TIMEOUT_MS = 15_000;

const NOT_READABLE = "the policy does not let the caller read it";

/** The files of one call. */
export class PlannedFiles {
  /** How many files are past the limit, and so neither shown nor bound. */
  readonly omitted: number;
  readonly #files: Written[];
  readonly #differ: Differ;

  constructor(private readonly call: GateRequest, writes: PlannedWrite[]) {
    const { secrets, policy, targets, personal } = call;
    // What is removed comes first, so that no number of other files puts it past the limit.
    const ordered = writes.toSorted((a, b) => Number(!a.keeps) - Number(!b.keeps));
    const byPath = [...Map.groupBy(ordered, ({ path, name }) => `${path}\0${name}`).values()];
    const most = Math.min(MAX_FILES, Math.ceil(MAX_HASHES / targets.hosts.length));
    this.omitted = Math.max(0, byPath.length - most);
    this.#files = byPath.slice(0, most).map((writes) => {
      const [{ path, name }] = writes;
      const uses = pathsOf({ path, name })
        .map((path) => ({ path, access: "read" as const, recursive: false }));
      const is_secret = classifyUses(uses, policy.classify).class !== "read";
      const withheld = personal ? "it may be one of this machine's keys or secrets" : undefined;
      return { path, name, writes, is_secret, withheld };
    });
    // The caller can make any text a stored secret, by giving it as a password.
    const nameOf = (secret: string) => {
      const programs = programsIn(secret).join(" ");
      return secrets.name(secret).replace(/]$/, programs ? `, with the words ${programs}]` : "]");
    };
    const stored = secrets.distinctive();
    this.#differ = new Differ((text) => replaceSecrets(text, stored, nameOf));
  }

  /** The changes as they are known without asking any host. */
  async unread(hosts: Host[], why: string): Promise<FileChange[]> {
    const changes = await Promise.all(hosts.map(({ name }) => this.#unseen(name, why)));
    return folded(new Map(hosts.map(({ name }, at) => [name, changes[at]])));
  }

  /** The changes, by a `file read` that passes the gate. Throws if no write could succeed. */
  async read(hosts: Host[]): Promise<FileChange[]> {
    const { action: { elevation, as }, targets: { input, context } } = this.call;
    const mayRead = readChecker(this.call);
    const readable: Written[] = [];
    for (const file of this.#files) {
      const verdicts = hosts.flatMap((host) => pathsOf(file).map((path) => mayRead(path, host)));
      if ((await Promise.all(verdicts)).every(Boolean)) readable.push(file);
    }
    if (readable.length === 0) return await this.unread(hosts, NOT_READABLE);

    const { vps: _, all: __, tags: ___, ...options } = input;
    const targets = await Targets.resolve({
      ...options,
      hosts: hosts.map(({ name }) => name),
      timeout: Math.min(PEEK_TIMEOUT_MS, Math.max(...hosts.map((host) => host.timeout_ms))),
      ...{ idempotency_key: undefined, replace_host_key: false, reveal: false, fail_fast: false },
    }, { ...context, progress: undefined });
    const effects = readable.flatMap(pathsOf)
      .map((path) => ({ kind: "path" as const, path, access: "read" as const, recursive: false }));
    const description = "the diff for a request for approval";
    const { results } = await perform<HostChange[]>(
      { operation: "file-read", effects, elevation, as, description },
      targets,
      {
        run: async (session, host, signal) => ({
          value: await this.#look(readable, session, host, signal),
        }),
        brief: () => undefined,
        masks_itself: true,
      },
    ).catch((cause) => ({
      results: hosts.map((host) => ({ host, value: undefined, fault: toFault(cause) })),
    }));
    if (context.signal?.aborted) unsent(context.signal.reason);

    const byHost = new Map<string, HostChange[]>();
    for (const { host: { name }, value, fault } of results) {
      byHost.set(name, value ?? await this.#unseen(name, fault!.message));
    }
    const failing = [...byHost.values()].map((changes) => changes.find(({ cause }) => cause));
    // Nobody should be woken to sign what cannot work. A fleet's request says where it will fail.
    if (hosts.length === 1 && failing[0]) unsent(failing[0].cause);
    return folded(byHost);
  }

  /** Throws `conflict` unless what is about to be written on a host is what was signed. */
  async check(
    signed: FileChange[],
    session: AdmittedSession,
    host: Host,
    signal: AbortSignal,
  ): Promise<void> {
    const mine = signed.filter(({ hosts }) => hosts.includes(host.name));
    const bound = this.#files.filter((_, at) => mine[at]?.before);
    const now = await this.#look(bound, session, host, signal).catch(unsent);
    const differing = now.find((change, at) =>
      !mine[at] || !isAsSigned(mine[at], change, host.name)
    );
    if (differing) throw changedSinceSigned(differing.path);
    session.signed_hashes = new Map(now.map(({ path, before }) => [path, before]));
  }

  /** The change to every file on one host, of which only the `asked` ones are read. */
  async #look(
    asked: Written[],
    session: AdmittedSession,
    host: Host,
    signal: AbortSignal,
  ): Promise<HostChange[]> {
    const { action: { elevation }, targets } = this.call;
    const peeks = await Promise.all(asked.map(async (file) => {
      const { path, name, writes } = file;
      const content = writes.some(({ over }) => over) ? undefined : writes.at(-1)!.content;
      const bytes = content?.(host.name);
      return { path, name, known: bytes && await sha256(bytes), lists: isRemoval(file) };
    }));
    const marker = newMarker();
    const output = asked.length === 0
      ? new Uint8Array()
      : await shellOn(session, host, targets, signal)
        .script(peekScript(peeks, marker, elevation !== undefined), { elevation });
    const answers = await readPeeked(output, marker);
    return await Promise.all(this.#files.map((file) => {
      const peeked = answers[asked.indexOf(file)];
      return peeked
        ? this.#differ.seen(file, peeked, host.name, session.masker)
        : this.#differ.unseen(file, host.name, NOT_READABLE);
    }));
  }

  #unseen(host: string, why: string): Promise<HostChange[]> {
    return Promise.all(this.#files.map((file) => this.#differ.unseen(file, host, why)));
  }
}

function pathsOf({ path, name }: Pick<Written, "path" | "name">): string[] {
  return name === undefined ? [path] : [path, `${path.replace(/\/$/, "")}/${name}`];
}
