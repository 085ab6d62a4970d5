/** A private certificate authority, and servers that speak TLS with its certificates. */
import { startDaemon } from "./daemon.ts";
import { mustRun } from "./process.ts";
import { tempDir } from "./temp.ts";
import { tool } from "./tools.ts";

/** The files of a certificate and its key. */
export interface Pair {
  cert: string;
  key: string;
}

const P256 = ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"];

/** A new authority. `cert` is its root. */
export async function makeAuthority() {
  const dir = await tempDir();
  async function make(name: string, algorithm: string[], more: string[]): Promise<Pair> {
    const pair = { cert: dir.join(`${name}.crt`), key: dir.join(`${name}.key`) };
    await mustRun([
      ...[await tool("openssl"), "req", "-x509", "-nodes", "-days", "2", "-subj", `/CN=${name}`],
      ...["-newkey", ...algorithm, "-keyout", pair.key, "-out", pair.cert, ...more],
    ]);
    return pair;
  }
  const root = await make("root", P256, []);
  return {
    cert: root.cert,
    /** A certificate for these alternative names. */
    issue: (name: string, { names = `DNS:${name}`, algorithm = P256 } = {}) =>
      make(name, algorithm, [
        ...["-CA", root.cert, "-CAkey", root.key, "-addext", `subjectAltName=${names}`],
        ...["-addext", "basicConstraints=CA:FALSE"],
      ]),
    [Symbol.asyncDispose]: dir[Symbol.asyncDispose],
  };
}

/** Puts stunnel in front of a loopback port. `config` adds lines to its service. */
export async function startStunnel(
  to: { port: number },
  { cert, key }: Pair,
  config: string[] = [],
) {
  const dir = await tempDir();
  const stunnel = await tool("stunnel");
  const daemon = await startDaemon({
    host: "127.0.0.1",
    logPath: dir.join("log"),
    argv(port) {
      const lines = [
        ...["foreground = yes", "syslog = no", "pid =", "debug = info", "[ssh]"],
        ...[`accept = 127.0.0.1:${port}`, `connect = 127.0.0.1:${to.port}`],
        ...[`cert = ${cert}`, `key = ${key}`, ...config],
      ];
      Deno.writeTextFileSync(dir.join("conf"), `${lines.join("\n")}\n`);
      return [stunnel, dir.join("conf")];
    },
    isReady: (log) => /\[ssh\].* bound to|Accepting new connections/.test(log),
    isSession: () => false,
  });
  return {
    ...daemon,
    async [Symbol.asyncDispose]() {
      await daemon.stop();
      await dir[Symbol.asyncDispose]();
    },
  };
}
