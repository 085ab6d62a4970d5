import * as z from "../../lib/deps/zod.ts";
import { Fault } from "../../lib/base/fault.ts";
import type { HostImport, ImportNote, ImportReport } from "../../schemas/hosts.ts";
import { type Command, defineCommand } from "../command.ts";
import { list, option, toggle } from "../flags.ts";
import type { Ui } from "../render/ui.ts";

export const vpsImport: Command = defineCommand({
  name: "vps import",
  summary: "Register hosts from an export, from ssh_config or from an Ansible inventory",
  risk: "operational",
  positionals: ["config?"],
  input: z.strictObject({
    config: option("FILE", "The file for --ssh-config, when it is not ~/.ssh/config"),
    file: option("FILE", "A file that `vps export` wrote, in TOML or JSON"),
    ssh_config: toggle("OpenSSH's configuration, with the keys in its known_hosts"),
    also: list("NAME", "Also import a name that only a pattern of the ssh_config matches", {
      commas: true,
    }),
    ansible: option("FILE", "An Ansible inventory; its groups become tags"),
    playbook_dir: option("DIR", "Where the playbooks' group_vars and host_vars are; default here"),
    allow_incomplete: toggle("Also store hosts that lack a credential or a masked secret"),
    dry_run: toggle("Say what would be stored"),
  }),
  output: ["vps-import", "dry-run"],
  examples: [
    ["vps", "import", "--ssh-config"],
    ["vps", "import", "--ansible", "inventory.ini", "--dry-run"],
    ["vps", "import", "--file", "hosts.toml"],
  ],
  async run({ config, ssh_config, ...rest }, { context }) {
    if (config !== undefined && !ssh_config) {
      throw new Fault("invalid_argument", `say what kind of file ${config} is`, {
        suggestion: "Put --file, --ssh-config or --ansible in front of it.",
      });
    }
    const { importHosts } = await import("../../lib/ops/import/import.ts");
    const input = { ...rest, ...(ssh_config && { ssh_config: config ?? true as const }) };
    return await importHosts(input, context) as HostImport;
  },
  text: ({ imported, ...report }, ui) =>
    [
      imported === 1 ? ui.t`Imported 1 host.` : ui.t`Imported ${imported} hosts.`,
      ...reportLines(report, ui),
    ].join("\n"),
});

/** What an import or a sync has to say beyond what it stored. */
export function reportLines(report: ImportReport, ui: Ui): string[] {
  const { pinned, incomplete, unprotected, skipped = [], notes = [] } = report;
  return [
    pinned && ui.t`Host keys pinned from known_hosts: ${pinned}`,
    report.secrets_key_auto_created &&
    ui.t`Created the secrets key. Back it up: stored secrets need it.`,
    incomplete && ui.t`Complete these with \`ssh-cli vps edit\`: ${incomplete.join(", ")}`,
    ...skipped.map(({ name, reason }) => ui.paint("yellow", ui.t`Skipped ${name}: ${reason}`)),
    ...notes.map((note) => noteText(note, ui)),
    unprotected &&
    ui.paint(
      "yellow",
      ui.t`These look like production, and are not protected: ${unprotected.join(", ")}`,
    ),
  ].filter((line) => typeof line === "string");
}

function noteText({ note, hosts, host_count = 0 }: ImportNote, ui: Ui): string {
  if (!hosts) return ui.t`Note: ${note}`;
  const names = hosts.join(", ") +
    (host_count > hosts.length ? ` +${host_count - hosts.length}` : "");
  return ui.t`Note on ${names}: ${note}`;
}
