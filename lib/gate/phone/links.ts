/** The links that open the approval page. All that they carry is in the fragment, which no host sees. */
import { utf8 } from "../../base/bytes.ts";
import { type Filed, payloadOf } from "../approvals/request.ts";
import { type HttpRequest, withoutLogin } from "../notify/http.ts";
import type { Notice } from "../notify/message.ts";
import { feedOf, MAX_MESSAGE_CHARS, sideTopic, withQuery } from "../notify/ntfy.ts";
import type { Pairing } from "./pairings.ts";
import { type Invitation, newSecret, seal, toText } from "./protocol.ts";

/** A request on its way to the phones. */
export interface Parcel {
  /** One for each page that is in use. */
  links: NonNullable<Notice["links"]>;
  /** Posts the parts of a request that does not fit in a link. */
  parts: HttpRequest[];
}

/** What is left of a push message for its links. */
const MAX_INLINE_CHARS = 2000;
/** ntfy allows an address 60 requests at once. */
const MAX_PARTS = 24;

/** The link in a pairing's QR code. */
export function invitationLink(
  page: string,
  relay: string,
  { operator, secret }: Omit<Invitation, "answers">,
): string {
  const invitation: Invitation = { operator, secret, answers: forPage(relay, "answers") };
  return `${page}#pair.${toText(utf8(JSON.stringify(invitation)))}`;
}

/** Seals a request once, and its key for each phone. Gives nothing for one that is too long. */
export async function parcelOf(
  filed: Filed,
  phones: Pairing[],
  relay: string,
): Promise<Parcel | undefined> {
  const { id, expires_at } = filed;
  const request = { id, payload: payloadOf(filed), expires_at, answers: forPage(relay, "answers") };
  const secret = newSecret();
  const pages = Map.groupBy(phones, ({ page }) => page);
  let body = await seal("link", request, secret);
  let parts: HttpRequest[] = [];
  if (body.length * pages.size > MAX_INLINE_CHARS) {
    const sealed = await seal("request", request, secret);
    const pieces = sealed.match(new RegExp(`.{1,${MAX_MESSAGE_CHARS}}`, "g"))!;
    if (pieces.length > MAX_PARTS) return undefined;
    // Not the request's id: a second attempt has another key, and its parts must not mix with these.
    const tags = crypto.randomUUID();
    const url = withQuery(sideTopic(relay, "parts"), { tags, firebase: "no" });
    parts = pieces.map((piece, index) => ({ url, body: `${index}.${piece}` }));
    const feed = feedOf(forPage(relay, "parts"), { poll: "1", tags });
    body = await seal("link", { feed, parts: parts.length }, secret);
  }
  const links = await Promise.all([...pages].map(async ([page, users]) => {
    const keys = await Promise.all(users.map((phone) => seal("key", secret, phone.secret)));
    const label = `Open as ${users.map(({ name }) => name).join(", ")}`;
    return { label, url: `${page}#${["request", body, ...keys].join(".")}` };
  }));
  return { links, parts };
}

/** ntfy also takes a login as a parameter, which spares a browser the CORS preflight. */
function forPage(relay: string, suffix: "answers" | "parts"): string {
  const { address, authorization } = withoutLogin(sideTopic(relay, suffix));
  return withQuery(address.href, authorization ? { auth: toText(utf8(authorization)) } : {});
}
