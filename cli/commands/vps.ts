import * as z from "../../lib/deps/zod.ts";
import { Fault, toFault } from "../../lib/base/fault.ts";
import { formatEndpoint } from "../../lib/base/endpoint.ts";
import { UNSETTABLE } from "../../lib/hosts/settings.ts";
import { listHosts, showHost } from "../../lib/hosts/view.ts";
import { locateStore } from "../../lib/store/location.ts";
import type { HostSaved, HostView } from "../../schemas/hosts.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag, list, toggle } from "../flags.ts";
import type { Cell, Ui } from "../render/ui.ts";
import { vpsDoctor } from "./doctor.ts";
import { HOST_SETTINGS, variablesOf } from "./host_flags.ts";
import { OTP, VPS } from "./remote_flags.ts";
import { vpsExport } from "./vps_export.ts";
import { vpsImport } from "./vps_import.ts";
import { vpsSync } from "./vps_sync.ts";

const manage = () => import("../../lib/ops/hosts/manage.ts");

const add = defineCommand({
  name: "vps add",
  summary: "Register a host",
  risk: "operational",
  network: (input) => input.check,
  input: z.strictObject({
    name: flag(z.string(), "The name that commands will use", { value: "NAME" }),
    ...HOST_SETTINGS,
    host: flag(z.string(), "A DNS name or an address", { value: "ADDRESS" }),
    user: flag(z.string(), "The account to log in as", { value: "USER" }),
    check: toggle("Log in once it is stored"),
    ...OTP,
  }),
  output: ["vps-added"],
  examples: [
    "vps add --name web1 --host 192.0.2.10 --user deploy --key ~/.ssh/id_ed25519 --tag web",
    "vps add --name db1 --host db1.example.net --user ops --password-stdin --check",
    "vps add --name web2 --host 10.0.0.2 --user deploy --use-agent --jump web1",
  ].map((line) => line.split(" ")),
  async run({ check, otp, var: vars, ...input }, { context }): Promise<HostSaved<"vps-added">> {
    const added = await (await manage()).addHost({ ...input, vars: variablesOf(vars) }, context);
    if (!check) return added;
    const { healthCheck } = await import("../../lib/ops/health/check.ts");
    const checked = healthCheck({ vps: added.name, otp, relearn: true }, context);
    return { ...added, check: await checked.catch((cause) => toFault(cause).toJSON()) };
  },
  failure: ({ check }) => check && "error_code" in check ? Fault.from(check as never) : undefined,
  text: (added, ui) => savedText(ui.t`Added ${added.name}.`, added, ui),
});

const edit = defineCommand({
  name: "vps edit",
  summary: "Change a host",
  risk: "operational",
  positionals: ["name"],
  input: z.strictObject({
    name: VPS,
    ...HOST_SETTINGS,
    add_tag: list("TAG", "Add a tag", { commas: true }),
    remove_tag: list("TAG", "Take a tag away", { commas: true }),
    unset_var: list("NAME", "Take a variable away", { commas: true }),
    enable_sudo: toggle("Allow sudo and su again"),
    no_tls: toggle("Stop running SSH inside TLS"),
    unset: flag(z.array(z.enum(UNSETTABLE)).optional(), `Take away: ${UNSETTABLE.join(", ")}`, {
      value: "FIELD",
      commas: true,
    }),
  }),
  output: ["vps-edited"],
  examples: [
    ["vps", "edit", "web1", "--add-tag", "prod"],
    ["vps", "edit", "web1", "--sudo-password-stdin"],
  ],
  async run({ enable_sudo, no_tls, var: vars, ...input }, { context }) {
    if ((enable_sudo && input.disable_sudo) || (no_tls && input.tls)) {
      throw new Fault("invalid_argument", "a flag and its opposite exclude each other");
    }
    const off = { ...(enable_sudo && { disable_sudo: false }), ...(no_tls && { tls: false }) };
    return await (await manage()).editHost({ ...input, ...off, vars: variablesOf(vars) }, context);
  },
  text: (edited, ui) => savedText(ui.t`Changed ${edited.name}.`, edited, ui),
});

