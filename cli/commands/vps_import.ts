import * as z from "../../lib/deps/zod.ts";
import { type Command, defineCommand } from "../command.ts";

export const vpsImport: Command = defineCommand({
  name: "vps import",
  summary: "Register hosts from a file",
  risk: "operational",
  input: z.strictObject({}),
  output: ["vps-import"],
  examples: [["vps", "import"]],
  run: () => ({}),
});
