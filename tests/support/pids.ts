/** Whether a process exists and is no zombie. */
export function isRunning(pid: number | string): boolean {
  if (!/^\d+$/.test(`${pid}`)) throw new Error(`not a pid: ${pid}`);
  try {
    return !/\) [ZX] [^)]*$/.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
  } catch {
    return false;
  }
}
