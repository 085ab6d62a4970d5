/** The diffs and the undo commands of a report's calls, from the details beside the journal. */
import type { JournalCall } from "../../../schemas/journal.ts";
import type { Rollout, Write } from "../../../schemas/report.ts";
import { MIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { tryOrWarn } from "../../base/warn.ts";
import type { HostDetails } from "../../gate/journal/details.ts";
import { alikeChanges, detailsOf, undoCommand } from "../audit/call.ts";

/** Past this, older calls keep their undo command and their paths, and `audit show` has the diffs. */
const MAX_DIFF_CHARS = 2 * MIB;
const MAX_PATHS_PER_CALL = 20;

/** Reads what calls wrote. It must see them newest first, and so an undo before what it undid. */
export class Writes {
  /** By the id of a change: its calls that wrote, oldest first. */
  readonly #rollouts = new Map<string, { id: string; details: HostDetails[] }[]>();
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
    if (/^change-(apply|resume)$/.test(call.operation)) {
      this.#rollouts.getOrInsert(`${call.details?.change_id}`, []).unshift({
        id: call.id,
        details,
      });
    }
    const undone = [...this.#undone.get(call.id) ?? []];
    const isOver = details.every(({ name }) => undone.includes(name));
    return {
      call_id: call.id,
      at: call.at,
      ...this.#listed(details),
      undo: isOver ? undefined : undoCommand(call, read),
      undoable_reason: details.find((it) => it.undoable_reason)?.undoable_reason,
      ...undone.length > 0 && { undone },
    };
  };

  /** What the calls of a change wrote, once all calls have been seen. */
  ofRollout(change_id: string): Pick<Rollout, "changed" | "changed_omitted" | "call_ids"> {
    const calls = this.#rollouts.get(change_id);
    if (!calls) return {};
    const call_ids = calls.map(({ id }) => id);
    return { ...this.#listed(calls.flatMap(({ details }) => details)), call_ids };
  }

  #listed(details: HostDetails[]): Pick<Write, "changed" | "changed_omitted"> {
    const all = alikeChanges(details);
    const changed = all.slice(0, MAX_PATHS_PER_CALL).map(({ diff, ...change }) =>
      diff && (this.#room -= diff.length) >= 0 ? { ...change, diff } : change
    );
    const unlisted = Math.max(...details.map(({ changed_omitted = 0 }) => changed_omitted));
    const changed_omitted = all.length - changed.length + unlisted;
    return { changed, ...changed_omitted > 0 && { changed_omitted } };
  }
}
