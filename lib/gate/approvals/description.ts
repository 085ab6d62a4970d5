/** Describes an action on servers to a person, from its effects and its operation's preview. */
import type { Effect } from "../../../schemas/plan.ts";
import { counted } from "../../base/counted.ts";
import { changesNothing } from "../../classify/classification.ts";
import { classifyEffects } from "../../policy/parts.ts";
import { commandsIn } from "../describe.ts";
import type { Preview, PreviewStep, Undo } from "../preview.ts";
import type { GateRequest } from "../request.ts";
import type { PlannedFiles } from "./files.ts";
import { type Description, MAX_SCRIPT_CHARS } from "./outline.ts";
import { redactCommand } from "./redact.ts";

type Loaded = Omit<Preview, "writes"> & { files?: PlannedFiles };

const previews = new WeakMap<GateRequest, Promise<Loaded>>();

/** The steps, whether they can be undone, and what is left out. It holds no secret. */
export async function descriptionOf(call: GateRequest): Promise<Description> {
  const { effects } = call.action;
  const preview = await previewOf(call);
  const redact = redactorOf(call);
  const scripts = await scriptsOf(call);
  const steps = preview.steps ?? effects.flatMap((effect) => stepsOf(effect, scripts));
  const hasData = effects.some((it) =>
    it.kind === "command" && it.stdin !== undefined && it.stdin !== "" &&
    !scripts.includes(it.stdin!)
  );
  const gaps = [
    ...preview.gaps ?? [],
    scripts.some(({ length }) => length > MAX_SCRIPT_CHARS) &&
    "Input that is run as code is too long: its end is NOT SHOWN.",
    hasData && "A command takes input that is not shown.",
    preview.files?.omitted && `NOT SHOWN: ${counted(preview.files.omitted, "more file")}.`,
  ];
  const undo = undoOf(call, preview.undo);
  return {
    steps: steps.map(({ title, text, diff }) => {
      const isCut = scripts.includes(text!) && !commandsIn(effects).includes(text!);
      return {
        title: redact(title),
        text: text && redact(text).slice(0, isCut ? MAX_SCRIPT_CHARS : undefined),
        diff,
      };
    }),
    undo: { ...undo, reason: call.secrets.hideInQuote(undo.reason) },
    gaps: gaps.filter((gap) => typeof gap === "string"),
  };
}

/** The files that an action writes, if it says which. */
export async function filesOf(call: GateRequest): Promise<PlannedFiles | undefined> {
  return (await previewOf(call)).files;
}

/** Masks a text of the action for a person who must still see all that it does. */
export function redactorOf({ secrets, whole }: GateRequest): (text: string) => string {
  const opaque = whole.findings.some((finding) => finding.class === "opaque");
  return (text) => redactCommand(secrets.name(text), opaque);
}

/** Input that is, or may be, run as code. Plain data may be a secret, and is bound by hash only. */
export async function scriptsOf({ effects, homes, parts, policy }: GateRequest): Promise<string[]> {
  const scripts = [];
  for (const [index, effect] of effects.entries()) {
    if (effect.kind !== "command" || !effect.stdin) continue;
    // With no input at all, a program such as `tee` would count as emptying its file.
    const [unfed] = await classifyEffects([{ ...effect, stdin: "\n" }], policy, homes);
    const isData = !["unknown", "opaque"].includes(unfed.class) &&
      JSON.stringify(unfed) === JSON.stringify(parts[index]);
    if (!isData) scripts.push(effect.stdin);
  }
  return scripts;
}

function previewOf(call: GateRequest): Promise<Loaded> {
  return previews.getOrInsertComputed(call, async () => {
    const { writes = [], ...preview } = await call.action.preview?.(call.whole) ?? {};
    if (writes.length === 0) return preview;
    return { ...preview, files: new (await import("./files.ts")).PlannedFiles(call, writes) };
  });
}

function stepsOf(effect: Effect, scripts: string[]): PreviewStep[] {
  if (effect.kind === "fixed") return [{ title: `It ${effect.summary}` }];
  if (effect.kind === "command") {
    const { command: text, stdin } = effect;
    return typeof stdin === "string" && scripts.includes(stdin)
      ? [{ title: "Run, with the input below", text }, { title: "Its input", text: stdin }]
      : [{ title: "Run", text }];
  }
  const { access, path, recursive, kind } = effect;
  const verb = access.charAt(0).toUpperCase() + access.slice(1);
  const where = kind === "local" ? ", on this machine" : "";
  return [{ title: `${verb} ${path}${recursive ? " and all in it" : ""}${where}` }];
}

function undoOf({ whole }: GateRequest, said: Undo | undefined): Undo {
  return changesNothing(whole)
    ? { possible: true, reason: "It changes nothing." }
    : said ?? { possible: false, reason: "No backup is kept." };
}
