/** Reads what became of a command, or of a script of ours. */
import type { Host } from "../../schemas/host.ts";
import { MIB } from "../base/bytes.ts";
import { Fault } from "../base/fault.ts";
import type { Masker } from "../base/masking/masker.ts";
import { OUTPUT_BEGINS, reportedFault } from "../remote/script.ts";
import type { Captured } from "../ssh/exec/capture.ts";
import type { ExecReply } from "../ssh/exec/procedure.ts";
import { resultOf } from "./masked_output.ts";

/** Why a command did not end with 0, if it did not. */
export function faultOf({ ending, fault }: ExecReply): Fault | undefined {
  return fault ? Fault.from(fault) : exitFault(ending);
}

/** The same for a script, which may have said why. */
export function scriptFault(reply: ExecReply, { name }: Host, masker: Masker): Fault | undefined {
  const ended = faultOf(reply);
  if (ended?.code !== "command_failed") return ended;
  const { stderr } = resultOf(reply);
  const cause = masker.text(stderr).trim().slice(-300) || ended.message;
  return reportedFault(stderr) ??
    new Fault("operation_failed", `a helper script failed on ${name}: ${cause}`, {
      suggestion: "The host needs a POSIX shell and its usual tools.",
    });
}

/** What a script printed, without what the login printed before it. Nothing, if it never began. */
export function ownOutput({ parts: [bytes], cut }: Captured): Uint8Array | undefined {
  // One character for each byte, so that an index in the text is an index in the bytes.
  const at = new TextDecoder("latin1").decode(bytes.subarray(0, MIB)).indexOf(OUTPUT_BEGINS);
  return at >= 0 && !cut ? bytes.subarray(at + OUTPUT_BEGINS.length) : undefined;
}

/** The fault for a script that seemed to succeed, and never began. */
export function noAnswer({ name }: Host): Fault {
  return new Fault("operation_failed", `a helper script gave no usable answer on ${name}`, {
    suggestion: "Check that the account has a shell, and no forced command.",
  });
}

function exitFault({ exit_code, signal }: ExecReply["ending"]): Fault | undefined {
  if (exit_code === 0) return undefined;
  return exit_code === null
    ? new Fault("command_failed", `killed by ${signal}`)
    : new Fault("command_failed", `exit ${exit_code}`, {
      details: { remote_exit_code: exit_code },
    });
}
