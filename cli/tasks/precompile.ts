/**
 * Has V8 cache the compiled code of functions that nearly every call runs. It does so only for a
 * function in parentheses, and compiles any other one anew in each process.
 */

/** The modules whose functions are worth it. Cached code is read at every start, used or not. */
const HOT =
  /^\/\/ .*lib\/(?:base\/masking\/|gate\/mask|hosts\/sources\/(?:drift|comparison|records))/;

const MODULE_START = /^(?=\/\/ \S+\.[jt]s$)/m;
const DECLARED = /^((?:async )?function) ([\w$]+)(\([^]*?\n\})\n/gm;
const MARKED = /^(var [\w$]+ = )((?:async )?function) __hot\d*(\([^]*?\n\});$/gm;

/** Marks those functions in a chunk, while the bundler's comments still name their modules. */
export function markHotFunctions(chunk: string): string {
  return chunk.split(MODULE_START).map((module) => {
    if (!HOT.test(module)) return module;
    // As variables they must come first, where declarations would be hoisted to.
    const marked = module.matchAll(DECLARED).map(([, keyword, name, rest]) =>
      `var ${name} = ${keyword} __hot${rest};\n`
    );
    return [...marked, module.replace(DECLARED, "")].join("");
  }).join("");
}

/** Puts them in parentheses, after the last pass of the bundler, which would drop those. */
export function precompileMarked(chunk: string): string {
  return chunk.replace(MARKED, "$1($2 $3);");
}
