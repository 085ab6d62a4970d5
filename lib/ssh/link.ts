import type { Client } from "../deps/ssh2.ts";

/**
 * A logged-in connection to one server.
 *
 * Disposal sends what is still queued, does not wait for the peer, and never throws.
 */
export interface Link extends AsyncDisposable {
  readonly client: Client;
  /** The host's registered name. */
  readonly name: string;
  /** How the server introduced itself, without `SSH-2.0-`: `OpenSSH_9.2p1 Debian-2`. */
  readonly software: string;
  /** Aborted when the connection ends for any cause. The reason is an `ssh_connection` fault. */
  readonly lost: AbortSignal;
}
