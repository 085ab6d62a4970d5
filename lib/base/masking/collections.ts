/** Finds the secrets in a list, a map or a section that has a secret-like name. */
import { kindOfName } from "./names.ts";
import type { Span } from "./span.ts";
import type { Place } from "./syntaxes.ts";
import { looksChosen, looksRandom, looksStrong } from "./values.ts";
import { includesAny } from "./words.ts";

/** A list in brackets, or YAML's. */
const LIST = /^["']? ?[:=] ?(?:\[[^[\]{]*|(?:\r?\n *- \S+(?=\r?\n|$))+)/;
const ITEM = /(?<=["']|- )[\w+/=.!@#%^*-]{8,}(?=["'\r\n]|$)/g;

/** The lines under an INI section's name, or under YAML's or JSON's, as far as they are entries. */
const MAP = /^(?:\]|["']? ?[:=]>? ?[{[]?)(?=\r?\n([ \t]*))(?:\r?\n\1["'\w][^\r\n]*[^\r\n:{])+/;
const ENTRY = /^[ \t]*["']?([\w.@-]+)["']? ?[:=]>? ?["']?([^\s"',]{8,})["']?,?\r?$/dgm;
/** The names of the entries that tell of a secret, and are none. */
const DESCRIBES = /name|id$|user|login|host|file|path|type|ref|arn|mode|algo|version|region|^key$/i;

/** Where the secrets are in `place.after`, if that is a collection. */
export function valuesInCollection({ name, before, after }: Place): Span[] {
  if (!includesAny(after.slice(0, 6), ["[", "\n"])) return [];
  const list = LIST.exec(after)?.[0];
  if (list?.includes("-") || list?.includes('"') || list?.includes("'")) return itemsOf(list);
  if (!/(?:secret|password|credential|token|key)s$/i.test(name)) return [];
  const map = MAP.exec(after);
  const isNested = map && (before.endsWith("[") || map[1].length > before.search(/\S|$/));
  return isNested ? entriesOf(map[0]) : [];
}

function itemsOf(list: string): Span[] {
  return [...list.matchAll(ITEM)]
    .filter(([item]) => (looksChosen(item) && looksRandom(item)) || looksStrong(item))
    .map(({ 0: item, index }) => ({ start: index, end: index + item.length }));
}

/** An entry whose own name is secret-like is found by that. */
function entriesOf(map: string): Span[] {
  return [...map.matchAll(ENTRY)]
    .filter(([, name, value]) => !DESCRIBES.test(name) && !kindOfName(name) && looksChosen(value))
    .map(({ indices }) => ({ start: indices![2]![0], end: indices![2]![1] }));
}
