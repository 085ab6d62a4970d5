/** What can come next on a command line. Every shell's script asks this one function. */
import type { Context } from "../../lib/base/context.ts";
import { readRegistry } from "../../lib/hosts/registry.ts";
import { GROUPS, loadGroup } from "../commands/index.ts";
import { type Flag, flagsIn, signatureOf } from "../flags.ts";
import { GLOBALS } from "../globals.ts";
import { findCommand, optionsOf } from "../parse.ts";
import { tokenize } from "../tokens.ts";

/** Whole words, each with what it means; or else the shell's own files or folders. */
export type Candidates = "files" | "folders" | [word: string, about: string][];

/** The words that begin with `partial` and can follow the arguments `before` it. */
export async function candidates(
  before: string[],
  partial: string,
  context: Context,
): Promise<Candidates> {
  const found = await offered(before, partial, context);
  return typeof found === "string" ? found : found.filter(([word]) => word.startsWith(partial));
}

async function offered(before: string[], partial: string, context: Context): Promise<Candidates> {
  const { words, command, args } = await findCommand(before);
  const { flags: own = [], positionals = [] } = command ? signatureOf(command) : {};
  const flags = [...own, ...flagsIn(GLOBALS.shape)];
  const byName = optionsOf(flags);
  const tokens = tokenize([...args, partial], byName);
  const given = new Map(tokens.flatMap((it) => it.kind === "option" ? [[it.name, it.value]] : []));
  const store = { ...context, config_dir: given.get("config-dir") ?? context.config_dir };

  const last = tokens.at(-1)!;
  if (last.kind === "option" && last.value !== undefined) {
    const flag = byName.get(last.name)?.flag;
    return flag ? valuesOf(flag, partial, last.value, store) : [];
  }
  if (partial[0] === "-" && !args.includes("--")) {
    return flags.map(({ name, description }) => [`--${name}`, description]);
  }

  const at = tokens.filter(({ kind }) => kind === "positional").length - 1;
  const isFleet = ["all", "hosts", "tags"].some((name) => given.has(name));
  const open = positionals.filter(({ key }) => !(isFleet && key === "vps"));
  const positional = open.slice(0, at).find(({ repeatable }) => repeatable) ?? open[at];
  const below = at === 0 ? await commandsBelow(words) : [];
  const more = positional ? await valuesOf(positional, partial, partial, store) : [];
  return typeof more !== "string" ? [...below, ...more] : below.length > 0 ? below : more;
}

async function commandsBelow(words: string[]): Promise<[string, string][]> {
  if (words.length === 0) return Object.entries(GROUPS).map(([word, { about }]) => [word, about]);
  const next = new Map<string, string>();
  for (const { name, summary } of await loadGroup(words[0])) {
    const [word, deeper] = name.split(" ").slice(words.length);
    if (word && name.startsWith(`${words.join(" ")} `)) next.set(word, deeper ? "" : summary);
  }
  return [...next];
}

/** `value` is the end of the word `partial`, which may begin with `--flag=`. */
async function valuesOf(
  flag: Flag,
  partial: string,
  value: string,
  context: Context,
): Promise<Candidates> {
  if (flag.value === "FILE") return "files";
  if (flag.value === "DIR") return "folders";
  const listed = flag.commas ? value.split(",") : [value];
  const head = partial.slice(0, partial.length - listed.pop()!.length);
  const known = new Map(flag.choices?.map((choice) => [choice, ""]));
  if (flag.value === "HOST" || flag.value === "TAG") {
    for (const { name, username, host, tags } of (await readRegistry(context)).values()) {
      if (flag.value === "HOST") known.set(name, `${username}@${host}`);
      else for (const tag of tags) known.set(tag, "");
    }
  }
  return [...known].filter(([word]) => !listed.includes(word))
    .map(([word, about]) => [head + word, about]);
}
