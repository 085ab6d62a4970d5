/**
 * Operates a fleet of servers over SSH, inside limits that its operator set.
 *
 * Each operation is `operation(input, context)`. It takes the fields that its command takes as
 * flags, passes the same policy and journal, and returns the document that the command prints.
 *
 * Every example runs as a test. They take `equal` and its kin from `node:assert/strict`, and their
 * `context` names a store with the hosts `web1` and `web2`, tagged `web`, and the protected `db1`.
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

// Calls, errors and plans
export type { Context, Progress } from "./lib/base/context.ts";
export { type Envelope, type ErrorClass, Fault } from "./lib/base/fault.ts";
export type { FleetSelection, Login, OneHost, RemoteInput, Selection } from "./lib/base/input.ts";
export { quote } from "./lib/base/quote.ts";
export { retry } from "./lib/base/retry.ts";
export { waitForApproval, type WaitOptions } from "./lib/gate/approvals/wait.ts";
export { planOf } from "./lib/gate/dry_run.ts";
export type {
  Batch,
  CallNotes,
  ChangedPath,
  Done,
  Failure,
  HostChanges,
  HostNotes,
  PinnedKey,
  Row,
} from "./schemas/common.ts";
export { type ErrorCode, EXIT_CODES } from "./schemas/error_codes.ts";
export type { DryRun, Effect, Plan, PlannedHost } from "./schemas/plan.ts";

// Hosts, keys and secrets
export { secretsStatus } from "./lib/hosts/secrets/status.ts";
export type { HostSettings, UNSETTABLE } from "./lib/hosts/settings.ts";
export { listHosts, showHost } from "./lib/hosts/view.ts";
export { doctor, type DoctorInput } from "./lib/ops/doctor/doctor.ts";
export { exportHosts, type ExportInput, exportToml } from "./lib/ops/hosts/export.ts";
export {
  addHost,
  editHost,
  type HostInput,
  removeHost,
  setActiveHost,
} from "./lib/ops/hosts/manage.ts";
export { forgetKnownHost, listKnownHosts } from "./lib/ops/hosts/pins.ts";
export {
  initSecrets,
  type InitSecretsInput,
  reencryptSecrets,
} from "./lib/ops/hosts/rotate_secrets.ts";
export { importHosts, type ImportInput } from "./lib/ops/import/import.ts";
export { syncHosts, type SyncInput } from "./lib/ops/import/sync.ts";
export {
  type AcmeAccountInput,
  createAcmeAccount,
  showAcmeAccount,
} from "./lib/ops/tls/acme/account.ts";
export type { AcmeLimit } from "./lib/ops/tls/acme/authority.ts";
export {
  type AcmeDomainInput,
  certificateStatus,
  completeCertificate,
  issueCertificate,
} from "./lib/ops/tls/acme/certificates.ts";
export {
  type IdentityInput,
  importIdentity,
  listIdentities,
  removeIdentity,
  showIdentity,
} from "./lib/ops/tls/identities.ts";
export type { Check, Diagnosis, LocalFacts, Runtime, SshProbe } from "./schemas/doctor.ts";
export type { HostExtras } from "./schemas/host.ts";
export type {
  HostDifference,
  HostEvent,
  HostExport,
  HostImport,
  HostSaved,
  HostSync,
  HostView,
  ImportNote,
  ImportReport,
  SkippedHost,
} from "./schemas/hosts.ts";
export type { KnownHost, KnownHostForgotten } from "./schemas/known_hosts.ts";
export type {
  KeySource,
  SecretCounts,
  SecretsInit,
  SecretsReencrypt,
  SecretsStatus,
} from "./schemas/secrets.ts";
export type {
  AcmeAccount,
  AcmeChallenge,
  AcmeComplete,
  AcmeDirectory,
  AcmeDomain,
  AcmeDomains,
  AcmeOrder,
  Identity,
  IdentityList,
  IdentityRemoved,
  KeyPairPaths,
} from "./schemas/tls.ts";

// Commands, files and tunnels
export type { Commands } from "./lib/ops/exec/commands.ts";
export { exec, type ExecInput } from "./lib/ops/exec/exec.ts";
export { groupBatch } from "./lib/ops/exec/results.ts";
export { diffFile } from "./lib/ops/files/compare.ts";
export { editFile, type EditFileInput } from "./lib/ops/files/edit.ts";
export type { PutInput } from "./lib/ops/files/put.ts";
export { readFile, type ReadFileInput } from "./lib/ops/files/read.ts";
export type { Replacement } from "./lib/ops/files/replace_text.ts";
export type { FileTarget } from "./lib/ops/files/target.ts";
export { scpDownload, scpUpload, sftpDownload, sftpUpload } from "./lib/ops/files/transfer/copy.ts";
export type { TransferResult } from "./lib/ops/files/transfer/documents.ts";
export type {
  DownloadInput,
  TransferInput,
  TreeDownloadInput,
  TreeInput,
  UploadInput,
} from "./lib/ops/files/transfer/input.ts";
export {
  type PathInput,
  type RenameInput,
  sftpLs,
  sftpMkdir,
  sftpRename,
  sftpRm,
  sftpRmdir,
  sftpStat,
} from "./lib/ops/files/transfer/manage.ts";
export { writeFile, type WriteFileInput } from "./lib/ops/files/write.ts";
export { judgeCapacity } from "./lib/ops/health/capacity.ts";
export { healthCheck, type HealthInput } from "./lib/ops/health/check.ts";
export { openTunnel, type Tunnel } from "./lib/ops/tunnel/open.ts";
export type { TunnelInput } from "./lib/ssh/tunnel/forward.ts";
export type {
  CommandResult,
  ExecBatch,
  ExecGroup,
  ExecGroups,
  ExecResult,
  ExecRow,
  HostRun,
  StepResult,
} from "./schemas/exec.ts";
export type {
  FileDiff,
  FileEditBatch,
  FileEdited,
  FileEditRow,
  FileFacts,
  FilePreview,
  FileRead,
  FileReadBatch,
  FileReadRow,
  FileVersion,
  FileWritten,
  NearLine,
} from "./schemas/files.ts";
export type { HealthBatch, HealthCheck, HealthRow } from "./schemas/health.ts";
export type {
  Copy,
  Direction,
  Ends,
  FileKind,
  RemoteEntry,
  RemoteFile,
  SftpFsOp,
  SftpList,
  Skipped,
  Totals,
  Transfer,
  TransferBatch,
  TransferRow,
} from "./schemas/transfers.ts";
export type {
  TunnelClosed,
  TunnelCounts,
  TunnelListener,
  TunnelListening,
  TunnelMode,
} from "./schemas/tunnel.ts";

// Path rules
export { rulesInit, type RulesInitInput, rulesLint, rulesList } from "./lib/ops/rules/manage.ts";
export {
  rulesExplain,
  type RulesExplainInput,
  rulesMatch,
  type RulesMatchInput,
  rulesPrompt,
  type RulesQuestion,
} from "./lib/ops/rules/query.ts";
export { findPaths } from "./lib/rules/find_paths.ts";
export { matchRules } from "./lib/rules/match.ts";
export { parseRule } from "./lib/rules/parse.ts";
export type {
  DeliveredRule,
  ListedRule,
  RuleHead,
  RuleProblem,
  RulesExplain,
  RulesInit,
  RulesLint,
  RulesList,
  RulesMatch,
} from "./schemas/rules.ts";

// Policy and approvals
export { classify } from "./lib/classify/classify.ts";
export { halt, resume } from "./lib/gate/halt.ts";
export { collectAnswers, type CollectOptions } from "./lib/gate/phone/answers.ts";
export { approve, type ApproveInput, reject } from "./lib/ops/approvals/approve.ts";
export { type GrantInput, requestGrant } from "./lib/ops/approvals/grant.ts";
export {
  addOperator,
  initOperator,
  listOperators,
  removeOperator,
} from "./lib/ops/approvals/operators.ts";
export { listRequests, type RequestInput, showRequest } from "./lib/ops/approvals/requests.ts";
export { type SignInput, signPayload } from "./lib/ops/approvals/sign.ts";
export { type PairInput, pairOperator } from "./lib/ops/phone/pair.ts";
export { writePage } from "./lib/ops/phone/write_page.ts";
export { applyPolicy, initPolicy, lintPolicy, replayPolicy } from "./lib/ops/policy/drafts.ts";
export {
  type CheckInput,
  checkPolicy,
  classifyCommands,
  type ClassifyInput,
  showPolicy,
} from "./lib/ops/policy/operations.ts";
export { type SuggestInput, suggestPolicy } from "./lib/ops/policy/suggest.ts";
export { decide } from "./lib/policy/decide.ts";
export type { HostContext as Standing, Labels } from "./lib/policy/host_context.ts";
export type { Layer, Policy, Terms } from "./lib/policy/policy.ts";
export type { Patterns, ProgramRule, ProgramRules } from "./rules/programs/rule.ts";
export type {
  OperatorAdded,
  OperatorList,
  OperatorRemoved,
  OperatorView,
  PageWritten,
  RequestList,
  RequestShown,
  RequestState,
  RequestView,
} from "./schemas/approvals.ts";
export { CLASSES, type PathUse, type Reason, type RiskClass } from "./schemas/classes.ts";
export type { Delivery } from "./schemas/notify.ts";
export type {
  Classified,
  PolicyChecked,
  PolicyClassified,
  PolicyDifference,
  PolicyLinted,
  PolicyReplayed,
  PolicyShown,
  PolicySource,
  PolicySuggested,
  PolicyWritten,
  SuggestedRule,
  Tier,
  Verdict,
} from "./schemas/policy.ts";
export type {
  Budget,
  Limits,
  NotifyEntry,
  NotifyKind,
  OperatorEntry,
  PolicyFile,
  PolicyRule,
} from "./schemas/policy_file.ts";

// The journal and undo
export { type AuditInput, listAudit } from "./lib/ops/audit/audit.ts";
export { verifyAudit, type VerifyInput } from "./lib/ops/audit/verify.ts";
export { showAudit, type ShowInput } from "./lib/ops/audit/show.ts";
export { undo, type UndoInput } from "./lib/ops/undo/undo.ts";
export type {
  AuditList,
  AuditShown,
  AuditVerified,
  Halt,
  Halted,
  JournalAction,
  JournalCall,
  JournalEvent,
  JournalHost,
  JournalItem,
  JournalOutcome,
  JournalRefusal,
  Resumed,
  SeenOutput,
  ShownHost,
} from "./schemas/journal.ts";
export type { Undone, UndoRow } from "./schemas/undo.ts";

// Changes and jobs
export { checkContract } from "./lib/ops/changes/contract.ts";
export {
  changeApply,
  type ChangeRef,
  changeResume,
  changeRollback,
  changeStatus,
} from "./lib/ops/changes/operations.ts";
export { changePlan } from "./lib/ops/changes/plan.ts";
export type { ChangeInput, ChangeOptions } from "./lib/ops/changes/prepare.ts";
export { type ChangeFilter, listChanges } from "./lib/ops/changes/summary.ts";
export { planWaves } from "./lib/ops/changes/waves.ts";
export type { JobOptions, JobRef } from "./lib/ops/jobs/call.ts";
export { jobRestart, jobStart, type JobStartInput, jobStop } from "./lib/ops/jobs/control.ts";
export { jobWait } from "./lib/ops/jobs/wait.ts";
export {
  jobList,
  type JobListInput,
  jobStatus,
  jobTail,
  type JobTailInput,
} from "./lib/ops/jobs/watch.ts";
export type { Edit, Link, Step, Sync, Upload } from "./schemas/change_file.ts";
export type {
  ChangeHost,
  ChangePlan,
  ChangeResult,
  ChangeState,
  ChangeSummary,
  Displaced,
  HostState,
  PlannedStep,
  SideEffect,
  UploadDiff,
} from "./schemas/changes.ts";
export type { Job, JobList, JobProgress, JobResult, JobTail, JobWaited } from "./schemas/jobs.ts";

// The board and the report
export type { Board, BoardContext, BoardEdit, BoardStore } from "./lib/ops/board/board.ts";
export { chooseTask } from "./lib/ops/board/choice.ts";
export { decideContinuation } from "./lib/ops/board/continuation.ts";
export { finishTask, type FinishTaskInput } from "./lib/ops/board/gate.ts";
export { showHandoff, writeHandoff } from "./lib/ops/board/handoff.ts";
export { interview } from "./lib/ops/board/interview.ts";
export { next, type NextInput } from "./lib/ops/board/next.ts";
export { answer, ask, type AskInput, listQuestions } from "./lib/ops/board/questions.ts";
export {
  addTask,
  type AddTaskInput,
  listTasks,
  nextTask,
  parkTask,
  startTask,
  type TaskFilter,
} from "./lib/ops/board/tasks.ts";
export { report, type ReportInput } from "./lib/ops/report/report.ts";
export type {
  Continuation,
  GateRow,
  HandoffShown,
  HandoffView,
  Hold,
  Interview,
  InterviewShown,
  Next,
  QuestionView,
  StopReason,
  TaskChoice,
  TaskGate,
  TaskList,
  TaskMoved,
  TaskNext,
  TaskView,
} from "./schemas/board.ts";
export type {
  AnswerValue,
  BoardEvent,
  Handoff,
  Question,
  QUESTION_TYPES,
  Reply,
  Task,
} from "./schemas/board_files.ts";
export type {
  CallGroup,
  ClosedTask,
  FleetChange,
  GateCounts,
  Report,
  Rollout,
  SeenJob,
  WaitingApproval,
  Write,
} from "./schemas/report.ts";
