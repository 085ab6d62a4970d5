/** Turns stored hosts and a call's overlays into routes that the network side can dial. */
import type { Host } from "../../schemas/host.ts";
import type { Context } from "../base/context.ts";
import { Fault } from "../base/fault.ts";
import { bareHost, certifiedName, formatEndpoint, isAddress, pinName } from "../base/endpoint.ts";
import type { Registry } from "./format.ts";
import { jumpsOf, requireHosts } from "./select.ts";
import type { Reach } from "../base/sandbox.ts";
import { Vault } from "./secrets/vault.ts";
import type { KeyMaterial } from "../keys/private_key.ts";
import type { Hop, ProxyServer, Route, TlsSettings } from "../ssh/route.ts";
import { readPem, readPrivateKey } from "../store/credentials.ts";
import { statOf } from "../store/files.ts";
import { type Pins, readPins } from "./known_hosts.ts";
import { Offers } from "./offers.ts";
import { parseProxy, proxyArguments, requireMayRun } from "./proxy.ts";
import { namesAgentKey } from "./settings.ts";
import { localPath } from "../store/location.ts";
import { readActive, readRegistry } from "./registry.ts";
import type { RemoteInput } from "../base/input.ts";

/** The hosts of one call, and the store as it stood when they were chosen. */
export class Targets {
  /** The selected hosts. Their secrets are still sealed. */
  readonly hosts: Host[];
  readonly pins: Pins;
  readonly offers: Offers;
  readonly vault: Vault;
  readonly #keys = new Map<string, Omit<KeyMaterial, "passphrase">>();

  private constructor(
    readonly registry: Registry,
    readonly input: RemoteInput,
    readonly context: Context,
    selected: Host[],
  ) {
    this.hosts = selected.map((host) => withLimits(host, input));
    this.pins = readPins(context, registry.values());
    this.offers = new Offers(context);
    this.vault = new Vault(context);
    if (input.replace_host_key && this.hosts.length > 1) {
      throw new Fault("invalid_argument", "--replace-host-key takes one host at a time", {
        suggestion: "Confirm each new key with a person, and name that host.",
      });
    }
  }

  /** Reads the store and selects the hosts. */
  static async resolve(input: RemoteInput, context: Context): Promise<Targets> {
    // Edits of the registry take this field, and a caller who expects it here would get a real call.
    if ("dry_run" in input && input.dry_run && !context.inspect) {
      throw new Fault("invalid_argument", "an operation on a host does not take dry_run", {
        suggestion: "Call it through planOf, which sends nothing.",
      });
    }
    const registry = await readRegistry(context);
    const hosts = await requireHosts(registry, input, context, () => readActive(context));
    return new Targets(registry, input, context, hosts);
  }

