/** A proof is a command whose exit status says that work is done: a `verify`, or a task's gate. */
import { quote } from "../base/quote.ts";
import { baseName } from "../base/text.ts";
import { type Command, forEachChild, parse, type SyntaxNode } from "../deps/unbash.ts";
import { parsingCost } from "./parsing_cost.ts";

const ALWAYS_PASSES = /^(true|:|echo|printf|sleep|pwd|date|set|export|uptime|hostname|whoami)$/;
/** These pass whatever they are piped, an empty input too. */
const FILTER = /^(head|tail|cat|tee|sort|uniq|wc|cut|tr|tac|nl|column|less|more|sed|[gm]?awk|jq)$/;
const FILTER_TESTS = /\bexit\b|error|[qQ] ?[1-9]|^(-[a-zA-Z]*e[a-zA-Z]*|--exit-status|--check)$/;
const CONTROL = /^(exit|false|return|break|continue|\.|source|)$/;
const HIDDEN_BY_FILTER =
  "ends in a pipeline whose last command hides a failure; end it with a test, such as grep";
const MAX_DEPTH = 100;
const MAX_COST = 20_000;

/**
 * Says why a proof could pass although its check failed, if it could. It is taken to run under `-e`.
 *
 * @example Usage
 * ```ts
 * import { equal, match } from "node:assert/strict";
 * equal(proofProblem("nginx -t; curl -fsS localhost | grep -q ok"), undefined);
 * match(proofProblem("curl -fsS localhost | head -1")!, /pipeline/);
 * ```
 */
export function proofProblem(proof: string): string | undefined {
  const statements = statementsOf(proof);
  if (!statements?.length) return statements && "cannot fail";
  if (statements.some(usesBashRedirect)) {
    return "uses &>, which sh takes to mean the background; write >FILE 2>&1";
  }
  const pipefail = /\bpipefail\b/.test(proof);
  if (!pipefail && endsInFilter(statements.at(-1)!)) return HIDDEN_BY_FILTER;
  const ignored = statements.slice(0, -1).find(isIgnoredByErrexit);
  if (ignored) {
    const text = proof.slice(ignored.pos, ignored.end).slice(0, 80);
    return `goes on if \`${text}\` fails; join it to the next command with &&`;
  }
  if (!listCanFail(statements, pipefail)) return "cannot fail";
  return statements.flatMap(innerShells).map(innerProblem).find(Boolean);
}

interface InnerShell {
  options: string;
  source: string;
}

/** The shells that a proof starts with `-c`, also through sudo, `timeout` or `docker exec`. */
function innerShells(node: SyntaxNode): InnerShell[] {
  const found: InnerShell[] = [];
  const words = wordsOf(node);
  const shell = words.findIndex((word) => /^(ba|da|a|k|z)?sh$/.test(baseName(word)));
  const flag = words.findIndex((word, at) => shell >= 0 && at > shell && /^-\w*c$/.test(word));
  if (flag >= 0 && words[flag + 1]) {
    found.push({ options: words.slice(shell + 1, flag + 1).join(" "), source: words[flag + 1] });
  }
  forEachChild(node, (child) => void found.push(...innerShells(child)));
  return found;
}

/** An inner shell does not inherit `-e`. */
function innerProblem({ options, source }: InnerShell): string | undefined {
  const statements = statementsOf(source) ?? [];
  const pipefail = /\bpipefail\b/.test(`${options} ${source}`);
  const stops = /(^| )-\w*e|errexit/.test(options) || /\bset +(-\w*e|-o errexit)/.test(source);
  const lost = !stops && statements.slice(0, -1).find((it) => isCheck(it) && canFail(it, pipefail));
  if (lost) {
    const text = source.slice(lost.pos, lost.end).slice(0, 80);
    return `starts a shell that goes on if \`${text}\` fails; give that shell -e`;
  }
  const last = statements.at(-1);
  return last && !pipefail && endsInFilter(last) ? HIDDEN_BY_FILTER : undefined;
}

/** Whether a statement runs a program, and does nothing with how that ends. */
function isCheck(node: SyntaxNode): boolean {
  if (node.type === "Statement") return isCheck(node.command);
  if (node.type === "Command") return !CONTROL.test(wordsOf(node)[0] ?? "");
  return /^(AndOr|Pipeline)$/.test(node.type) && !mayExit(node);
}

/** The command line that fails when any command of a proof does. A single command needs no `-e`. */
export function strictCommand(proof: string): string {
  const statements = statementsOf(proof);
  const isPlain = (node: SyntaxNode): boolean =>
    node.type === "Statement" ? isPlain(node.command) : node.type === "Command" ||
      ((node.type === "AndOr" || node.type === "Pipeline") && node.commands.every(isPlain));
  return statements?.length === 1 && isPlain(statements[0]) ? proof : `sh -ec ${quote(proof)}`;
}

