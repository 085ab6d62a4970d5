/** The documents of `tls`. */
import * as z from "../lib/deps/zod.ts";
import { type Done, done } from "./common.ts";
import { conform } from "./conform.ts";

/** What speaks TLS. */
export interface TlsProvider extends Done<"tls-provider"> {
  /** TLS is the runtime's own. */
  provider: "deno";
  /** Always true. */
  installed: true;
  /** Always null: Deno does not say which rustls it holds. */
  min_rustls: null;
  /** The runtime's version, and its TLS library. */
  stack: string;
}

/** Where certificates are kept. */
export interface TlsPaths extends Done<"tls-paths"> {
  /** The folder that holds the others. */
  tls_root: string;
  /** The folder of client identities. */
  mtls_dir: string;
  /** The folder of ACME certificates. */
  acme_dir: string;
  /** The ACME account's file. */
  acme_account: string;
}

/** The files of a certificate and its key. */
export interface KeyPairPaths {
  /** The certificate, followed by its chain. */
  cert_path: string;
  /** Its private key. */
  key_path: string;
}

/** A client certificate and its key. */
export interface Identity<Event extends string> extends Done<Event>, KeyPairPaths {
  /** The identity's name. */
  name: string;
  /** Whom the certificate names. */
  subject: string;
  /** When it expires, in RFC 3339. */
  not_after: string;
  /** The hosts that present it. */
  used_by: string[];
}

/** The client identities. */
export interface IdentityList extends Done<"tls-mtls-list"> {
  /** Their names, sorted. */
  identities: string[];
}

/** A client identity that was removed. */
export interface IdentityRemoved extends Done<"tls-mtls-remove"> {
  /** Its name. */
  name: string;
}

/** Let's Encrypt, its staging service, or another authority. */
export type AcmeDirectory = "production" | "staging" | "custom";

/** The store's ACME account. */
export interface AcmeAccount<Event extends string> extends Done<Event> {
  /** Whether there is one. */
  present: boolean;
  /** Its file. */
  path: string;
  /** The kind of authority that it is with. */
  directory: AcmeDirectory | null;
  /** That authority's directory. */
  directory_url: string | null;
}

/** An order that waits for its DNS record. */
export interface AcmeOrder {
  /** The name that the certificate is for. */
  domain: string;
  /** The kind of authority. */
  directory: AcmeDirectory;
  /** The order's address there. */
  order_url: string;
  /** The name of the TXT record to publish. */
  dns_name: string;
  /** Its value. */
  dns_value: string;
  /** When it was placed, in RFC 3339. */
  created_at: string;
}

/** An order that was just placed. */
export interface AcmeChallenge extends Done<"tls-acme-challenge">, AcmeOrder {}

/** What the store holds for a domain. */
export interface AcmeDomain {
  /** The domain. */
  domain: string;
  /** Whether it has a certificate. */
  has_cert: boolean;
  /** Whether it has a private key. */
  has_key: boolean;
  /** Whether an order waits to be completed. */
  has_pending_order: boolean;
  /** The certificate's file, with its chain. */
  cert_path: string | null;
  /** The key's file. */
  key_path: string | null;
  /** When the certificate expires, in RFC 3339. */
  not_after: string | null;
}

/** A certificate that was just issued. */
export interface AcmeComplete extends Done<"tls-acme-complete">, AcmeDomain {}

/** The store's domains. */
export interface AcmeDomains<Event extends string> extends Done<Event> {
  /** Sorted by name. */
  domains: AcmeDomain[];
}

const text = z.string();
const directory = z.enum(["production", "staging", "custom"]);

const order = {
  domain: text,
  directory,
  order_url: z.url(),
  dns_name: text,
  dns_value: text,
  created_at: text,
};

const domain = {
  domain: text,
  has_cert: z.boolean(),
  has_key: z.boolean(),
  has_pending_order: z.boolean(),
  cert_path: text.nullable(),
  key_path: text.nullable(),
  not_after: text.nullable(),
};

function identity(event: string): z.ZodType {
  return conform<Identity<string>>()(z.strictObject({
    ...done(event),
    name: text,
    cert_path: text,
    key_path: text,
    subject: text,
    not_after: text,
    used_by: z.array(text),
  }));
}

function account(event: string): z.ZodType {
  return conform<AcmeAccount<string>>()(z.strictObject({
    ...done(event),
    present: z.boolean(),
    path: text,
    directory: directory.nullable(),
    directory_url: text.nullable(),
  }));
}

function domains(event: string): z.ZodType {
  const all = z.array(z.strictObject(domain));
  return conform<AcmeDomains<string>>()(z.strictObject({ ...done(event), domains: all }));
}

export const documents: Record<string, z.ZodType> = {
  "tls-provider": conform<TlsProvider>()(z.strictObject({
    ...done("tls-provider"),
    provider: z.literal("deno"),
    installed: z.literal(true),
    min_rustls: z.null(),
    stack: text,
  })),
  "tls-paths": conform<TlsPaths>()(z.strictObject({
    ...done("tls-paths"),
    tls_root: text,
    mtls_dir: text,
    acme_dir: text,
    acme_account: text,
  })),
  "tls-mtls-list": conform<IdentityList>()(
    z.strictObject({ ...done("tls-mtls-list"), identities: z.array(text) }),
  ),
  "tls-mtls-import": identity("tls-mtls-import"),
  "tls-mtls-show": identity("tls-mtls-show"),
  "tls-mtls-remove": conform<IdentityRemoved>()(
    z.strictObject({ ...done("tls-mtls-remove"), name: text }),
  ),
  "tls-acme-account-create": account("tls-acme-account-create"),
  "tls-acme-account-show": account("tls-acme-account-show"),
  "tls-acme-challenge": conform<AcmeChallenge>()(
    z.strictObject({ ...done("tls-acme-challenge"), ...order }),
  ),
  "tls-acme-complete": conform<AcmeComplete>()(
    z.strictObject({ ...done("tls-acme-complete"), ...domain }),
  ),
  "tls-acme-status": domains("tls-acme-status"),
  "tls-acme-list": domains("tls-acme-list"),
};
