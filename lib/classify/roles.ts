import type { ProgramRule, Role } from "../../rules/programs/rule.ts";
import { SECRET_NAME } from "../../rules/programs/variables.ts";
import { judgeVariable } from "./environment.ts";
import { judgeFile } from "./file_roles.ts";
import { judgeAwk, judgeCode, judgeJq, judgeSed } from "./languages.ts";
import type { Arguments, Option } from "./options.ts";
import { judgeMongo, judgeSql } from "./queries.ts";
import { Scope } from "./scope.ts";
import { computedCode, runFile, runShell, type Site, type Stream, touch, UNKNOWN } from "./site.ts";
import { ANY, display, items, MAX_WORDS, remembered } from "./text.ts";

/** An argument, with what it is to the program. */
export interface Part {
  role: Role;
  text: string;
  /** Whether the role itself says that a whole tree is touched. */
  tree?: boolean;
  /** The arguments after it, for the roles that take them. */
  rest: string[];
}

/** One call of a program, with a role for each argument. */
export interface Call {
  name: string;
  args: string[];
  rule: ProgramRule;
  parts: Part[];
  options: Option[];
  recursive: boolean;
  dry: boolean;
}

const MAX_CODE_CHARS = 16_384;
const TAKES_REST = /^(command|line|script)\b/;
const GIVES_CODE = /^(command|shell|line|script|code|sql|sqlfile|mongo)$/;
const roleList = remembered(items);

/** Which operand starts another command line, after which no word is an option. */
export function commandPosition({ operands = "" }: ProgramRule): number {
  const at = roleList(operands).findIndex((role) => TAKES_REST.test(role));
  return at < 0 ? Infinity : at;
}

function part(role: string, text: string, rest: string[] = []): Part {
  return { role: /\w+/.exec(role)?.[0] as Role ?? "text", text, tree: role.includes("*"), rest };
}

/** Gives each operand and each option's value its role. */
export function castRoles(
  rule: ProgramRule,
  { options, operands }: Arguments,
  args: string[],
): Part[] {
  const parts: Part[] = [];
  for (const { role, value, at } of options) {
    if (!role || value === undefined) continue;
    parts.push(
      part(
        role,
        value,
        role === "command" ? args.slice(args[at + 1] === value ? at + 2 : at + 1) : [],
      ),
    );
  }
  const filled = (role: string) =>
    parts.some((each) =>
      `${each.role}?` === role || (GIVES_CODE.test(role.slice(0, -1)) && GIVES_CODE.test(each.role))
    ) ||
    (/^(sed|awk|jq|pattern)\?/.test(role) && options.some(({ names }) => names[0] === "-f"));
  const roles = roleList(rule.operands ?? "").filter((role) =>
    !role.endsWith("?") || !filled(role)
  );
  const many = roles.findIndex((role) => role.endsWith("..."));
  const spare = operands.length - roles.length;
  for (let at = 0; at < operands.length; at++) {
    const role = roles[many < 0 || at < many ? at : Math.max(many, at - Math.max(spare, 0))] ??
      "text";
    const { text } = operands[at];
    if (!TAKES_REST.test(role) && role !== "shell?") parts.push(part(role, text));
    else return [...parts, part(role, text, operands.slice(at + 1).map((each) => each.text))];
  }
  return parts;
}

/** Judges each argument in its role. Returns the output of the command that the program runs. */
export function playRoles(call: Call, outer: Site): Stream | undefined {
  let site = outer, output: Stream | undefined;
  for (const { role, text } of call.parts) {
    if (role !== "cwd") continue;
    touch(site, text, "list");
    site = { ...site, scope: new Scope(site.scope.resolve(text)) };
  }
  for (const each of call.parts) {
    // tar opens its archive before it changes directory.
    output = play(each, call, call.name === "tar" && each.role === "write" ? outer : site) ??
      output;
  }
  const role = call.rule.stdin as Role | undefined;
  if (!role) return output;
  const given = call.parts.filter((each) => GIVES_CODE.test(each.role));
  const fromStdin = given.some(({ text }) => /^(-|\/dev\/stdin)$/.test(text));
  return given.length === 0 || fromStdin ? playStdin(role, call, site) : output;
}

function playStdin(role: Role, call: Call, site: Site): Stream | undefined {
  const { stdin, analysis: { findings } } = site;
  const runs = role === "shell" || role === "code";
  if (stdin?.exact) {
    const positional = call.parts.filter((each) => each.role === "text").map((each) => each.text);
    return play(part(role, stdin.text, ["", ...positional]), call, { ...site, stdin: UNKNOWN }) ??
      undefined;
  }
  if (stdin?.file !== undefined && role !== "cron" && (!runs || stdin.redirected)) {
    runFile(site, stdin.file);
  } else if (stdin && runs) computedCode(site, `the code piped to ${call.name}`);
  else if (role !== "cron") {
    findings.raise(
      "unknown",
      "unknown_input",
      `${call.name} does what its input says, which is not known`,
    );
  }
}

