/** The documents of `tunnel`. */
import * as z from "../lib/deps/zod.ts";
import {
  type CallNotes,
  callNotes,
  count,
  type Done,
  done,
  type HostNotes,
  hostNotes,
} from "./common.ts";
import { conform } from "./conform.ts";

/** Where a tunnel leads: a port, wherever its client asks, a Unix socket, or back to this side. */
export type TunnelMode = "local" | "socks5" | "streamlocal" | "reverse";

/** What both of a tunnel's documents say of it. */
export interface TunnelListener extends HostNotes, CallNotes {
  /** The host's name. */
  vps: string;
  /** The kind of tunnel. */
  mode: TunnelMode;
  /** The machine that `bind` and `local_port` belong to: the server, in a reverse tunnel. */
  listens_on: "client" | "server";
  /** The address that takes connections. */
  bind: string;
  /** The port that takes connections. Never 0. */
  local_port: number;
}

/** A tunnel that is ready for connections. */
export interface TunnelListening extends Done<"tunnel_listening">, TunnelListener {
  /** Where connections are delivered, as the other machine sees it: an address, a path or `*`. */
  remote_host: string;
  /** The port that they are delivered to, or 0 for SOCKS and a socket. */
  remote_port: number;
  /** The tunnel's whole life, connecting included. */
  timeout_ms: number;
}

/** What became of a tunnel's connections. */
export interface TunnelCounts {
  /** How many reached their target. */
  forwards_served: number;
  /** How many did not. */
  forwards_failed: number;
  /** How many were still open or waiting when the tunnel ended. */
  forwards_cut: number;
  /** How many had to wait for another to end. */
  capacity_waits: number;
}

/** A tunnel that ended as it should. The library gives this; the command does not print it. */
export interface TunnelClosed extends Done<"tunnel_closed">, TunnelListener, TunnelCounts {
  /** `signal` also stands for `close()`. */
  reason: "deadline" | "signal";
  /** From the call until the end. */
  duration_ms: number;
}

const listener = {
  vps: z.string(),
  mode: z.enum(["local", "socks5", "streamlocal", "reverse"]),
  listens_on: z.enum(["client", "server"]),
  bind: z.string(),
  local_port: z.int().min(1).max(65535),
  ...hostNotes,
  ...callNotes,
};

export const documents: Record<string, z.ZodType> = {
  "tunnel-listening": conform<TunnelListening>()(z.strictObject({
    ...done("tunnel_listening"),
    ...listener,
    remote_host: z.string(),
    remote_port: count,
    timeout_ms: count,
  })),
  "tunnel-closed": conform<TunnelClosed>()(z.strictObject({
    ...done("tunnel_closed"),
    ...listener,
    reason: z.enum(["deadline", "signal"]),
    forwards_served: count,
    forwards_failed: count,
    forwards_cut: count,
    capacity_waits: count,
    duration_ms: count,
  })),
};
