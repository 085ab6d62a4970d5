import * as z from "../../lib/deps/zod.ts";
import { healthCheck } from "../../lib/ops/health/check.ts";
import { batchFault } from "../../lib/gate/documents.ts";
import type { Capacity } from "../../schemas/health.ts";
import { type Command, defineCommand } from "../command.ts";
import { toggle } from "../flags.ts";
import type { Cell } from "../render/ui.ts";
import { formatDuration } from "../render/units.ts";
import { CONNECTION, FLEET, OPTIONAL_VPS } from "./remote_flags.ts";

const check = defineCommand({
  name: "health-check",
  summary: "Log in to hosts, and report how long it took",
  risk: "measured",
  network: "ssh",
  positionals: ["vps?"],
  input: z.strictObject({
    vps: OPTIONAL_VPS,
    resources: toggle("Also judge memory, disks, inodes and load"),
    relearn: toggle("Probe the shell even where that runs a forced command"),
    ...FLEET,
    ...CONNECTION,
  }),
  output: ["health-check", "health-check-batch"],
  examples: [["health-check", "web1"], ["health-check", "--all", "--resources"]],
  run: (input, { context }) => healthCheck(input, context),
  failure: (output) => "results" in output ? batchFault(output) : undefined,
  text(output, ui) {
    const rows = "results" in output ? output.results : [{ ...output, error: undefined }];
    const measured = rows.some((row) => row.resources);
    return ui.table(
      ["HOST", "STATUS", "LATENCY", ...measured ? ["MEMORY", "DISK", "INODES", "LOAD"] : []],
      rows.map(({ name, error, latency_ms, resources }) => {
        const level = resources?.level ?? "ok";
        return [
          name,
          error ? [error, "red"] : [level, STYLES[level]],
          latency_ms === undefined ? undefined : formatDuration(latency_ms),
          ...resources ? resourceCells(resources) : [],
        ];
      }),
    );
  },
});

const STYLES = { ok: "green", warn: "yellow", pause: "red", block: "red" };

/** The worst check of each kind. */
function resourceCells({ checks }: Capacity): Cell[] {
  const rank = Object.keys(STYLES);
  const worstFirst = checks.toSorted((a, b) =>
    rank.indexOf(b.level) - rank.indexOf(a.level) || b.used - a.used
  );
  return ["memory", "disk", "inodes", "load"].map((kind) => {
    const worst = worstFirst.find(({ resource }) => resource === kind);
    if (!worst) return undefined;
    const figure = kind === "load" ? `${worst.used}/cpu` : `${worst.used}% ${worst.mount ?? ""}`;
    return [figure.trim(), STYLES[worst.level]];
  });
}

export const commands: Command[] = [check];
