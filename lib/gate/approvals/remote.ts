/** Puts an action on servers into the terms of approvals and grants. */
import type { RiskFinding } from "../../classify/classification.ts";
import { boundHost, boundTo } from "../binding.ts";
import type { Evaluation } from "../evaluate.ts";
import type { GateRequest } from "../request.ts";
import { commandsIn } from "../describe.ts";
import { mapTexts } from "../../base/masking/records.ts";
import { changesFolder } from "../../policy/commands.ts";
import { decide, type Decision, type Facts, withoutUpkeep } from "../../policy/decide.ts";
import type { Demand } from "./coverage.ts";
import { descriptionOf, filesOf, redactorOf, scriptsOf } from "./description.ts";
import { type FileChange, MAX_SCRIPT_CHARS, type Outline } from "./outline.ts";
import { readRequests } from "./records.ts";
import type { ActionSubject, BoundHost, Filed } from "./request.ts";
import { type Found, type Need, rejection, search } from "./search.ts";
import { candidates, policyHash, spend, type Spent } from "./spend.ts";

const MAX_PATHS = 200;
/** A rule that lists this many paths may have matched more. */
const MAX_MATCHED = 20;

/** Spends an approval or a grant on an action. Else files a request, and throws. */
export async function useApproval(call: GateRequest, evaluation: Evaluation): Promise<Spent> {
  const need = await needOf(call, evaluation);
  const { action, secrets, policy, targets, diffs } = call;
  const outline: Outline = {
    intent: action.description && secrets.hideInQuote(action.description),
    stopped_by: need.reasons.map(({ summary }) => secrets.hideInQuote(secrets.name(summary))),
    ...await descriptionOf(call),
    files: diffs ?? await (await filesOf(call))?.unread(evaluation.hosts, "it was not asked for") ??
      [],
  };
  return await spend(need, policy, targets.context, outline);
}

/** Reads the files that an action would write, if it is about to be filed as a new request. */
export async function readDiffs(
  call: GateRequest,
  evaluation: Evaluation,
): Promise<FileChange[] | undefined> {
  const files = await filesOf(call);
  if (!files) return undefined;
  const { usable, waiting, rejected } = await lookUp(
    call,
    evaluation,
    readRequests(call.targets.context),
  );
  return usable ?? waiting ?? rejected ? undefined : await files.read(evaluation.hosts);
}

/** The decision on an action that needs an approval, given what is signed now. Spends nothing. */
export async function previewApproval(
  call: GateRequest,
  evaluation: Evaluation,
): Promise<Decision> {
  const { decision } = evaluation;
  const records = readRequests(call.targets.context);
  if (!records.some(({ signed, rejected }) => signed || rejected)) return decision;
  const { usable, rejected, gaps } = await lookUp(call, evaluation, records);
  if (usable) {
    const { id, subject: { kind } } = usable;
    const reason = { code: kind, summary: `${kind} ${id} covers this` };
    return { ...decision, verdict: "allow", reasons: [reason, ...call.whole.reasons] };
  }
  return rejected
    ? { ...decision, verdict: "deny", reasons: [rejection(rejected), ...decision.reasons] }
    : { ...decision, reasons: decision.reasons.toSpliced(1, 0, ...gaps) };
}

async function lookUp(call: GateRequest, evaluation: Evaluation, records: Filed[]): Promise<Found> {
  const need = await needOf(call, evaluation);
  const own = candidates(records, need, await descriptionOf(call), call.targets.context);
  return await search(need, own, call.policy.operators);
}

