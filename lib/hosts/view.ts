/** Shows the registry, without its secrets. */
import { type Host, SECRET_FIELDS } from "../../schemas/host.ts";
import type { HostView } from "../../schemas/hosts.ts";
import type { Context } from "../base/context.ts";
import { readRegistry } from "./registry.ts";
import { extrasOf, sortedHosts } from "./format.ts";
import { requireHost, withTags } from "./select.ts";

/** What stands for a secret that is set. It tells nothing of its length. */
export const MASK = "***";

/**
 * Lists hosts by name: all of them, or those with any of the tags.
 *
 * @example Usage
 * ```ts ignore
 * const hosts = await listHosts({ tag: ["web"] }, context);
 * deepEqual(hosts.map(({ name }) => name), ["web1", "web2"]);
 * ```
 */
export async function listHosts(
  input: { tag?: string[] } = {},
  context: Context = {},
): Promise<HostView[]> {
  return withTags(sortedHosts(await readRegistry(context)), input.tag).map((host) => viewOf(host));
}

/**
 * Shows one host.
 *
 * @example Usage
 * ```ts ignore
 * deepEqual((await showHost({ name: "db1" }, context)).tags, ["prod"]);
 * ```
 */
export async function showHost(input: { name: string }, context: Context = {}): Promise<HostView> {
  return viewOf(await requireHost(await readRegistry(context), input.name, context));
}

/** A host as it is shown. `show` gives the text for a secret that is set. */
export function viewOf(host: Host, show: (secret: string) => string = () => MASK): HostView {
  const secret = (value?: string) => value ? show(value) : null;
  return {
    name: host.name,
    host: host.host,
    port: host.port,
    user: host.username,
    password: secret(host.password),
    key_path: host.key_path ?? null,
    key_passphrase: secret(host.key_passphrase),
    use_agent: host.use_agent || undefined,
    agent_socket: host.agent_socket,
    sudo_password: secret(host.sudo_password),
    su_password: secret(host.su_password),
    timeout_ms: host.timeout_ms,
    max_command_chars: host.max_command_chars,
    max_output_chars: host.max_output_chars,
    disable_sudo: host.disable_sudo,
    schema_version: host.schema_version,
    added_at: host.added_at,
    tags: host.tags.length > 0 ? host.tags : undefined,
    tls: host.tls || undefined,
    tls_sni: host.tls_sni,
    tls_client_cert: host.tls_client_cert,
    tls_client_key: host.tls_client_key,
    ...extrasOf(host),
    ...host.proxy_password && { proxy_password: show(host.proxy_password) },
  };
}

/** One setting's value as a difference shows it: masked if it is a secret, and `null` if unset. */
export function shownSetting(field: string, value: unknown): unknown {
  return value && SECRET_FIELDS.some((secret) => secret === field) ? MASK : value ?? null;
}
