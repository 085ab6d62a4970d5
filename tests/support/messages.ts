/** Finds the English that people may be shown, so that a catalogue can be held to it. */
import { ROOT } from "./cli.ts";
import { NOT_FOR_PEOPLE, NOT_MESSAGES } from "./not_messages.ts";
import { filesUnder } from "./temp.ts";

/** A template, with `{}` for each hole. A `label` is only ever written with `ui.t`, or as a heading. */
export interface Template {
  path: string;
  label: boolean;
}

/** Any text with a space in it counts, so that no way of building a message is missed. */
export function sourceTemplates(): Map<string, Template> {
  const found = new Map<string, Template>();
  const files = ["cli", "lib", "schemas"].flatMap((top) => filesUnder(`${ROOT}/${top}`));
  for (const file of files.sort()) {
    const path = file.slice(ROOT.length + 1);
    if (NOT_FOR_PEOPLE.test(path)) continue;
    const visit = (node) => {
      if (!isText(node) || isText(node.parent) && isSum(node.parent) || isCommand(node)) return;
      const text = templateOf(node);
      const label = node.parent.tag?.property?.name === "t" || isHeading(text, node);
      if (node.parent.tag && !label) return;
      for (const one of label ? [text] : messagesIn(text)) {
        if (!/[a-z]{2}/i.test(one) || (!label && NOT_MESSAGES.has(one))) continue;
        if (found.get(one)?.label ?? true) found.set(one, { path, label });
      }
    };
    const create = () => ({ Literal: visit, TemplateLiteral: visit, BinaryExpression: visit });
    const plugin = { name: "messages", rules: { find: { create } } };
    Deno.lint.runPlugin(plugin, path, Deno.readTextFileSync(file));
  }
  return found;
}

function isSum(node): boolean {
  return node.type === "BinaryExpression" && node.operator === "+";
}

/** Whether a node is a literal, or literals that `+` puts together. */
function isText(node): boolean {
  if (isSum(node)) return isText(node.left) && isText(node.right);
  return node.type === "TemplateLiteral" ||
    (node.type === "Literal" && typeof node.value === "string");
}

function templateOf(node): string {
  if (isSum(node)) return templateOf(node.left) + templateOf(node.right);
  return node.quasis?.map(({ cooked }) => cooked).join("{}") ?? node.value;
}

/** A sentence itself; for a shell script, the words with which it can `fail`. */
function messagesIn(text: string): string[] {
  if (/^"[A-Z][^"]*\."$/.test(text)) return [text.slice(1, -1)];
  if (!/\n|\$[\w({]/.test(text)) return text.includes(" ") ? [text] : [];
  return [...text.matchAll(/\bfail [a-z_]+((?:[\s\\]+"[^"]*")+)/g)]
    .flatMap(([, words]) => [...words.matchAll(/"([^"]*)"/g)])
    .map(([, words]) => words.replace(/\$\w+/g, "{}"));
}

/** Whether a node is a command's name, or lies in its examples. */
function isCommand({ parent }): boolean {
  if (!parent) return false;
  const key = parent.type === "Property" && parent.key.name;
  const isName = key === "name" && parent.parent.parent.callee?.name === "defineCommand";
  return isName || key === "examples" || isCommand(parent);
}

function isHeading(text: string, node): boolean {
  const { parent } = node;
  if (!parent || !/^[A-Z][A-Z ()]+$/.test(text)) return false;
  const isTable = parent.callee?.property?.name === "table";
  return isTable ? parent.arguments[0] === node : isHeading(text, parent);
}
