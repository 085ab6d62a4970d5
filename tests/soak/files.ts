/** Operations that replace files: transfers and `file write`. */
import { chownSync, statSync, writeFileSync } from "node:fs";
import { selecting } from "./commands.ts";
import type { SoakHost } from "./site.ts";
import type { Trial } from "./trial.ts";
import { demand, hash, hashAt } from "./truth.ts";

const remote = ({ disk }: SoakHost) => `${disk.path}/files/data`;

export function put(host: SoakHost, data: Uint8Array): void {
  writeFileSync(remote(host), data);
  chownSync(remote(host), host.uid, statSync(host.home).gid);
}

/** New content for a file that has old content, and the checks that it has one or the other. */
export function versions({ random }: Trial, pathOf = remote) {
  const [old, fresh] = [random.bytes(2000), random.bytes(random.size(1_500_000))];
  const allowed = [hash(old), hash(fresh)];
  const state = (host: SoakHost) => hashAt(pathOf(host), allowed);
  const isDone = (host: SoakHost) => state(host) === allowed[1];
  return { old, fresh, step: { state, isDone, traffic: fresh.length + 1000 } };
}

export async function upload(trial: Trial, hosts: SoakHost[]): Promise<void> {
  const { old, fresh, step } = versions(trial);
  for (const host of hosts) put(host, old);
  writeFileSync(`${trial.lane.cwd}/source`, fresh);
  const verb = trial.random.pick(["scp", "sftp"]);
  const args = [verb, "upload", ...selecting(hosts), "source", "~/files/data"];
  await trial.persist({ ...step, hosts, args });
}

export async function download(trial: Trial, host: SoakHost): Promise<void> {
  const local = `${trial.lane.cwd}/copy`;
  const { old, fresh, step } = versions(trial, () => local);
  put(host, fresh);
  writeFileSync(local, old);
  const args = [trial.random.pick(["scp", "sftp"]), "download", host.name, "~/files/data", "copy"];
  await trial.call({ ...step, hosts: [host], args, urgent: true });
}

export async function readAndWrite(trial: Trial, host: SoakHost): Promise<void> {
  const { old, fresh, step } = versions(trial);
  put(host, old);
  const file = [host.name, "~/files/data", ...trial.random.chance(30) ? ["--sudo"] : []];
  const args = ["file", "write", ...file, "--if-match", hash(old)];
  if (new TextDecoder().decode(fresh).trim() === "") args.push("--allow-empty");
  await trial.persist({ ...step, hosts: [host], args, stdin: fresh });
  const now = step.isDone(host) ? fresh : old;
  await trial.call({
    ...step,
    hosts: [host],
    args: ["file", "read", ...file, "--max-bytes", "2000000"],
    isDone: () => true,
    verify({ ok, content, content_base64, sha256 }) {
      const read = content_base64 ? Uint8Array.fromBase64(content_base64) : content;
      demand(!ok || (hash(read) === hash(now) && sha256 === hash(now)), "false", "a wrong read");
    },
  });
}