const listing = defineCommand({
  name: "vps list",
  summary: "List the hosts",
  risk: "advisory",
  input: z.strictObject({
    tag: list("TAG", "Only the hosts with any of these tags", { commas: true, aliases: ["tags"] }),
  }),
  output: ["vps-list"],
  examples: [["vps", "list"], ["vps", "list", "--tag", "web"]],
  run: (input, { context }) => listHosts(input, context),
  text: (hosts, ui) =>
    hosts.length === 0
      ? ui.t`No hosts. Register one with \`ssh-cli vps add\` or \`ssh-cli vps import\`.`
      : ui.table(["NAME", "ADDRESS", "USER", "LOGIN", "TAGS"], hosts.map((one) => rowOf(one, ui))),
});

const show = defineCommand({
  name: "vps show",
  summary: "Show a host, with its secrets masked",
  risk: "advisory",
  positionals: ["name"],
  input: z.strictObject({ name: VPS }),
  output: ["vps-show"],
  examples: [["vps", "show", "web1"]],
  run: (input, { context }) => showHost(input, context),
});

const remove = defineCommand({
  name: "vps remove",
  summary: "Remove a host",
  risk: "operational",
  positionals: ["name"],
  input: z.strictObject({ name: VPS, dry_run: toggle("Say what would be removed") }),
  output: ["vps-removed", "dry-run"],
  examples: [["vps", "remove", "web1"]],
  run: async (input, { context }) => await (await manage()).removeHost(input, context),
  text: ({ name }, ui) => ui.t`Removed ${name}.`,
});

const path = defineCommand({
  name: "vps path",
  summary: "Print the path of config.toml",
  risk: "advisory",
  input: z.strictObject({}),
  output: ["vps-path"],
  examples: [["vps", "path"]],
  run: (_, { context }) => ({ ok: true, event: "vps-path", path: locateStore(context).config }),
  text: ({ path }, ui) => ui.block(path),
});

const connect = defineCommand({
  name: "connect",
  summary: "Choose the host that commands use when they name none",
  risk: "operational",
  positionals: ["name"],
  input: z.strictObject({ name: VPS }),
  output: ["vps-connected"],
  examples: [["connect", "web1"]],
  run: async (input, { context }) => await (await manage()).setActiveHost(input, context),
  text: ({ name }, ui) => ui.t`${name} is now the active host.`,
});

export const commands: Command[] = [
  add,
  edit,
  listing,
  show,
  remove,
  path,
  vpsExport,
  vpsImport,
  vpsSync,
  vpsDoctor,
  connect,
];

function savedText(headline: string, { key_file, check }: HostSaved<string>, ui: Ui): string {
  const passed = check && "latency_ms" in check ? check : undefined;
  return [
    headline,
    key_file && ui.t`Created the secrets key ${key_file}. Back it up: stored secrets need it.`,
    passed && ui.t`Logged in within ${passed.latency_ms} ms.`,
    passed?.host_key &&
    ui.t`Pinned the host key of ${passed.host_key.endpoint} on first use: ${passed.host_key.fingerprint}`,
  ].filter(Boolean).join("\n");
}

function rowOf(host: HostView, ui: Ui): Cell[] {
  const direct = formatEndpoint(host);
  const via = host.jump?.join(",") ?? host.proxy ?? host.proxy_command?.[0];
  const address = via ? ui.t`${direct} via ${via}` : direct;
  return [[host.name, "cyan"], address, host.user, loginOf(host, ui), host.tags?.join(",")];
}

function loginOf({ password, key_path, use_agent }: HostView, ui: Ui): string {
  const ways = [key_path && ui.t`key`, use_agent && ui.t`agent`, password && ui.t`password`];
  return ways.filter(Boolean).join("+") || ui.t`none`;
}
