/** Enrols and removes the people who may approve. They are listed in the baseline policy. */
import type {
  OperatorAdded,
  OperatorList,
  OperatorRemoved,
  OperatorView,
} from "../../../schemas/approvals.ts";
import { OPERATOR_NAME, type OperatorEntry, POLICY_VERSION } from "../../../schemas/policy_file.ts";
import { KIB } from "../../base/bytes.ts";
import type { Context } from "../../base/context.ts";
import { Fault } from "../../base/fault.ts";
import { guardLocal } from "../../gate/guard.ts";
import { removePairing } from "../../gate/phone/pairings.ts";
import { requirePolicy } from "../../gate/policy/load.ts";
import { withOperators } from "../../policy/operator_blocks.ts";
import { removeFile, requireText, statOf, writeAtomic } from "../../store/files.ts";
import { lock } from "../../store/lock.ts";
import { localPath } from "../../store/location.ts";
import { readPolicyText, storePolicy, SYSTEM_POLICY } from "../../gate/policy/files.ts";
import { readRegistry } from "../../hosts/registry.ts";
import { requireApart } from "../../gate/approvals/login_keys.ts";
import { fingerprint, keyOnLine, parsePublicKey, type PublicKey } from "../../keys/public_key.ts";
import { operatorKeyFile } from "./sign.ts";

const MIN_PASSPHRASE = 8;

/**
 * The people who may approve.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * deepEqual((await listOperators(context)).operators.map(({ name }) => name), ["oncall"]);
 * ```
 */
export async function listOperators(context: Context = {}): Promise<OperatorList> {
  const { operators } = await requirePolicy(context);
  return { ok: true, event: "operator-list", operators: operators.map(viewOf) };
}

/**
 * Enrols the holder of the public key in the file `key`. All but the first need an approval.
 *
 * @example Usage
 * ```ts ignore
 * equal((await addOperator({ name: "oncall", key: "oncall.pub" }, context)).type, "ssh-ed25519");
 * ```
 */
export async function addOperator(
  { name, key }: { name: string; key: string },
  context: Context = {},
): Promise<OperatorAdded> {
  await openFor(name, context);
  const path = localPath(key, context);
  return await enrol({ name }, await parsePublicKey(requireText(path, 16 * KIB), path), context);
}

/** Enrols the holder of a key, with the page through which it signs if it is a passkey. */
export async function enrol(
  { name, page }: Omit<OperatorEntry, "key">,
  added: PublicKey,
  context: Context,
): Promise<OperatorAdded> {
  using _lock = await lock(storePolicy(context), context);
  const operators = await openFor(name, context);
  const holder = operators.find((it) => keyOnLine(it.key).base64 === added.base64);
  if (holder) throw duplicate(`this key is already enrolled, as ${holder.name}`);
  const entry = { name, key: `${added.type} ${added.base64}`, ...page && { page } };
  requireApart([...(await readRegistry(context)).values()], [entry], context);
  const view = viewOf(entry);
  await save([...operators, entry], "operator-add", `enrol ${name} as an operator`, view, context);
  return { ok: true, event: "operator-added", ...view };
}

/**
 * Makes a key under a passphrase, keeps it in the store, and enrols it.
 *
 * @example Usage
 * ```ts ignore
 * const operator = { name: "oncall", passphrase: "correct horse battery staple" };
 * const { key_file } = await initOperator(operator, context);
 * ok((await Deno.stat(key_file!)).isFile);
 * ```
 */
