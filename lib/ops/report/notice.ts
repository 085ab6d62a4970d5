/** The morning report, cut down to a notification. */
import type { Report } from "../../../schemas/report.ts";
import { headlineOf } from "../../gate/approvals/headline.ts";
import type { Notice } from "../../gate/notify/message.ts";

/** Counts what needs a person, then what happened. The detail names what needs a person. */
export function reportNotice(report: Report): Notice {
  const { halt, approvals, rollouts, unreadable } = report;
  const questions = report.questions.filter(({ state }) => state !== "default");
  const failed = rollouts.filter(({ state }) => state === "failed" || state === "stopped");
  const calls = (groups: Report["changes"]) => groups.reduce((sum, { count }) => sum + count, 0);
  const counts = {
    unreadable_sources: unreadable.length,
    waiting_requests: approvals.length,
    open_questions: questions.length,
    waiting_tasks: report.waiting_tasks.length,
    failed_rollouts: failed.length,
    unknown_outcomes: calls(report.unknown),
    failed_calls: calls(report.failures),
    applied_rollouts: rollouts.filter(({ state }) => state === "applied").length,
    other_changes: calls(report.changes),
    closed_tasks: report.closed_tasks.length,
  };
  const lines = Object.entries(counts).filter(([, count]) => count > 0)
    .map(([name, count]) => `${name.replaceAll("_", " ")}: ${count}`);
  if (halt) lines.unshift("all changes are halted");
  return {
    event: "report",
    title: "ssh-cli: report",
    text: [`Since ${report.since}:`, ...lines.length > 0 ? lines : ["nothing to report"]].join(
      "\n",
    ),
    facts: { since: report.since, until: report.until, halted: halt !== null, ...counts },
    detail: [
      ...halt ? [`Halt: ${halt.reason}`] : [],
      ...failed.map(({ change_id, intent, state }) => `Rollout ${change_id} ${state}: ${intent}`),
      ...approvals.map((it) => `Request ${it.id}: ${headlineOf(it)}`),
      ...questions.map(({ id, text }) => `Question ${id}: ${text}`),
    ],
  };
}
