/** Files a grant: an allowance for a night's work. */
import type { RequestShown } from "../../../schemas/approvals.ts";
import type { RiskClass } from "../../../schemas/classes.ts";
import type { Context } from "../../base/context.ts";
import { HOUR, parseDuration } from "../../base/duration.ts";
import { Fault } from "../../base/fault.ts";
import { compileGlob } from "../../base/glob/glob.ts";
import type { Selection } from "../../base/input.ts";
import { resolve } from "../../classify/paths.ts";
import { scopeOf } from "../../gate/approvals/coverage.ts";
import { fileRequest } from "../../gate/approvals/filing.ts";
import { lockRequests } from "../../gate/approvals/records.ts";
import { boundHost } from "../../gate/binding.ts";
import { requirePolicy } from "../../gate/policy/load.ts";
import { readPins } from "../../hosts/known_hosts.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { isFleet, selectHosts } from "../../hosts/select.ts";
import { parseCommandPattern } from "../../policy/commands.ts";
import { hostContexts } from "../../policy/host_context.ts";
import { shown } from "./requests.ts";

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
 * Files a grant. It covers nothing until it is signed, as a request is, with `approve`.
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
  expect(isFleet(input), "a grant needs --hosts, --tags or --all");
  expect(input.class ?? commands ?? plan_hash, "a grant needs --class, --commands or --plan");
  expect(lifetime <= 12 * HOUR, "a grant lasts at most 12h");
  expect(
    Number.isInteger(count) && count >= 1 && count <= 10_000,
    "a grant's count is from 1 to 10000",
  );
  expect(
    input.paths?.every((path) => /^[/~]/.test(path)) ?? true,
    "a grant's paths start with / or ~",
  );
  expect(
    /^[0-9a-f]{64}$/.test(plan_hash ?? "0".repeat(64)),
    "--plan takes the whole hash that `change plan` prints",
  );
  const paths = input.paths?.map((path) => resolve(path));
  paths?.forEach((path) => checkPattern(path, compileGlob));
  commands?.forEach((command) => checkPattern(command, parseCommandPattern));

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

function checkPattern(pattern: string, parse: (pattern: string) => unknown): void {
  try {
    parse(pattern);
  } catch (cause) {
    expect(false, `${pattern} cannot be used: ${(cause as Error).message}`);
  }
}

function expect(holds: unknown, message: string): void {
  if (holds) return;
  throw new Fault("invalid_argument", message, { suggestion: "See `ssh-cli grant --help`." });
}
