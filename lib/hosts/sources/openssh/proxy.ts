/** How a host is reached. This is the one place where ProxyJump and ProxyCommand are interpreted. */
import { basename } from "node:path";
import type { Endpoint } from "../../../base/endpoint.ts";
import type { ProxyServer } from "../../../ssh/route.ts";
import { cannotCarry } from "../findings.ts";
import type { SourceReader } from "../source.ts";
import { splitWords } from "../words.ts";
import { parseCommandLine, parseDestination } from "./command_line.ts";
import type { Directive } from "./lines.ts";
import { connect, corkscrew, ncat, netcat, type RelayParser, socat } from "./relays.ts";
import type { Resolved } from "./resolve.ts";

/** A call of ssh that leads on to the next hop. */
export interface Jump {
  alias: string;
  given: Directive[];
  /** The configuration that it reads, when that is not the user's own. */
  file?: string;
}

/** The way to a host. */
export interface Proxy {
  jumps: Jump[];
  /** What is connected to in the end, when a ProxyCommand says so. */
  target?: Endpoint;
  server?: ProxyServer;
  /** A ProxyCommand that has to be run. Its tokens are filled in, and `%` is written twice. */
  command?: string[];
}

/** The programs whose work we do ourselves, each with what its arguments mean. */
const PROGRAMS = new Map<string, RelayParser>([
  ["nc", netcat],
  ["netcat", netcat],
  ["nc.openbsd", netcat],
  ["nc.traditional", netcat],
  ["ncat", ncat],
  ["connect", connect],
  ["connect-proxy", connect],
  ["corkscrew", corkscrew],
  ["socat", socat],
]);

const SHELL = /^(ba|da|z)?sh$/;

/** The way to a host that ssh finds in `file`. Throws for one that cannot be carried over. */
export function proxyOf(host: Resolved, file: string, reader: SourceReader): Proxy {
  const chain = host.get("proxyjump") ?? "none";
  if (chain.toLowerCase() !== "none") {
    const hops = host.expand(chain).split(",");
    return { jumps: hops.map((hop) => ({ ...parseDestination(hop.trim()), file })) };
  }
  const [directive] = host.lines.get("proxycommand") ?? [];
  if (!directive || directive.values[0].toLowerCase() === "none") return { jumps: [] };
  const command =
    simpleCommand(directive.values[0])?.map((word) =>
      word.startsWith("~/") ? host.path(word) : host.expand(word)
    ) ?? [];
  const [program = "", ...words] = command;
  const name = basename(program, ".exe");
  const readFile = (path: string) => reader.text(reader.path(path));
  const relay = PROGRAMS.get(name)?.(words, readFile);
  if (relay) return { jumps: [], ...relay };
  const jump = name === "ssh" && throughSsh(words, directive.where);
  if (jump) return jump;
  if (/^[^=]+$/.test(program) && name !== "ssh" && !SHELL.test(name)) {
    return { jumps: [], command: command.map((word) => word.replaceAll("%", "%%")) };
  }
  // The command itself is never quoted, as it may hold a password.
  throw cannotCarry(
    `${directive.where}: this ProxyCommand cannot be carried over, as it needs a shell or ssh itself`,
  );
}

/** The words of a command, unless it needs a shell for more than splitting them. */
function simpleCommand(command: string): string[] | undefined {
  const bare = command.replace(/\s+#.*$/s, "").replace(/\s2>(\s*\/dev\/null\b|&-)/, "")
    .replace(/^exec\s+/, "")
    .replace(
      /'[^']*'|"[^"]*"|[^'"]+/g,
      (part) => part[0] === "'" ? part : part.replace(/\$HOME\b|\$\{HOME\}/g, "%d"),
    );
  // Inside single quotes nothing is special, and inside double quotes only `$` and a backquote are.
  const unquoted = bare.replace(/'[^']*'|"[^"$`]*"/g, "");
  const words = /[$`;&|<>()]/.test(unquoted) ? undefined : splitWords(bare);
  // AWS documents its command inside `sh -c`.
  const isWrapped = words?.length === 3 && SHELL.test(basename(words[0])) && words[1] === "-c";
  return isWrapped ? simpleCommand(words[2]) : words;
}

/** `ssh -W HOST:PORT edge`, or the older `ssh edge nc HOST PORT`. */
function throughSsh(words: string[], where: string): Proxy | undefined {
  const { alias, given, file, forward, command } = parseCommandLine(words, where);
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(forward ?? "") ?? [];
  const target = forward === undefined
    ? relayedTo(command.join(" "))
    : host && { host, port: Number(port) };
  return alias !== undefined && target ? { jumps: [{ alias, given, file }], target } : undefined;
}

/** Where a command on a jump host connects to, if that is all that it does. */
function relayedTo(command: string): Endpoint | undefined {
  const [program = "", ...words] = simpleCommand(command) ?? [];
  const relay = PROGRAMS.get(basename(program))?.(words, () => "");
  return relay?.server ? undefined : relay?.target;
}
