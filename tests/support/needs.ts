import { canGet, type Tool } from "./tools.ts";

/** A program, or `"root"` for the right to make a mount namespace. */
export type Need = Tool | "root";

type TestBody = (t: Deno.TestContext) => void | Promise<void>;

let mayUnshare: boolean | undefined;

/** Whether this process can make a mount namespace. Root in a container often cannot. */
export function canUnshare(): boolean {
  return mayUnshare ??= Deno.uid() === 0 &&
    new Deno.Command("unshare", { args: ["-m", "true"] }).outputSync().success;
}

function isMet(need: Need): boolean {
  if (need === "root") return canUnshare();
  // As root, this sshd starts only with a private `/var/empty`.
  if (need === "sshd-current" && Deno.uid() === 0 && !canUnshare()) return false;
  return canGet(need);
}

/** Declares a test that is skipped, with the reason in its name, when a need is unmet. */
export function testWith(needs: Need[], name: string, fn: TestBody): void {
  const unmet = needs.filter((need) => !isMet(need));
  if (unmet.length === 0) return Deno.test(name, fn);
  Deno.test(`${name} (needs ${unmet.join(", ")})`, { ignore: !Deno.env.get("CI") }, () => {
    throw new Error(`CI must run every test, and this one needs ${unmet.join(", ")}`);
  });
}

/** Declares a test that uses `startNamespace`. */
export function rootTest(name: string, fn: TestBody): void {
  testWith(["root"], name, fn);
}
