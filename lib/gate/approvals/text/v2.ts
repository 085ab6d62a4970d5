/**
 * The text to sign. What a person needs first comes first and has a bounded length, and nothing is
 * left out without a warning there. A signature is checked against these bytes, so a change to them
 * takes a new version. Pure.
 */
import { utf8 } from "../../../base/bytes.ts";
import { counted } from "../../../base/counted.ts";
import { blake2s } from "../../../deps/hashes.ts";
import type { FileChange, Outline } from "../outline.ts";
import type { ActionSubject, BoundHost, Filed, GrantSubject } from "../request.ts";
import { addressOf, namesOf } from "./hosts.ts";
import { clipped, line, marked, quoted } from "./layout.ts";

const MAX_ADDRESSES = 4;
const MAX_REASONS = 6;
const MAX_SENTENCE_CHARS = 200;
const MAX_INTENT_CHARS = 500;

type Section = string[];

/** The text of a request or a grant. */
export function textV2(filed: Filed, outline: Outline, ttl: string | undefined): string {
  const { subject } = filed;
  const sections = subject.kind === "grant"
    ? grantSections(subject)
    : actionSections(subject, filed.shown, outline);
  const all = [[`ssh-cli ${subject.kind} v2`], ...sections, terms(filed, outline, ttl)];
  return `${all.filter(({ length }) => length > 0).map((it) => it.join("\n")).join("\n\n")}\n`;
}

function actionSections(
  subject: ActionSubject,
  shown: Filed["shown"],
  outline: Outline,
): Section[] {
  const { steps, undo } = outline;
  const files = outline.files.filter(({ removal }) => !removal);
  const removals = outline.files.filter(({ removal }) => removal);
  const removed = Math.max(0, ...removedByHost(removals).values());
  const { operation, elevation, as = "root", class: risk } = subject;
  const reasons = [...new Set([...outline.stopped_by, ...subject.reasons])];
  const changed = files.filter(({ status }) => status !== "unchanged");
  const unchanged = files.filter(({ status }) => status === "unchanged");
  const paths = new Set(changed.map(({ path }) => path)).size;
  const length = steps.reduce((sum, { text }) => sum + (text ? quoted(text).length : 0), 0);
  return [
    intent(outline, shown),
    hosts(subject.hosts),
    [
      "Why it was stopped",
      ...reasons.slice(0, MAX_REASONS).flatMap(sentence),
      ...reasons.length > MAX_REASONS ? line(" ", "More reasons are under Details.") : [],
    ],
    [
      "What it does",
      ...sentence(`${operation}${elevation ? `, as ${as} by ${elevation}` : ""}; class ${risk}`),
      ...line(" ", counted(steps.length, "step") + (length > 20 ? ` in ${length} lines` : "")),
      ...paths > 0 ? line(" ", `${counted(paths, "file")} written`) : [],
      ...removed > 0
        ? line(
          " ",
          `${counted(removed, "file")} removed${
            subject.hosts.length > 1 ? ", at most on a host" : ""
          }`,
        )
        : [],
      ...warnings(outline),
    ],
    [
      `Can it be undone? ${undo.possible === true ? "Yes" : undo.possible ? "In part" : "No"}`,
      ...sentence(undo.reason),
    ],
    ...steps.map(({ title, text, diff }, at) => [
      `Step ${at + 1} of ${steps.length}`,
      ...line(" ", title),
      ...diff ? marked(diff) : [],
      ...diff && text !== undefined ? line(" ", "In full, it then reads:") : [],
      ...text === undefined ? [] : quoted(text),
    ]),
    ...removals.map(removalSection),
    ...changed.map((file, at) => fileSection(file, `File ${at + 1} of ${changed.length}`)),
    listed(
      "Files that stay as they are",
      unchanged.map(({ path, hosts }) => `${path} on ${namesOf(hosts)}`),
    ),
    listed("Details", [
      ...subject.hosts.length > MAX_ADDRESSES ? subject.hosts.map(addressOf) : [],
      ...reasons.slice(MAX_REASONS).map((reason) => `reason: ${reason}`),
      ...subject.programs ? [`programs: ${subject.programs.join(", ")}`] : [],
      ...(subject.paths ?? []).map((use) => `on the host: ${use}`),
      ...(subject.local_paths ?? []).map((use) => `on this machine: ${use}`),
      ...(subject.net ?? []).map((address) => `address: ${address}`),
      // A change on this machine has its details in its step.
      ...Object.entries(subject.hosts.length > 0 && subject.details || {}).filter(([, value]) =>
        value !== undefined
      )
        .map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
    ]),
  ];
}

function intent({ intent }: Outline, { agent, task }: Filed["shown"]): Section {
  const about = [agent && `agent ${agent}`, task && `task ${task}`].filter(Boolean).join(", ");
  return [
    "Intent (the caller's words, unchecked)",
    ...intent === undefined
      ? line(" ", "None was given.")
      : line("|", clipped(intent.trim().replace(/\s+/g, " "), MAX_INTENT_CHARS)),
    ...about ? sentence(`From ${about}`) : [],
  ];
}

function hosts(all: BoundHost[]): Section {
  if (all.length === 0) return ["Hosts: none", ...line(" ", "It changes this machine's settings.")];
  const namesWith = (isProtected: boolean) =>
    all.filter((host) => host.protected === isProtected).map(({ name }) => name);
  const [guarded, ordinary] = [namesWith(true), namesWith(false)];
  const lines = all.length <= MAX_ADDRESSES ? all.map(addressOf) : [
    ...guarded.length > 0 ? [`${namesOf(guarded)} (protected)`] : [],
    ...ordinary.length > 0 ? [namesOf(ordinary)] : [],
  ];
  const share = guarded.length > 0 ? `, ${guarded.length} protected` : "";
  return listed(`Hosts: ${all.length}${share}`, lines);
}

