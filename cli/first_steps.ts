/** A bare `setup`: hosts, production, an operator and agents. Each step may be skipped or repeated. */
import { toFault } from "../lib/base/fault.ts";
import { gateStatus } from "../lib/gate/status.ts";
import { looksLikeProduction } from "../lib/hosts/production.ts";
import { readRegistry } from "../lib/hosts/registry.ts";
import { selectHosts } from "../lib/hosts/select.ts";
import { FORMATS, isAgentName } from "../lib/ops/agents/formats.ts";
import { setupAgent, type SetupInput } from "../lib/ops/agents/setup.ts";
import { findAgents } from "../lib/ops/agents/wiring.ts";
import { someOf } from "../lib/ops/doctor/checks.ts";
import { editHost } from "../lib/ops/hosts/manage.ts";
import { statOf } from "../lib/store/files.ts";
import { localPath } from "../lib/store/location.ts";
import type { Call } from "./command.ts";
import { loadGroup } from "./commands/index.ts";
import { faultText } from "./render/notes.ts";
import { setupText } from "./render/setup.ts";

type Options = Omit<SetupInput, "agent">;

/** Asks and does each step. One that fails says why, and can be tried again. */
export async function firstSteps(options: Options, call: Call): Promise<void> {
  const { ui, context } = call;
  const steps: [string, () => Promise<void>][] = [
    [ui.t`Hosts`, () => importHosts(call)],
    [ui.t`Production`, () => markProduction(call)],
    [ui.t`Operator`, () => enrolOperator(call)],
    [ui.t`Agents`, () => wireAgents(options, call)],
  ];
  for (const [at, [title, step]] of steps.entries()) {
    await say(call, `\n${ui.paint("bold", `${at + 1}/${steps.length} ${title}`)}`);
    const attempt = (): Promise<void> =>
      step().catch(async (cause) => {
        context.signal?.throwIfAborted();
        await ui.note(faultText(toFault(cause).toJSON(), ui));
        if (await call.input.confirm(ui.t`Try again?`)) await attempt();
      });
    await attempt();
  }
  await say(call, `\n${ui.t`Check it all with \`ssh-cli doctor --probe-ssh\`.`}`);
}

async function importHosts(call: Call): Promise<void> {
  const { ui, input, context } = call;
  const path = localPath("~/.ssh/config", context);
  const isNew = (await readRegistry(context)).size === 0;
  if (statOf(path) && await input.confirm(ui.t`Import the hosts in ${path}?`, isNew)) {
    await runCommand("vps import", { ssh_config: true }, call);
  }
  const ansible = (await input.ask(ui.t`An Ansible inventory to import (Enter for none):`)).trim();
  if (ansible) await runCommand("vps import", { ansible }, call);
  const { size } = await readRegistry(context);
  await say(call, ui.t`Hosts: ${size}. \`ssh-cli vps add\` registers more.`);
}

async function markProduction(call: Call): Promise<void> {
  const { ui, input, context } = call;
  const registry = await readRegistry(context);
  const { protected_hosts } = await gateStatus(context);
  const open = [...registry.values()].filter(({ name }) => !protected_hosts.includes(name));
  await say(call, ui.t`On a host that is tagged prod, every change needs your approval.`);
  if (open.length === 0) return;
  const likely = open.filter(looksLikeProduction).map(({ name }) => name);
  const hosts = likely.length > 0 && await input.confirm(ui.t`Tag ${likely.join(", ")}?`, true)
    ? likely
    : [];
  const rest = open.map(({ name }) => name).filter((name) => !hosts.includes(name));
  if (rest.length > 0) {
    const answer = await input.ask(ui.t`Which of ${someOf(rest)} are production (Enter for none):`);
    hosts.push(...answer.match(/[^\s,]+/g) ?? []);
  }
  if (hosts.length === 0) return;
  for (const { name } of selectHosts(registry, { hosts })) {
    await editHost({ name, add_tag: ["prod"] }, context);
  }
  await say(call, ui.t`Protected: ${someOf((await gateStatus(context)).protected_hosts)}`);
}

async function enrolOperator(call: Call): Promise<void> {
  const { ui, input, context } = call;
  const { operators } = await gateStatus(context);
  if (operators.length > 0) return await say(call, ui.t`Enrolled: ${someOf(operators)}`);
  await say(call, ui.t`An operator approves with a key that is kept under a passphrase.`);
  const name = (await input.ask(ui.t`Your name, to make that key (Enter to skip):`)).trim();
  if (name) await runCommand("operator init", { name }, call);
}

async function wireAgents(options: Options, call: Call): Promise<void> {
  const { ui, input, context } = call;
  const wire = async (agent: SetupInput["agent"]) =>
    await say(call, setupText(await setupAgent({ ...options, agent }, context), ui));
  const found = findAgents(context).map(([agent]) => agent);
  for (const agent of found) {
    const { title } = FORMATS[agent];
    if (await input.confirm(ui.t`Give ${title} the skill and the hook?`, true)) await wire(agent);
  }
  while (found.length === 0) {
    const answer = await input.ask(
      ui.t`Your agent: claude, codex, cursor or gemini (Enter for none):`,
    );
    const name = answer.trim().toLowerCase();
    if (isAgentName(name)) return await wire(name);
    if (!name) return;
  }
}

async function runCommand(name: string, input: Record<string, unknown>, call: Call): Promise<void> {
  const command = (await loadGroup(name.split(" ")[0])).find((one) => one.name === name)!;
  await say(call, command.text!(await command.run(input, call), call.ui));
}

function say({ ui }: Call, text: string): Promise<void> {
  return ui.stdout.write(`${text}\n`);
}
