/** The secrets that must not be kept or shown with a call's texts. */
import { type Host, SECRET_FIELDS, type SecretField } from "../../schemas/host.ts";
import { KIB } from "../base/bytes.ts";
import { mask, replaceSecrets } from "../base/masking/records.ts";
import { findInCommand } from "../base/masking/commands.ts";
import { holdsSecret, type Vault } from "../hosts/secrets/vault.ts";

/** A host, or the input of a call. */
type Holder = Partial<Pick<Host, "name" | "username" | SecretField>>;

const MAX_TEXT_CHARS = 4096;
const MAX_COMMAND_CHARS = 128 * KIB;

/** A shorter secret of another host is too often a plain word, and masking would give it away. */
const MIN_FOREIGN_CHARS = 8;

/** A shorter value would be found in the words of a reason too. */
const MIN_QUOTED_CHARS = 4;
const MAX_QUOTED = 256;

/** The known secrets of one call, each with its name. */
export class Secrets {
  readonly #names = new Map<string, string>();
  readonly #logins = new Set<string | undefined>();
  readonly #opened = new Set<Holder>();

  #inCommands?: string[];

  /** `commands` are those of the call. */
  constructor(private readonly vault: Vault, private readonly commands: string[] = []) {}

  /** Learns the secrets that the call itself uses. One that cannot be opened fails the login. */
  async learn(holders: Iterable<Holder>, shortest = 1): Promise<void> {
    for (const holder of holders) {
      if (this.#opened.has(holder) || !holdsSecret(holder)) continue;
      this.#opened.add(holder);
      this.#logins.add(holder.username);
      for (const field of SECRET_FIELDS.filter((field) => holder[field])) {
        const name = `${field} of ${holder.name ?? "this call"}`;
        const secret = await this.vault.open(holder[field]!, name).catch(() => "");
        if (secret.length >= shortest) this.#names.getOrInsert(secret, name);
      }
    }
  }

  /** Learns the secrets of the first `most` hosts that have any. */
  learnOthers(hosts: Iterable<Host>, most = Infinity): Promise<void> {
    return this.learn(Iterator.from(hosts).filter(holdsSecret).take(most), MIN_FOREIGN_CHARS);
  }

  /** Those that can be told from ordinary output. Masking a word would wreck it, and give it away. */
  distinctive(): string[] {
    return [...this.#names.keys()].filter((secret) =>
      !this.#logins.has(secret) &&
      (secret.length >= MIN_FOREIGN_CHARS || /^(?=.*\p{L})(?=.*\P{L}).{6,}/u.test(secret))
    );
  }

  /** Masks them and the usual password arguments, and cuts the text to a length that can be kept. */
  readonly hide = (text: string): string => this.#masked(text, MAX_TEXT_CHARS);

  /** The same for a command, which is kept up to the length of the longest argument on Linux. */
  readonly hideInCommand = (text: string): string => this.#masked(text, MAX_COMMAND_CHARS);

  /** The same for a text that quotes a command's words apart from what gives them away. */
  readonly hideInQuote = (text: string): string => {
    this.#inCommands ??= this.commands
      .flatMap((it) => findInCommand(it, []).map(({ start, end }) => it.slice(start, end)))
      .filter((secret) => secret.length >= MIN_QUOTED_CHARS).slice(0, MAX_QUOTED);
    return this.hide(replaceSecrets(text, this.#inCommands, () => "***"));
  };

  /** Puts each one's name in its place and changes nothing else, for a text that a person signs. */
  readonly name = (text: string): string =>
    replaceSecrets(text, [...this.#names.keys()], (it) => `[secret: ${this.#names.get(it)}]`);

  #masked(text: string, length: number): string {
    // Cut twice: first to bound the search, and then where no secret can be cut in two.
    const masked = mask(text.slice(0, length + 64 * KIB), [...this.#names.keys()]);
    return masked.length > length ? `${masked.slice(0, length)}…` : masked;
  }
}
