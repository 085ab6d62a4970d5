/** Shows what a change would do, and changes nothing. */
import type { ChangeFile } from "../../../schemas/change_file.ts";
import type { ChangePlan, PlannedStep, UploadDiff } from "../../../schemas/changes.ts";
import type { Action } from "../../../schemas/plan.ts";
import type { Context } from "../../base/context.ts";
import { countMasks } from "../../base/masking/masker.ts";
import { shellOn } from "../../gate/shell.ts";
import { planOf } from "../../gate/dry_run.ts";
import { mask } from "../../base/masking/records.ts";
import { knownSecrets } from "../../gate/sealed.ts";
import { perform, Run } from "../../gate/run.ts";
import { Targets } from "../../hosts/targets.ts";
import { checkContract, written } from "./contract.ts";
import { accountOf, type FileStep, fileSteps, timeboxOf } from "./declared.ts";
import { readChange } from "./file.ts";
import { actionOf, type ChangeInput, localRead, prepare, type Prepared } from "./prepare.ts";
import { planWaves } from "./waves.ts";
import { previewOf, type StepPreview } from "./writes/preview.ts";
import { planWrites } from "./writes/writes.ts";

/**
 * Checks a change's contract, asks the policy, and compares what it writes with what the hosts have.
 *
 * @example Usage
 * ```ts ignore
 * const { verdict, waves } = await changePlan({ file: "change.yaml" }, context);
 * deepEqual([verdict, waves], ["allow", [["web1"], ["web2"]]]);
 * ```
 */
export async function changePlan(input: ChangeInput, context: Context = {}): Promise<ChangePlan> {
  const { file, ...options } = input;
  const change = await readChange(file, context, input.as);
  const prepared = await prepare(change, options, context);
  const { head, targets } = prepared;
  const findings = checkContract(change);
  const plan = await decide(actionOf("apply", prepared), targets);
  // A dry run asks about the change, and not about the reads that its diffs would take.
  context.inspect?.(plan);
  const uploads = await compare(prepared);
  const redacted = countMasks(uploads.map(({ diff }) => diff).join("\n"));
  const secrets = await knownSecrets(context, options);
  const hide = (text: string) => mask(text, secrets);
  return {
    ok: !findings.some(({ blocking }) => blocking),
    event: "change-plan",
    authorization: "none",
    intent: hide(change.intent),
    plan_hash: head.plan_hash,
    findings,
    verdict: plan.verdict,
    class: plan.class,
    reasons: plan.reasons,
    lockout: head.confirm_ms !== undefined,
    waves: planWaves(targets.hosts.map(({ name }) => name), change.wave),
    steps: stepsOf(change, hide),
    verify: change.verify && hide(change.verify),
    rollback: (change.rollback ?? []).map(hide),
    uploads,
    ...redacted > 0 && { redacted },
    rules: plan.rules,
    rules_omitted: plan.rules_omitted,
    bounded: plan.bounded,
  };
}

function stepsOf(change: ChangeFile, hide: (text: string) => string): PlannedStep[] {
  const paths = new Map(fileSteps(change).map(({ number, path }) => [number, path]));
  return change.steps.map((step, at) => ({
    step: at + 1,
    kind: Object.keys(step)[0] as PlannedStep["kind"],
    ..."exec" in step ? { command: hide(step.exec) } : { path: paths.get(at + 1) },
  }));
}

/** The verdict on an action as such, whether or not this call asks to see secrets. */
function decide(action: Action, { input, context }: Targets): ReturnType<typeof planOf> {
  return planOf(
    async (context) =>
      Run.start(action, await Targets.resolve({ ...input, reveal: false }, context)),
    context,
  );
}

/** What each upload, edit, link and sync would do. It takes one round trip, and only reads. */
async function compare(
  { head: { change }, targets: chosen, sources }: Prepared,
): Promise<UploadDiff[]> {
  const targets = await Targets.resolve({ ...chosen.input, fail_fast: false }, chosen.context);
  const reading = (steps: FileStep[]): Action => ({
    operation: "change-plan",
    // Of a folder and a symlink, only names are shown.
    effects: steps.flatMap((step) => [
      ..."upload" in step ? localRead(step) : [],
      { kind: "path", ...written(step.path), access: "read" },
    ]),
    ...accountOf(change),
  });
  const steps = fileSteps(change);
  const shown: FileStep[] = [];
  for (const step of steps) {
    const { verdict, class: risk } = await decide(reading([step]), targets);
    // An edit's diff would show what a withheld step before it wrote.
    const follows = "edit" in step &&
      steps.some((it) => it.number < step.number && it.path === step.path && !shown.includes(it));
    if (chosen.input.reveal || (verdict === "allow" && risk === "read" && !follows)) {
      shown.push(step);
    }
  }
  const wanted = ({ number }: FileStep) => shown.some((step) => step.number === number);
  const performed = shown.length === 0
    ? undefined
    : await perform<StepPreview[]>(reading(shown), targets, {
      async run(session, host, signal) {
        const { masker } = session;
        const place = { shell: shellOn(session, host, targets, signal), host, masker };
        const options = { wanted, timeout_ms: timeboxOf(change) };
        const previews: StepPreview[] = [];
        for (const write of await planWrites(place, { change, sources }, options)) {
          previews.push(await previewOf(write, masker));
        }
        return { value: previews };
      },
      masks_itself: true,
      brief: () => undefined,
    });

  return steps.flatMap((each): UploadDiff[] => {
    const { number: step, path } = each;
    if (!performed || !wanted(each)) {
      return [{ step, path, hosts: targets.hosts.map(({ name }) => name), status: "withheld" }];
    }
    const alike = new Map<string, UploadDiff>();
    for (const { host, value, fault } of performed.results) {
      const preview: StepPreview = value?.[shown.indexOf(each)] ??
        { step, path, status: "unknown", error: fault?.message };
      alike.getOrInsert(JSON.stringify(preview), { ...preview, hosts: [] }).hosts.push(host.name);
    }
    return [...alike.values()];
  });
}
