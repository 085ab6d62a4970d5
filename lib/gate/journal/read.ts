/** Reads the journal from its end, so that the cost follows what is asked for and not its length. */
import type {
  JournalCall,
  JournalEvent,
  JournalItem,
  JournalOutcome,
  JournalRefusal,
} from "../../../schemas/journal.ts";
import type { Context } from "../../base/context.ts";
import { parseObject } from "../../base/parse.ts";
import { declarationOf } from "../../rules/operations.ts";
import type { JournalLine } from "./entry.ts";
import { journalLines, unsealed } from "./files.ts";

/** How many lines, written while the clock was behind, may lie between those that are wanted. */
const MAX_OUT_OF_ORDER = 3000;

/** The line that begins a call. */
type Intent = JournalLine & { kind: "intent"; at: string };

/** What follows a call's intent. */
interface Sequel {
  finished: boolean;
  /** The fields of each outcome, newest first and not yet parsed. */
  outcomes: string[];
}

/** How every line starts. Most lines are outcomes, which need no more parsing until they are wanted. */
const HEAD = /^\{"at":"([^"]+)","kind":"(\w+)"(?:,"id":"([^"]+)",?)?/;

/**
 * Calls, refusals and events, newest first, without the calls that are not `isWanted`. Warns of
 * damaged lines, and reads on.
 */
export function* journalItems(
  context: Context = {},
  since = 0,
  isWanted: (call: Intent) => boolean = () => true,
): Generator<JournalItem> {
  // Times in this form sort as texts do.
  const [from, now] = [since > 0 ? since : 0, Date.now()].map((time) =>
    new Date(time).toISOString()
  );
  const sequels = new Map<string, Sequel>();
  const newSequel = () => ({ finished: false, outcomes: [] });
  let older = 0;
  let warned = false;
  function damaged(): undefined {
    if (warned || older > 0) return;
    warned = true;
    context.warn?.("the journal has a damaged line, which `ssh-cli audit verify` names");
  }
  const parse = <T>(json: string) => parseObject(json) as T | undefined ?? damaged();

  for (const line of journalLines(context)) {
    const text = unsealed(line) ?? "";
    const [head, at, kind, id] = HEAD.exec(text) ?? [];
    if (!head) {
      if (line.trim() !== "") damaged();
      continue;
    }
    // A line from a clock that ran ahead is no newer than the line after it.
    older = at < from || (older > 0 && at > now) ? older + 1 : 0;
    if (older > MAX_OUT_OF_ORDER) return;
    if (kind === "end") sequels.getOrInsertComputed(id, newSequel).finished = true;
    else if (kind === "outcome") {
      sequels.getOrInsertComputed(id, newSequel).outcomes.push(text.slice(head.length));
    } else if (older === 0) {
      const item = parse<Intent | JournalRefusal | JournalEvent>(`${text}}`);
      if (item?.kind === "intent") {
        const { finished, outcomes } = sequels.get(id) ?? newSequel();
        sequels.delete(id);
        if (isWanted(item)) yield callOf(item, finished, outcomes.map((it) => parse(`{${it}}`)));
      } else if (item) yield item;
    }
  }
}

function callOf(
  intent: Intent,
  finished: boolean,
  outcomes: (Omit<JournalOutcome, "protected"> | undefined)[],
): JournalCall {
  // A host may be visited several times, and its last visit counts.
  const known = new Map(outcomes.reverse().map((outcome) => [outcome?.name, outcome]));
  const hosts = intent.hosts.map((host): JournalOutcome => (
    { ...host, status: "unknown", ...known.get(host.name) }
  ));
  const wasCutOff = !finished || hosts.some(({ status }) => status === "unknown");
  const may_have_left = wasCutOff && declarationOf(intent.operation).temporary;
  return { ...intent, kind: "call", finished, hosts, ...may_have_left && { may_have_left } };
}
