/** Gathers what an import or a sync would change, and then stores all of it in one write. */
import { type Host, SECRET_FIELDS, type SecretField } from "../../../schemas/host.ts";
import type { ImportReport } from "../../../schemas/hosts.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { guardHosts } from "../../gate/guard_hosts.ts";
import { loadPolicy } from "../../gate/policy/load.ts";
import { checkFiles, checkProxyCommand, normalise } from "../../hosts/check.ts";
import type { Registry } from "../../hosts/format.ts";
import { carryPins, type Pins, readPins, updatePins } from "../../hosts/known_hosts.ts";
import { looksLikeProduction } from "../../hosts/production.ts";
import { type LockedRegistry, readActive, writeActive } from "../../hosts/registry.ts";
import { mapSecrets, type Vault } from "../../hosts/secrets/vault.ts";
import { jumpsOf } from "../../hosts/select.ts";
import { cannotCarry, type Findings } from "../../hosts/sources/findings.ts";
import { sourceId, type SourceRecord, writeSource } from "../../hosts/sources/records.ts";
import type { SourceReader } from "../../hosts/sources/source.ts";
import { hostContexts } from "../../policy/host_context.ts";
import { importedOf, mergeCredentials, type Merged, overlay } from "./merge.ts";
import { newPins } from "./pins.ts";

/** How hosts are taken in. */
interface Intake {
  /** Whether a bad host is left out. Otherwise it stops everything. */
  lenient: boolean;
  /** The host to store, from the one that was read and the stored one of its name. */
  combine(incoming: Host, stored: Host | undefined): Host;
  mayBeIncomplete(name: string): boolean;
}

/** The registry as it would be. */
export class Staging {
  readonly hosts: Registry;
  /** The hosts that were taken in, each with what it lacks. */
  readonly taken = new Map<string, Merged>();
  /** The records to write, by source; none for a source that is forgotten. */
  readonly records = new Map<string, SourceRecord | undefined>();
  readonly #unsealed = new Map<string, Set<SecretField>>();
  readonly #findings: Findings[] = [];
  readonly #pins: Pins = new Map();

  constructor(readonly registry: LockedRegistry, readonly vault: Vault, readonly context: Context) {
    this.hosts = new Map(registry.hosts);
  }

