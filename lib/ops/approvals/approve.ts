/** What an operator does with a request: sign it, turn it down, or allow a night's work. */
import type { RequestShown } from "../../../schemas/approvals.ts";
import type { RiskClass } from "../../../schemas/classes.ts";
import { resolve } from "../../classify/paths.ts";
import type { Context } from "../../base/context.ts";
import { HOUR, parseDuration } from "../../base/duration.ts";
import { Fault } from "../../base/fault.ts";
import { fileRequest } from "../../gate/approvals/filing.ts";
import { boundHost } from "../../gate/binding.ts";
import { isFleet, selectHosts } from "../../hosts/select.ts";
import { requireOperators, requirePolicy } from "../../gate/policy/load.ts";
import { hostContexts } from "../../policy/host_context.ts";
import type { Selection } from "../../base/input.ts";
import { readPins } from "../../hosts/known_hosts.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { compileGlob } from "../../base/glob/glob.ts";
import { parseCommandPattern } from "../../policy/commands.ts";
import { scopeOf } from "../../gate/approvals/coverage.ts";
import { lockRequests, readRequest } from "../../gate/approvals/records.ts";
import { type Filed, stateOf } from "../../gate/approvals/request.ts";
import { type RequestInput, shown } from "./requests.ts";
import { recordRejection, recordSignature } from "../../gate/approvals/answer.ts";

/** A request, and an operator's signature of its payload. */
export interface ApproveInput extends RequestInput {
  /** The armoured text that `signPayload` or `ssh-keygen -Y sign` gives. */
  signature: string;
}

/** What a grant covers. It needs hosts, and a class, commands or a plan. */
export interface GrantInput extends Omit<Selection, "vps"> {
  /** The strictest class that it covers. */
  class?: RiskClass;
  /** Covers only changes inside these server paths, and reads. */
  paths?: string[];
  /** Covers only these commands, in which each word is a glob, and reads. Adds to `paths`. */
  commands?: string[];
  /** Covers only the rollout whose plan has this hash. */
  plan?: string;
  /** How many actions it covers. */
  count: number;
  /** How long it lasts, at most `12h`. Default `8h`. */
  ttl?: string;
}

/**
 * Accepts an operator's signature of a request or a grant.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * const touch = { vps: "db1", command: "touch flag" };
 * await rejects(exec(touch, context), { code: "approval_required" });
 *
 * const [{ id }] = listRequests({}, context).requests;
 * const { payload } = showRequest({ id }, context);
 * const signature = await signPayload({ payload, key: "oncall" }, context);
 * await approve({ id, signature }, context);
 * equal((await exec(touch, context)).exit_code, 0);
 * ```
 */
export async function approve(
  { id, ttl, signature }: ApproveInput,
  context: Context = {},
): Promise<RequestShown> {
  const operators = await requireOperators(context);
  using _lock = await lockRequests(context);
  signable({ id, ttl }, context);
  const filed = readRequest(id, context);
  return shown(await recordSignature(filed, { signature, ttl }, operators, context));
}

/** A request that can still be signed, with the text to sign. */
export function signable({ id, ttl }: RequestInput, context: Context): RequestShown {
  const filed = readRequest(id, context);
  requireUnsigned(filed);
  return shown(filed, ttl);
}

/** A signature is taken once, so none can be replayed. */
function requireUnsigned(filed: Filed): void {
  const state = stateOf(filed, Date.now());
  if (!filed.signed && state !== "expired") return;
  throw new Fault("conflict", `request ${filed.id} is already ${state}`, {
    suggestion: "Repeating the command files a new request if it needs one.",
  });
}

/**
 * Turns down a request, or revokes an approval or a grant. Anyone may, as it only tightens.
 *
 * @example Usage
 * ```ts ignore
 * const touch = { vps: "db1", command: "touch flag" };
 * await rejects(exec(touch, context), { code: "approval_required" });
 * const [{ id }] = listRequests({}, context).requests;
 * equal((await reject({ id, reason: "Not during the sale" }, context)).state, "rejected");
 * ```
 */
export async function reject(
  { id, reason }: { id: string; reason?: string },
  context: Context = {},
): Promise<RequestShown> {
  using _lock = await lockRequests(context);
  return shown(await recordRejection(readRequest(id, context), { reason }, context));
}

/**
 * Files a grant. It covers nothing until it is signed, as a request is, with {@linkcode approve}.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * const scope = { hosts: ["db1"], commands: ["systemctl restart app"], count: 3, ttl: "8h" };
 * equal((await requestGrant(scope, context)).state, "waiting");
 * ```
 */
export async function requestGrant(
  input: GrantInput,
  context: Context = {},
): Promise<RequestShown> {
  const { plan: plan_hash, commands, count, ttl = "8h", class: risk = "destructive" } = input;
  const lifetime = parseDuration(ttl);
  const demand = (holds: unknown, message: string) => {
    if (!holds) {
      throw new Fault("invalid_argument", message, { suggestion: "See `ssh-cli grant --help`." });
    }
  };
  demand(isFleet(input), "a grant needs --hosts, --tags or --all");
  demand(input.class ?? commands ?? plan_hash, "a grant needs --class, --commands or --plan");
  demand(lifetime <= 12 * HOUR, "a grant lasts at most 12h");
  demand(
    Number.isInteger(count) && count >= 1 && count <= 10_000,
    "a grant's count is from 1 to 10000",
  );
  demand(
    input.paths?.every((path) => /^[/~]/.test(path)) ?? true,
    "a grant's paths start with / or ~",
  );
  demand(
    /^[0-9a-f]{64}$/.test(plan_hash ?? "0".repeat(64)),
    "--plan takes the whole hash that `change plan` prints",
  );
  const paths = input.paths?.map((path) => resolve(path));
  for (
    const [patterns, parse] of [[paths, compileGlob], [commands, parseCommandPattern]] as const
  ) {
    for (const pattern of patterns ?? []) {
      try {
        parse(pattern);
      } catch (cause) {
        demand(false, `${pattern} cannot be used: ${(cause as Error).message}`);
      }
    }
  }

  const policy = await requirePolicy(context);
  const registry = await readRegistry(context);
  const contextOf = hostContexts(registry.values(), readPins(context), policy);
  const hosts = selectHosts(registry, input)
    .map((host) => boundHost(host, contextOf(host).protected, registry));
  const scope = plan_hash ? `the plan ${plan_hash.slice(0, 12)}` : `up to ${risk}`;
  const limits = [paths && `in ${paths.join(", ")}`, commands && `for ${scopeOf({ commands })}`];
  const summary = `${scope} ${limits.filter(Boolean).join(", and ")}`.trim();
  using _lock = await lockRequests(context);
  const subject = { kind: "grant" as const, class: risk, hosts, paths, commands, plan_hash, count };
  return shown(fileRequest({ subject, shown: { summary, commands: [] } }, lifetime, context));
}
