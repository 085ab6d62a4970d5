/** Reads ssh_config files, with all that they include, into one list of blocks. */
import { basename, dirname, isAbsolute, join } from "node:path";
import { nameFits, WILDCARD } from "../../../base/glob/name.ts";
import { toFault } from "../../../base/fault.ts";
import { isVisibleFolder } from "../../../store/location.ts";
import { badLine } from "../findings.ts";
import type { SourceReader } from "../source.ts";
import { type Directive, parseLine } from "./lines.ts";
import { isLiteral, matchesList } from "./patterns.ts";
import { expandTokens, HOST_TOKEN } from "./tokens.ts";

const MAX_INCLUDE_DEPTH = 16;
const MAX_FILES = 20_000;

/** The folder of the settings that hold for every user, if this process may read it. */
export function systemFolder({ options }: SourceReader): string | undefined {
  const { systemFolder = "/etc/ssh" } = options;
  return isVisibleFolder(systemFolder) ? systemFolder : undefined;
}

/** Lines that apply together: when the parent does, and the `Host` or `Match` line holds. */
export interface Block {
  parent?: Block;
  condition?: Directive;
  directives: Directive[];
  /** An `Include` whose files depend on the host, and so are read when it is known. */
  include?: Directive;
}

/** A whole configuration. */
export class SshConfig {
  /** The names on `Host` lines that are not patterns. */
  aliases = new Set<string>();
  /** Whether a `Match final` asks for a second pass. */
  hasFinal = false;
  readonly #blocks: Block[] = [];
  /** Indexes of the blocks that name their hosts outright, so that a lookup skips the rest. */
  readonly #named = new Map<string, number[]>();
  readonly #general: number[] = [];
  #files = 0;

  private constructor(readonly reader: SourceReader, readonly depth: number) {}

  /** Like ssh, it reads the system's file only after the user's default one. */
  static read(path: string, reader: SourceReader): SshConfig {
    const config = new SshConfig(reader, 0);
    config.#read(path, false, undefined, 0);
    const system = path === reader.path("~/.ssh/config") && systemFolder(reader);
    if (system) config.#read(join(system, "ssh_config"), true, undefined, 0);
    return config;
  }

  /** What an `Include` brings in once its tokens have been filled in. */
  included(directive: Directive): SshConfig {
    const config = new SshConfig(this.reader, this.depth + 1);
    config.#include(directive, undefined, this.depth);
    return config;
  }

  /** The blocks that could apply to a name, in order. */
  blocksFor(name: string): Block[] {
    return [...this.#named.get(name) ?? [], ...this.#general].sort((a, b) => a - b)
      .map((index) => this.#blocks[index]);
  }

  /** A wildcard on one of the user's `Host` lines that picks out this name. A bare `*` does not. */
  patternFor(name: string): string | undefined {
    if (!isLiteral(name)) return undefined;
    return this.blocksFor(name).flatMap(({ condition: line }) =>
      line?.keyword === "host" && !line.isSystem && matchesList(line.values, name)
        ? line.values
        : []
    ).find((pattern) => /[^*]/.test(pattern) && matchesList([pattern], name));
  }

  #read(path: string, isSystem: boolean, parent: Block | undefined, depth: number): void {
    let owner = this.#add({ parent, directives: [] });
    let current = owner;
    const text = path && this.reader.stat(path) ? this.reader.text(path) : "";
    text.split(/\r\n?|\n/).forEach((line, index) => {
      const directive = parseLine(line, `${path}:${index + 1}`);
      if (!directive) return;
      directive.isSystem = isSystem;
      const { keyword, values } = directive;
      if (keyword === "host" || keyword === "match") {
        if (keyword === "match") this.hasFinal ||= values.some((word) => /^final$/i.test(word));
        else if (!isSystem) values.filter(isLiteral).forEach((name) => this.aliases.add(name));
        current = owner = this.#add({ parent, condition: directive, directives: [] });
      } else if (keyword === "include") {
        if (values.some((pattern) => HOST_TOKEN.test(pattern))) {
          this.#add({ parent: owner, directives: [], include: directive });
        } else this.#include(this.#withoutTokens(directive), owner, depth);
        current = this.#add({ parent: owner, directives: [] });
      } else current.directives.push(directive);
    });
  }

  #withoutTokens(directive: Directive): Directive {
    try {
      return { ...directive, values: directive.values.map((it) => expandTokens(it, this.reader)) };
    } catch (cause) {
      throw badLine(directive.where, toFault(cause).message);
    }
  }

  #include(
    { values, where, isSystem = false }: Directive,
    parent: Block | undefined,
    depth: number,
  ) {
    const { reader } = this;
    const base = isSystem ? systemFolder(reader)! : reader.path("~/.ssh");
    for (const pattern of values) {
      const path = isAbsolute(pattern) || pattern[0] === "~" ? pattern : join(base, pattern);
      const files = expandGlob(reader.path(path), reader).filter((it) => reader.stat(it)?.isFile);
      if (files.length === 0 && !isSystem && this.depth === 0) {
        reader.findings.note(`${where}: Include ${pattern} matches no file`);
      }
      for (const file of files) {
        if (depth === MAX_INCLUDE_DEPTH || ++this.#files > MAX_FILES) {
          throw badLine(where, "the files include each other");
        }
        this.#read(file, isSystem, parent, depth + 1);
      }
    }
  }

  #add(block: Block): Block {
    const index = this.#blocks.push(block) - 1;
    const names = block.include ? undefined : namesOf(block);
    if (!names) this.#general.push(index);
    for (const name of new Set(names)) this.#named.getOrInsert(name, []).push(index);
    return block;
  }
}

/** The only names to which a block can apply, if it is that simple. */
function namesOf({ condition, parent }: Block): string[] | undefined {
  const isPlain = condition?.keyword === "host" && condition.values.every(isLiteral);
  return isPlain ? condition.values : parent && namesOf(parent);
}

function expandGlob(path: string, reader: SourceReader): string[] {
  if (!WILDCARD.test(path)) return [path];
  const glob = basename(path);
  const isWanted = (name: string) => (name[0] !== "." || glob[0] === ".") && nameFits(name, glob);
  return expandGlob(dirname(path), reader)
    .flatMap((dir) => reader.list(dir).filter(isWanted).map((name) => join(dir, name)));
}
