/** The release. A test holds it to `deno.json`, which a packed tarball lacks. */
export const VERSION = "1.0.0";

/** The commit that an installed or compiled command was built from; the build fills it in. */
export function commit(): string {
  return (globalThis as { SSH_CLI_COMMIT?: string }).SSH_CLI_COMMIT ?? "source";
}