  /** All that must be reachable to dial these hosts. */
  reach(): Reach {
    const net = new Set<string>();
    const sockets = new Set<string>();
    for (const host of this.hosts) {
      const hops = [...jumpsOf(this.registry, host), this.#withLogin(host)];
      const { proxy, proxy_command } = hops[0];
      const first = proxy ? parseProxy(proxy) : hops[0];
      if (!proxy_command && isAddress(first.host)) net.add(formatEndpoint(first));
      for (const socket of hops.map((hop) => this.#agentSocket(hop))) {
        if (socket) sockets.add(socket);
      }
    }
    return { net: [...net], sockets: [...sockets] };
  }

  /** The way to a host, with its credentials read and opened. */
  async route(host: Host): Promise<Route> {
    const route: Route = [];
    const jumps = jumpsOf(this.registry, host);
    for (const jump of jumps) route.push(await this.#hop(jump, {}));
    route.push(await this.#hop(this.#withLogin(host), this.input));
    const first = jumps[0] ?? host;
    const proxy_command = proxyArguments(first);
    if (proxy_command) requireMayRun(proxy_command[0]);
    return route.with(0, { ...route[0], proxy: await this.#proxy(first), proxy_command });
  }

  /** A secret of a host: the one given for this call, else the stored one. */
  async secret(
    host: Host,
    field: "password" | "key_passphrase" | "sudo_password" | "su_password",
    given: RemoteInput = this.input,
  ): Promise<string | undefined> {
    const secret = given[field] ??
      await this.vault.open(host[field] ?? "", `${field} of ${host.name}`);
    return secret || undefined;
  }

  #withLogin(host: Host): Host {
    const { key, use_agent, agent_socket } = this.input;
    return {
      ...host,
      ...(key !== undefined &&
        {
          key_path: key,
          key_passphrase: undefined,
          certificate: undefined,
          fallback_keys: undefined,
          identities_only: namesAgentKey(key),
        }),
      use_agent: use_agent || agent_socket !== undefined || namesAgentKey(key) || host.use_agent,
      agent_socket: agent_socket ?? host.agent_socket,
    };
  }

  async #hop(host: Host, given: RemoteInput): Promise<Hop> {
    const pin_name = pinName(host);
    const pin = this.pins.get(pin_name);
    const strict = this.input.strict_host_keys || host.strict_host_keys;
    const hop: Hop = {
      name: host.name,
      host: bareHost(host.host),
      port: host.port,
      username: host.username,
      password: await this.secret(host, "password", given),
      key: host.key_path === undefined ? undefined : {
        ...this.#key(host.key_path, host.certificate),
        passphrase: await this.secret(host, "key_passphrase", given),
      },
      fallback_keys: host.fallback_keys?.filter((file) => statOf(file))
        .map((file) => this.#key(file)),
      agent_socket: this.#agentSocket(host),
      identities_only: host.identities_only,
      otp: this.input.otp,
      pin_name,
      pins: pin ? [pin] : [],
      trust: given.replace_host_key && pin ? "replace" : strict ? "strict" : "first-use",
      host_ca: host.host_ca && {
        authorities: host.host_ca,
        principal: (host.host_key_alias ?? bareHost(host.host)).toLowerCase(),
        last_key: this.pins.get(certifiedName(host)),
      },
      revoked_keys: host.revoked_keys,
      known_offer: this.offers.of({ ...host, pin_name }),
      legacy_algorithms: host.legacy_algorithms,
      tls: host.tls ? this.#tls(host) : undefined,
    };
    checkDialable(hop, host);
    return hop;
  }

  async #proxy({ name, proxy, proxy_password = "" }: Host): Promise<ProxyServer | undefined> {
    if (proxy === undefined) return undefined;
    const password = await this.vault.open(proxy_password, `proxy_password of ${name}`);
    return { ...parseProxy(proxy), ...password && { password } };
  }

  #key(file: string, certificateFile?: string): Omit<KeyMaterial, "passphrase"> {
    const path = localPath(file, this.context);
    return this.#keys.getOrInsertComputed(`${path}\0${certificateFile}`, () => {
      const beside = `${path}-cert.pub`;
      const certificate = certificateFile ?? (statOf(beside) && beside);
      return { path, text: readPrivateKey(path), certificate: this.#pem(certificate) };
    });
  }

  #tls(host: Host): TlsSettings {
    return {
      sni: host.tls_sni ?? bareHost(host.host),
      ca: this.#pem(host.tls_ca),
      cert: this.#pem(host.tls_client_cert),
      key: this.#pem(host.tls_client_key),
    };
  }

  #pem(file?: string): string | undefined {
    return file === undefined ? undefined : readPem(localPath(file, this.context));
  }

  #agentSocket(host: Host): string | undefined {
    if (!host.use_agent) return undefined;
    const socket = host.agent_socket || Deno.env.get("SSH_AUTH_SOCK");
    return socket ? localPath(socket, this.context) : undefined;
  }
}

function withLimits(host: Host, { timeout, disable_sudo }: RemoteInput): Host {
  return {
    ...host,
    timeout_ms: timeout ?? host.timeout_ms,
    disable_sudo: disable_sudo || host.disable_sudo,
  };
}

function checkDialable(hop: Hop, { name, use_agent, no_credential }: Host): void {
  if (!isAddress(hop.host)) {
    throw new Fault("domain_validation", `${name} has no valid address: ${hop.host}`, {
      suggestion: `Fix it with \`ssh-cli vps edit ${name} --host ADDRESS\`.`,
    });
  }
  if (hop.password || hop.key || hop.agent_socket || hop.otp || no_credential) return;
  throw use_agent
    ? new Fault("invalid_argument", `${name} logs in by agent, and SSH_AUTH_SOCK is not set`, {
      suggestion: "Start an agent, or pass --agent-socket.",
    })
    : new Fault("domain_validation", `${name} has no password, key or agent`, {
      suggestion:
        `Give it one with \`ssh-cli vps edit ${name}\`, or --no-credential if it needs none.`,
    });
}
