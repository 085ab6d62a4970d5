/** How to start a program. */
export interface RunOptions {
  /** Sent to the program, whose input is otherwise empty. */
  stdin?: string | Uint8Array;
  /** Added to the environment of the tests. */
  env?: Record<string, string>;
  /** The folder to start in. */
  cwd?: string;
}

/** What a finished program left behind. */
export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end, whatever its exit code. */
export async function run(argv: string[], options: RunOptions = {}): Promise<RunResult> {
  const { stdin, env, cwd } = options;
  const child = new Deno.Command(argv[0], {
    args: argv.slice(1),
    env,
    cwd,
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  // A program may exit without reading its input.
  const fed = stdin === undefined
    ? undefined
    : new Response(stdin as BodyInit).body!.pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Runs a program that has to succeed, and returns what it printed. */
export async function mustRun(argv: string[], options?: RunOptions): Promise<string> {
  const { code, stdout, stderr } = await run(argv, options);
  if (code !== 0) throw new Error(`${argv.join(" ")} exited with ${code}: ${stderr || stdout}`);
  return stdout;
}

/** Starts a long-running program that ends with the tests, even when they are killed. */
export function spawnTied(argv: string[], options: Deno.CommandOptions = {}): Deno.ChildProcess {
  const args = ["--pdeathsig", "KILL", ...argv];
  return new Deno.Command("setpriv", { stdin: "null", ...options, args }).spawn();
}

/**
 * Kills a process and its descendants by id. `isOurs` recognises, from its folder under `/proc`,
 * a descendant that lost its parent.
 */
export function killTree(root: number | undefined, isOurs: (proc: string) => boolean): void {
  const doomed = new Set(root === undefined ? [] : [root]);
  const children = new Map<number, number[]>();
  for (const { name } of Deno.readDirSync("/proc")) {
    if (!/^\d+$/.test(name)) continue;
    try {
      const stat = Deno.readTextFileSync(`/proc/${name}/stat`);
      const parent = Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]);
      children.set(parent, [...children.get(parent) ?? [], Number(name)]);
      if (isOurs(`/proc/${name}`)) doomed.add(Number(name));
    } catch { /* It has ended, or belongs to another user. */ }
  }
  for (const pid of doomed) {
    for (const child of children.get(pid) ?? []) doomed.add(child);
    try {
      Deno.kill(pid, "SIGKILL");
    } catch { /* It has ended. */ }
  }
}
