/** Checks a policy before it is in force, and puts it in force. */
import { STARTER_POLICY } from "../../../rules/default_policy.ts";
import type {
  PolicyDifference,
  PolicyLinted,
  PolicyReplayed,
  PolicyWritten,
} from "../../../schemas/policy.ts";
import { sha256 } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { parseSince } from "../../base/duration.ts";
import { Fault } from "../../base/fault.ts";
import { warning } from "../../base/warn.ts";
import { lapseOutdated } from "../../gate/approvals/lapse.ts";
import { guardLocal } from "../../gate/guard.ts";
import { journalItems } from "../../gate/journal/read.ts";
import { requireText, writeAtomic } from "../../store/files.ts";
import { lock } from "../../store/lock.ts";
import { readPins } from "../../hosts/known_hosts.ts";
import { localPath } from "../../store/location.ts";
import { MAX_POLICY_BYTES, readPolicyText, storePolicy } from "../../gate/policy/files.ts";
import { readableHosts, readRegistry } from "../../hosts/registry.ts";
import { decide } from "../../policy/decide.ts";
import { lintLayers } from "../../policy/lint.ts";
import { emptyPolicy, loadPolicy, requirePolicy, withWorkspaces } from "../../gate/policy/load.ts";
import { maskedPolicyText } from "../../policy/notify_urls.ts";
import { withOperators } from "../../policy/operator_blocks.ts";
import { parsePolicy } from "../../policy/parse.ts";
import { classifyAgain } from "./classify_again.ts";
import { combine, type Layer } from "../../policy/policy.ts";
import { hostContexts, isMarked } from "../../policy/host_context.ts";

/**
 * Checks the policy in force, or with `file` that draft in place of the store's.
 *
 * @example Usage
 * ```ts ignore
 * deepEqual((await lintPolicy({ file: "protect_web1.toml" }, context)).warnings, []);
 * ```
 */
export async function lintPolicy(
  { file }: { file?: string } = {},
  context: Context = {},
): Promise<PolicyLinted> {
  const layers = file === undefined
    ? (await requirePolicy(context)).layers
    : (await draftOf(file, context)).layers;
  const warnings = await lintLayers(layers, await readableHosts(context));
  return { ok: true, event: "policy-lint", files: layers.map(({ path }) => path), warnings };
}

/**
 * Writes a commented policy into the store, where it has no settings yet. It changes no verdict.
 *
 * @example Usage
 * ```ts ignore
 * const { path } = await initPolicy(context);
 * match(await Deno.readTextFile(path), /protected_tags/);
 * ```
 */
export async function initPolicy(context: Context = {}): Promise<PolicyWritten> {
  const path = storePolicy(context);
  using _lock = await lock(path, context);
  const text = readPolicyText(path) ?? "";
  const { format_version: _, operators = [], ...settings } = parsePolicy(text, path);
  if (Object.keys(settings).length > 0 || text.includes("#")) {
    throw new Fault("conflict", `${path} already holds a policy`, {
      suggestion: "Edit a copy, and use `ssh-cli policy apply`.",
    });
  }
  writeAtomic(path, withOperators(STARTER_POLICY, operators, path), { locked: true });
  return { ok: true, event: "policy-written", path };
}

/**
 * Makes a draft the store's policy. If it lists no operators, those who are enrolled stay.
 *
 * @example Usage
 * ```ts ignore
 * await applyPolicy({ file: "protect_web1.toml" }, context);
 * deepEqual((await showPolicy(context)).protected_hosts, ["db1", "web1"]);
 * ```
 */
export async function applyPolicy(
  { file }: { file: string },
  context: Context = {},
): Promise<PolicyWritten> {
  const path = storePolicy(context);
  using _lock = await lock(path, context);
  const { text, source, settings, layers } = await draftOf(file, context);
  for (const message of await lintLayers(layers, await readableHosts(context))) {
    context.warn?.(message);
  }
  const present = readPolicyText(path) ?? "";
  const { operators: kept, notify = [] } = parsePolicy(present, path);
  if (settings.operators) {
    const { requireApart } = await import("../../gate/approvals/login_keys.ts");
    requireApart([...(await readRegistry(context)).values()], settings.operators, context);
  }
  const next = settings.operators || !kept ? text : withOperators(text, kept, source);
  const details = { sha256: await sha256(next) };
  await guardLocal({
    operation: "policy-apply",
    summary: "replaces the store's policy",
    details,
    text: maskedPolicyText(next, source, notify.map(({ url }) => url)),
    replaces: shownPolicy(present, path),
  }, context);
  const before = await loadPolicy(context);
  writeAtomic(path, next, { locked: true });
  await lapseOutdated(before.layers, layers, context)
    .catch(warning(context, "older requests still wait"));
  return { ok: true, event: "policy-written", path };
}

/**
 * Decides the journal's actions again, by a draft's table and rules. `since` is `7d` by default.
 *
 * @example Usage
 * ```ts ignore
 * await exec({ vps: "web1", command: "touch flag" }, context);
 * const { differences } = await replayPolicy({ file: "protect_web1.toml" }, context);
 * deepEqual(differences.map(({ was, would_be }) => [was, would_be]), [["allow", "approve"]]);
 * ```
 */
export async function replayPolicy(
  { file, since = "7d" }: { file: string; since?: string },
  context: Context = {},
): Promise<PolicyReplayed> {
  const { layers } = await draftOf(file, context);
  const registry = await readRegistry(context);
  const draft = combine(layers);
  const contextOf = hostContexts(registry.values(), readPins(context), draft);
  const differences: PolicyDifference[] = [];
  let replayed = 0;
  for (const item of journalItems(context, parseSince(since, Date.now()))) {
    if (item.kind === "event" || item.hosts.length === 0) continue;
    const { id, at, operation, elevation, commands, verdict: was } = item;
    const policy = combine(layers, item.agent);
    const hosts = item.hosts.map((then) => {
      const host = registry.get(then.name);
      const hostContext = host ? contextOf(host) : { ...then, tags: [], aliases: [] };
      return { ...hostContext, protected: hostContext.protected || isMarked(hostContext, policy) };
    });
    const parts = await classifyAgain(item, policy, registry);
    const { policy_verdict: would_be } = decide({ operation, elevation, parts, hosts, policy });
    replayed++;
    if (would_be === was) continue;
    differences.push({
      id,
      at,
      operation,
      hosts: hosts.map(({ name }) => name),
      commands,
      was,
      would_be,
    });
  }
  return { ok: true, event: "policy-replay", authorization: "none", replayed, differences };
}

/** A draft, and the layers that there would be with it as the store's policy. */
async function draftOf(
  file: string,
  context: Context,
): Promise<{ text: string; source: string; settings: Layer["settings"]; layers: Layer[] }> {
  const source = localPath(file, context);
  const text = requireText(source, MAX_POLICY_BYTES);
  if (text.trim() === "") throw emptyPolicy(source);
  const settings = parsePolicy(text, source);
  const above = (await loadPolicy(context)).layers.filter(({ layer }) => layer === "system");
  const { layers, fault } = await withWorkspaces([...above, {
    layer: "store",
    path: source,
    settings,
  }], context);
  if (fault) throw fault;
  return { text, source, settings, layers };
}

/** A policy whose URLs cannot be hidden is not shown, and can still be replaced. */
function shownPolicy(text: string, path: string): string | undefined {
  try {
    return maskedPolicyText(text, path);
  } catch {
    return undefined;
  }
}
