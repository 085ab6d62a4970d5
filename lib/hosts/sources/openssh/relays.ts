/** What the command lines of nc, ncat, connect, corkscrew and socat mean. */
import { parseArgs } from "node:util";
import type { Endpoint } from "../../../base/endpoint.ts";
import type { ProxyServer } from "../../../ssh/route.ts";
import { parseProxy } from "../../proxy.ts";

/** A plain connection to `target`, perhaps through a proxy. */
export interface Relay {
  target: Endpoint;
  server?: ProxyServer;
}

/** Each of these gives `undefined` for a command that does more, or depends on its environment. */
export type RelayParser = (
  words: string[],
  readFile: (path: string) => string,
) => Relay | undefined;

/** OpenBSD's and the traditional nc. On Red Hat, `nc` is ncat. */
export const netcat: RelayParser = (words, readFile) => {
  if (words.some((word) => word.startsWith("--"))) return ncat(words, readFile);
  const line = parse(words, "4 6 N n v", "X x P w q G");
  if (!line?.values.x) return line && { target: line.target };
  const { x, X = "5", P } = line.values;
  if (X === "5") return through(line.target, "socks5", x, 1080);
  return X.toLowerCase() === "connect" ? through(line.target, "http", x, 3128, P) : undefined;
};

/** Nmap's ncat. */
export const ncat: RelayParser = (words) => {
  const line = parse(
    words,
    "4 6 n v nodns verbose no-shutdown",
    "proxy proxy-type proxy-auth proxy-dns w wait",
  );
  if (!line?.values.proxy) return line && { target: line.target };
  const { proxy, "proxy-type": type = "http", "proxy-auth": login, "proxy-dns": dns } = line.values;
  if (dns === "local" || (type !== "http" && type !== "socks5")) return undefined;
  return through(line.target, type, proxy, type === "http" ? 3128 : 1080, login);
};

/** Shun-ichi Goto's connect, which Debian calls connect-proxy. */
export const connect: RelayParser = (words) => {
  const line = parse(words, "5 d n", "S H a w R");
  if (!line || line.values.R === "local") return undefined;
  const { S, H } = line.values;
  if (S) return through(line.target, "socks5", S, 1080);
  if (H) return through(line.target, "http", H, 80);
  return line.values.n ? { target: line.target } : undefined;
};

/** `corkscrew PROXY PORT HOST PORT [FILE]`, where the file holds `user:password`. */
export const corkscrew: RelayParser = ([proxy, proxyPort, ...rest], readFile) => {
  const target = endpointOf(rest.slice(0, 2));
  if (!target || rest.length > 3) return undefined;
  const login = rest.length === 3 ? readFile(rest[2]).trim().split(/\s/)[0] : undefined;
  return through(target, "http", `${proxy}:${proxyPort}`, 80, login);
};

/** `socat - TCP:HOST:PORT`, or `socat - PROXY:PROXY:HOST:PORT,proxyport=PORT`. */
export const socat: RelayParser = ([near, far = "", ...more]) => {
  if (!/^(-|stdio)$/i.test(near) || more.length > 0) return undefined;
  const direct = /^tcp[46]?(?:-connect)?:([^:,]+):(\d+)$/i.exec(far);
  if (direct) return { target: endpointOf(direct.slice(1))! };
  const [, proxy, host, port, proxyPort = "8080"] =
    /^proxy(?:-connect)?:([^:,]+):([^:,]+):(\d+)(?:,proxyport=(\d+))?$/i.exec(far) ?? [];
  const target = endpointOf([host, port]);
  return target && through(target, "http", proxy, Number(proxyPort));
};

function parse(
  args: string[],
  toggles: string,
  settings: string,
): { values: Record<string, string | undefined>; target: Endpoint } | undefined {
  const declare = (names: string, type: "boolean" | "string") =>
    names.split(" ").map((name) => [name, { type, ...name.length === 1 && { short: name } }]);
  const options = Object.fromEntries([
    ...declare(toggles, "boolean"),
    ...declare(settings, "string"),
  ]);
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    const target = endpointOf(positionals);
    return target && { values: values as Record<string, string>, target };
  } catch {
    return undefined;
  }
}

function endpointOf([host, port = "", ...more]: string[]): Endpoint | undefined {
  return /^\d+$/.test(port) && more.length === 0 ? { host, port: Number(port) } : undefined;
}

function through(
  target: Endpoint,
  kind: ProxyServer["kind"],
  address: string,
  usualPort: number,
  login?: string,
): Relay {
  const bare = address.replace(/^http:\/\/|\/$/g, "");
  const server = parseProxy(`${kind}://${bare}${/:\d+$/.test(bare) ? "" : `:${usualPort}`}`);
  const [username, password] = login?.split(/:(.*)/s) ?? [];
  return { target, server: login ? { ...server, username, password } : server };
}
