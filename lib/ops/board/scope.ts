/** Brings the registry, the policy, and requests and grants to bear on a board. */
import type { TaskView } from "../../../schemas/board.ts";
import type { Task } from "../../../schemas/board_files.ts";
import type { Context } from "../../base/context.ts";
import { protectedHosts } from "../../gate/status.ts";
import type { FleetSelection } from "../../base/input.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { remembered } from "../../base/remembered.ts";
import { selectHosts } from "../../hosts/select.ts";
import { listRequests } from "../approvals/requests.ts";
import type { Board } from "./board.ts";
import { type Scope, viewTasks } from "./choice.ts";

/** Reads what is needed to say where the tasks of any board stand. */
export async function taskViewer(context: Context): Promise<(board: Board) => TaskView[]> {
  const [registry, names] = await Promise.all([readRegistry(context), protectedHosts(context)]);
  const { requests } = listRequests({}, context);
  const granted = new Set(
    requests.flatMap(({ kind, state, hosts }) =>
      kind === "grant" && state === "approved" ? hosts : []
    ),
  );
  const guarded = new Set(names.filter((name) => !granted.has(name)));
  const scopeOf = remembered((selection): Scope => {
    try {
      const hosts = selectHosts(registry, JSON.parse(selection));
      return hosts.some(({ name }) => guarded.has(name)) ? "protected" : "ordinary";
    } catch {
      return "unknown";
    }
  });
  const waiting = requests.filter(({ state }) => state === "waiting");
  return (board) =>
    viewTasks(board, (task) => scopeOf(JSON.stringify(selectionOf(task) ?? {})), waiting);
}

/** The hosts of a task, if it names any. */
export function selectionOf({ hosts, tags }: Task): FleetSelection | undefined {
  return hosts?.length ? { hosts } : tags?.length ? { tags } : undefined;
}
