/**
 * Operates a fleet of servers over SSH, inside limits that its operator set.
 *
 * Each operation is `operation(input, context)`. It takes the fields that its command takes as
 * flags, passes the same policy and journal, and returns the document that the command prints.
 *
 * @example Find out what a command would do
 * ```ts
 * import { equal } from "node:assert/strict";
 * equal(classify("journalctl -u nginx | tail").class, "read");
 * equal(classify("cd /var && rm -rf lib").class, "destructive");
 * ```
 *
 * @module
 */

// Errors, plans and helpers
export { Fault } from "./lib/fault.ts";
export { retry } from "./lib/retry.ts";
export { planOf } from "./lib/run/dry_run.ts";
export { quote } from "./lib/shell/quote.ts";
export { EXIT_CODES } from "./schemas/error_codes.ts";

// Hosts, keys and secrets
export { addHost, editHost, removeHost, setActiveHost } from "./lib/hosts/manage.ts";
export { listHosts, showHost } from "./lib/hosts/view.ts";
export { exportHosts, exportToml } from "./lib/hosts/export.ts";
export { importHosts } from "./lib/import/import.ts";
export { forgetKnownHost, listKnownHosts } from "./lib/hosts/pins.ts";
export { secretsStatus } from "./lib/secrets/status.ts";
export { initSecrets, reencryptSecrets } from "./lib/secrets/rotate.ts";
export {
  importIdentity,
  listIdentities,
  removeIdentity,
  showIdentity,
} from "./lib/tls/identities.ts";
export { createAcmeAccount, showAcmeAccount } from "./lib/tls/acme/account.ts";
export {
  certificateStatus,
  completeCertificate,
  issueCertificate,
} from "./lib/tls/acme/certificates.ts";
export { doctor } from "./lib/doctor/doctor.ts";

// Commands, files and tunnels
export { exec } from "./lib/exec/exec.ts";
export { groupBatch } from "./lib/exec/results.ts";
export { healthCheck } from "./lib/health/check.ts";
export { judgeCapacity } from "./lib/health/capacity.ts";
export { readFile } from "./lib/file/read.ts";
export { writeFile } from "./lib/file/write.ts";
export { scpDownload, scpUpload, sftpDownload, sftpUpload } from "./lib/transfer/copy.ts";
export {
  sftpLs,
  sftpMkdir,
  sftpRename,
  sftpRm,
  sftpRmdir,
  sftpStat,
} from "./lib/transfer/manage.ts";
export { openTunnel } from "./lib/tunnel/open.ts";

// The gate
export { classify } from "./lib/classify/classify.ts";
export { CLASSES } from "./schemas/classes.ts";
export { decide } from "./lib/policy/decide.ts";
export { checkPolicy, classifyCommands, showPolicy } from "./lib/policy/operations.ts";
export { applyPolicy, initPolicy, lintPolicy, replayPolicy } from "./lib/policy/drafts.ts";
export {
  addOperator,
  initOperator,
  listOperators,
  removeOperator,
} from "./lib/approvals/operators.ts";
export { listRequests, showRequest } from "./lib/approvals/requests.ts";
export { approve, reject, requestGrant } from "./lib/approvals/approve.ts";
export { signPayload } from "./lib/approvals/sign.ts";
export { halt, resume } from "./lib/gate/halt.ts";
export { listAudit, verifyAudit } from "./lib/journal/audit.ts";

// Path rules
export { parseRule } from "./lib/rules/parse.ts";
export { matchRules } from "./lib/rules/match.ts";
export { findPaths } from "./lib/rules/find_paths.ts";
export { rulesExplain, rulesMatch, rulesPrompt } from "./lib/rules/query.ts";
export { rulesInit, rulesLint, rulesList } from "./lib/rules/manage.ts";

// Changes and jobs
export { changePlan } from "./lib/changes/plan.ts";
export {
  changeApply,
  changeResume,
  changeRollback,
  changeStatus,
} from "./lib/changes/operations.ts";
export { listChanges } from "./lib/changes/summary.ts";
export { checkContract } from "./lib/changes/contract.ts";
export { planWaves } from "./lib/changes/waves.ts";
export { jobRestart, jobStart, jobStop } from "./lib/jobs/control.ts";
export { jobList, jobStatus, jobTail } from "./lib/jobs/watch.ts";

// The board
export { addTask, listTasks, nextTask, parkTask, startTask } from "./lib/board/tasks.ts";
export { finishTask } from "./lib/board/gate.ts";
export { chooseTask } from "./lib/board/choice.ts";
export { showHandoff, writeHandoff } from "./lib/board/handoff.ts";
export { answer, ask, listQuestions } from "./lib/board/questions.ts";
export { interview } from "./lib/board/interview.ts";
export { decideContinuation } from "./lib/board/continuation.ts";
export { next } from "./lib/board/next.ts";
export { report } from "./lib/report/report.ts";

export type * from "./lib/types.ts";
