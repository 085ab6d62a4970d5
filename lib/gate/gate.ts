/** The gate that every action passes. */
import type { Action } from "../../schemas/plan.ts";
import { Fault, unsent } from "../base/fault.ts";
import { warning } from "../base/warn.ts";
import { mapTexts } from "../base/masking/records.ts";
import { OPERATIONS } from "../rules/operations.ts";
import { hostKeysOf, pinName } from "../base/endpoint.ts";
import { budgetsOf } from "./budgets.ts";
import { brokenFile, evaluate } from "./evaluate.ts";
import { appendEvent, BRIEF_WAIT_MS, JournalWriter, orWarn } from "./journal/write.ts";
import { DetailsWriter } from "./journal/details.ts";
import { readChecker } from "./may_read.ts";
import { limitedBy, selects } from "../policy/host_context.ts";
import type { Targets } from "../hosts/targets.ts";
import { keepRoomForHalt, readHalt } from "./halt_file.ts";
import { LOCK_WAIT_MS } from "../store/lock.ts";
import { uuidv7 } from "../base/uuid.ts";
import { journalled, storable } from "./outcome.ts";
import { type GateRequest, loadRequest } from "./request.ts";
import { planFor } from "./describe.ts";
import { authorize, type Refund } from "./authorize.ts";
import type { Pass } from "./pass.ts";
import { maskersFor, refuseMaskedCommands, revealing, showsSecrets } from "./masks.ts";
import type { Spent } from "./approvals/spend.ts";
import { haltObjection, refusal } from "./refusal.ts";

/** Of how many hosts an allowed call opens the secrets, to mask them. Any other call opens all. */
const MOST_OPENED = 32;

