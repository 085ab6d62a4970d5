/** The flags that `vps add` and `vps edit` share. */
import * as z from "../../lib/deps/zod.ts";
import { Fault } from "../../lib/base/fault.ts";
import { splitWords } from "../../lib/hosts/sources/words.ts";
import { MAX_CHARS } from "../../schemas/host.ts";
import { flag, list, option, toggle } from "../flags.ts";
import { AUTH, SU, SUDO, TIMEOUT } from "./remote_flags.ts";

const chars = z.string().regex(/^(\d+|none)$/i, "expected a number, or none")
  .transform((text) => Number(text) || 0).pipe(z.int().max(MAX_CHARS)).optional();

const command = z.string().transform((line) => splitWords(line) ?? [])
  .refine(
    (words) => words.length > 0,
    "expected a program and its arguments, with every quote closed",
  )
  .optional();

export const HOST_SETTINGS = {
  host: option("ADDRESS", "A DNS name or an address"),
  user: option("USER", "The account to log in as"),
  port: flag(z.int().optional(), "The SSH port; 22 for a new host"),
  ...AUTH,
  key_and_password: toggle("Keep both a key and a password, for a server that wants both"),
  no_credential: toggle("Log in with no credential, as Tailscale SSH allows"),
  certificate: option("FILE", "A user certificate; KEY-cert.pub is found by itself"),
  ...SUDO,
  ...SU,
  disable_sudo: toggle("Refuse sudo and su on this host", { aliases: ["disableSudo"] }),
  tag: list("TAG", "A tag; may be repeated", { commas: true }),
  var: list("NAME=VALUE", "A variable for templates, never a secret; may be repeated"),
  jump: list("HOST", "Registered hosts to pass through, in order", { commas: true }),
  proxy: option("URL", "A proxy to pass through: socks5://[USER@]HOST:PORT or http://…"),
  proxy_password: option("SECRET", "The proxy's password", { secret: true }),
  proxy_command: flag(
    command,
    "A program that carries the connection; %h, %p and %r are filled in",
    { value: "COMMAND" },
  ),
  host_key: option("SHA256:…", "Pin this host key before the first contact"),
  host_ca: option("FILE", "Accept host certificates from the authorities in this file"),
  host_key_alias: option("NAME", "Pin and certify the host under this name, not its address"),
  strict_host_keys: toggle("Never pin this host's key on first use"),
  legacy_algorithms: toggle("Also offer SHA-1 and CBC algorithms to this host"),
  timeout: TIMEOUT,
  max_command_chars: flag(chars, "The longest command; 0 or none for no limit", {
    value: "N",
    aliases: ["max-chars", "maxChars"],
  }),
  max_output_chars: flag(chars, "How much of each output stream to keep", { value: "N" }),
  tls: toggle("Run SSH inside TLS"),
  tls_sni: option("NAME", "The TLS server name, when it is not the address"),
  tls_ca: option("FILE", "Trust this authority instead of the public ones"),
  tls_identity: option("NAME", "A client identity from `tls mtls import`"),
  tls_client_cert: option("FILE", "A TLS client certificate"),
  tls_client_key: option("FILE", "The TLS client certificate's key"),
};

/** The variables that `--var` gives. */
export function variablesOf(assignments: string[] = []): Record<string, string> {
  return Object.fromEntries(assignments.map((assignment) => {
    const at = assignment.indexOf("=");
    if (at > 0) return [assignment.slice(0, at), assignment.slice(at + 1)];
    throw new Fault("invalid_argument", "--var takes NAME=VALUE", {
      suggestion: "To take a variable away, use `ssh-cli vps edit NAME --unset-var VARIABLE`.",
    });
  }));
}
