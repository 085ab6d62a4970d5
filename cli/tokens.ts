/**
 * Splits a command line into options and positionals, as `parseArgs` of `node:util` does when it is
 * not strict. Loading that module would cost a short call a twentieth of its time.
 */

/** An option as it was typed. `index` is its argument's place. */
export interface OptionToken {
  kind: "option";
  index: number;
  /** The long name, or the letter of a short option that has none. */
  name: string;
  rawName: string;
  value?: string;
  /** Whether the value was in the same argument. */
  inlineValue?: boolean;
}

/** An option, a word that is none, or the `--` after which none is. */
export type Token =
  | OptionToken
  | { kind: "positional"; index: number; value: string }
  | { kind: "option-terminator"; index: number };

/** What must be known of an option to find where it ends. Any other is taken for a switch. */
export interface Syntax {
  takes_value: boolean;
  short?: string;
}

/** The tokens of `args`, given the known options by their long names. */
export function tokenize(args: string[], options: Map<string, Syntax>): Token[] {
  const tokens: Token[] = [];
  const takesValue = (name: string) => options.get(name)?.takes_value;
  const nameOf = (letter: string) =>
    options.keys().find((name) => options.get(name)!.short === letter) ?? letter;
  let index = 0;
  function addOption(name: string, rawName: string, inline?: string): void {
    const token: OptionToken = { kind: "option", index, name, rawName };
    const value = inline ?? (takesValue(name) ? args[++index] : undefined);
    tokens.push(
      value === undefined ? token : { ...token, value, inlineValue: token.index === index },
    );
  }

  for (let hasEnded = false; index < args.length; index++) {
    const arg = args[index];
    if (hasEnded || !/^-./s.test(arg)) tokens.push({ kind: "positional", index, value: arg });
    else if (arg === "--") {
      tokens.push({ kind: "option-terminator", index });
      hasEnded = true;
    } else if (arg.startsWith("--")) {
      const [, name, inline] = arg.match(/^--(.[^=]*)(?:=(.*))?$/s)!;
      addOption(name, `--${name}`, inline);
    } else {
      const letters = [...arg.slice(1)];
      for (let letter; (letter = letters.shift());) {
        const name = nameOf(letter);
        addOption(name, `-${letter}`, takesValue(name) && letters.splice(0).join("") || undefined);
      }
    }
  }
  return tokens;
}
