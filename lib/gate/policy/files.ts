/** Where policy files are, and whether they can be trusted. */
import { dirname, join } from "node:path";
import { MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { ifExists, readText, statOf } from "../../store/files.ts";
import { ancestors, inStore, isVisibleFolder } from "../../store/location.ts";
import { realCwd } from "../../store/workspace.ts";

/** No flag and no variable moves it. */
export const SYSTEM_POLICY = "/etc/ssh-cli/policy.toml";

export const MAX_POLICY_BYTES = MIB;

/** The store's policy file, whether or not it exists. */
export function storePolicy(context: Context): string {
  return inStore(context, "policy.toml");
}

/** A workspace's policy file, whether or not it exists. */
export function workspacePolicy(workspace: string): string {
  return join(workspace, ".ssh-cli", "policy.toml");
}

/** The policy files above the working directory: all, so that a nested workspace sheds none. */
export function policiesAbove(context: Context): string[] {
  return ancestors(realCwd(context)).reverse().map(workspacePolicy)
    .filter((path) => isVisibleFolder(dirname(path)));
}

/** The text of a policy file, if it exists. */
export function readPolicyText(path: string): string | undefined {
  if (!ifExists(() => Deno.lstatSync(path))) return undefined;
  if (!statOf(path)) {
    throw new Fault("config", `${path} is a link that leads nowhere`, {
      suggestion: "Restore the file that it leads to, or remove the link.",
    });
  }
  if (path === SYSTEM_POLICY) [dirname(path), path].forEach(requireRootOnly);
  return readText(path, MAX_POLICY_BYTES);
}

function requireRootOnly(path: string): void {
  const { uid, mode } = Deno.statSync(path);
  if (uid === 0 && (mode! & 0o022) === 0) return;
  throw new Fault("config", `${path} can be changed by an account other than root`, {
    suggestion: `As root, run: chown root ${path} && chmod go-w ${path}`,
  });
}
