/** Tells all that is known of one call. */
import type { AuditShown } from "../../../schemas/journal.ts";
import type { Context } from "../../base/context.ts";
import { undoneBy, undosOf } from "../../gate/journal/undone.ts";
import { withoutBlanks } from "./audit.ts";
import { detailsOf, findCall, undoCommand } from "./call.ts";

/** Which call. */
export interface ShowInput {
  /** The `call_id` of its result. */
  call_id: string;
}

/**
 * What was asked, decided and changed, with diffs and the ends of the output. Dials nothing.
 *
 * @example Usage
 * ```ts ignore
 * const { call_id } = await exec({ vps: "web1", command: "echo workers=8 >app.conf" }, context);
 * const [web1] = showAudit({ call_id: call_id! }, context).results;
 * match(web1.changed![0].diff!, /^\+workers=8$/m);
 * ```
 */
export function showAudit({ call_id }: ShowInput, context: Context = {}): AuditShown {
  const found = findCall(call_id, context);
  const head = { ok: true, event: "audit-show", call_id: found.id } as const;
  if (found.kind === "refusal") return { ...head, call: found, results: [] };
  const details = detailsOf(found, context);
  const undos = undosOf(found.id, context);
  const isOver = undos.size > 0 && details.keys().every((name) => undos.has(name));
  return {
    ...head,
    call: withoutBlanks(found),
    results: found.hosts.map(({ name, status, details_sha256 }) => {
      const { backup: _, ...kept } = details.get(name) ?? { backup: undefined };
      const isPruned = details_sha256 !== undefined && !details.has(name);
      const undone = undos.has(name) && undoneBy(undos.get(name)!);
      return { name, status, ...kept, ...undone, ...isPruned && { pruned: true as const } };
    }),
    undo: isOver ? undefined : undoCommand(found, details.values()),
  };
}
