import { deepEqual, equal, ok } from "node:assert/strict";
import { foldCalls } from "../../../lib/ops/report/calls.ts";
import { markdownBlock, markdownCode, markdownText } from "../../../lib/ops/report/markdown.ts";
import type { JournalCall, JournalOutcome, JournalRefusal } from "../../../schemas/journal.ts";
import { fc } from "../../support/deps.ts";

let calls = 0;
function call(command: string, hosts: Partial<JournalOutcome>[], more = {}): JournalCall {
  return {
    ...{ kind: "call", id: `${calls++}`, at: "", operation: "exec", class: "write" },
    ...{ verdict: "allow", commands: [command], paths: [], effects: [], finished: true },
    hosts: hosts.map((host) => ({ name: "web1", protected: false, status: "ok", ...host })),
    ...more,
  };
}

Deno.test("calls fold by what they did and how they ended", () => {
  const failed = { status: "failed", error_code: "command_failed" } as const;
  const refusal = (request_id: string): JournalRefusal => ({
    ...call(request_id, [{}]),
    ...{
      kind: "refusal",
      error_code: "approval_required",
      stop_reason: "",
      reasons: [],
      request_id,
    },
  });
  const folded = foldCalls(
    [
      call("flaky", [failed, { ...failed, name: "web2" }, { name: "web3" }]),
      call("flaky", [failed, { name: "web4", status: "not_started", error_code: "not_attempted" }]),
      call("once", [{ status: "not_started", error_code: "connection_failed" }]),
      call("killed", [{ status: "unknown" }], { finished: false }),
      call("read", [{}, { name: "web2", status: "unknown" }], { class: "read" }),
      call("rollout", [{}], { details: { change_id: "c" } }),
      refusal("waiting"),
      refusal("rejected"),
    ],
    new Set(["waiting"]),
    new Map([["c", "9999"]]),
  );
  const lines = (key: Exclude<keyof typeof folded, "reads" | "events">) =>
    folded[key].map(({ subject, hosts, count }) => `${subject} ${hosts} ${count}`);
  deepEqual(lines("changes"), ["flaky web3 1"]);
  deepEqual(lines("failures"), ["flaky web1,web2 2", "once web1 1"]);
  deepEqual(lines("unknown"), ["killed web1 1"]);
  deepEqual(lines("refusals"), ["rejected web1 1"]);
  equal(folded.reads, 1);
});

Deno.test("an edit is listed by its file, and not by the command that validated it", () => {
  const edit = (path: string) => call("nginx -t", [{}], { operation: "file-edit", paths: [path] });
  const { changes } = foldCalls([edit("/etc/b.conf"), edit("/etc/a.conf")], new Set());
  deepEqual(changes.map(({ subject }) => subject), ["/etc/a.conf", "/etc/b.conf"]);
});

Deno.test("a refusal is left out once its request was signed and used", () => {
  const refusal = (request_id?: string): JournalRefusal => ({
    ...call(`asked ${request_id}`, [{}]),
    ...{ kind: "refusal", error_code: "approval_required", stop_reason: "", reasons: [] },
    request_id,
  });
  const { refusals } = foldCalls([
    refusal("again"),
    call("ran", [{}], { approval: "again" }),
    refusal("again"),
    { kind: "event", at: "", event: "resume", details: { approval: "resumed" } },
    refusal("resumed"),
    call("needed none", [{}]),
    refusal(),
  ], new Set());
  deepEqual(refusals.map(({ subject, count }) => [subject, count]), [
    ["asked undefined", 1],
    ["asked again", 1],
  ]);
});

Deno.test("an upload is listed by the path that was typed, and a call with its account", () => {
  const upload = call("", [{}], { operation: "scp-upload", paths: ["/srv/a", "/srv/a/a"] });
  const items = [upload, call("id", [{}], { as: "postgres" }), call("id", [{}])];
  deepEqual(foldCalls(items, new Set()).changes.map(({ subject, as }) => [subject, as]), [
    ["id", undefined],
    ["id", "postgres"],
    ["/srv/a", undefined],
  ]);
});

Deno.test("nothing that a user wrote becomes Markdown", async () => {
  const cases = [
    ["1. <img src=x> **a**", String.raw`1\. \<img src=x\> \*\*a\*\*`],
    ["- a\n# b", String.raw`\- a\\n\# b`],
    ["https://a.example www.a.example", String.raw`https\://a.example www\.a.example`],
    ["@all &amp;", String.raw`@&#8288;all \&amp;`],
  ];
  for (const [text, expected] of cases) equal(markdownText(text), expected);

  const piece = fc.constantFrom("`", "```", "\n", "\r", " ", "<b>", "\x1b", "a");
  await fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const text = pieces.join("");
      const [, ticks, inner] = /^(`+)([^`\n\r]|[^`\n\r].*[^`\n\r])\1$/.exec(markdownCode(text))!;
      ok(!inner.includes(ticks));
      const [opening, ...lines] = markdownBlock(text).split(/[\r\n]/);
      equal(lines.findIndex((line) => line.includes(opening.slice(0, -4))), lines.length - 1);
    }),
    { seed: 1 },
  );
});

Deno.test("an answer to a request says what was asked for", () => {
  const details = { id: "1", operation: "exec", hosts: ["db1"], reason: "no room" };
  const { events } = foldCalls([{ kind: "event", at: "", event: "rejected", details }], new Set());
  deepEqual(events.map(({ summary }) => summary), ["exec on db1: no room"]);
});