function warnings({ files, gaps }: Outline): Section {
  const where = (has: (file: FileChange) => unknown) =>
    new Set(files.filter((file) => !file.removal && has(file)).map(({ path }) => path)).size;
  const counts = {
    "No diff could be had for": where(({ status }) => status === "unknown"),
    "Not all is shown of": where(({ omitted, unshown }) => omitted || unshown),
    "This will fail for": where(({ status }) => status === "fails"),
  };
  const ofFiles = Object.entries(counts).filter(([, count]) => count > 0)
    .map(([words, count]) => `${words} ${counted(count, "file")}.`);
  const unlisted = files.some((it) => it.removal && (it.status === "unknown" || it.omitted))
    ? ["It removes files that are not listed."]
    : [];
  return [...gaps, ...unlisted, ...ofFiles].flatMap((warning) => line("!", warning));
}

function removedByHost(removals: FileChange[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { hosts, lines, omitted = 0 } of removals) {
    for (const host of hosts) counts.set(host, (counts.get(host) ?? 0) + lines.length + omitted);
  }
  return counts;
}

function removalSection({ path, hosts, status, lines, omitted = 0, reason }: FileChange): Section {
  return [
    `Removed: ${status === "unknown" ? "not known" : counted(lines.length + omitted, "file")}`,
    ...line(" ", `from ${path}`),
    ...line(" ", `on ${namesOf(hosts)}`),
    ...reason ? line("!", clipped(reason, MAX_SENTENCE_CHARS)) : [],
    ...lines.flatMap((name) => line("-", name.slice(1))),
    ...omitted ? line("!", `NOT SHOWN: ${counted(omitted, "more file")}.`) : [],
  ];
}

function fileSection(file: FileChange, heading: string): Section {
  const { path, hosts, status, lines, omitted, unshown, reason } = file;
  const count = (mark: string) => `${mark}${lines.filter((it) => it[0] === mark).length}`;
  const state = status === "unknown" ? "no diff" : status === "fails" ? "will fail" : status;
  const counts = lines.length > 0 && !omitted ? `, ${count("+")} ${count("-")}` : "";
  const notes = [
    reason && clipped(reason, MAX_SENTENCE_CHARS),
    status === "unknown" && "This is what is written, whatever the file holds by then.",
    unshown && `The content is not shown: ${unshown}.`,
  ];
  return [
    `${heading}: ${state}${counts}`,
    ...line(" ", path),
    ...line(" ", `on ${namesOf(hosts)}`),
    ...notes.flatMap((note) => note ? line("!", note) : []),
    ...marked(lines),
    ...omitted ? line("!", `NOT SHOWN: ${counted(omitted, "more line")}.`) : [],
  ];
}

function grantSections(grant: GrantSubject): Section[] {
  const { class: risk, count, paths = [], commands = [], plan_hash } = grant;
  const limits = [
    ...paths.length > 0 ? [`changes in the ${counted(paths.length, "path")} below`] : [],
    ...commands.length > 0 ? [`the ${counted(commands.length, "command")} below`] : [],
  ];
  return [
    listed("What it allows, without asking again", [
      `${counted(count, "action")}, up to the class ${risk}`,
      ...plan_hash === undefined ? [] : [`Only the rollout with the plan ${plan_hash}`],
      ...grant.paths || grant.commands ? [`Only ${[...limits, "any read"].join(", or ")}`] : [],
    ]),
    hosts(grant.hosts),
    paths.length > 0 ? ["Changes in these paths", ...paths.flatMap((it) => line("|", it))] : [],
    commands.length > 0 ? ["These commands", ...commands.flatMap((it) => line("|", it))] : [],
    listed("Details", grant.hosts.length > MAX_ADDRESSES ? grant.hosts.map(addressOf) : []),
  ];
}

/** A terminal shows the end of a long text, so the warnings are here once more. */
function terms(filed: Filed, outline: Outline, ttl: string | undefined): Section {
  const { id, nonce, store, expires_at, subject } = filed;
  const lasts = ttl === undefined ? "until" : `for ${ttl} from signing, and not past`;
  return [
    "What you sign",
    ...warnings(outline),
    ...[
      `${subject.kind === "grant" ? "This grant" : "This action, once"}, ${lasts} ${expires_at}.`,
      ...subject.kind === "approval" && subject.operation === "change-apply"
        ? ["Its resume and its rollback too, for a week after that."]
        : [],
      ...outline.files.some(({ before }) => before)
        ? ["A file that has changed since its diff was made is not written."]
        : [],
      `request: ${id}`,
      `store: ${store}`,
      `nonce: ${nonce}`,
      // It binds what is not spelt out: the policy, and the hashes of input and of files.
      `digest: ${blake2s(utf8(JSON.stringify([subject, outline]))).toHex()}`,
    ].flatMap((text) => line(" ", text)),
  ];
}

function sentence(text: string): string[] {
  return line(" ", clipped(text, MAX_SENTENCE_CHARS));
}

function listed(heading: string, items: string[]): Section {
  return items.length > 0 ? [heading, ...items.flatMap((item) => line(" ", item))] : [];
}
