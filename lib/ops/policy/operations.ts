/** Shows the policy, and tries commands against it. Nothing here changes or dials anything. */
import type {
  Classified,
  PolicyChecked,
  PolicyClassified,
  PolicyShown,
} from "../../../schemas/policy.ts";
import { MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { withAccount } from "../../gate/account.ts";
import { admit } from "../../gate/gate.ts";
import { protectedHosts } from "../../gate/status.ts";
import { planOf } from "../../gate/dry_run.ts";
import type { RemoteInput, Selection } from "../../base/input.ts";
import { Targets } from "../../hosts/targets.ts";
import { requireText } from "../../store/files.ts";
import { localPath } from "../../store/location.ts";
import { parseObject } from "../../base/parse.ts";
import { requirePolicy } from "../../gate/policy/load.ts";
import { maskedSettings } from "../../policy/notify_urls.ts";
import { classifyEffects } from "../../policy/parts.ts";

const MAX_FILE_BYTES = 16 * MIB;

/** One command, or a file of them. */
export interface ClassifyInput {
  /** A shell command. */
  command?: string;
  /** A file of JSON Lines, each with a `command`. */
  file?: string;
}

/** A command, and where it would run. */
export interface CheckInput extends Selection, Pick<RemoteInput, "task"> {
  /** A shell command. */
  command: string;
  /** Decides it as `sudo-exec` would be decided. */
  sudo?: boolean;
  /** Decides it as it would be for this account. */
  as?: string;
}

/**
 * The policy in force.
 *
 * @example Usage
 * ```ts ignore
 * deepEqual((await showPolicy(context)).protected_hosts, ["db1"]);
 * ```
 */
export async function showPolicy(context: Context = {}): Promise<PolicyShown> {
  const { tier, layers } = await requirePolicy(context);
  return {
    ok: true,
    event: "policy",
    tier,
    layers: layers.map((layer) => ({ ...layer, settings: maskedSettings(layer.settings) })),
    protected_hosts: await protectedHosts(context),
  };
}

/**
 * What commands can do, by the built-in knowledge and the policy's.
 *
 * @example Usage
 * ```ts ignore
 * const { results } = await classifyCommands({ command: "rm -rf /var/lib/app" }, context);
 * equal(results[0].class, "destructive");
 * ```
 */
export async function classifyCommands(
  { command, file }: ClassifyInput,
  context: Context = {},
): Promise<PolicyClassified> {
  if ((command === undefined) === (file === undefined)) {
    throw new Fault("invalid_argument", "give either a command or --file", {
      suggestion: "Quote the command as one argument.",
    });
  }
  const commands = command === undefined ? commandsIn(localPath(file!, context)) : [command];
  const effects = commands.map((command) => ({ kind: "command" as const, command }));
  const results = (await classifyEffects(effects, await requirePolicy(context))).map(
    ({ class: risk, reasons, paths }, index): Classified => ({
      command: commands[index],
      class: risk,
      reasons,
      paths,
    }),
  );
  return { ok: true, event: "policy-classify", results };
}

/**
 * The verdict that running a command would get now.
 *
 * @example Usage
 * ```ts ignore
 * const command = "systemctl restart app";
 * equal((await checkPolicy({ vps: "web1", command }, context)).verdict, "allow");
 * equal((await checkPolicy({ vps: "db1", command }, context)).verdict, "approve");
 * ```
 */
export async function checkPolicy(
  { command, sudo, ...input }: CheckInput,
  context: Context = {},
): Promise<PolicyChecked> {
  const elevation = sudo || input.as !== undefined ? "sudo" : undefined;
  const action = withAccount({
    operation: elevation ? "sudo-exec" : "exec",
    elevation,
    effects: [{ kind: "command", command }],
  }, input);
  const { verdict, class: risk, reasons, targets, rules, rules_omitted, bounded } = await planOf(
    async (context) => await admit(action, await Targets.resolve(input, context), []),
    context,
  );
  return {
    ok: true,
    event: "policy-check",
    authorization: "none",
    verdict,
    class: risk,
    reasons,
    hosts: targets.map((host) => ({ name: host.name, protected: host.protected })),
    ...{ rules, rules_omitted, bounded },
  };
}

function commandsIn(path: string): string[] {
  return requireText(path, MAX_FILE_BYTES).split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === "") return [];
    const command = parseObject(line)?.command;
    if (typeof command === "string") return [command];
    throw new Fault(
      "invalid_argument",
      `${path}:${index + 1}: expected a JSON object with a "command"`,
      { suggestion: 'Write one on each line, such as {"command": "uptime"}.' },
    );
  });
}
