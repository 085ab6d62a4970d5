import { dirname } from "node:path";

/** The text of a rule file. */
export function rule(frontmatter: string, body = "Be careful."): string {
  return `---\n${frontmatter}\n---\n${body}\n`;
}

/** Writes files, by their paths inside `dir`. */
export function writeRules(dir: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(`${dir}/${name}`), { recursive: true });
    Deno.writeTextFileSync(`${dir}/${name}`, text);
  }
}

/** The names of the rules that a document carries. */
export function ruleNames({ rules = [] }: { rules?: { name: string }[] }): string[] {
  return rules.map(({ name }) => name);
}
