/** This process's environment, as far as its Deno permissions reach. */

/** Whether this process may read a variable of its environment. */
export function maySee(variable: string): boolean {
  return /^\w+$/.test(variable) &&
    Deno.permissions.querySync({ name: "env", variable }).state === "granted";
}

/** A variable of this process's environment, if it is set and may be read. */
export function visibleVariable(variable: string): string | undefined {
  return maySee(variable) && Deno.env.get(variable) || undefined;
}
