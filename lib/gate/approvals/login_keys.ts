/** Keeps operators' keys apart from login keys, with which the agent could sign for itself. */
import type { Host } from "../../../schemas/host.ts";
import type { OperatorEntry } from "../../../schemas/policy_file.ts";
import { MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { keysOf } from "../../hosts/check.ts";
import { inspectKey } from "../../keys/private_key.ts";
import { parsePrivateKey } from "../../ssh/unlock_key.ts";
import { readText } from "../../store/files.ts";
import { localPath } from "../../store/location.ts";
import { keyOnLine, publicKeyIn, publicKeyOf } from "../../keys/public_key.ts";

/** Throws if any of the hosts logs in with the key of any of the operators. */
export function requireApart(hosts: Host[], operators: OperatorEntry[], context: Context): void {
  const keys = operators.map(({ key }) => keyOnLine(key).base64);
  const users = new Map(hosts.flatMap((host) => keysOf(host).map((path) => [path, host.name])));
  for (const [path, name] of users) {
    const base64 = publicHalf(localPath(path, context));
    if (!base64 || !keys.includes(base64)) continue;
    throw new Fault("domain_validation", `${name} cannot log in with a key that signs approvals`, {
      suggestion: "An operator needs a key that the agent cannot use. Make a separate one.",
    });
  }
}

function publicHalf(path: string): string | undefined {
  try {
    const text = readText(path, MIB) ?? "";
    const inAgent = publicKeyIn(text);
    if (inAgent) return publicKeyOf(inAgent).base64;
    const { blob, encrypted } = inspectKey(text, path);
    if (blob || !encrypted) return publicKeyOf(blob ?? parsePrivateKey({ path, text }).blob).base64;
    return keyOnLine(readText(`${path}.pub`, MIB) ?? "").base64;
  } catch {
    // A key that cannot be read logs nobody in.
    return undefined;
  }
}
