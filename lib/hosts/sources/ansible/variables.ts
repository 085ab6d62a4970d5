/** The values of a host's variables, with their templates filled in and their vaults opened. */
import { dirname } from "node:path";
import { Fault } from "../../../base/fault.ts";
import { maySee } from "../../../store/environment.ts";
import { looksSecret, VARIABLE_NAME } from "../../variables.ts";
import { cannotCarry } from "../findings.ts";
import type { SourceReader } from "../source.ts";
import { type Described, FromVault, type Inventory, Vaulted, Verbatim } from "./inventory.ts";
import { Missing, render, type Scope, textOf } from "./template.ts";
import type { OpenVault } from "./vault.ts";

/** Far above real use, and low enough that variables which refer to each other fail at once. */
const MAX_LOOKUPS = 256;

/** What a value is for. A `plain` one is shown and stored in the clear, so it may draw on no secret. */
type Use = "connection" | "secret" | "plain";

/** Gives the variables of an inventory's hosts. */
export class HostVariables {
  readonly #described = new Map<string, Described>();
  #lookups = 0;

  constructor(
    readonly inventory: Inventory,
    readonly reader: SourceReader,
    readonly openVault: OpenVault,
    readonly playbookDir: string,
  ) {}

  /** A host's groups, and its variables as they were written. */
  describe(host: string): Described {
    const { inventory } = this;
    return this.#described.getOrInsertComputed(host, () => inventory.describe(host));
  }

  /** The text of a variable. Throws, naming it, when only Ansible could tell. */
  text(host: string, name: string, use: Use): string {
    this.#lookups = 0;
    try {
      const text = textOf(this.#scope(host, use).variable(name));
      if (text.includes("\uFFFD")) throw cannotCarry("is not UTF-8 text");
      return text;
    } catch (cause) {
      throw cause instanceof Fault ? cannotCarry(`${name} ${cause.message}`) : cause;
    }
  }

  /** The variables that are neither Ansible's own, nor secret, nor lists or mappings. */
  plain(host: string): Record<string, string> {
    const names = Object.keys(this.describe(host).variables).sort()
      .filter((name) => VARIABLE_NAME.test(name) && !/^ansible_/i.test(name));
    return Object.fromEntries(names.flatMap((name) => {
      try {
        return [[name, this.text(host, name, "plain")]];
      } catch (cause) {
        if (!(cause instanceof Fault)) throw cause;
        this.reader.findings.note(`the variable ${cause.message}, so it is not stored`, host);
        return [];
      }
    }));
  }

  #scope(host: string, use: Use): Scope {
    const { variables, unread, file } = this.describe(host);
    const builtIn: Record<string, unknown> = {
      inventory_hostname: host,
      inventory_hostname_short: /^[\d.]+$/.test(host) ? host : host.split(".")[0],
      inventory_dir: dirname(file),
      playbook_dir: this.playbookDir,
      groups: (name: string) => this.inventory.hostsOf(name) ?? undefinedVariable(name),
      hostvars: (other: string) => {
        if (!this.inventory.hosts.has(other)) return undefinedVariable(other);
        this.reader.share(other);
        return this.#scope(other, use).variable;
      },
    };
    const scope: Scope = {
      variable: (name) => {
        if (++this.#lookups > MAX_LOOKUPS) throw cannotCarry("refers to itself");
        if (Object.hasOwn(builtIn, name)) return builtIn[name];
        if (!Object.hasOwn(variables, name)) {
          if (unread.length > 0) throw cannotCarry(`needs ${name}, which may be in ${unread[0]}`);
          return undefinedVariable(name);
        }
        const value = scope.item(variables[name]);
        if (use === "plain" && looksSecret(name, String(value))) throw cannotCarry("may be secret");
        return value;
      },
      environment: (name) => {
        if (use === "plain") throw cannotCarry("may be secret");
        const value = this.reader.variable(name, { secret: use === "secret" });
        if (value !== undefined) return value;
        if (maySee(name)) return new Missing(`needs $${name}: set it, and import again`, true);
        throw cannotCarry(`needs $${name}, which only the installed command may read`);
      },
      item: (value) => {
        if (value instanceof Verbatim) return value.text;
        if (value instanceof Vaulted || value instanceof FromVault) {
          if (use === "plain") throw cannotCarry("is in a vault");
          return value instanceof FromVault ? scope.item(value.value) : this.#open(value);
        }
        return typeof value === "string" ? render(value, scope) : value ?? "";
      },
    };
    return scope;
  }

  #open({ text }: Vaulted): string {
    const opened = this.openVault(text);
    if (opened !== undefined) return opened;
    throw cannotCarry("is in a vault; name its password in ANSIBLE_VAULT_PASSWORD_FILE");
  }
}

function undefinedVariable(name: string): Missing {
  return new Missing(`needs ${name}, which is not defined`);
}
