/** Pairing a phone at a terminal: the QR code, and the comparison of fingerprints. */
import { Fault } from "../lib/base/fault.ts";
import type { PairInput } from "../lib/ops/phone/pair.ts";
import type { Call } from "./command.ts";

/** The person's part in a pairing. The link is a secret, so it goes to no pipe. */
export async function atTerminal(
  { input, ui }: Call,
): Promise<Pick<PairInput, "show" | "confirm">> {
  if (!input.interactive) {
    throw new Fault("policy_denied", "a phone has to be paired by a person, at a terminal", {
      suggestion: "Ask the person who is responsible for these servers.",
      details: { stop_reason: "PROTECTED_SCOPE_REQUIRED" },
    });
  }
  const { renderUnicodeCompact } = await import("../lib/deps/qr.ts");
  return {
    show(link) {
      // The colours are part of the code, whatever the terminal's own are.
      const code = renderUnicodeCompact(link, { border: 2 }).replace(/.+/g, "\x1b[97;40m$&\x1b[0m");
      const advice = ui.t`Scan this with the phone, or open this link there, and make the passkey:`;
      return ui.note(`${code}\n\n${advice}\n${link}\n\n`);
    },
    async confirm(fingerprint) {
      await ui.note(`${ui.t`The passkey's fingerprint is ${fingerprint}`}\n`);
      return await input.confirm(ui.t`Does the phone show the same?`);
    },
  };
}