/** Decides an action, shows the Plan to `context.inspect`, and throws unless it may go on. */
export async function admit(asked: Action, targets: Targets, net: string[]): Promise<Pass> {
  const { context, input } = targets;
  const action = input.reveal ? revealing(asked) : asked;
  if (!OPERATIONS.some((name) => name === action.operation)) {
    throw new Fault("unexpected", `${action.operation} is not in the table of operations`);
  }
  const call = await loadRequest(action, targets);
  refuseMaskedCommands(call);
  const { changes, secrets, policy, pathRules, whole } = call;
  const { hide } = secrets;
  if (policy.fault && !brokenFile(call)) context.warn?.(policy.fault.message);
  let evaluation = evaluate(call, targets.hosts);
  if (action.effects.length > 0) {
    const most = evaluation.decision.verdict === "allow" ? MOST_OPENED : Infinity;
    await secrets.learnOthers(targets.registry.values(), most);
  }
  const notes = { ...pathRules.notes, ...(whole.bounded && { bounded: hide(whole.bounded) }) };
  if (context.inspect) {
    const decision = evaluation.decision.verdict === "approve"
      ? await (await import("./approvals/remote.ts")).previewApproval(call, evaluation)
      : evaluation.decision;
    context.inspect({ ...planFor(call, { ...evaluation, decision }, net), ...notes });
  }
  await pathRules.delivered();

  using held = new DisposableStack();
  const key = input.idempotency_key === undefined
    ? undefined
    : held.use(await (await import("./idempotency.ts")).claim(input.idempotency_key, call));
  const hosts = targets.hosts.filter(({ name }) => !key?.replayed.has(name));
  // Taking the key may have meant a wait, and leaves out the hosts that have had their turn.
  if (key) evaluation = evaluate(call, hosts);

  const mayBeFiled = evaluation.decision.verdict === "approve" && pathRules.unread.length === 0;
  if (mayBeFiled && call.action.preview && hosts.length > 0) {
    // This dials, so it comes before the locks that other calls wait for.
    call.diffs = await (await import("./approvals/remote.ts")).readDiffs(call, evaluation);
    if (call.diffs) evaluation = evaluate(call, hosts);
  }

  const id = uuidv7();
  // Only an ordinary change waits for its record. A read, a stop or a rollback goes on without.
  const needsRecord = changes && !action.recovery;
  const lockWait = needsRecord ? Math.min(input.timeout ?? Infinity, LOCK_WAIT_MS) : 0;
  const journal = new JournalWriter(context, Math.max(lockWait, BRIEF_WAIT_MS));
  const details = new DetailsWriter(id, context);
  const refunds: Refund[] = [];
  async function refund(except?: Refund): Promise<void> {
    for (const giveBack of refunds.filter((it) => it !== except).reverse()) {
      await giveBack().catch(warning(context, "not refunded"));
    }
  }
  let approval: Spent | undefined;
  if (hosts.length > 0) {
    try {
      const { intent, spent } = await authorize(id, call, evaluation, refunds);
      approval = spent;
      if (needsRecord) {
        keepRoomForHalt(context);
        details.reserve();
        await journal.write(intent, true);
      } else if (changes) await journal.write(intent, true).catch(() => {});
      else journal.add(intent);
      key?.begin(hosts.map(({ name }) => name), id);
    } catch (cause) {
      details.close(false);
      await refund();
      unsent(cause);
    }
  }

  /** Whether anything was sent to each host that has an outcome. */
  const sent = new Map<string, boolean>();
  let isOutdated = false;
  const reconsidered = new Set<string>();
  const isUnmasked = showsSecrets(call, approval);
  // A repeat that runs on no host is not journalled, and stands for the call that did run.
  const call_id = hosts.length > 0 ? id : key?.replayed.values().next().value?.call_id;
  const owned = held.move();
  return {
    id,
    read_only: !changes,
    notes: { ...call_id && { call_id }, ...notes },
    classification: whole,
    replayed: key?.replayed ?? new Map(),
    guarded_keys: guardedKeys(call),
    newMasker: maskersFor(call, approval),
    check() {
      if (!needsRecord) return;
      journal.check();
      const halt = readHalt(context);
      if (!halt) return;
      const { code, summary } = haltObjection(halt);
      throw refusal("halted", [{ code, summary }]);
    },
    async checkFiles(session, host, signal) {
      if (!approval?.files || !call.action.preview) return;
      const files = await (await import("./approvals/description.ts")).filesOf(call);
      await files?.check(approval.files, session, host, signal);
    },
    async reconsider(name) {
      const host = hosts.filter((host) => host.name === name);
      // A key that was not pinned, as under --strict-host-keys, leaves nothing to decide by.
      if (reconsidered.has(name) || hostKeysOf(host[0], targets.pins).length === 0) {
        const summary = `${name} has the host key of a protected host`;
        throw refusal("policy_denied", [{ code: "protected_host", summary }]);
      }
      reconsidered.add(name);
      await secrets.learnOthers(targets.registry.values());
      // The other budgets have counted it already.
      const budgets = budgetsOf(call).filter(({ tags }) => !selects({ tags }, host[0]));
      const { spent } = await authorize(uuidv7(), call, evaluate(call, host, budgets), refunds);
      await appendEvent("decided-again", { id, host: name, approval: spent?.id }, context);
    },
    async escalate(session, host, more, signal) {
      const { authorizeUnsaved } = await import("./escalate.ts");
      const spent = await authorizeUnsaved(call, more, { session, host, signal }, refunds);
      await appendEvent("decided-again", { id, host: host.name, approval: spent?.id }, context);
    },
    mayRead: isUnmasked ? () => Promise.resolve(false) : readChecker(call),
    async keep({ name, stdout, stderr, ...changed }) {
      const kept = { ...!isUnmasked && mapTexts({ stdout, stderr }, secrets.name), ...changed };
      return Object.values(kept).some(Boolean) ? await details.add({ name, ...kept }) : undefined;
    },
    record(name, outcome) {
      isOutdated ||= outcome.fault?.approval_outdated === true;
      sent.set(name, sent.get(name) || outcome.started);
      const kept = storable(outcome, hide);
      journal.add({ kind: "outcome", id, ...journalled(name, kept, hide) });
      key?.record(name, { ...kept, call_id: id });
    },
    isRecorded: () => journal.isWhole(),
    async [Symbol.asyncDispose]() {
      using _key = owned;
      // A host without an outcome may have been reached.
      const isUnsent = hosts.every(({ name }) => sent.get(name) === false);
      // An approval of an outdated diff stays spent, so that a repeat asks with a new one.
      if (isOutdated && approval?.outdate) await orWarn(approval.outdate(), context);
      if (isUnsent) await refund(isOutdated ? approval?.refund : undefined);
      details.close(changes);
      // The work is done by now, and its result must reach the caller whatever the disk says.
      if (hosts.length > 0) await orWarn(journal.write({ kind: "end", id }, changes), context);
    },
  };
}

/** Only a host whose key is still open can turn out to be another, and only some actions care. */
function guardedKeys({ targets, policy, changes }: GateRequest): string[] {
  const { hosts, pins, registry, input } = targets;
  const matters = changes || policy.rules.some(({ verdict }) => verdict !== "allow");
  const isOpen = input.replace_host_key ||
    hosts.some((host) => host.host_ca || !pins.has(pinName(host)));
  if (!matters || !isOpen) return [];
  const limited = registry.values().filter(limitedBy(policy));
  return [...new Set(limited.flatMap((host) => hostKeysOf(host, pins)))];
}
