import { killTree, spawnTied } from "./process.ts";
import { eventually } from "./temp.ts";

/** How to run a server that listens on a port. */
export interface DaemonSpec {
  host: string;
  logPath: string;
  argv(port: number): string[];
  isReady(log: string): boolean;
  /** Recognises, from its folder under `/proc`, a session process that lost its parent. */
  isSession(proc: string): boolean;
}

/** A running server process. */
export interface Daemon {
  port: number;
  /** Everything that the server has logged. */
  log(): string;
  /** Ends the server and its sessions. */
  stop(): Promise<void>;
  /** Stops the server if it runs, and starts it on the same port with the same keys. */
  restart(): Promise<void>;
}

/** A port that nothing listens on at this moment. */
export function freePort(hostname = "127.0.0.1"): number {
  using listener = Deno.listen({ hostname, port: 0 });
  return listener.addr.port;
}

/** Starts a server on a free port, and returns once it listens. */
export async function startDaemon(spec: DaemonSpec): Promise<Daemon> {
  await Deno.writeTextFile(spec.logPath, "");
  // Another process can take the port between choosing it and binding it.
  for (let attempt = 1;; attempt++) {
    const daemon = daemonOn(freePort(spec.host), spec);
    try {
      await daemon.restart();
      return daemon;
    } catch (error) {
      if (attempt === 3) throw error;
    }
  }
}

function daemonOn(port: number, spec: DaemonSpec): Daemon {
  let child: Deno.ChildProcess | undefined;
  let running = false;
  const log = () => Deno.readTextFileSync(spec.logPath);

  async function stop(): Promise<void> {
    killTree(running ? child?.pid : undefined, spec.isSession);
    await child?.status;
  }

  async function restart(): Promise<void> {
    await stop();
    const earlier = log().length;
    const fresh = () => log().slice(earlier);
    child = spawnTied(["sh", "-c", 'exec "$@" >>"$0" 2>&1', spec.logPath, ...spec.argv(port)]);
    running = true;
    child.status.then(() => running = false);
    const failed = () => !running || fresh().includes("Address already in use");
    const settled = await eventually(() => failed() || spec.isReady(fresh())).catch(() => false);
    if (settled && !failed()) return;
    await stop();
    throw new Error(`the server did not start:\n${fresh()}`);
  }

  return { port, log, stop, restart };
}