export async function initOperator(
  { name, passphrase }: { name: string; passphrase: string },
  context: Context = {},
): Promise<OperatorAdded> {
  await openFor(name, context);
  if (passphrase.length < MIN_PASSPHRASE) {
    throw new Fault(
      "invalid_argument",
      `the passphrase needs at least ${MIN_PASSPHRASE} characters`,
      { suggestion: "It is all that keeps an agent from using the key: choose a long one." },
    );
  }
  const key_file = operatorKeyFile(name, context);
  if (statOf(key_file)) {
    // An earlier call made it and waits for its approval. A key that somebody planted fails here.
    const { inspectKey } = await import("../../keys/private_key.ts");
    const { parsePrivateKey } = await import("../../ssh/unlock_key.ts");
    const text = requireText(key_file, 16 * KIB);
    if (!inspectKey(text, key_file).encrypted) {
      throw duplicate(`${key_file} exists, and has no passphrase`);
    }
    const { type, blob } = parsePrivateKey({ path: key_file, text, passphrase });
    writeAtomic(`${key_file}.pub`, `${type} ${blob.toString("base64")} ${name}\n`);
  } else {
    const pair = (await import("../../ssh/adapter/keygen.ts")).generateKey(name, passphrase);
    writeAtomic(`${key_file}.pub`, `${pair.public}\n`);
    writeAtomic(key_file, pair.private);
  }
  return { ...await addOperator({ name, key: `${key_file}.pub` }, context), key_file };
}

/**
 * Removes an operator, whose approvals and grants stop working. Needs an approval.
 *
 * @example Usage
 * ```ts ignore
 * await addOperator({ name: "oncall", key: "oncall.pub" }, context);
 * await rejects(removeOperator({ name: "oncall" }, context), { code: "approval_required" });
 * ```
 */
export async function removeOperator(
  { name }: { name: string },
  context: Context = {},
): Promise<OperatorRemoved> {
  using _lock = await lock(storePolicy(context), context);
  const operators = await editableOperators(context);
  const rest = operators.filter((it) => it.name !== name);
  if (rest.length === operators.length) {
    throw new Fault("not_found", `there is no operator ${name}`, {
      suggestion: "See `ssh-cli operator list`.",
    });
  }
  await save(
    rest,
    "operator-remove",
    `remove the operator ${name}`,
    { name, left: rest.length },
    context,
  );
  for (const suffix of ["", ".pub"]) removeFile(operatorKeyFile(name + suffix, context));
  removePairing(name, context);
  return { ok: true, event: "operator-removed", name };
}

/** The operators, if they are in a file that this account may change. */
export async function editableOperators(context: Context): Promise<OperatorEntry[]> {
  const { operators, tier } = await requirePolicy(context);
  if (tier === "cooperative") return operators;
  throw new Fault("policy_denied", `only root can change the operators, in ${SYSTEM_POLICY}`, {
    suggestion: "Ask the machine's administrator.",
  });
}

async function openFor(name: string, context: Context): Promise<OperatorEntry[]> {
  const operators = await editableOperators(context);
  requireFreeName(name, operators);
  return operators;
}

/** Throws unless a new operator can have this name. */
export function requireFreeName(name: string, operators: OperatorEntry[]): void {
  if (!OPERATOR_NAME.test(name) || name.endsWith(".pub")) {
    throw new Fault("domain_validation", `${JSON.stringify(name)} is not a usable name`, {
      suggestion: "Use up to 64 letters, digits and . @ _ -",
    });
  }
  if (operators.every((it) => it.name.toLowerCase() !== name.toLowerCase())) return;
  throw duplicate(`there is already an operator ${name}`);
}

async function save(
  operators: OperatorEntry[],
  operation: string,
  summary: string,
  details: object,
  context: Context,
): Promise<void> {
  const path = storePolicy(context);
  const text = withOperators(
    readPolicyText(path) ?? `format_version = ${POLICY_VERSION}`,
    operators,
    path,
  );
  await guardLocal({ operation, summary, details: { ...details } }, context);
  writeAtomic(path, text, { locked: true });
}

function viewOf({ name, key, page }: OperatorEntry): OperatorView {
  const parsed = keyOnLine(key);
  return { name, type: parsed.type, fingerprint: fingerprint(parsed), ...page && { page } };
}

function duplicate(message: string): Fault {
  return new Fault("conflict", message, { suggestion: "See `ssh-cli operator list`." });
}
