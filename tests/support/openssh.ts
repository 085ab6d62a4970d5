/** OpenSSH's own client, to ask the same of a set-up as we ask. */
import { dirname } from "node:path";
import { run, type RunOptions } from "./process.ts";
import type { Server } from "./servers.ts";
import { tool } from "./tools.ts";

interface SshOptions extends RunOptions {
  /** Values for `-o`, which win over the rest. */
  options?: string[];
  /** Uses the client that comes with the current server. */
  current?: boolean;
}

/** Runs a command by `ssh` with this configuration, and with no person to ask. */
export async function sshRuns(config: string, name: string, command: string, how: SshOptions = {}) {
  const given = [
    ...how.options ?? [],
    ...["BatchMode=yes", "GlobalKnownHostsFile=/dev/null", "UpdateHostKeys=no"],
  ];
  const ssh = how.current ? `${dirname(await tool("sshd-current"))}/ssh` : await tool("ssh");
  return await run([ssh, "-F", config, ...given.flatMap((it) => ["-o", it]), name, command], how);
}

/** Whether `ssh` logs in to `name`. */
export async function sshReaches(config: string, name: string, ...options: string[]) {
  return (await sshRuns(config, name, "true", { options })).code === 0;
}

/** Like {@linkcode sshRuns}, for a test server with no configuration. */
export function sshRunsOn(server: Server, command: string, how: SshOptions = {}) {
  const options = [
    ...how.options ?? [],
    ...[`Port=${server.port}`, `User=${server.user}`, `IdentityFile=${server.keyPath}`],
    ...["IdentitiesOnly=yes", "UserKnownHostsFile=/dev/null", "StrictHostKeyChecking=no"],
    "LogLevel=ERROR",
  ];
  return sshRuns("none", server.host, command, { ...how, options });
}

/** The block of ssh_config for a test server. `lines` win over the rest. */
export function hostBlock(name: string, server: Server, knownHosts: string, ...lines: string[]) {
  return [
    `Host ${name}`,
    ...lines,
    ...[`HostName ${server.host}`, `Port ${server.port}`, `User ${server.user}`],
    ...[`IdentityFile ${server.keyPath}`, "IdentitiesOnly yes", `UserKnownHostsFile ${knownHosts}`],
    "",
  ].join("\n");
}

/** The type and base64 of the key in a `.pub` file. */
export function publicKeyIn(path: string): string {
  return Deno.readTextFileSync(path).split(" ").slice(0, 2).join(" ").trim();
}
