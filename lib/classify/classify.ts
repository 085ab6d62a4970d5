import { forEachChild, parse, type SyntaxNode } from "../deps/unbash.ts";
import { type Classification, type ClassifyOptions, Findings } from "./classification.ts";
import { PathJudge, resolve } from "./paths.ts";

export type { Classification, ClassifyOptions } from "./classification.ts";

const READERS = /^(echo|printf|true|false|exit|sleep|ls|cat|head|tail|grep|uptime|id|df|hostname)$/;

/** Says what a shell command can do, without running it. */
export function classify(command: string, options: ClassifyOptions = {}): Classification {
  const findings = new Findings();
  const judge = new PathJudge(findings, options);
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Redirect" && node.target && !node.operator.endsWith("&")) {
      judge.touch(resolve(node.target.value), node.operator === "<" ? "read" : "write");
    }
    if (node.type === "Command" && node.name) {
      const name = node.name.value;
      findings.programs.add(name);
      if (!READERS.test(name) && !/^(rm|touch|tee|mkdir)$/.test(name)) {
        findings.raise("unknown", "unknown_program", `${name} is not a known program`);
      }
      for (const arg of node.args) {
        if (arg.type !== "Word" || !/^[/~]/.test(arg.value)) continue;
        const touch = name === "rm" ? "delete" : READERS.test(name) ? "read" : "write";
        judge.touch(resolve(arg.value), touch);
      }
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return findings.classification();
}
