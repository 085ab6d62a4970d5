import * as z from "../../lib/deps/zod.ts";
import { type Command, defineCommand } from "../command.ts";

const doctor = defineCommand({
  name: "doctor",
  summary: "Diagnose the set-up",
  risk: "advisory",
  input: z.strictObject({}),
  output: [],
  examples: [["doctor"]],
  run: () => ({}),
});

export const vpsDoctor: Command = { ...doctor, name: "vps doctor" };
export const commands: Command[] = [doctor];