function play(each: Part, call: Call, site: Site): Stream | void {
  const { role, text, rest } = each;
  const { analysis } = site;
  if (text.length > MAX_CODE_CHARS && /^(sed|awk|jq|code|mongo)$/.test(role)) {
    analysis.spend(Infinity);
  }
  switch (role) {
    case "cwd":
      return;
    case "command":
      return runCommand([text, ...rest], call, site);
    case "line":
      return runShell(site, [text, ...rest].join(" "));
    case "shell": {
      const scope = new Scope(site.scope.cwds);
      scope.setArguments(rest.slice(1));
      if (rest.length > 0) scope.variables.set("0", rest[0]);
      return analysis.script(text, { ...site, scope });
    }
    case "script":
      if (/^(-|\/dev\/stdin)$/.test(text)) return;
      return void analysis.invoke([text.includes("/") ? text : `./${text}`, ...rest], site);
    case "sqlfile":
      return text === "-" ? undefined : runFile(site, text);
    case "cron":
      for (const [, job] of text.matchAll(/^[ \t]*(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(.+)/gm)) {
        analysis.script(job, { ...site, scope: new Scope(), stdin: undefined, timed: true });
      }
      return;
    case "operands":
      for (const line of text.split("\n").map(items).filter((words) => words.length > 0)) {
        analysis.invoke([call.name, ...line.map((word) => word.replace(/["']/g, ""))], {
          ...site,
          stdin: undefined,
        });
      }
      return;
    case "env": {
      const [name] = text.split("=", 1);
      return judgeVariable(site, name, text.slice(name.length + 1), true);
    }
    case "variable":
      if (!SECRET_NAME.test(text) && !text.includes(ANY)) return;
      return analysis.findings.raise(
        "protected",
        "secret_read",
        `prints the variable ${display(text)}`,
      );
    case "setting":
      return judgeSetting(text, call, site);
    case "sql":
      return judgeSql(text, site);
    case "mongo":
      return judgeMongo(text, site);
    case "sed":
      return judgeSed(text, site);
    case "awk":
      return judgeAwk(text, site);
    case "jq":
      // Where the filter stands varies, so each operand may be the filter or a file.
      if (
        call.rule.operands === "jq..." && !/^\.(?!env)|[\s|(]/.test(text.replace(/^\.[\w.]*\//, ""))
      ) touch(site, text, "read");
      return judgeJq(text, site);
    case "code":
      return judgeCode(text, call.name, site);
    default:
      return judgeFile(each, call, site);
  }
}

/** Judges the command that a wrapper runs. */
function runCommand(words: string[], call: Call, outer: Site): Stream {
  // `flock FILE -c TEXT` gives its option after the operand.
  if (words[0] === "-c" && call.name === "flock") words.unshift("sh");
  const inShell = /^(command|builtin)$/.test(call.name);
  const timed = outer.timed || call.name === "timeout";
  const site = { ...outer, timed, scope: inShell ? outer.scope : new Scope(outer.scope.cwds) };
  while (words.length > 0 && /^(\w+=|--?$)/.test(words[0])) {
    const word = words.shift()!;
    if (word[0] !== "-") play(part("env", word), call, site);
  }
  if (words.length === 0 && call.name === "env") return site.analysis.invoke(["printenv"], site);
  if (call.name !== "xargs") return site.analysis.invoke(words, site);

  const has = (name: string) => call.options.find(({ names }) => names[0] === name);
  const input = has("-a") || has("-d") ? ANY : site.stdin?.text ?? "";
  const marker = has("-I")?.value ?? (has("-i") ? has("-i")!.value ?? "{}" : undefined);
  let values = marker ? input.split("\n").filter(Boolean) : items(input);
  if (values.length > MAX_WORDS || /["'\\]/.test(input)) values = [ANY];
  const inner = {
    ...site,
    stdin: undefined,
    splits: site.splits || (!marker && input.includes(ANY)),
  };
  if (!marker || values.length === 0) site.analysis.invoke([...words, ...values], inner);
  for (const value of marker ? values : []) {
    site.analysis.invoke(words.map((word) => word.replaceAll(marker!, () => value)), inner);
  }
  return UNKNOWN;
}

/** Judges `key=value` given to git, ssh or tar, where some keys name a command. */
function judgeSetting(text: string, call: Call, site: Site): void {
  if (
    /^((Dpkg::Options|Acquire)::[\w:]*|safe\.directory|StrictHostKeyChecking|BatchMode|ConnectTimeout|color\.\w+|user\.\w+|core\.quotepath)=|^core\.pager=(cat)?$/i
      .test(text)
  ) {
    return;
  }
  site.analysis.findings.raise(
    "unknown",
    "environment",
    `a setting may change what ${call.name} does`,
  );
  const command =
    /^[\w.-]{0,64}?(?:command|pager|editor|alias\.\w+|fsmonitor|external|exec)[= ]!?(.*)/is.exec(
      text,
    );
  if (command) play(part("shell", command[1]), call, site);
}
