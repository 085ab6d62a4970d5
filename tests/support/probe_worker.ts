// Runs inside a sandbox, tries what it is told to, and reports how each try ended.
import { readFileSync } from "node:fs";

const TRIES = {
  connect: async (port) => (await Deno.connect({ hostname: "127.0.0.1", port })).close(),
  listen: (port) => Deno.listen({ hostname: "127.0.0.1", port }).close(),
  read: (path) => Deno.readFile(path),
  readByNode: (path) => readFileSync(path),
  import: (path) => import(`file://${path}`, { with: { type: "json" } }),
  write: (path) => Deno.writeTextFile(path, ""),
  env: (name) => Deno.env.get(name),
  run: (program) => new Deno.Command(program).output(),
};

self.onmessage = async ({ data: [kind, target] }) => {
  try {
    await TRIES[kind](target);
    self.postMessage("done");
  } catch (error) {
    self.postMessage(error.message);
  }
};
