import type { Ui } from "./ui.ts";

/** What the hosts printed, to go below their table. Hosts with the same output share a block. */
export function outputsText(rows: { name: string; output?: string }[], ui: Ui): string[] {
  const outputs = Map.groupBy(rows.filter(({ output }) => output), ({ output }) => output!);
  return [...outputs].map(([output, hosts]) => {
    const title = ui.t`Output on ${hosts.map(({ name }) => name).join(", ")}:`;
    return `\n${ui.paint("bold", title)}\n${ui.block(output.trimEnd())}`;
  });
}
