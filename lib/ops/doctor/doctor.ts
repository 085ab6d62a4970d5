/** `doctor`: says what is broken, and goes on to look at the rest. */
import type { Check, Diagnosis, LocalFacts, SshProbe } from "../../../schemas/doctor.ts";
import { SCHEMA_VERSION } from "../../../schemas/host.ts";
import type { SecretsStatus } from "../../../schemas/secrets.ts";
import type { BoardContext } from "../board/board.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { gateStatus } from "../../gate/status.ts";
import type { Registry } from "../../hosts/format.ts";
import { selectHosts } from "../../hosts/select.ts";
import { secretsStatus } from "../../hosts/secrets/status.ts";
import { statOf } from "../../store/files.ts";
import { inStore, locateStore } from "../../store/location.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { keyFile } from "../../hosts/secrets/key.ts";
import { agentChecks } from "./agents.ts";
import { type CheckResult, failureFrom } from "./checks.ts";
import {
  boardChecks,
  haltChecks,
  journalChecks,
  operatorChecks,
  policyChecks,
  rulesChecks,
  tierChecks,
} from "./control.ts";
import {
  configChecks,
  loginChecks,
  pinChecks,
  productionChecks,
  secretsChecks,
  sourceChecks,
} from "./hosts.ts";
import { notifyChecks } from "./notify.ts";
import { runtimeFacts } from "./runtime.ts";

/** What to look at, beyond the local set-up. */
export interface DoctorInput {
  /** Also logs in to the hosts. */
  probe_ssh?: boolean;
  /** The hosts to log in to. Default all. */
  hosts?: string[];
  /** Replaces each host's `timeout_ms` in the probe. */
  timeout?: number;
  /** How many hosts are probed at once. */
  max_concurrency?: number;
  /** Also judges whether the set-up is fit for unattended work. */
  unattended?: boolean;
}

/**
 * Diagnoses the set-up. Whatever is broken is a check that failed; only bad input is thrown.
 *
 * @example Usage
 * ```ts ignore
 * const { checks, protected_hosts } = await doctor({}, context);
 * deepEqual(checks.filter(({ status }) => status === "fail"), []);
 * deepEqual(protected_hosts, ["db1"]);
 * ```
 */
export async function doctor(
  input: DoctorInput = {},
  context: BoardContext = {},
): Promise<Diagnosis> {
  const { probe_ssh, unattended = false, hosts, timeout, max_concurrency } = input;
  if (!probe_ssh && (hosts ?? timeout ?? max_concurrency) !== undefined) {
    throw new Fault(
      "invalid_argument",
      "--hosts, --timeout and --max-concurrency need --probe-ssh",
      { suggestion: "Add --probe-ssh." },
    );
  }
  const { config } = locateStore(context);
  const checks: Check[] = [];
  /** Gives what `read` gives. When it throws, that is the finding. */
  async function attempt<T>(name: string, read: () => T | Promise<T>): Promise<T | undefined> {
    return await Promise.try(read).catch((cause) => {
      // One broken file fails several checks, and needs telling once.
      const found = failureFrom(cause);
      if (!checks.some(({ summary }) => summary === found.summary)) checks.push({ name, ...found });
      return undefined;
    });
  }
  async function check(
    name: string,
    find: () => CheckResult[] | Promise<CheckResult[]>,
  ): Promise<void> {
    for (const found of await attempt(name, find) ?? []) checks.push({ name, ...found });
  }

  const registry = await attempt("config", () => readRegistry(context));
  if (registry) await check("config", () => configChecks(registry, config, context));
  if (registry) await check("sources", () => sourceChecks(registry, context));
  const file = await attempt("config", () => statOf(config));
  const secrets = await attempt("secrets", () => secretsStatus({ ...context, warn: undefined }));
  if (secrets) await check("secrets", () => secretsChecks(secrets));

  // The probe goes before the pins are counted, as it pins the keys that it meets.
  if (registry && hosts) selectHosts(registry, { hosts });
  const ssh_probe = registry && probe_ssh
    ? await attempt("probe", () => probe(input, registry, context))
    : undefined;
  await check("host-keys", () => pinChecks(registry, context));
  if (registry?.size) await check("logins", () => loginChecks(context));

  const status = await attempt("policy", () => gateStatus(context));
  if (status) {
    await check("policy", () => policyChecks(status));
    if (registry && !status.policy_fault) {
      await check("policy", () => productionChecks(registry, status.protected_hosts));
    }
    await check("tier", () => tierChecks(status));
    if (!status.policy_fault) await check("operators", () => operatorChecks(status, unattended));
    await check("notify", () => notifyChecks(context));
    await check("halt", () => haltChecks(status, unattended));
    await check("journal", () => journalChecks(status, context));
  }
  await check("rules", () => rulesChecks(context));
  await check("agents", () => agentChecks(context));
  await check("board", () => boardChecks(context, unattended));

  const ok = !ssh_probe?.failures && checks.every(({ status }) => status !== "fail");
  return {
    event: "vps-doctor",
    ok,
    local: localFacts(file, registry, secrets, context),
    ssh_probe: ssh_probe ?? null,
    tier: status?.tier ?? null,
    protected_hosts: status?.protected_hosts ?? [],
    checks,
    ...(unattended && { unattended: ok ? "go" : "no-go" }),
    authorization: "none",
  };
}

async function probe(
  { hosts, timeout, max_concurrency }: DoctorInput,
  registry: Registry,
  context: Context,
): Promise<SshProbe> {
  const event = "health-check-batch";
  if (registry.size === 0) return { event, max_concurrency: 1, hosts: 0, failures: 0, results: [] };
  const { healthCheck } = await import("../health/check.ts");
  const selection = hosts ? { hosts } : { all: true as const };
  const batch = await healthCheck({ ...selection, timeout, max_concurrency }, {
    ...context,
    part_of: "vps-doctor",
  });
  return {
    event,
    max_concurrency: batch.max_concurrency,
    hosts: batch.total,
    failures: batch.failed,
    results: batch.results.map(({ name, status, latency_ms = null, error = null }) => (
      { name, status, latency_ms, error }
    )),
  };
}

function localFacts(
  file: Deno.FileInfo | undefined,
  registry: Registry | undefined,
  secrets: SecretsStatus | undefined,
  context: Context,
): LocalFacts {
  const mode = ((file?.mode ?? 0) & 0o777).toString(8);
  return {
    layer: context.config_dir === undefined ? "XDG ProjectDirs" : "--config-dir",
    config_path: locateStore(context).config,
    exists: file !== undefined,
    permissions: file ? mode : "missing",
    schema_version: SCHEMA_VERSION,
    hosts: registry?.size ?? 0,
    known_hosts: inStore(context, "known_hosts"),
    active_file: inStore(context, "active"),
    secrets_at_rest: secrets?.at_rest ?? "plaintext",
    secrets_key_source: secrets?.key_source ?? "none",
    secrets_key_file: keyFile(context),
    secrets_plaintext_opt_out: context.allow_plaintext_secrets === true,
    telemetry: false,
    runtime: runtimeFacts(),
  };
}
