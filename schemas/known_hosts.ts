/** The documents of `known-hosts`. */
import * as z from "../lib/deps/zod.ts";
import { type Done, done } from "./common.ts";
import { conform } from "./conform.ts";

/** A pinned host key. */
export interface KnownHost {
  /** The server, as `host:port`. */
  endpoint: string;
  /** The key's `SHA256:…` fingerprint. */
  fingerprint: string;
  /** The registered hosts at this endpoint. */
  hosts: string[];
}

/** A key that is no longer pinned. */
export interface KnownHostForgotten extends Done<"known-host-forgotten">, KnownHost {}

const pin = { endpoint: z.string(), fingerprint: z.string(), hosts: z.array(z.string()) };

export const documents: Record<string, z.ZodType> = {
  "known-hosts-list": z.array(conform<KnownHost>()(z.strictObject(pin))),
  "known-host-forgotten": conform<KnownHostForgotten>()(
    z.strictObject({ ...done("known-host-forgotten"), ...pin }),
  ),
};
