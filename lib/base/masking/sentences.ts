/** Finds a secret that stands some words after its name, as installers announce one. */
import type { Span } from "./span.ts";
import type { Place } from "./syntaxes.ts";
import { isStandIn, looksChosen, looksRandom } from "./values.ts";

/** "… password for the admin user is: VALUE", with the value on that line or alone on the next. */
const ANNOUNCED =
  /^(?: [^\n:=]{0,80}?)?(?: (?:is|to|was)(?: ?:)? (?![a-z]+ )|[:=] |:\s+(?=\S+\r?(?:\n|$))|\.\r?\nNew value: ) *["'`]?([^\s"'`]+?)["'`]?\.?(?=\s|$)/d;
/** "auth-pass mymaster VALUE": a directive with a word or two before the value that ends its line. */
const LAST_ARGUMENT = /^(?: +[\w.-]+){1,2} +["']?([^\s"']+)["']?;?(?=\r?\n|$)/d;
/** After these comes an account, a place or an id. */
const INTRODUCES_OTHER =
  /(?:\b(?:for|user|by|from|of|in|on|at|with|sent to)|id|name|hash|sha\d*|commit|file|host|fingerprint|version|serial|accessor)\W+$/i;

/** Where the secret is in `place.after`. Only a value that looks like one counts, as this is loose. */
export function valueInSentence({ name, kind, before, after }: Place): Span | undefined {
  const isLoose = (kind === "possible" || kind === "key") && !/\bkey$|auth$/i.test(name);
  if (!" :.".includes(after.charAt(0)) || isLoose || before.endsWith("/")) return undefined;
  for (const pattern of [ANNOUNCED, LAST_ARGUMENT]) {
    const match = pattern.exec(after);
    if (!match) continue;
    const [start, end] = match.indices![1]!;
    const isDirective = pattern === LAST_ARGUMENT && !/key$/i.test(name);
    const isSecret = kind === "password" || isDirective
      ? looksChosen(match[1])
      : pattern === ANNOUNCED && looksRandom(match[1]);
    if (!isSecret) continue;
    const lead = after.slice(0, start).replace(/\buser:\s+$/, "");
    const isOther = INTRODUCES_OTHER.test(lead) || isStandIn(match[1]) ||
      /[:]|\/.*\./.test(match[1]);
    if (!isOther) return { start, end };
  }
}