  /** Takes in the hosts of an export. They stay tied to the sources that they have here. */
  async addExport(findings: Findings, allowIncomplete: boolean): Promise<void> {
    await this.#add(findings, {
      lenient: false,
      combine: (incoming, stored) => ({ ...incoming, sources: stored?.sources }),
      mayBeIncomplete: () => allowIncomplete,
    });
  }

  /** Takes in the hosts of a source that has been read. `last` is its record, if it has one. */
  async addSource(
    { source, env, findings }: SourceReader,
    last: SourceRecord | undefined,
    { keepEdits = false, allowIncomplete = false },
  ): Promise<void> {
    const id = sourceId(source);
    const before = new Map(last?.hosts);
    const given = new Map(before);
    const pending = new Map<string, SourceRecord["hosts"][number][1]>();
    const taken = await this.#add(findings, {
      lenient: true,
      combine(incoming, stored) {
        const then = stored?.sources?.includes(id) ? before.get(incoming.name) : undefined;
        pending.set(incoming.name, importedOf(incoming, stored, then));
        const sources = [...new Set([...stored?.sources ?? [], id])];
        return { ...overlay(incoming, stored, then, keepEdits), sources };
      },
      // A host that has moved must follow, even if that leaves its password behind.
      mayBeIncomplete: (name) => allowIncomplete || (keepEdits && this.hosts.has(name)),
    });
    for (const name of taken) given.set(name, pending.get(name)!);
    this.records.set(id, {
      source: { ...source, env },
      is_copy: findings.isCopy,
      hosts: [...given],
      skipped: findings.skipped.map(({ name }) => name),
    });
  }

  /** What the caller should know, beyond which hosts were taken in. */
  async report(): Promise<ImportReport> {
    const { context, hosts } = this;
    const taken = [...this.taken.values()].filter(({ host }) => hosts.has(host.name));
    const pins = new Map([...readPins(context), ...this.#pins]);
    const contextOf = hostContexts(hosts.values(), pins, await loadPolicy(context));
    const namesOf = (test: (one: Merged) => unknown) =>
      taken.filter(test).map((it) => it.host.name);
    const lists = {
      incomplete: namesOf(({ missing }) => missing.length),
      unprotected: namesOf(({ host }) => looksLikeProduction(host) && !contextOf(host).protected),
      skipped: this.#findings.flatMap(({ skipped }) => skipped),
      notes: this.#findings.flatMap(({ notes }) => notes),
    };
    return {
      ...this.#pins.size > 0 && { pinned: this.#pins.size },
      ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    };
  }

  /** Every host that is another object than the stored one: added, taken in or removed. */
  changes(): { name: string; before?: Host; after?: Host }[] {
    const stored = this.registry.hosts;
    return [...new Set([...stored.keys(), ...this.hosts.keys()])].sort()
      .map((name) => ({ name, before: stored.get(name), after: this.hosts.get(name) }))
      .filter(({ before, after }) => before !== after);
  }

  /** Stores it all, once it has any approval that it needs. */
  async commit(operation: string): Promise<{ secrets_key_auto_created?: true }> {
    const { registry, vault, context, hosts } = this;
    await guardHosts(operation, this.changes(), registry.hosts, context);
    if (this.#unsealed.size > 0) {
      const sealedOf = (host: Host) =>
        mapSecrets(host, (it, field) => this.#unsealed.get(host.name)?.has(field) ? "" : it);
      await vault.requireKeyOf(await Promise.all(hosts.values().map(sealedOf)));
    }
    for (const [name, fields] of this.#unsealed) {
      const host = hosts.get(name);
      for (const field of fields) if (host?.[field]) host[field] = await vault.seal(host[field]);
    }
    // Pins go first, so that no crash leaves a host to be trusted on first use.
    await carryPins(this.changes(), context);
    if (this.#pins.size > 0) {
      await updatePins(context, (all) => this.#pins.forEach((key, at) => all.getOrInsert(at, key)));
    }
    const active = readActive(context) ?? "";
    if (registry.hosts.has(active) && !hosts.has(active)) writeActive(undefined, context);
    registry.hosts.clear();
    for (const [name, host] of hosts) registry.hosts.set(name, host);
    await registry.save();
    // Records go last: after a crash a host is then refused as stale, and never passed as current.
    for (const [id, record] of this.records) writeSource(id, record, context);
    return vault.created ? { secrets_key_auto_created: true } : {};
  }

  /** Gives the names of the hosts that were taken in. */
  async #add(findings: Findings, intake: Intake): Promise<string[]> {
    const attempt = (name: string, work: () => unknown) =>
      intake.lenient ? findings.orSkip(name, work) : work();
    const checked = new Set<string | undefined>();
    const merged = new Map<string, Merged>();
    for (const [name, incoming] of findings.hosts) {
      await attempt(name, async () => {
        const stored = this.hosts.get(name);
        const whole = normalise(intake.combine(incoming, stored), this.context);
        const one = mergeCredentials(whole, stored);
        if (stored) await this.#reuseSealed(one, stored);
        if (one.missing.length > 0 && !intake.mayBeIncomplete(name)) throw incomplete(one);
        await checkFiles(one.host, checked);
        await checkProxyCommand(one.host);
        for (const field of SECRET_FIELDS.filter((it) => stored?.[it] && !one.host[it])) {
          findings.note(`its login has changed, so the stored ${field} is dropped`, name);
        }
        merged.set(name, one);
      });
    }
    // Leaving a jump host out takes the hosts behind it along, and theirs.
    for (let size = -1; size !== merged.size;) {
      size = merged.size;
      const after = new Map(this.hosts);
      for (const { host } of merged.values()) after.set(host.name, host);
      for (const { host } of merged.values().filter(({ host }) => host.jump)) {
        await attempt(host.name, () => {
          const lost = host.jump!.find((name) => !after.has(name) || findings.whySkipped(name));
          if (lost) throw cannotCarry(`${lost}, the jump host of ${host.name}, is not imported`);
          jumpsOf(after, host);
        });
        if (!findings.hosts.has(host.name)) merged.delete(host.name);
      }
    }
    for (const [name, one] of merged) {
      this.hosts.set(name, one.host);
      this.taken.set(name, one);
      for (const field of one.unsealed) this.#unsealed.getOrInsert(name, new Set()).add(field);
    }
    const known = new Map([...readPins(this.context, this.registry.hosts.values()), ...this.#pins]);
    const added = newPins(findings, [...merged.values()].map(({ host }) => host), known);
    for (const [endpoint, pin] of added) this.#pins.set(endpoint, pin);
    this.#findings.push(findings);
    return [...merged.keys()];
  }

  /** A secret that is stored already is no change, and needs no approval. */
  async #reuseSealed(one: Merged, stored: Host): Promise<void> {
    for (const field of one.unsealed.filter((it) => stored[it])) {
      const known = await this.vault.open(stored[field]!, field).catch(() => undefined);
      if (known !== one.host[field]) continue;
      one.host[field] = stored[field]!;
      one.unsealed = one.unsealed.filter((other) => other !== field);
    }
  }
}

function incomplete({ host: { name }, missing }: Merged): Fault {
  const message = missing[0] === "credential"
    ? `${name} has no password, key or agent`
    : `the ${missing[0]} of ${name} is masked, and none is stored for this address and user`;
  return new Fault("domain_validation", message, {
    suggestion: "Export with --include-secrets, or add --allow-incomplete and use `vps edit`.",
  });
}
