/** The diffs and the undo commands of a report's calls, from the details beside the journal. */
import type { JournalCall } from "../../../schemas/journal.ts";
import type { FleetChange, Write } from "../../../schemas/report.ts";
import { MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { tryOrWarn } from "../../base/warn.ts";
import type { HostDetails } from "../../gate/journal/details.ts";
import { detailsOf, undoCommand } from "../audit/call.ts";

/** Past this, older calls keep their undo command and their paths, and `audit show` has the diffs. */
const MAX_DIFF_CHARS = 2 * MIB;
const MAX_PATHS_PER_CALL = 20;

/** Reads what calls wrote. It must see them newest first, and so an undo before what it undid. */
export class Writes {
  /** By the id of a change: what its calls wrote. */
  readonly ofRollouts = new Map<string, FleetChange[]>();
  readonly #undone = new Map<unknown, Set<string>>();
  #room = MAX_DIFF_CHARS;

  constructor(private readonly context: Context) {}

  /** What a call changed, unless nothing is known of that. */
  readonly of = (call: JournalCall): Write | undefined => {
    if (call.operation === "undo") {
      const hosts = this.#undone.getOrInsertComputed(call.details?.undoes, () => new Set());
      for (const { name, status } of call.hosts) if (status === "ok") hosts.add(name);
    }
    const { context } = this;
    const read = tryOrWarn(() => [...detailsOf(call, context).values()], context) ?? [];
    const details = read.filter((it) => it.changed?.length || it.undoable_reason);
    if (details.length === 0) return undefined;
    const all = this.#folded(details);
    const changed = all.slice(0, MAX_PATHS_PER_CALL);
    if (/^change-(apply|resume)$/.test(call.operation)) {
      this.ofRollouts.getOrInsert(`${call.details?.change_id}`, []).push(...changed);
    }
    const undone = [...this.#undone.get(call.id) ?? []];
    const isOver = details.every(({ name }) => undone.includes(name));
    return {
      call_id: call.id,
      at: call.at,
      changed,
      ...all.length > changed.length && { changed_omitted: all.length - changed.length },
      undo: isOver ? undefined : undoCommand(call, read),
      undoable_reason: details.find((it) => it.undoable_reason)?.undoable_reason,
      ...undone.length > 0 && { undone },
    };
  };

  /** Hosts with the same change share one entry. */
  #folded(details: HostDetails[]): FleetChange[] {
    const each = details.flatMap(({ name, changed = [] }) => changed.map((it) => ({ name, it })));
    return [...Map.groupBy(each, ({ it }) => JSON.stringify(it)).values()].map((alike, at) => {
      const { path, kind, diff } = alike[0].it;
      const fits = diff && at < MAX_PATHS_PER_CALL && (this.#room -= diff.length) >= 0;
      return { hosts: alike.map(({ name }) => name), path, kind, ...fits && { diff } };
    });
  }
}
