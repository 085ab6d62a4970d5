/** The documents of `health-check`. */
import * as z from "../lib/deps/zod.ts";
import {
  type Batch,
  batchHead,
  type CallNotes,
  callNotes,
  count,
  type HostNotes,
  hostNotes,
  type Row,
  row,
} from "./common.ts";
import { conform } from "./conform.ts";

/** A host that let us in. */
export interface HealthCheck extends HostNotes, CallNotes {
  /** The host's name. */
  name: string;
  /** Always `ok`: a failure is an error envelope. */
  status: "ok";
  /** How long connecting and logging in took. */
  latency_ms: number;
}

/** One host of a fleet's health check. */
export interface HealthRow extends Row {
  /** Whether it let us in. */
  status: "ok" | "error";
  /** How long connecting and logging in took. */
  latency_ms?: number;
}

/** A fleet's health check. */
export type HealthBatch = Batch<"health-check-batch", HealthRow>;

export const healthCheck = conform<HealthCheck>()(z.strictObject({
  name: z.string(),
  status: z.literal("ok"),
  latency_ms: count,
  ...hostNotes,
  ...callNotes,
}));

export const healthRow = conform<HealthRow>()(z.strictObject({
  ...row,
  status: z.enum(["ok", "error"]),
  latency_ms: count.optional(),
}));

export const documents: Record<string, z.ZodType> = {
  "health-check": healthCheck,
  "health-check-batch": conform<HealthBatch>()(z.strictObject({
    event: z.literal("health-check-batch"),
    ...batchHead,
    results: z.array(healthRow),
  })),
};
