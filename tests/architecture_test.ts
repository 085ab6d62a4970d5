import { deepEqual } from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { ROOT } from "./support/cli.ts";
import { exists, filesUnder } from "./support/temp.ts";

const sources = ["cli", "lib", "schemas", "rules"].flatMap((folder) =>
  filesUnder(`${ROOT}/${folder}`)
)
  .map((file) => {
    const path = file.slice(ROOT.length + 1);
    const code = Deno.readTextFileSync(file).replace(/\/\*\*[^]*?\*\//g, "");
    const imports = [
      ...code.matchAll(/(?:from|import\(?) ?"((?:\.|npm:|jsr:|node:|https?:)[^"]+)"/g),
    ]
      .map(([, target]) => target.startsWith(".") ? join(dirname(path), target) : target);
    return { path, code, imports };
  });

/** Asserts that only files whose path matches `allowed` pass `test`. */
function assertOnly(allowed, test) {
  deepEqual(
    sources.filter((file) => test(file) && !allowed.test(file.path)).map(({ path }) => path),
    [],
  );
}

const importing = (pattern) => ({ imports }) => imports.some((target) => pattern.test(target));
const using = (pattern) => ({ code }) => pattern.test(code);

Deno.test("imports go from cli to lib to schemas and rules", () => {
  assertOnly(/^cli\//, importing(/^cli\//));
  assertOnly(/^(cli|lib)\//, importing(/^lib\/(?!deps\/zod)/));
  assertOnly(/^$/, importing(/^tests\//));
});

/** The folders of `lib`. Each imports only from those before it. */
const LAYERS = "deps base keys store classify rules policy remote ssh hosts gate ops"
  .split(" ");

Deno.test("a folder of lib imports only from the folders before it", () => {
  deepEqual([...Deno.readDirSync(`${ROOT}/lib`)].map(({ name }) => name).sort(), LAYERS.toSorted());
  const layerOf = (path) => path.startsWith("lib/") ? LAYERS.indexOf(path.split("/")[1]) : -1;
  const upwards = sources.filter(({ path }) => path.startsWith("lib/")).flatMap((file) =>
    file.imports.filter((target) => layerOf(target) > layerOf(file.path))
      .map((target) => `${file.path} -> ${target}`)
  );
  deepEqual(upwards, []);
});

Deno.test("packages are named only in lib/deps, at exact versions", () => {
  assertOnly(/^lib\/deps\//, importing(/^npm:/));
  assertOnly(/^$/, importing(/^(jsr:|https?:|npm:(?!.+@\d+\.\d+\.\d+(\/|$)))/));
});

Deno.test("network code and pure code touch no file, and only network code has sockets", () => {
  const files =
    /Deno\.(open|read(Text)?File|write(Text)?File|readDir|l?stat|mkdir|remove|rename|realPath)/;
  const withFiles = /^(lib\/(store|hosts|gate|ops)|cli\/tasks)\//;
  assertOnly(withFiles, using(files));
  assertOnly(withFiles, importing(/^node:fs/));
  assertOnly(
    /^(lib\/(ssh|ops\/tls\/acme)|cli\/tasks)\/|^lib\/(gate\/notify\/http|ops\/phone\/(page\/|script))/,
    using(/Deno\.(connect|listen|serve)|\bfetch\(/),
  );
  assertOnly(
    /^cli\/tasks\/|^lib\/ssh\/proxy_program\.ts/,
    using(/Deno\.Command|node:child_process/),
  );
});

Deno.test("only the adapter sees ssh2, and lib/deps patches nothing", () => {
  assertOnly(/^lib\/ssh\/adapter\//, importing(/^lib\/deps\/ssh2(?!_server)/));
  assertOnly(/^cli\/tasks\/demo/, importing(/^lib\/deps\/ssh2_server/));
  assertOnly(
    /^lib\/ssh\/adapter\//,
    importing(/^lib\/ssh\/adapter\/(?!(connection|window|keys|keygen)\.ts)/),
  );
  assertOnly(/^lib\/ssh\/adapter\//, using(/\b_(protocol|chanMgr|client|sock)\b/));
  assertOnly(/^(?!lib\/deps\/)/, importing(/^node:/));
});

Deno.test("raw strings are ASCII, as the build escapes every other character", () => {
  assertOnly(/^$/, using(/String\.raw\s*`[^`]*[^\0-\x7f]/));
});

Deno.test("the only way to a server is through the gate", () => {
  assertOnly(/^lib\/gate\/run\.ts$/, using(/Runner\.(sandboxed|inProcess)/));
  assertOnly(
    /^lib\/ssh\/(runner|worker|service)\.ts$/,
    using(/createService\(|new Dialer\(/),
  );
});

Deno.test("no folder of lib/ops depends on one that depends on it", () => {
  const featureOf = (path) => /^lib\/ops\/(\w+)\//.exec(path)?.[1];
  let edges = sources.flatMap(({ path, imports }) =>
    imports.map((target) => [featureOf(path), featureOf(target)])
  ).filter(([from, to]) => from && to && from !== to);
  // Taking away every import of a folder that imports no other leaves only cycles.
  let before = Infinity;
  while (edges.length < before) {
    before = edges.length;
    const importers = new Set(edges.map(([from]) => from));
    edges = edges.filter(([, to]) => importers.has(to));
  }
  deepEqual([...new Set(edges.map((edge) => edge.join(" -> ")))], []);
});

Deno.test("the folders of tests mirror those of lib", () => {
  const folders = filesUnder(`${ROOT}/tests`).map((file) =>
    relative(`${ROOT}/tests`, dirname(file))
  )
    .filter((folder) => !/^(cli|support|fixtures|soak|bench)\b/.test(folder));
  deepEqual([...new Set(folders)].filter((folder) => !exists(`${ROOT}/lib/${folder}`)), []);
});

Deno.test("every path that the architecture page names exists", () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/architecture.md`);
  const paths = page.match(/(?<=`)(cli|lib|schemas|rules|tests)\/[^`]+(?=`)/g);
  deepEqual(paths.filter((path) => !exists(`${ROOT}/${path}`)), []);
});
