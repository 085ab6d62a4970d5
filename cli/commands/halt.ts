import * as z from "../../lib/deps/zod.ts";
import { type Command, defineCommand } from "../command.ts";
import { option } from "../flags.ts";

const switches = () => import("../../lib/gate/halt.ts");

const halt = defineCommand({
  name: "halt",
  summary: "Stop all changes at once; reads and rollbacks go on",
  risk: "operational",
  input: z.strictObject({ reason: option("TEXT", "Why, for whoever is refused") }),
  output: ["halted"],
  examples: [["halt"], ["halt", "--reason", "the database is failing over"]],
  run: async (input, { context }) => await (await switches()).halt(input, context),
  text: ({ stored }, ui) =>
    stored === false
      ? ui.t`No change can start while the store is read-only. Repeat the halt once it is not.`
      : ui.t`All changes are halted. \`ssh-cli resume\` lets them go on.`,
});

const resume = defineCommand({
  name: "resume",
  summary: "Let changes go on after a halt",
  risk: "protected",
  input: z.strictObject({}),
  output: ["resumed"],
  examples: [["resume"]],
  run: async (_, { context }) => await (await switches()).resume(context),
  text: ({ was_halted }, ui) => was_halted ? ui.t`Changes may go on.` : ui.t`There was no halt.`,
});

export const commands: Command[] = [halt, resume];
