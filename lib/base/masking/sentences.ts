/** Finds a secret that stands some words after its name, as installers announce one. */
import type { Span } from "./span.ts";
import type { Place } from "./syntaxes.ts";
import { isStandIn, looksChosen, looksRandom, looksStrong } from "./values.ts";

/** "… password for the admin user is: VALUE", with the value on that line or alone on the next. */
const ANNOUNCED =
  /^(?: [^\n:=]{0,80}?)?(?: (?:is|to|was)(?: ?:)? (?![a-z]+[ :])|[:=] |:\s+(?=\S+\r?(?:\n|$))|\.\r?\nNew value: ) *["'`]?([^\s"'`]+?)(?=["'`]?\.?(?:\s|$))/;
/** "auth-pass mymaster VALUE": a directive with a word or two before the value that ends its line. */
const LAST_ARGUMENT = /^(?: +[\w.-]+){1,2} +["']?([^\s"']+?)(?=["']?;?(?:\r?\n|$))/;
/** "hash-password --plaintext VALUE": any of the next few words, if it has a digit. */
const NEAR = /^(?: [\w.@/-]{1,30}){1,4}? ["']?((?=[^\d\s]{0,30}\d)[\w!@#%^*+-]{8,64})(?![^\s"';)])/;
/** After these comes an account, a place or an id. */
const INTRODUCES_OTHER =
  /(?:\b(?:for|user|by|from|of|in|on|at|with|sent to)|id|name|hash|sha\d*|commit|file|host|fingerprint|version|serial|accessor)\W+$/i;

/** Where the secret is in `place.after`. Only a value that looks like one counts, as this is loose. */
export function valueInSentence({ name, kind, before, after }: Place): Span | undefined {
  const canFollow = after.startsWith(" ") || after.startsWith(":") || after.startsWith("\n", 1);
  if (!canFollow || before.endsWith("/")) return undefined;
  const isKey = name.toLowerCase().endsWith("key");
  if ((kind === "possible" || kind === "key") && !/\bkey$|auth$/i.test(name)) return undefined;
  return valueBy(ANNOUNCED, after, kind === "password" ? looksChosen : looksRandom) ??
    (isKey ? undefined : valueBy(LAST_ARGUMENT, after, looksChosen)) ??
    (kind === "password" ? valueBy(NEAR, after, looksStrong) : undefined);
}

/** `pattern` ends with the value. */
function valueBy(pattern: RegExp, after: string, test: (it: string) => boolean): Span | undefined {
  const match = pattern.exec(after);
  if (!match || !test(match[1])) return undefined;
  const [start, end] = [match[0].length - match[1].length, match[0].length];
  const lead = after.slice(0, start).replace(/\buser:\s+$/, "");
  const isOther = INTRODUCES_OTHER.test(lead) || isStandIn(match[1]) || /:|\/.*\./.test(match[1]);
  return isOther ? undefined : { start, end };
}
