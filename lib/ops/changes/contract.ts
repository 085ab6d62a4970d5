/** What a change must declare before it may be applied. */
import type { ChangeFile } from "../../../schemas/change_file.ts";
import type { Finding } from "../../../schemas/changes.ts";
import type { PathUse } from "../../../schemas/classes.ts";
import { Findings } from "../../classify/classification.ts";
import { classify } from "../../classify/classify.ts";
import { classifyUses, PathJudge, resolve } from "../../classify/paths.ts";
import { proofProblem } from "../../classify/proof.ts";
import { Fault } from "../../base/fault.ts";
import { filesOf, fileSteps, isBelow, writeOf } from "./declared.ts";

export type { ChangeFile } from "../../../schemas/change_file.ts";
export type { Finding } from "../../../schemas/changes.ts";

const PATTERN = /[*?]|\{.*,.*\}/;

/**
 * Finds what keeps a change from being proved or undone. Only the paths that a command is known
 * to write can be checked.
 *
 * @example Usage
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * const findings = checkContract({
 *   intent: "Greet",
 *   hosts: { tags: ["web"] },
 *   files: ["/etc/issue"],
 *   steps: [{ exec: "echo hello > /etc/motd" }],
 *   rollback: [],
 * });
 * deepEqual(findings.map(({ code }) => code), ["validation-gate-missing", "undeclared-path"]);
 * ```
 */
export function checkContract(change: ChangeFile): Finding[] {
  const { files, steps, verify, rollback } = change;
  const [declared, writes] = [new Set(filesOf(change)), fileSteps(change)];
  const findings: Finding[] = [];
  const add = (code: Finding["code"], summary: string, blocking = true) =>
    findings.push({ code, summary, blocking });
  if (!verify?.trim()) add("validation-gate-missing", "there is no `verify` to prove the change");
  const problem = verify?.trim() && proofProblem(verify);
  if (problem) add("validation-gate-missing", `\`verify\` ${problem}`);
  if (!files && writes.length === 0) {
    add("declared-files-missing", "there is no `files` to list what the steps change");
  }
  if (declared.size === 0 && !rollback?.length) {
    add("rollback-missing", "with no file to restore, only `rollback` commands can undo it");
  } else if (!rollback && steps.some((step) => "exec" in step)) {
    add("rollback-missing", "there is no `rollback`; write [] if restoring the files is enough");
  }

  // Only a step's own path shows that such a name is meant as it stands.
  const literal = new Set(writes.map(({ path }) => path));
  for (const path of files ?? []) {
    if (!PATTERN.test(path) || literal.has(resolve(path))) continue;
    add("declared-files-missing", `${path} is a pattern, and only named paths are backed up`);
  }

  const judge = new PathJudge(new Findings(), {});
  steps.forEach((step, index) => {
    const own = writes.filter(({ number }) => number === index + 1).map(writeOf);
    for (const { path, access, recursive } of "exec" in step ? classify(step.exec).uses : own) {
      if (access === "read") continue;
      // The backup is made before the link is switched, and would be of the wrong file.
      const link = writes.find((it) =>
        "link" in it && it.number <= index &&
        (isBelow(path, it.path) || (path === it.path && !("link" in step || "exec" in step)))
      );
      if (link) {
        const summary = `step ${index + 1} writes through the link that step ${link.number} makes`;
        add("undeclared-path", `${summary}; name the path that it leads to`);
      }
      if (declared.has(path) || writes.some((it) => "sync" in it && isBelow(path, it.path))) {
        continue;
      }
      add(
        "undeclared-path",
        recursive
          ? `step ${index + 1} changes all below ${path}, which is not in \`files\``
          : `step ${index + 1} changes ${path}, which is not in \`files\``,
        !judge.isScratch(path),
      );
    }
  });
  return findings;
}

/** The fault for findings that block a change. */
export function contractFault(findings: Finding[]): Fault | undefined {
  const reasons = findings.filter(({ blocking }) => blocking);
  if (reasons.length === 0) return undefined;
  return new Fault("domain_validation", "the change could not be proved or undone", {
    suggestion: "Add what is missing; `ssh-cli schema change-file` describes each field.",
    details: { reasons: reasons.map(({ code, summary }) => ({ code, summary })) },
  });
}

/** Whether a change touches the configuration of SSH, the firewall, the network or sudo. */
export function risksLockout(change: ChangeFile): boolean {
  const uses = [...(change.files ?? []).map(written), ...fileSteps(change).map(writeOf)];
  return classifyUses(uses).lockout ||
    change.steps.some((step) => "exec" in step && classify(step.exec).lockout);
}

/** The use of a file that is replaced or edited. */
export function written(path: string): PathUse {
  return { path: resolve(path), access: "write", recursive: false };
}
