/**
 * The `ssh-cli` command: arguments, signals and the exit status.
 *
 * @module
 */
import { Fault, toFault } from "../lib/fault.ts";
import { headStart } from "./head_start.ts";
import { Ui } from "./render/ui.ts";

/** Runs a command line, and gives its exit status. */
export async function main(argv: string[]): Promise<number> {
  headStart(argv);
  const ui = new Ui();
  const signal = abortOnSignals();
  const { dispatch, jsonLine } = await import("./dispatch.ts");
  try {
    // A usage error comes before the flags are read, and must already be in the right format.
    const format = argv.join(" ").match(/(?:^| )--output-format[ =](text|json)\b/)?.[1];
    ui.configure({ json: argv.includes("--json"), output_format: format as Ui["requested"] });
    await dispatch(argv, ui, signal);
    signal.throwIfAborted();
    await ui.note("");
    return 0;
  } catch (cause) {
    // A signal decides the code, but what the command has to report, such as leftovers, stays.
    const fault = toFault(cause);
    const envelope = signal.aborted
      ? { ...toFault(signal.reason).toJSON(), ...fault.details }
      : fault.toJSON();
    if (envelope.error_code !== "broken_pipe") {
      const { faultText } = await import("./render/notes.ts");
      if (!ui.json && !ui.localized) {
        await (await import("./locale/language.ts")).localizeByGuess(ui, argv);
      }
      await ui.note(ui.json ? `${jsonLine(envelope)}\n` : faultText(envelope, ui));
    }
    return envelope.exit_code;
  }
}

/** The first SIGINT or SIGTERM asks the command to stop. A second one ends the process. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  const listen = (name: Deno.Signal, code: "interrupted" | "terminated") =>
    Deno.addSignalListener(name, () => {
      const fault = new Fault(code, `stopped by ${name}`);
      if (controller.signal.aborted) Deno.exit(fault.toJSON().exit_code);
      controller.abort(fault);
    });
  listen("SIGINT", "interrupted");
  if (Deno.build.os !== "windows") listen("SIGTERM", "terminated");
  return controller.signal;
}

if (import.meta.main) Deno.exit(await main(Deno.args));
