/** Standard input: piped data and secrets, and questions for a person at a terminal. */
import { abortable } from "../lib/base/abortable.ts";
import { concat, exactText, KIB } from "../lib/base/bytes.ts";
import { Fault } from "../lib/base/fault.ts";
import type { Ui } from "./render/ui.ts";

const MAX_SECRET_BYTES = 64 * KIB;

/** Standard input, which `--no-input` closes off and only one reader may drain. */
export class Input {
  #drained = false;
  #kept?: Uint8Array;

  constructor(
    private readonly allowed: boolean,
    private readonly ui: Ui,
    private readonly signal: AbortSignal,
  ) {}

  /** Whether a person is there to answer. */
  get interactive(): boolean {
    return this.allowed && Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
  }

  /** All of standard input, which may be at most `limit` bytes. */
  async bytes(limit: number): Promise<Uint8Array> {
    if (!this.allowed) throw noInput();
    if (this.#drained) throw new Fault("invalid_argument", "standard input can be read only once");
    this.#drained = true;
    if (this.#kept) return this.#kept;
    const chunks: Uint8Array[] = [];
    const buffer = new Uint8Array(64 * KIB);
    for (let total = 0; total <= limit; total += chunks.at(-1)!.length) {
      const count = await this.#read(buffer);
      if (count === null) return this.#kept = concat(chunks);
      chunks.push(buffer.slice(0, count));
    }
    throw new Fault(
      "invalid_argument",
      `standard input is larger than the limit of ${limit} bytes`,
      { suggestion: "Send large data with `ssh-cli scp upload`." },
    );
  }

  /** Lets a command that is run again read the same input again. */
  rewind(): void {
    this.#drained = false;
  }

  /** All of standard input as text, without a BOM. */
  async text(limit: number): Promise<string> {
    const text = exactText(await this.bytes(limit));
    if (text !== undefined) return text.replace(/^\uFEFF/, "");
    throw new Fault("invalid_argument", "standard input is not UTF-8 text");
  }

  /** A secret: asked for without echo at a terminal, else all of the pipe less its line ending. */
  async secret(prompt: string): Promise<string> {
    if (this.interactive) return await this.ask(prompt, { hidden: true });
    return (await this.text(MAX_SECRET_BYTES)).replace(/(?<![\r\n])[\r\n]+$/, "");
  }

  /** One line from the person at the terminal. */
  async ask(prompt: string, { hidden = false } = {}): Promise<string> {
    if (!this.interactive) throw noInput();
    if (hidden) Deno.stdin.setRaw(true, { cbreak: true });
    try {
      await this.ui.note(`${prompt} `);
      let line = "";
      const decoder = new TextDecoder();
      const byte = new Uint8Array(1);
      while (await this.#read(byte) !== null && ![0x04, 0x0a, 0x0d].includes(byte[0])) {
        const erases = byte[0] === 0x7f || byte[0] === 0x08;
        line = erases ? line.replace(/.$/u, "") : line + decoder.decode(byte, { stream: true });
      }
      return line;
    } finally {
      if (hidden) {
        Deno.stdin.setRaw(false);
        await this.ui.note("\n");
      }
    }
  }

  /** A yes or a no from that person, in English or Portuguese. An empty line gives `usual`. */
  async confirm(question: string, usual = false): Promise<boolean> {
    const choices = this.ui.translate(usual ? "[Y/n]" : "[y/N]");
    const answer = (await this.ask(`${question} ${choices}`)).trim();
    return answer ? /^[ys]/i.test(answer) : usual;
  }

  #read(buffer: Uint8Array): Promise<number | null> {
    return abortable(Deno.stdin.read(buffer), this.signal);
  }
}

function noInput(): Fault {
  return new Fault("invalid_argument", "this needs input, and none may or can be read", {
    suggestion: "Leave out --no-input, or run it in a terminal.",
  });
}
