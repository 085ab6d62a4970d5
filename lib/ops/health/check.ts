import type { Capacity, HealthBatch, HealthCheck } from "../../../schemas/health.ts";
import type { Host } from "../../../schemas/host.ts";
import type { Context } from "../../base/context.ts";
import { isFleet } from "../../hosts/select.ts";
import { batchOf, rowOf, single } from "../../gate/documents.ts";
import type { FleetSelection, OneHost, RemoteInput } from "../../base/input.ts";
import type { AdmittedSession } from "../../gate/judged.ts";
import { LoginShell } from "../../gate/login_shell.ts";
import { perform, type Work } from "../../gate/run.ts";
import { Targets } from "../../hosts/targets.ts";

/** Which hosts to check, and how far. */
export interface HealthInput extends RemoteInput {
  /** Also measures memory, disks, inodes and load. */
  resources?: boolean;
  /** Probes the shell even where that runs a forced command. */
  relearn?: boolean;
}

interface Measured {
  resources?: Capacity;
  /** How long the probes took, which is no part of the latency. */
  probe_ms: number;
}

/**
 * Logs in to a fleet.
 *
 * @example Usage
 * ```ts ignore
 * equal((await healthCheck({ tags: ["web"] }, context)).succeeded, 2);
 * ```
 */
export function healthCheck(
  input: HealthInput & FleetSelection,
  context?: Context,
): Promise<HealthBatch>;
/** Logs in to one host. Throws when that fails. */
export function healthCheck(input: HealthInput & OneHost, context?: Context): Promise<HealthCheck>;
/** Logs in to one host or a fleet. */
export function healthCheck(
  input: HealthInput,
  context?: Context,
): Promise<HealthCheck | HealthBatch>;
export async function healthCheck(
  input: HealthInput,
  context: Context = {},
): Promise<HealthCheck | HealthBatch> {
  const targets = await Targets.resolve(input, context);
  const work: Work<Measured> = {
    async run(session, host, signal) {
      const begun = performance.now();
      await requireUsable(session, host, targets, signal, input.relearn);
      const resources = input.resources ? await measure(session, host, targets, signal) : undefined;
      return {
        value: { ...resources && { resources }, probe_ms: Math.round(performance.now() - begun) },
      };
    },
    brief: (value) => value,
  };
  const details = input.resources ? { resources: true } : undefined;
  const performed = await perform(
    { operation: "health-check", effects: [], details },
    targets,
    work,
  );
  const found = performed.results.map(({ value, duration_ms }) => ({
    status: "ok" as const,
    latency_ms: Math.max(0, duration_ms - (value?.probe_ms ?? 0)),
    ...(value?.resources && { resources: value.resources }),
  }));
  if (!isFleet(input)) {
    const { probe_ms: _, ...notes } = single(performed);
    return { name: targets.hosts[0].name, ...found[0], ...notes };
  }
  return batchOf(
    "health-check-batch",
    performed,
    performed.results.map((result, at) => ({
      ...rowOf(result),
      ...result.fault ? { status: "error" as const } : found[at],
    })),
  );
}

/** Learns the account's shell. Throws if it can run nothing, unless it has another use. */
async function requireUsable(
  session: AdmittedSession,
  host: Host,
  targets: Targets,
  signal: AbortSignal,
  afresh = false,
): Promise<void> {
  const login = new LoginShell(session, host, targets, signal);
  // A forced command would run at every check.
  if (login.known?.kind === "none" && !afresh) return;
  const { fault } = await login.learn({ afresh });
  if (!fault) return;
  // A jump host needs no shell, and nor does an account for files.
  if (fault.code !== "authentication_failed") throw fault;
  if (targets.registry.values().some(({ jump }) => jump?.includes(host.name))) return;
  const request = { op: "stat", path: ".", idle_ms: host.timeout_ms } as const;
  await session.call("files", request, {} as never, signal).catch(() => Promise.reject(fault));
}

async function measure(
  session: AdmittedSession,
  host: Host,
  targets: Targets,
  signal: AbortSignal,
): Promise<Capacity> {
  const { shellOn } = await import("../../gate/shell.ts");
  return await (await import("./probe.ts")).probeHost(shellOn(session, host, targets, signal));
}
