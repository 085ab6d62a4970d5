/** A registered host, as stored. */
import * as z from "../lib/deps/zod.ts";
import { conform } from "./conform.ts";

/** A host's entry in `config.toml`. The Rust tool refuses any other key there. */
export interface HostRecord {
  /** The name that commands use. */
  name: string;
  /** A DNS name or an address. */
  host: string;
  /** The SSH port. */
  port: number;
  /** The account to log in as. */
  username: string;
  /** The login password, sealed; empty when there is none. */
  password: string;
  /** The private key's file. */
  key_path?: string;
  /** The key's passphrase, sealed. */
  key_passphrase?: string;
  /** Whether to log in through an SSH agent. */
  use_agent: boolean;
  /** The agent's socket, when it is not `SSH_AUTH_SOCK`. */
  agent_socket?: string;
  /** The limit for logging in, and then for each command. */
  timeout_ms: number;
  /** The longest command, or 0 for no limit. */
  max_command_chars: number;
  /** How much of each output stream is kept, or 0 for the most that can be. */
  max_output_chars: number;
  /** The password for sudo, sealed. */
  sudo_password?: string;
  /** The password for su, sealed. */
  su_password?: string;
  /** Whether sudo and su are refused. */
  disable_sudo: boolean;
  /** The record's format. */
  schema_version: number;
  /** When it was registered, in RFC 3339. */
  added_at: string;
  /** Labels by which fleets are selected and hosts are protected. */
  tags: string[];
  /** Whether SSH runs inside TLS. */
  tls: boolean;
  /** The TLS server name, when it is not `host`. */
  tls_sni?: string;
  /** The client certificate's file. */
  tls_client_cert?: string;
  /** The client certificate's key file. */
  tls_client_key?: string;
}

/** The settings that the Rust tool lacks, kept in `connections.toml`. */
export interface HostExtras {
  /** Registered hosts to pass through, in order. */
  jump?: string[];
  /** A proxy to pass through: `socks5://[USER@]HOST:PORT` or `http://[USER@]HOST:PORT`. */
  proxy?: string;
  /** The proxy's password, sealed. */
  proxy_password?: string;
  /** A program, with its arguments, whose input and output are the connection. */
  proxy_command?: string[];
  /** Whether the server lets the account in with no credential, as Tailscale SSH does. */
  no_credential?: boolean;
  /** Whether the agent is asked only for the keys that `key_path` and `fallback_keys` name. */
  identities_only?: boolean;
  /** A user certificate's file, when it is not `<key_path>-cert.pub`. */
  certificate?: string;
  /** Files of keys with no passphrase, to offer after `key_path`. An import finds them. */
  fallback_keys?: string[];
  /** Whether SHA-1 and CBC algorithms are offered too. */
  legacy_algorithms?: boolean;
  /** Whether a server with no pinned key is refused. */
  strict_host_keys?: boolean;
  /** The name of its pin and in its certificate, in place of its address. */
  host_key_alias?: string;
  /** The fingerprints of the authorities that may certify its key. */
  host_ca?: string[];
  /** The fingerprints of host keys and authorities that are refused. */
  revoked_keys?: string[];
  /** The file of the authority that signed the server's TLS certificate. */
  tls_ca?: string;
  /** Plain texts by name, for templates. Never a secret. */
  vars?: Record<string, string>;
  /** What it was imported from, each as `ssh_config:PATH` or `ansible:PATH`. */
  sources?: string[];
}

/** All that is stored about a host. */
export interface Host extends HostRecord, HostExtras {}

export const SCHEMA_VERSION = 3;
export const MAX_TIMEOUT_MS = 3_600_000;
export const MAX_CHARS = 10_000_000;
export const SECRET_FIELDS = [
  "password",
  "key_passphrase",
  "sudo_password",
  "su_password",
  "proxy_password",
] as const;

/** The name of a secret. */
export type SecretField = typeof SECRET_FIELDS[number];

/** Older spellings of keys, still read. */
export const KEY_ALIASES: ReadonlyMap<string, keyof HostRecord> = new Map([
  ["nome", "name"],
  ["porta", "port"],
  ["usuario", "username"],
  ["senha", "password"],
  ["senha_sudo", "sudo_password"],
  ["senha_su", "su_password"],
  ["max_chars", "max_output_chars"],
  ["adicionado_em", "added_at"],
]);

const line = z.string().trim().min(1).max(255).regex(/^\P{Cc}*$/u, "has a control character");
const optional = z.string().optional();
const chars = z.int().min(0).max(MAX_CHARS);

export const hostRecord = conform<HostRecord>()(z.strictObject({
  name: z.string(),
  host: line,
  port: z.int().min(1).max(65535),
  username: line,
  password: z.string().default(""),
  key_path: optional,
  key_passphrase: optional,
  use_agent: z.boolean().default(false),
  agent_socket: optional,
  timeout_ms: z.int().min(1).max(MAX_TIMEOUT_MS).default(60_000),
  max_command_chars: chars.default(1000),
  max_output_chars: chars.default(100_000),
  sudo_password: optional,
  su_password: optional,
  disable_sudo: z.boolean().default(false),
  schema_version: z.int().default(SCHEMA_VERSION),
  added_at: z.string().default(() => new Date().toISOString().replace("Z", "+00:00")),
  tags: z.array(z.string().trim()).default(() => []),
  tls: z.boolean().default(false),
  tls_sni: optional,
  tls_client_cert: optional,
  tls_client_key: optional,
}));

export const hostExtras = conform<HostExtras>()(z.strictObject({
  jump: z.array(z.string()).optional(),
  proxy: optional,
  proxy_password: optional,
  proxy_command: z.array(z.string().regex(/^\P{Cc}*$/u, "has a control character")).min(1)
    .optional(),
  no_credential: z.boolean().optional(),
  identities_only: z.boolean().optional(),
  certificate: optional,
  fallback_keys: z.array(z.string()).optional(),
  legacy_algorithms: z.boolean().optional(),
  strict_host_keys: z.boolean().optional(),
  host_key_alias: z.string().max(255).regex(/^[^\s#@\p{Cc}]+$/u, "has a space, # or @").optional(),
  host_ca: z.array(z.string()).optional(),
  revoked_keys: z.array(z.string()).optional(),
  tls_ca: optional,
  vars: z.record(z.string(), z.string()).optional(),
  sources: z.array(z.string()).optional(),
}));
