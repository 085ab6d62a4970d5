import { equal } from "node:assert/strict";
import { markHotFunctions, precompileMarked } from "../../cli/tasks/precompile.ts";

Deno.test("a hot module's functions are put in parentheses, and can be used before they stand", () => {
  const module = (path, name) =>
    `// ${path}\nvar ${name}Value = ${name}(2);\nfunction ${name}(n) {\n  return n * 2;\n}\n`;
  const chunk = module("lib/base/masking/find.ts", "hot") + module("lib/ops/cold.ts", "cold");
  const built = precompileMarked(markHotFunctions(chunk));
  equal(built.split("(function (").length, 2);
  equal(new Function(`${built}return hotValue + coldValue;`)(), 8);
});

Deno.test("an async function stays one", async () => {
  const chunk = "// lib/hosts/sources/drift.ts\nasync function f(n) {\n  return await n;\n}\n";
  const built = precompileMarked(markHotFunctions(chunk));
  equal(built.split("(async function (").length, 2);
  equal(await new Function(`${built}return f(3);`)(), 3);
});
