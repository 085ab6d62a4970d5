import * as z from "../../lib/deps/zod.ts";
import { healthCheck } from "../../lib/health/check.ts";
import { batchFault } from "../../lib/run/documents.ts";
import { type Command, defineCommand } from "../command.ts";
import { formatDuration } from "../render/units.ts";
import { CONNECTION, FLEET, OPTIONAL_VPS } from "./remote_flags.ts";

const check = defineCommand({
  name: "health-check",
  summary: "Log in to hosts, and report how long it took",
  risk: "measured",
  network: "ssh",
  positionals: ["vps?"],
  input: z.strictObject({ vps: OPTIONAL_VPS, ...FLEET, ...CONNECTION }),
  output: ["health-check", "health-check-batch"],
  examples: [["health-check", "web1"], ["health-check", "--all"]],
  run: (input, { context }) => healthCheck(input, context),
  failure: (output) => "results" in output ? batchFault(output) : undefined,
  text: (output, ui) =>
    ui.table(
      ["HOST", "STATUS", "LATENCY"],
      ("results" in output ? output.results : [{ ...output, error: undefined }]).map((row) => [
        row.name,
        row.error ? [ui.translate(row.error), "red"] : ["ok", "green"],
        row.latency_ms === undefined ? undefined : formatDuration(row.latency_ms),
      ]),
    ),
});

export const commands: Command[] = [check];
