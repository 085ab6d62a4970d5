import type { Context } from "./context.ts";
import { toFault } from "./fault.ts";

/** Does something that the call can go on without. A failure is a warning, after any `label`. */
export function tryOrWarn<T>(
  attempt: () => T,
  { warn }: Pick<Context, "warn">,
  label?: string,
): T | undefined {
  try {
    return attempt();
  } catch (cause) {
    warn?.((label ? `${label}: ` : "") + toFault(cause).message);
  }
}
