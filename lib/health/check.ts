import type { HealthBatch, HealthCheck } from "../../schemas/health.ts";
import type { Context } from "../context.ts";
import { isFleet } from "../hosts/select.ts";
import { batchOf, rowOf, single } from "../run/documents.ts";
import type { FleetSelection, OneHost, RemoteInput } from "../run/input.ts";
import { perform } from "../run/run.ts";
import { Targets } from "../run/targets.ts";

/** Logs in to a fleet, and runs nothing. */
export function healthCheck(
  input: RemoteInput & FleetSelection,
  context?: Context,
): Promise<HealthBatch>;
/** Logs in to one host, and runs nothing. Throws when that fails. */
export function healthCheck(input: RemoteInput & OneHost, context?: Context): Promise<HealthCheck>;
/** Logs in to one host or a fleet, and runs nothing. */
export function healthCheck(
  input: RemoteInput,
  context?: Context,
): Promise<HealthCheck | HealthBatch>;
export async function healthCheck(
  input: RemoteInput,
  context: Context = {},
): Promise<HealthCheck | HealthBatch> {
  const performed = await perform(
    { operation: "health-check", effects: [] },
    await Targets.resolve(input, context),
    { run: () => Promise.resolve({ value: {} }), brief: () => undefined },
  );
  if (!isFleet(input)) {
    const [{ host, duration_ms }] = performed.results;
    return { name: host.name, status: "ok", latency_ms: duration_ms, ...single(performed) };
  }
  return batchOf(
    "health-check-batch",
    performed,
    performed.results.map((result) => ({
      ...rowOf(result),
      ...result.fault
        ? { status: "error" as const }
        : { status: "ok" as const, latency_ms: result.duration_ms },
    })),
  );
}
