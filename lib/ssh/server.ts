/** What a server has said about itself, and about the login. */
import { abortable } from "../base/abortable.ts";
import { hasForcedCommand, type Link } from "./link.ts";

/** Runs nothing on the server. */
export async function procedure(
  link: Link,
  _request: Record<never, never>,
  _hooks: Record<never, never>,
  signal: AbortSignal,
): Promise<{ software: string; forced_command: boolean }> {
  // OpenSSH names the options only after it has accepted the login.
  if (!link.keyOptions) await abortable(link.afterLogin(), signal);
  return { software: link.software, forced_command: hasForcedCommand(link) };
}
