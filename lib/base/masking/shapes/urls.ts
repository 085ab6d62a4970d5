/** Secrets in URLs and connection strings. */
import { looksChosen, looksRandom } from "../values.ts";
import { re, type Shape } from "./shape.ts";

const PASSWORD = re`([^\s"/]{1,300}|(?!\d+/)[^\s"@]{1,100})`;
const WEBHOOK = [
  re`hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/\w+`,
  re`hc-ping\.com|/(?:web)?hooks?|/api/push|/ping|/cron`,
  re`infura\.io/v3|alchemy\.com/v2`,
].join("|");

export const URLS: Shape[] = [
  // scheme://user:PASSWORD@host, and scheme://TOKEN@host
  { hints: ["://"], also: ["@"], pattern: re`://[^\s:/"']{0,100}:${PASSWORD}@[\w\[$:]` },
  {
    hints: ["://"],
    also: ["@"],
    pattern: re`://([\w.~%-]{16,300})(?::[\w-]*)?@`,
    test: looksRandom,
  },
  {
    hints: ["redis:/", "rediss:/"],
    also: ["@"],
    pattern: re`rediss?://(?!default@)([^\s:/@"']{1,100})@`,
  },
  // Go's user:PASSWORD@tcp(host), and Oracle's user/PASSWORD@host
  { hints: ["@(", "@tcp(", "@unix("], pattern: re`\w:([^\s:"']{1,100})@(?:tcp|unix)?\(` },
  { hints: ["@"], also: [":"], pattern: re`\w:([^\s:"'/@]{7,100})@[\w-]+\.`, test: looksChosen },
  {
    hints: ["oracle:", "sqlplus", "pdp ", "rman "],
    pattern:
      re`(?:oracle:\w+:|(?:sqlplus|(?:ex|im)pdp|rman target) (?:-\w+ )?)\w+/([^\s@]{1,100}(?:@[^\s@]{1,100}(?=@))?)`,
  },
  // An address that is itself the permission
  {
    hints: ["hook", "ping.com", "/ping/", "/push/", "/cron/", "infura", "alchemy"],
    pattern: re`(?:${WEBHOOK})/([\w/@-]{20,})`,
    test: looksRandom,
  },
  {
    hints: ["rtmp"],
    pattern: re`rtmps?://[\w.:-]{1,100}/\w{1,20}/([\w-]{16,})`,
    test: looksRandom,
  },
  { hints: ["?code=", "&code="], pattern: re`[?&]code=([\w.%/-]{16,})`, test: looksRandom },
];
