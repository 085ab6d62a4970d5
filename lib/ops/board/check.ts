/** What a schema cannot say about tasks and questions. */
import type { Question, Task } from "../../../schemas/board_files.ts";
import { proofProblem } from "../../classify/proof.ts";
import { keyOf } from "./board.ts";
import { readAnswer, typeOf } from "./interview.ts";

/** The first reason why these tasks do not make a board. */
export function tasksProblem(tasks: readonly Task[]): string | undefined {
  const twice = repeatedId(tasks);
  if (twice) return `two tasks have the id ${twice}`;
  const before = new Map(tasks.map(({ id }) => [keyOf(id), [] as string[]]));
  for (const { id, hosts, tags, gate, sudo, as, parent, depends_on = [] } of tasks) {
    if (hosts?.length && tags?.length) return `task ${id} has both hosts and tags`;
    if (gate && !hosts?.length && !tags?.length) {
      return `task ${id} has a gate, but no hosts or tags to run it on`;
    }
    if ((sudo || as) && !gate) {
      return `task ${id} has ${as ? "an account" : "sudo"}, but no gate to use it for`;
    }
    const missing = [...depends_on, parent].find((other) => other && !before.has(keyOf(other)));
    if (missing) return `task ${id} names ${missing}, which is not on the board`;
    before.get(keyOf(id))!.push(...depends_on.map(keyOf));
    if (parent) before.get(keyOf(parent))!.push(keyOf(id));
  }
  const looped = nodeInLoop(before);
  return looped &&
    `task ${tasks.find(({ id }) => keyOf(id) === looped)!.id} ends up waiting for itself`;
}

/** Why a task's gate proves nothing, if it does not. A board that has such a task still opens. */
export function gateProblem({ id, gate }: Pick<Task, "id" | "gate">): string | undefined {
  const problem = gate && proofProblem(gate);
  return problem && `the gate of task ${id} ${problem}`;
}

/** The first reason why these questions cannot be put. */
export function questionsProblem(
  questions: readonly Question[],
  tasks: readonly Task[],
): string | undefined {
  const twice = repeatedId(questions);
  if (twice) return `two questions have the id ${twice}`;
  const known = new Set(tasks.map(({ id }) => keyOf(id)));
  for (const question of questions) {
    const { id, task, options = [] } = question;
    if (task && !known.has(keyOf(task))) {
      return `question ${id} names ${task}, which is not on the board`;
    }
    if (typeOf(question) !== "choice") {
      if (options.length > 0) return `question ${id} has options, but is not a choice`;
    } else if (new Set(options).size < 2) return `question ${id} needs two or more options`;
    if (question.default === undefined) continue;
    const { problem } = readAnswer(question, question.default);
    if (problem) return `the default of question ${id} does not fit: ${problem}`;
  }
  return undefined;
}

function repeatedId(items: readonly { id: string }[]): string | undefined {
  const seen = new Set<string>();
  return items.find(({ id }) => seen.size === seen.add(keyOf(id)).size)?.id;
}

/** Walks with a stack of its own, as a chain of tasks can be deeper than the call stack. */
function nodeInLoop(edges: Map<string, string[]>): string | undefined {
  const onPath = new Map<string, boolean>();
  for (const root of edges.keys()) {
    const path = onPath.has(root) ? [] : [root];
    while (path.length > 0) {
      const node = path.at(-1)!;
      const next = edges.get(node)!.pop();
      onPath.set(node, next !== undefined);
      if (next === undefined) path.pop();
      else if (onPath.get(next)) return next;
      else if (!onPath.has(next)) path.push(next);
    }
  }
  return undefined;
}
