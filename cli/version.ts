import manifest from "../deno.json" with { type: "json" };

/** The release. */
export const VERSION: string = manifest.version;

/** The commit that an installed or compiled command was built from; the build fills it in. */
export function commit(): string {
  return (globalThis as { SSH_CLI_COMMIT?: string }).SSH_CLI_COMMIT ?? "source";
}
