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

/** How short of a resource a host is. `pause` and `block` stop rollouts and new jobs. */
export type Level = "ok" | "warn" | "pause" | "block";

/** One measurement of a host, judged. */
export interface Resource {
  /** What was measured. */
  resource: "memory" | "disk" | "inodes" | "load";
  /** How short of it the host is. */
  level: Level;
  /** The percentage in use; for `load`, the load average per processor. */
  used: number;
  /** What is left: bytes, or a number of inodes. */
  free?: number;
  /** The file system's mount point. */
  mount?: string;
}

/** Whether a host has room for more work. */
export interface Capacity {
  /** The worst level among the checks. */
  level: Level;
  /** All that could be measured. */
  checks: Resource[];
}

/** A host that let us in. */
export interface HealthCheck extends HostNotes, CallNotes {
  /** The host's name. */
  name: string;
  /** Always `ok`: a failure is an error envelope. */
  status: "ok";
  /** How long connecting and logging in took. */
  latency_ms: number;
  /** Its capacity, when that was asked for. */
  resources?: Capacity;
}

/** One host of a fleet's health check. */
export interface HealthRow extends Row {
  /** Whether it let us in. */
  status: "ok" | "error";
  /** How long connecting and logging in took. */
  latency_ms?: number;
  /** Its capacity, when that was asked for. */
  resources?: Capacity;
}

/** A fleet's health check. */
export type HealthBatch = Batch<"health-check-batch", HealthRow>;

const level = z.enum(["ok", "warn", "pause", "block"]);

const capacity = conform<Capacity>()(z.strictObject({
  level,
  checks: z.array(z.strictObject({
    resource: z.enum(["memory", "disk", "inodes", "load"]),
    level,
    used: z.number(),
    free: z.number().optional(),
    mount: z.string().optional(),
  })),
}));

export const healthCheck = conform<HealthCheck>()(z.strictObject({
  name: z.string(),
  status: z.literal("ok"),
  latency_ms: count,
  resources: capacity.optional(),
  ...hostNotes,
  ...callNotes,
}));

const healthRow = conform<HealthRow>()(z.strictObject({
  ...row,
  status: z.enum(["ok", "error"]),
  latency_ms: count.optional(),
  resources: capacity.optional(),
}));

export const documents: Record<string, z.ZodType> = {
  "health-check": healthCheck,
  "health-check-batch": conform<HealthBatch>()(z.strictObject({
    event: z.literal("health-check-batch"),
    ...batchHead,
    results: z.array(healthRow),
  })),
};
