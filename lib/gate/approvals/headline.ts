import type { RequestView } from "../../../schemas/approvals.ts";

/** A request in one line. The commands of an edit or a change may do no more than check it. */
export function headlineOf(
  { operation, summary, commands }: Pick<RequestView, "operation" | "summary" | "commands">,
): string {
  const needsSummary = commands.length === 0 || /^(file|change)-/.test(operation);
  return (needsSummary ? [summary, ...commands] : commands).join("; ");
}
