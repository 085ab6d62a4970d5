/** What a notification says, and the request that carries it to each kind of endpoint. */
import type { NotifyEntry } from "../../../schemas/policy_file.ts";
import { utf8 } from "../../base/bytes.ts";
import { printableLine } from "../../base/printable.ts";
import type { HttpRequest } from "./http.ts";
import { topicOf } from "./ntfy.ts";

/** Something that the operator should be told of. */
export interface Notice {
  event: "request" | "question" | "halt" | "rollout_failed" | "report";
  title: string;
  /** Ids, classes and counts: nothing that a caller or a server wrote. */
  text: string;
  /** The same facts for a program. */
  facts: Record<string, string | number | boolean>;
  /** Commands, names and reasons. Only a table with `detail = true` gets them. */
  detail: string[];
  /** Pages that open on the request. Only ntfy gets them. */
  links?: { label: string; url: string }[];
}

/** With a link, this stays inside the 4 KiB that Apple's and Google's push services carry. */
const MAX_TEXT_BYTES = 1200;
const MAX_NTFY_ACTIONS = 3;
const NTFY_PRIORITIES = { request: 4, question: 3, halt: 4, rollout_failed: 4, report: 2 };

/** The request that posts a notice to an endpoint. */
export function requestFor({ kind, url, detail }: NotifyEntry, notice: Notice): HttpRequest {
  const { event, title, facts, links = [] } = notice;
  const text = shortened(
    [notice.text, ...detail ? notice.detail.map(printableLine) : []].join("\n"),
  );
  switch (kind) {
    case "ntfy": {
      const { server, topic } = topicOf(url);
      const actions = links.slice(1, 1 + MAX_NTFY_ACTIONS).map((it) => ({ action: "view", ...it }));
      const priority = NTFY_PRIORITIES[event];
      return json(server, { topic, title, message: text, priority, click: links[0]?.url, actions });
    }
    case "slack":
      return json(url, {
        text: slackText(`${title}\n${text}`),
        mrkdwn: false,
        parse: "none",
        unfurl_links: false,
        unfurl_media: false,
      });
    case "webhook":
      return json(url, { event, ...facts, title, text });
  }
}

function json(url: string, document: object): HttpRequest {
  return { url, body: JSON.stringify(document), headers: { "content-type": "application/json" } };
}

/** Slack reads angle brackets as mentions and links, even with its markup switched off. */
function slackText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function shortened(text: string): string {
  const bytes = utf8(text);
  if (bytes.length <= MAX_TEXT_BYTES) return text;
  // As a stream, the decoder keeps back a character that is cut in two.
  return `${new TextDecoder().decode(bytes.subarray(0, MAX_TEXT_BYTES), { stream: true })}…`;
}
