/** Stands for a piece of text that cannot be known, and so may be an option or any path. */
export const ANY = "\uE000";

/** Stands for a piece of text that cannot be known but is a plain name or number. */
export const NAME = "\uE001";

/** Stands for the value of a variable whose name says that it holds a secret. */
export const SECRET = `${ANY}\uE002`;

/** Stands for the value of one of the host's own variables, which the command does not set. */
export const INHERITED = `${ANY}\uE003`;

/** The most words that one word may expand to before it counts as unknown. */
export const MAX_WORDS = 256;

/** Whether part of `text` is known only at run time. */
export function isComputed(text: string): boolean {
  return text.includes(ANY) || text.includes(NAME);
}

/** Splits a list that is written with white space between its items. */
export function items(list: string): string[] {
  return list.match(/\S+/g) ?? [];
}

/** Expands `{a,b}` and `{a..c}` as a shell does. Too many results give one unknown word. */
export function expandBraces(text: string): string[] {
  const done: string[] = [];
  const pending = [text];
  for (let steps = 0; pending.length > 0; steps++) {
    if (steps > MAX_WORDS) return [ANY];
    const word = pending.pop()!;
    const group = [...word.matchAll(/\{([^{}]*)\}/g)].find(([, body]) => /,|\.\./.test(body));
    if (!group) {
      done.push(word);
      continue;
    }
    const [before, after] = [word.slice(0, group.index), word.slice(group.index + group[0].length)];
    for (const choice of choices(group[1]).reverse()) pending.push(before + choice + after);
  }
  return done;
}

function choices(body: string): string[] {
  if (body.includes(",")) return body.split(",");
  return [/^\d+\.\.\d+(\.\.\d+)?$/.test(body) ? NAME : "?"];
}

/** The last name of a path. */
export function baseName(path: string): string {
  return path.replace(/(?<!\/)\/+$/, "").split("/").at(-1)!;
}

/** `text` with `*` for each part that is not known. */
export function asGlob(text: string): string {
  return text.replace(/[\uE000-\uE003]+/g, "*");
}

/** `text` as a reason shows it. */
export function display(text: string): string {
  return asGlob(text.slice(0, 200));
}
