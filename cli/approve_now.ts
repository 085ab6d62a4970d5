/** Signing at a terminal: for `approve` and `grant`, and on the spot after a refusal. */
import type { Fault } from "../lib/base/fault.ts";
import type { RequestShown } from "../schemas/approvals.ts";
import type { Call } from "./command.ts";
import type { Style, Ui } from "./render/ui.ts";

/** Which key signs, and for how long. */
export interface Signing {
  key: string;
  passphrase?: string;
  ttl?: string;
}

/**
 * Offers a person at a terminal to approve what was just refused. Gives true when they did, and
 * the call should be made again. The terminal proves nothing: the key's passphrase does.
 */
export async function offerApproval(fault: Fault, call: Call): Promise<boolean> {
  const { context, input, ui } = call;
  const { request_id: id } = fault.details;
  if (fault.code !== "approval_required" || typeof id !== "string") return false;
  if (!input.interactive || ui.json) return false;
  const { defaultKey, isEncrypted } = await import("../lib/ops/approvals/sign.ts");
  const key = await defaultKey(context);
  if (key === undefined || !isEncrypted(key, context)) return false;
  const request = (await import("../lib/ops/approvals/requests.ts")).showRequest({ id }, context);
  await ui.note(`${ui.t`This needs an approval.`}\n\n`);
  return await signRequest(request, { key }, call) !== undefined;
}

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan", "!": "yellow" };

/** The text to sign, with each line in the colour of its mark. */
export function requestText({ payload }: RequestShown, ui: Ui): string {
  return ui.block(payload).split("\n").map((line) => {
    const style = /^[A-Z]/.test(line) ? "bold" : STYLES[line[0]];
    return style ? ui.paint(style, line) : line;
  }).join("\n");
}

/** Shows a request to whoever is there, and signs those very bytes unless they decline. */
export async function signRequest(
  request: RequestShown,
  { key, passphrase, ttl }: Signing,
  { context, input, ui }: Call,
): Promise<RequestShown | undefined> {
  const { id, payload } = request;
  const { isEncrypted, signPayload } = await import("../lib/ops/approvals/sign.ts");
  if (input.interactive) {
    await ui.note(`${requestText(request, ui)}\n`);
    if (passphrase === undefined && isEncrypted(key, context)) {
      passphrase = await input.ask(ui.t`Passphrase to sign this (empty to decline):`, {
        hidden: true,
      });
      if (passphrase === "") return undefined;
    } else if (!await input.confirm(ui.t`Sign this?`)) return undefined;
  }
  const signature = await signPayload({ payload, key, passphrase }, context);
  return await (await import("../lib/ops/approvals/approve.ts")).approve(
    { id, ttl, signature },
    context,
  );
}
