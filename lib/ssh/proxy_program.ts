/**
 * A ProxyCommand. It runs outside the sandbox, without a shell, so that network code gets its two
 * pipes and no right to start a program or to choose its arguments.
 */
import { within } from "../base/abortable.ts";
import { excerpt } from "../base/excerpt.ts";
import { Fault, toFault } from "../base/fault.ts";
import { mask } from "../base/masking/records.ts";

/** While one of these is set, Deno starts no program under a grant for single programs. */
const LOADER_VARIABLES = [
  "LD_LIBRARY_PATH",
  "LD_PRELOAD",
  "DYLD_FALLBACK_LIBRARY_PATH",
  "DYLD_LIBRARY_PATH",
];

const KEPT_ERROR_CHARS = 400;
const EXIT_MS = 1000;

/** A running program whose input and output are a connection. */
export class ProxyProgram {
  readonly #child: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #output: ReadableStreamDefaultReader<Uint8Array>;
  readonly #errors: ReadableStreamDefaultReader<string>;
  readonly #errorsRead: Promise<void>;
  readonly #what: string;
  #lastErrors = "";
  #hasSpoken = false;

  constructor(host: string, [program, ...args]: string[]) {
    this.#what = `the proxy command of ${host}, ${program},`;
    const mayRunAll = Deno.permissions.querySync({ name: "run" }).state === "granted";
    const env = Object.fromEntries(mayRunAll ? [] : LOADER_VARIABLES.map((name) => [name, ""]));
    try {
      const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
      this.#child = new Deno.Command(program, { args, env, ...pipes }).spawn();
    } catch (cause) {
      throw new Fault("config", `${this.#what} cannot start: ${toFault(cause).message}`, {
        suggestion: "Check that the program is installed, and on PATH.",
      });
    }
    this.#input = this.#child.stdin.getWriter();
    this.#output = this.#child.stdout.getReader();
    this.#errors = this.#child.stderr.pipeThrough(new TextDecoderStream()).getReader();
    this.#errorsRead = this.#keepErrors();
  }

  /** The end of what it has written to standard error, which may name a URL to log in at. */
  get said(): string {
    return excerpt(mask(this.#lastErrors, []).replace(/\s+/g, " "), KEPT_ERROR_CHARS);
  }

  /** The next bytes from the server, or none at their end. Throws if the program failed at once. */
  async read(): Promise<Uint8Array | undefined> {
    const { value } = await this.#output.read();
    if (value) this.#hasSpoken = true;
    if (this.#hasSpoken) return value;
    const [status] = await within(EXIT_MS, Promise.all([this.#child.status, this.#errorsRead])) ??
      [];
    if (status?.success && !this.said) return undefined;
    const ending = status?.code ? `exited with ${status.code}` : "ended";
    throw new Fault(
      "connection_failed",
      [`${this.#what} ${ending}`, this.said].filter(Boolean).join(": "),
      { suggestion: "Run the command by hand; it may need you to log in to its service." },
    );
  }

  /** A program that has ended takes nothing, and `read` says why. */
  async write(bytes: Uint8Array): Promise<void> {
    await this.#input.write(bytes).catch(() => {});
  }

  /** Ends it as ssh does, with a hang-up, and does not wait. */
  stop(): void {
    Promise.allSettled([this.#input.close(), this.#output.cancel(), this.#errors.cancel()]);
    this.#child.unref();
    try {
      this.#child.kill("SIGHUP");
    } catch {
      // It has ended already.
    }
  }

  async #keepErrors(): Promise<void> {
    for (let chunk; (chunk = await this.#errors.read().catch(() => undefined))?.value;) {
      this.#lastErrors = (this.#lastErrors + chunk!.value).slice(-KEPT_ERROR_CHARS);
    }
  }
}
