import * as z from "../../lib/deps/zod.ts";
import { headlineOf } from "../../lib/gate/approvals/headline.ts";
import type { Reason, RiskClass } from "../../schemas/classes.ts";
import type { PolicyWritten, Verdict } from "../../schemas/policy.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag, option, toggle } from "../flags.ts";
import { notesText } from "../render/notes.ts";
import type { Style, Ui } from "../render/ui.ts";
import { AS, FLEET, GATE, OPTIONAL_VPS } from "./remote_flags.ts";

const operations = () => import("../../lib/ops/policy/operations.ts");
const drafts = () => import("../../lib/ops/policy/drafts.ts");

const DRAFT = flag(z.string(), "A policy file", { value: "FILE" });
const VERDICT_STYLES: Record<Verdict, Style> = { allow: "green", approve: "yellow", deny: "red" };

const show = defineCommand({
  name: "policy show",
  summary: "Show the policy in force, layer by layer",
  risk: "advisory",
  input: z.strictObject({}),
  output: ["policy"],
  examples: [["policy", "show"]],
  run: async (_, { context }) => await (await operations()).showPolicy(context),
  text: ({ tier, layers, protected_hosts }, ui) =>
    [
      ui.fields({ tier, protected_hosts }),
      ...layers.map(({ layer, path, settings }) =>
        `${ui.paint("bold", ui.t`${layer}: ${path}`)}\n${ui.fields(settings)}`
      ),
      ...layers.length === 0 ? [ui.t`There is no policy file, so the defaults apply.`] : [],
    ].join("\n\n"),
});

const classify = defineCommand({
  name: "policy classify",
  summary: "Say what a shell command can do, without running it",
  risk: "advisory",
  positionals: ["command?"],
  input: z.strictObject({
    command: option("COMMAND", "A shell command"),
    file: option("FILE", "JSON Lines, each with a command"),
  }),
  output: ["policy-classify"],
  examples: [["policy", "classify", "rm -rf /srv/app"], [
    "policy",
    "classify",
    "--file",
    "commands.jsonl",
  ]],
  run: async (input, { context }) => await (await operations()).classifyCommands(input, context),
  text: ({ results }, ui) =>
    results.map(({ command, class: risk, reasons }) =>
      `${ui.table([], [[[risk, styleOf(risk)], command]])}\n${reasonsText(reasons, ui)}`
    ).join("\n"),
});

const check = defineCommand({
  name: "policy check",
  summary: "Say what verdict a command would get now",
  risk: "advisory",
  positionals: ["vps?", "command"],
  input: z.strictObject({
    vps: OPTIONAL_VPS,
    command: flag(z.string(), "A shell command", { value: "COMMAND" }),
    all: FLEET.all,
    hosts: FLEET.hosts,
    tags: FLEET.tags,
    sudo: toggle("Decide it as sudo-exec"),
    ...AS,
    task: GATE.task,
  }),
  output: ["policy-check"],
  examples: [["policy", "check", "db1", "systemctl restart postgresql"], [
    "policy",
    "check",
    "--all",
    "uptime",
  ]],
  run: async (input, { context }) => await (await operations()).checkPolicy(input, context),
  text: (checked, ui) =>
    ui.table([], [[[checked.verdict, VERDICT_STYLES[checked.verdict]], checked.class]]) +
    `\n${reasonsText(checked.reasons, ui)}\n${notesText(checked, ui)}`,
});

const lint = defineCommand({
  name: "policy lint",
  summary: "Check the policy in force, or a draft",
  risk: "advisory",
  positionals: ["file?"],
  input: z.strictObject({ file: option("FILE", "A draft of the store's policy") }),
  output: ["policy-lint"],
  examples: [["policy", "lint"], ["policy", "lint", "draft.toml"]],
  run: async (input, { context }) => await (await drafts()).lintPolicy(input, context),
  text: ({ files, warnings }, ui) =>
    [
      ...files.map((file) => ui.t`${file} is valid.`),
      ...files.length === 0 ? [ui.t`There is no policy file, so the defaults apply.`] : [],
      ...warnings.map((warning) => ui.paint("yellow", ui.t`warning: ${warning}`)),
    ].join("\n"),
});

const init = defineCommand({
  name: "policy init",
  summary: "Write a commented policy file into the store",
  risk: "operational",
  input: z.strictObject({}),
  output: ["policy-written"],
  examples: [["policy", "init"]],
  run: async (_, { context }) => await (await drafts()).initPolicy(context),
  text: writtenText,
});

const apply = defineCommand({
  name: "policy apply",
  summary: "Make a draft the store's policy",
  risk: "protected",
  positionals: ["file"],
  input: z.strictObject({ file: DRAFT }),
  output: ["policy-written"],
  examples: [["policy", "apply", "draft.toml"]],
  run: async (input, { context }) => await (await drafts()).applyPolicy(input, context),
  text: writtenText,
});

const replay = defineCommand({
  name: "policy replay",
  summary: "List the past actions that a draft would have decided otherwise",
  risk: "advisory",
  positionals: ["file"],
  input: z.strictObject({
    file: DRAFT,
    since: option("TIME", "How far back: a time such as 8h, or a date; 7d by default"),
  }),
  output: ["policy-replay"],
  examples: [["policy", "replay", "draft.toml", "--since", "30d"]],
  run: async (input, { context }) => await (await drafts()).replayPolicy(input, context),
  text: ({ replayed, differences }, ui) =>
    [
      differences.length > 0 && ui.table(
        ["WHEN", "WAS", "WOULD BE", "HOSTS", "ACTION"],
        differences.map(({ at, was, would_be, hosts, commands, operation }) => [
          at,
          was,
          [would_be, VERDICT_STYLES[would_be]],
          hosts.join(","),
          headlineOf({ operation, summary: operation, commands }),
        ]),
      ),
      ui.t`Decided otherwise: ${differences.length} of ${replayed}.`,
    ].filter(Boolean).join("\n"),
});

const suggest = defineCommand({
  name: "policy suggest",
  summary: "Draft rules for the commands that were approved again and again",
  risk: "advisory",
  input: z.strictObject({
    since: option("TIME", "How far back: a time such as 8h, or a date; 30d by default"),
    min: flag(z.int().min(1).optional(), "How many approvals on one host it takes; 3 by default"),
  }),
  output: ["policy-suggest"],
  examples: [["policy", "suggest"], ["policy", "suggest", "--since", "7d", "--min", "5"]],
  run: async (input, { context }) =>
    await (await import("../../lib/ops/policy/suggest.ts")).suggestPolicy(input, context),
  text: ({ draft }, ui) =>
    draft ? ui.block(draft.trimEnd()) : ui.t`No command was approved often enough.`,
});

export const commands: Command[] = [show, classify, check, lint, init, apply, replay, suggest];

function writtenText({ path }: PolicyWritten, ui: Ui): string {
  return ui.t`Wrote ${path}.`;
}

function reasonsText(reasons: Reason[], ui: Ui): string {
  return reasons.map(({ summary }) => ui.t`  - ${summary}`).join("\n");
}

function styleOf(risk: RiskClass): Style {
  return risk === "read" ? "green" : risk === "write" || risk === "unknown" ? "yellow" : "red";
}
