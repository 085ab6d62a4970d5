/** How the gate stands, for diagnosis. */
import type { Halt } from "../../schemas/journal.ts";
import type { PolicySource, Tier } from "../../schemas/policy.ts";
import type { Context } from "../base/context.ts";
import type { Envelope } from "../base/fault.ts";
import { sortedHosts } from "../hosts/format.ts";
import { journalFault } from "./journal/write.ts";
import { loadPolicy } from "./policy/load.ts";
import { hostContexts } from "../policy/host_context.ts";
import { readHalt } from "./halt_file.ts";
import { readPins } from "../hosts/known_hosts.ts";
import { readRegistry } from "../hosts/registry.ts";

/** How the gate stands. */
export interface GateStatus {
  /** What the set-up is worth. */
  tier: Tier;
  /** The policy files, from the top down. */
  layers: PolicySource[];
  /** Why the policy cannot be used. */
  policy_fault?: Envelope;
  /** The names of those who may approve. */
  operators: string[];
  /** The protected hosts, aliases included. Empty when the registry cannot be read. */
  protected_hosts: string[];
  /** The halt in force. */
  halt?: Halt;
  /** Whether an intent could be recorded. */
  journal_writable: boolean;
  /** Why not. */
  journal_fault?: Envelope;
}

/** The names of the protected hosts, aliases included. */
export async function protectedHosts(context: Context = {}): Promise<string[]> {
  const hosts = sortedHosts(await readRegistry(context));
  const contextOf = hostContexts(hosts, readPins(context), await loadPolicy(context));
  return hosts.filter((host) => contextOf(host).protected).map(({ name }) => name);
}

/** How the gate stands. It works whatever is broken, and makes no store where there is none. */
export async function gateStatus(context: Context = {}): Promise<GateStatus> {
  const { tier, layers, fault, operators } = await loadPolicy(context);
  const journal_fault = (await journalFault(context))?.toJSON();
  return {
    tier,
    layers: layers.map(({ layer, path }) => ({ layer, path })),
    policy_fault: fault?.toJSON(),
    operators: operators.map(({ name }) => name),
    protected_hosts: await protectedHosts(context).catch(() => []),
    halt: readHalt(context),
    journal_writable: !journal_fault,
    journal_fault,
  };
}