async function needOf(call: GateRequest, evaluation: Evaluation): Promise<Need> {
  const { action, targets: { input, registry }, effects, policy, whole } = call;
  const { hide, hideInQuote, name } = call.secrets;
  const redact = redactorOf(call);
  const { facts, decision: { reasons } } = evaluation;
  const hosts = evaluation.hosts.map((host, index) =>
    boundHost(host, facts.hosts[index].protected, registry)
  );
  const commands = commandsIn(effects);
  const bound = await boundTo(action);
  const { plan_hash: _, ...details } = bound.details ?? {};
  const texts = {
    commands,
    scripts: await scriptsOf(call),
    paths: whole.uses.slice(0, MAX_PATHS).map(({ access, path }) => `${access} ${path}`),
    local_paths: action.effects.flatMap((it) =>
      it.kind === "local" ? [`${it.access} ${it.path}`] : []
    ).slice(0, MAX_PATHS),
    reasons: [...call.objections, ...whole.reasons].map(({ summary }) => summary),
  };
  // The hash of the effects binds what the names stand for.
  const named = {
    ...mapTexts(texts, redact),
    reasons: texts.reasons.map((text) => hideInQuote(name(text))),
  };
  const hidesCode = `${named.commands} ${named.scripts}` !== `${commands} ${texts.scripts}`;
  const subject: ActionSubject = {
    kind: "approval",
    class: whole.class,
    // The order in which hosts were named makes no other action.
    hosts: hosts.toSorted((a, b) => a.name < b.name ? -1 : 1),
    ...named,
    scripts: named.scripts.map(shortened),
    programs: hidesCode ? whole.programs.map(name) : undefined,
    ...bound,
    details: { ...bound.details, ...mapTexts(details, redact) },
    policy: await policyHash(policy),
  };
  const { change_id, plan_hash } = action.details ?? {};
  // Replacing a host key is no part of the plan that was signed.
  const continues = action.operation !== "change-apply" && !input.replace_host_key;
  const rollout = typeof change_id === "string" && typeof plan_hash === "string"
    ? { change_id, plan_hash, continues }
    : undefined;

  // An edit is told of by its file, whatever its validation does.
  const main = effects[0]?.kind === "path" && commands.length > 0 ? call.parts[0] : whole;
  const summary = hideInQuote(action.description ?? main.reasons[0].summary);
  const shown = { summary, commands: commands.map(hide), task: input.task };
  const demand = demandOf(call, facts, hosts);
  const kept = JSON.stringify(demand).length > MAX_SCRIPT_CHARS
    ? undefined
    : { ...mapTexts(demand, (text) => hideInQuote(name(text))), hosts: demand.hosts };
  const [recovery, policy_broken] = [action.recovery, policy.fault !== undefined];
  return { subject, shown, reasons, demand, kept, rollout, recovery, policy_broken };
}

/** The hosts and the parts of an action that need an approval. */
function demandOf(call: GateRequest, facts: Facts, hosts: BoundHost[]): Demand {
  const needs = (some: Partial<Facts>) => decide({ ...facts, ...some }).verdict !== "allow";
  const parts = withoutUpkeep(call.parts).filter((part) => needs({ parts: [part] }));
  const findings = parts.flatMap((part) => part.findings);
  const plan_hash = call.action.details?.plan_hash;
  return {
    hosts: hosts.filter((_, index) => needs({ hosts: [facts.hosts[index]] })),
    findings: findings.concat(askedByRules(call, findings)),
    moves: call.whole.calls.filter(changesFolder),
    plan_hash: typeof plan_hash === "string" ? plan_hash : undefined,
    personal: call.personal,
  };
}

/** A read for which a path rule asks is no ordinary read, so a narrow grant has to name it too. */
function askedByRules({ pathRules, whole }: GateRequest, findings: RiskFinding[]): RiskFinding[] {
  const known = new Set(findings.map(({ path }) => path));
  const asking = pathRules.notes.rules?.filter(({ effect }) => effect === "approve") ?? [];
  return asking.flatMap(({ name, matched }): RiskFinding[] => {
    const summary = `the rule ${name} asks for an approval`;
    const finding: RiskFinding = { class: "read", code: "rule_approve", summary, within: [] };
    if (matched.length === 0) return findings.length === 0 ? [finding] : [];
    const paths = matched.length < MAX_MATCHED ? matched : whole.paths;
    return paths.filter((path) => !known.has(path)).map((path) => ({ ...finding, path }));
  });
}

function shortened(script: string): string {
  return script.length > MAX_SCRIPT_CHARS
    ? `${script.slice(0, MAX_SCRIPT_CHARS)}\n[THE REST IS NOT SHOWN]`
    : script;
}