/** What cannot be parsed is left to the classifier, which calls it `opaque`. */
function statementsOf(source: string): readonly SyntaxNode[] | undefined {
  try {
    if (parsingCost(source, MAX_DEPTH) > MAX_COST) return undefined;
    const { errors, commands } = parse(source);
    return errors?.length ? undefined : commands;
  } catch (cause) {
    if (cause instanceof RangeError) return undefined;
    throw cause;
  }
}

function listCanFail(list: readonly SyntaxNode[], pipefail: boolean, errexit = true): boolean {
  for (const node of list) {
    const line = node.type === "Statement" ? wordsOf(node.command).join(" ") : "";
    if (/^set [+-]\w*e\w*( |$)/.test(line)) errexit = line[4] === "-";
    const counts = errexit || node === list.at(-1) || mayExit(node);
    if (counts && canFail(node, pipefail)) return true;
    if (line === "exit 0") return false;
  }
  return false;
}

function canFail(node: SyntaxNode, pipefail: boolean): boolean {
  const fails = (child: SyntaxNode | undefined) => child !== undefined && canFail(child, pipefail);
  switch (node.type) {
    case "Statement":
      return !node.background && fails(node.command);
    case "CompoundList":
      return listCanFail(node.commands, pipefail);
    case "Redirected":
      return fails(node.command);
    case "AndOr":
      return node.commands.reduce(
        (soFar, next, at) =>
          node.operators[at - 1] === "||" ? soFar && fails(next) : soFar || fails(next),
        false,
      ) || node.commands.slice(0, -1).some((each) => mayExit(each) && fails(each));
    case "Pipeline":
      if (isNegated(node)) return true;
      if (pipefail) return node.commands.some(fails);
      return !endsInFilter(node) && fails(node.commands.at(-1));
    case "If":
      return [node.then, ...node.elif.map(({ then }) => then), node.else].some(fails);
    case "Case":
      return node.items.some(({ body }) => fails(body));
    case "For":
    case "Subshell":
    case "BraceGroup":
      return fails(node.body);
    case "Function":
      return false;
    case "Command":
      return commandCanFail(node, pipefail);
    default:
      // Even a loop that only waits can fail, by running out of time.
      return true;
  }
}

function commandCanFail(node: Command, pipefail: boolean): boolean {
  const [name = "", first = "", second] = wordsOf(node);
  if (name === "exit") return first !== "0";
  const inner = /^(ba|da)?sh$/.test(name) && /^-\w*c$/.test(first) && statementsOf(second ?? "");
  if (inner) return listCanFail(inner, pipefail, first.includes("e"));
  const opensFile = node.redirects.some((each) =>
    "target" in each && !/^(\/dev\/.*|\d|-)$/.test(each.target?.value ?? "-")
  );
  return opensFile || !ALWAYS_PASSES.test(name);
}

function endsInFilter(node: SyntaxNode): boolean {
  if (node.type === "Statement") return endsInFilter(node.command);
  if (node.type === "AndOr") return endsInFilter(node.commands.at(-1)!);
  if (node.type !== "Pipeline" || node.commands.length < 2 || isNegated(node)) return false;
  const [name = "", ...args] = wordsOf(node.commands.at(-1)!);
  const mayTest = /^(sed|[gm]?awk|jq|sort)$/.test(name) &&
    args.some((arg) => FILTER_TESTS.test(arg) && !(name === "sed" && arg[0] === "-"));
  return ALWAYS_PASSES.test(name) || (FILTER.test(name) && !mayTest);
}

/** `-e` does not stop at `! a`, nor when `a` fails in `a && b`. In `a && exit 1` that is meant. */
function isIgnoredByErrexit(node: SyntaxNode): boolean {
  if (node.type === "Statement") return !node.background && isIgnoredByErrexit(node.command);
  if (node.type !== "AndOr") return isNegated(node);
  const last = node.commands.at(-1)!;
  const isControl = last.type === "Command" && CONTROL.test(wordsOf(last)[0] ?? "");
  return !node.operators.includes("||") && !isControl && !mayExit(last);
}

function isNegated(node: SyntaxNode): boolean {
  return node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation");
}

function mayExit(node: SyntaxNode): boolean {
  return holds(node, (each) => wordsOf(each)[0] === "exit");
}

function usesBashRedirect(node: SyntaxNode): boolean {
  return holds(node, (each) => "operator" in each && /^&>>?$/.test(`${each.operator}`));
}

function holds(node: SyntaxNode, test: (node: SyntaxNode) => boolean): boolean {
  let found = test(node);
  forEachChild(node, (child) => void (found ||= holds(child, test)));
  return found;
}

/** A simple command's program and arguments, without a leading `sudo`. */
function wordsOf(node: SyntaxNode): string[] {
  if (node.type !== "Command" || !node.name) return [];
  const args = node.args.map((arg) => arg.type === "Word" ? arg.value : "");
  const [name = "", ...rest] = node.name.value === "sudo" ? args : [node.name.value, ...args];
  return [baseName(name), ...rest];
}
