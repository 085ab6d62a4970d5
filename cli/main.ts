/**
 * The `ssh-cli` command: arguments, signals and the exit status.
 *
 * @module
 */
import { abortable } from "../lib/base/abortable.ts";
import { Fault, toFault } from "../lib/base/fault.ts";
import { headStart } from "./head_start.ts";
import { jsonLine } from "./render/json.ts";
import { Ui } from "./render/ui.ts";

/** Runs a command line, and gives its exit status. */
export async function main(argv: string[]): Promise<number> {
  if (argv[0] === "hook" && await (await import("./hook.ts")).runInstalledHook(argv.slice(1))) {
    return 0;
  }
  headStart(argv);
  const ui = new Ui();
  const { signal, insisted } = watchSignals();
  const { dispatch } = await import("./dispatch.ts");
  try {
    // A usage error comes before the flags are read, and must already be in the right format.
    const format = argv.join(" ").match(/(?:^| )--output-format[ =](text|json)\b/)?.[1];
    ui.configure({ json: argv.includes("--json"), output_format: format as Ui["requested"] });
    await abortable(dispatch(argv, ui, signal), insisted);
    signal.throwIfAborted();
    await ui.note("");
    return 0;
  } catch (cause) {
    // A signal decides the code, but what the command has to report, such as leftovers, stays.
    const fault = toFault(cause);
    const envelope = signal.aborted
      ? { ...toFault(insisted.reason ?? signal.reason).toJSON(), ...fault.details }
      : fault.toJSON();
    if (envelope.error_code !== "broken_pipe") {
      const { faultText } = await import("./render/notes.ts");
      await ui.note(ui.json ? `${jsonLine(envelope)}\n` : faultText(envelope, ui));
    }
    return envelope.exit_code;
  }
}

/** The first SIGINT or SIGTERM asks the command to stop. After a second, it is not waited for. */
function watchSignals(): { signal: AbortSignal; insisted: AbortSignal } {
  const [first, second] = [new AbortController(), new AbortController()];
  const listen = (name: Deno.Signal, code: "interrupted" | "terminated") =>
    Deno.addSignalListener(name, () => {
      const fault = new Fault(code, `stopped by ${name}`);
      if (!first.signal.aborted) return first.abort(fault);
      const last = first.signal.reason.code === "terminated" ? first.signal.reason as Fault : fault;
      second.abort(last.with({ remote_state: "unknown" }));
      // The envelope may be stuck behind a full pipe.
      setTimeout(Deno.exit, 200, last.toJSON().exit_code);
    });
  listen("SIGINT", "interrupted");
  listen("SIGTERM", "terminated");
  return { signal: first.signal, insisted: second.signal };
}

if (import.meta.main) Deno.exit(await main(Deno.args));
