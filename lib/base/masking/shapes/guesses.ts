/** Values that look so much like a secret that a weak clue is enough, in any program or file. */
import { looksChosen, looksRandom, looksStrong } from "../values.ts";
import { includesAny, words } from "../words.ts";
import { re, type Shape, WORD } from "./shape.ts";

/** Parts of the names whose random values are no secret. */
const PUBLIC = words(
  "id hash sum sha md5 digest pub cert print tag nonce rev version peer site name integrity",
  "request trace cursor marker next page signature serial host server node cluster bucket dir path",
  "ref etag ray address modulus boundary x- websocket fp ski thumb slug",
  "folder sheet price product plan channel account org project model",
);

/** Programs whose `-p` is a folder, a port, a priority or a prompt. */
const OTHER_P =
  /mkdir|mktemp|mysql|maria|ctl |docker|podman|compose|\b(?:cp|tar|ps|read|cargo|tmux) /;

export const GUESSES: Shape[] = [
  // -u USER -p PASSWORD, and -u USER:PASSWORD
  {
    hints: ["-u", "-au ", "-xu "],
    also: [" -p", " -w", "-ap ", "-xp "],
    pattern: re`\s-[ax]?[uU][ :]?[\w.@\\-]{1,60} -[ax]?[pPw][ :]${WORD}`,
    test: (text, before) =>
      looksChosen(text) || (/^[a-z]{6,}$/.test(text) && !OTHER_P.test(before)),
  },
  {
    hints: ["-u", "-a", "-c "],
    also: [":", "%"],
    pattern: re`\s-(?:[uUac]|-user)[ =]["']?[\w.@-]{1,60}[:%]${WORD}`,
    test: (text, before) =>
      looksChosen(text) || /--user=\w+:$/.test(before) && /^[a-z]{7,}$/.test(text),
  },
  // A short option that often takes a password or a key
  {
    hints: [" -p ", " -w ", " -k ", " -a ", " -s ", " -t "],
    pattern: re` -[pPwWkKaAsStT] ["']?([\w!@#%^*+=-]{8,200})(?![^\s"'])`,
    test: (text, before) =>
      /-[pPw] .?$/.test(before)
        ? looksStrong(text) && !OTHER_P.test(before)
        : looksMixed(text) || (/-[kK] .?$/.test(before) && looksRandom(text)),
  },
  // USER:PASSWORD after a word such as `auth`
  {
    hints: ["auth", "login", "user", "account", "allow"],
    pattern:
      re`(?:auth|login|users?|account|allow|AUTH|LOGIN|USERS?|ACCOUNT|Auth|Users?)["']?(?: ?[=:] ?| )["']?[\w.-]{1,60}[:/;|]([^\s"',:/|]+)(?=[\s"',|]|:\d|$)`,
    test: looksChosen,
  },
  // After an address or an administrator's name
  {
    hints: ["@"],
    pattern: re`\w@[\w.-]{1,60}\.[a-z]+(?::| / | )([^\s:/]+)$`,
    flags: "m",
    test: (text, before) => /\w $/.test(before) ? looksStrong(text) : looksChosen(text),
  },
  {
    hints: ["root", "admin", "login ", "/user:", " sa "],
    pattern:
      re`(?:(?<![\w/.-])(?:root|admin|sa)(?: / |["']?, ?["']|[ :/])|(?:-login |LOGIN |/user:)\S{1,60} )([\w!@#%^*+-]{8,64})(?![^\s"'])`,
    test: looksStrong,
  },
  // What is echoed into a secret's file, or into a program that stores or encodes one
  {
    hints: ["echo ", "printf "],
    also: ["pass", "secret", "token", "key", "base64"],
    pattern:
      re`\b(?:echo|printf) (?:-n |'%s' )?${WORD}(?= ?(?:>>? ?\S{0,100}(?:pass|secret|token|key)|\| ?(?:base64|docker secret)))`,
    test: looksChosen,
  },
  // The way in which people meet a password policy: Name@123, Name2024! and N@m3
  {
    hints: ["@", "!"],
    pattern:
      re`(?<![^\s"'=:,(>])[A-Z](?:[A-Za-z]{2,24}(?:@\d{2,6}[!#]?|\d{1,6}[!@#$]{0,2}![!@#$]{0,2})|[a-z]{0,9}@[a-z]{1,9}[013][a-z]{1,9}\d{0,4}!?)(?![^\s"',)<])`,
    test: looksStrong,
  },
  // A long value that only a generator makes, whatever its setting is called
  {
    hints: ["=", ": "],
    pattern: re`[=:] ?["']?([\w+/-]{24,200}={0,2})["']?[,;]?$`,
    flags: "m",
    test: (text, before) =>
      looksMixed(text) && !includesAny(before.toLowerCase(), PUBLIC) &&
      /^[ \t-]*(?:export )?["']?[\w.-]+["']? ?[=:] ?["']?$/.test(before),
  },
];

/** Whether a value is random and in both cases, as hashes and most ids are not. */
function looksMixed(text: string): boolean {
  return text !== text.toLowerCase() && looksRandom(text) &&
    /^(?=.*[a-z].*[a-z])(?=.*[A-Z].*[A-Z])(?!pk_|sha\d+-|\/?[a-z]{3,}\/)/.test(text);
}
