/** Certificates by DNS-01, in two runs: `issue` gives a TXT record, and `complete` proves it. */
import type {
  AcmeChallenge,
  AcmeComplete,
  AcmeDomain,
  AcmeDomains,
} from "../../../../schemas/tls.ts";
import type { Context } from "../../../base/context.ts";
import { Fault } from "../../../base/fault.ts";
import { tryOrWarn } from "../../../base/warn.ts";
import { accountPath, domainPaths, readOrder, storedDomains, writeOrder } from "./records.ts";
import { readPem } from "../../../store/credentials.ts";
import { removeFile, statOf, writeAtomic } from "../../../store/files.ts";
import { lock } from "../../../store/lock.ts";
import { expiryOf, keyOf, parseCertificate, pemOf } from "../../../keys/pem.ts";
import { credentialsOf, kindOf, newTlsKey } from "./account.ts";
import { type AcmeLimit, ask } from "./authority.ts";

/** A domain to get a certificate for. */
export interface AcmeDomainInput extends AcmeLimit {
  /** A DNS name, or a wildcard such as `*.example.org`. */
  domain: string;
}

/**
 * Places an order, and gives the TXT record to publish. `staging` insists on such an account.
 *
 * @example Usage
 * ```ts ignore
 * await createAcmeAccount({ ...authority, contact: ["mailto:ops@example.org"] }, context);
 * const { dns_name } = await issueCertificate({ domain: "ssh.example.org" }, context);
 * equal(dns_name, "_acme-challenge.ssh.example.org");
 * ```
 */
export async function issueCertificate(
  input: AcmeDomainInput & { staging?: boolean },
  context: Context = {},
): Promise<AcmeChallenge> {
  const domain = checkDomain(input.domain);
  using _lock = await lock(accountPath(context), context);
  const credentials = credentialsOf(context);
  const directory = kindOf(credentials.directory);
  if (input.staging && directory !== "staging") {
    throw new Fault(
      "invalid_argument",
      `the account is with ${credentials.directory}, not staging`,
      { suggestion: "Create a staging account, in a store of its own or with --force." },
    );
  }
  const placed = await ask({ credentials, step: "order", input: domain }, input, context);
  const order = {
    domain,
    directory,
    order_url: placed.order_url,
    dns_name: `_acme-challenge.${domain.replace(/^\*\./, "")}`,
    dns_value: placed.dns_value,
    created_at: new Date().toISOString(),
  };
  writeOrder(order, context);
  return { ok: true, event: "tls-acme-challenge", ...order };
}

/**
 * Has the authority check the TXT record, and stores the certificate. May be run again.
 *
 * @example Usage
 * ```ts ignore
 * await createAcmeAccount({ ...authority, contact: ["mailto:ops@example.org"] }, context);
 * await publishTxtRecord(await issueCertificate({ domain: "ssh.example.org" }, context));
 * ok((await completeCertificate({ domain: "ssh.example.org" }, context)).has_cert);
 * ```
 */
export async function completeCertificate(
  input: AcmeDomainInput,
  context: Context = {},
): Promise<AcmeComplete> {
  const domain = checkDomain(input.domain);
  using _lock = await lock(accountPath(context), context);
  const credentials = credentialsOf(context);
  const order = readOrder(domain, context);
  if (!order) {
    throw new Fault("file_not_found", `there is no pending order for ${domain}`, {
      suggestion: "Run `ssh-cli tls acme issue` first.",
    });
  }
  // The key is stored first and kept through renewals, so no crash parts it from its certificate.
  const paths = domainPaths(domain, context);
  if (!statOf(paths.key_path)) writeAtomic(paths.key_path, pemOf(newTlsKey()), { locked: true });
  const key = readPem(paths.key_path);
  const proof = { order_url: order.order_url, domain, key };
  const chain = await ask({ credentials, step: "complete", input: proof }, input, context);
  keyOf(parseCertificate(chain, "the authority's answer"), key, paths.key_path);
  writeAtomic(paths.cert_path, chain, { locked: true });
  removeFile(paths.order);
  return { ok: true, event: "tls-acme-complete", ...describe(domain, context) };
}

/**
 * Says what the store holds for one domain, or for each.
 *
 * @example Usage
 * ```ts ignore
 * await createAcmeAccount({ ...authority, contact: ["mailto:ops@example.org"] }, context);
 * await issueCertificate({ domain: "ssh.example.org" }, context);
 * ok(certificateStatus({ domain: "ssh.example.org" }, context).domains[0].has_pending_order);
 * ```
 */
export function certificateStatus(
  input: { domain?: string } = {},
  context: Context = {},
): AcmeDomains<"tls-acme-status"> {
  const names = input.domain === undefined ? storedDomains(context) : [checkDomain(input.domain)];
  const domains = names.map((domain) => describe(domain, context));
  return { ok: true, event: "tls-acme-status", domains };
}

function describe(domain: string, context: Context): AcmeDomain {
  const { cert_path, key_path, order } = domainPaths(domain, context);
  const [has_cert, has_key, has_pending_order] = [cert_path, key_path, order]
    .map((path) => statOf(path) !== undefined);
  return {
    domain,
    has_cert,
    has_key,
    has_pending_order,
    cert_path: has_cert ? cert_path : null,
    key_path: has_key ? key_path : null,
    not_after: has_cert ? expiryIn(cert_path, context) : null,
  };
}

/** One damaged certificate must not hide the other domains. */
function expiryIn(path: string, context: Context): string | null {
  return tryOrWarn(() => expiryOf(parseCertificate(readPem(path), path)), context) ?? null;
}

function checkDomain(given: string): string {
  const domain = given.trim().toLowerCase().replace(/\.$/, "");
  if (domain.length <= 253 && /^(\*\.)?([a-z0-9-]{1,63}\.)+[a-z0-9-]{1,63}$/.test(domain)) {
    return domain;
  }
  throw new Fault("invalid_argument", `${JSON.stringify(given)} is not a domain name`, {
    suggestion: "Give a name such as ssh.example.org, with any non-ASCII label in its xn-- form.",
  });
}
