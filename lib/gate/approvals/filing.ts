/** Files a new request, and forgets old ones. */
import type { Context } from "../../base/context.ts";
import { newId } from "../../store/ids.ts";
import { NO_OUTLINE } from "./outline.ts";
import { readRequests, removeRequest, storeOf, writeRequest } from "./records.ts";
import { type Filed, stateOf } from "./request.ts";
import { KEPT_MS } from "./search.ts";

const MAX_KEPT = 500;
const SIGNED_SPARED = 50;

/** Needs the lock. `all` are the records that there are. */
export function fileRequest(
  { subject, outline = NO_OUTLINE, shown, demand }: Pick<
    Filed,
    "subject" | "outline" | "shown" | "demand"
  >,
  lifetime: number,
  context: Context,
  all: Filed[] = readRequests(context),
): Filed {
  const now = Date.now();
  // However many requests an agent files, they push out nothing that a person signed and is of use.
  const isOfUse = (filed: Filed) => filed.rollouts.length > 0 || stateOf(filed, now) === "approved";
  // The last that were signed stay whatever their age, as it may be the clock that is wrong.
  const spared = all.filter(({ signed }) => signed).slice(0, SIGNED_SPARED);
  const old = all.filter((it) => Date.parse(it.expires_at) + KEPT_MS < now && !spared.includes(it));
  for (const filed of [...old, ...all.filter((it) => !isOfUse(it)).slice(MAX_KEPT - 1)]) {
    removeRequest(filed, context);
  }
  const filed: Filed = {
    id: newId(),
    nonce: crypto.getRandomValues(new Uint8Array(16)).toHex(),
    store: storeOf(context),
    created_at: new Date(now).toISOString(),
    expires_at: new Date(now + lifetime).toISOString(),
    subject,
    outline,
    shown: { ...shown, agent: context.agent },
    demand,
    uses: 0,
    rollouts: [],
  };
  writeRequest(filed, context);
  return filed;
}
