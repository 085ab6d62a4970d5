import { setTimeout as delay } from "node:timers/promises";

/** A folder that is removed on disposal. */
export interface TempDir extends AsyncDisposable {
  path: string;
  /** The path of something inside the folder. */
  join(...names: string[]): string;
}

/** Makes a private folder, always under `/tmp`: short enough for sockets, and in every namespace. */
export async function tempDir(): Promise<TempDir> {
  const path = await Deno.makeTempDir({ dir: "/tmp", prefix: "ssh-cli-test-" });
  return {
    path,
    join: (...names) => [path, ...names].join("/"),
    [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }).catch(() => {}),
  };
}

/** Whether there is anything at a path. */
export function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

/** Calls `check` until it neither throws nor returns `false`, and gives what it returned. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 15_000): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (let pause = 2;; pause = Math.min(pause + 2, 50)) {
    try {
      const value = await check();
      if (value === false) throw new Error(`still false after ${timeoutMs} ms: ${check}`);
      return value;
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await delay(pause);
  }
}

/** Every file below a folder, in order. */
export function filesUnder(dir: string): string[] {
  return [...Deno.readDirSync(dir)]
    .flatMap((entry) =>
      entry.isDirectory ? filesUnder(`${dir}/${entry.name}`) : `${dir}/${entry.name}`
    )
    .sort();
}
