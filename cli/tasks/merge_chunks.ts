/**
 * Joins the chunks that are always loaded together. The bundler makes one for each set of entries
 * that share code, and Deno takes as long to load a module as to run a small one.
 */

/** A bundle's files by name, in the bundler's own layout, where each import starts a line. */
export type Chunks = Map<string, string>;

/** Chunks that become one file, which exports each one's names and its namespace. */
export interface Group {
  file: string;
  members: string[];
}

const STATIC_IMPORT = /^import (?:\{([^}]*)\} from )?"\.\/([\w-]+\.js)";$/gm;
const DYNAMIC_IMPORT = /\bimport\("\.\/([\w-]+\.js)"\)/g;

/**
 * Makes one group for each list of source files, of the chunks that they need and that no earlier
 * group has. The entry is in none, as a group must be able to load while the entry waits for it.
 */
export function groupChunks(chunks: Chunks, entry: string, stages: string[][]): Group[] {
  const importsOf = (name: string) =>
    [...chunks.get(name)!.matchAll(STATIC_IMPORT)].map((m) => m[2]);
  const sourcesOf = (name: string) =>
    [...chunks.get(name)!.matchAll(/^\/\/ (\S+)\.[cm]?[jt]s$/gm)].map((match) => match[1]);
  const names = [...chunks.keys()];
  const taken = new Set<string>();
  return stages.map((sources, index) => {
    const members: string[] = [];
    const take = (name: string) => {
      if (taken.has(name)) return;
      taken.add(name);
      importsOf(name).forEach(take);
      if (name !== entry) members.push(name);
    };
    take(entry);
    const isWanted = (path: string) => sources.some((source) => path.endsWith(`/${source}`));
    names.filter((name) => sourcesOf(name).some(isWanted)).forEach(take);
    // The target of an `import()` may have no code, and only pass on another chunk's names.
    const isFacade = (name: string) => !name.startsWith("chunk-") && sourcesOf(name).length === 0;
    names.filter((name) => isFacade(name) && importsOf(name).every((one) => taken.has(one)))
      .forEach(take);
    return { file: entry.replace(/\.js$/, `-${index}.group.js`), members };
  });
}

/** The module to bundle into a group's file. */
export function groupEntry(chunks: Chunks, { members }: Group): string {
  return members.map((name) => {
    const list = chunks.get(name)!.match(/^export \{([^}]*)\};$/m)?.[1];
    const exports = bindings(list).map(([, it]) => `${it} as ${alias(name, it)}`);
    return `export { ${exports.join(", ")} } from "./${name}";\n` +
      (name.startsWith("chunk-") ? "" : `export * as ${alias(name)} from "./${name}";\n`);
  }).join("");
}

/** Points a chunk's imports at the groups, but for the static ones inside its own group. */
export function importFromGroups(name: string, text: string, groups: Group[]): string {
  const groupOf = (chunk: string) => groups.find(({ members }) => members.includes(chunk));
  return text.replace(STATIC_IMPORT, (whole, list: string | undefined, chunk: string) => {
    const group = groupOf(chunk);
    if (!group || group === groupOf(name)) return whole;
    const imports = bindings(list).map(([it, local]) => `${alias(chunk, it)} as ${local}`);
    return `import ${list ? `{ ${imports.join(", ")} } from ` : ""}"./${group.file}";`;
  }).replace(DYNAMIC_IMPORT, (whole, chunk: string) => {
    const group = groupOf(chunk);
    return group ? `import("./${group.file}").then((group) => group.${alias(chunk)})` : whole;
  });
}

/** Reads `a, b as c` as pairs of the name before and the name after. */
function bindings(list = ""): string[][] {
  return [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, from, to]) => [from, to ?? from]);
}

function alias(chunk: string, name = ""): string {
  return `${chunk.replace(/\W/g, "_")}_${name}`;
}
