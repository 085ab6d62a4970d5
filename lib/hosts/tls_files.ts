/** The store's `tls/` folder, and the client identities in it. */
import { dirname, join } from "node:path";
import type { KeyPairPaths } from "../../schemas/tls.ts";
import type { Context } from "../base/context.ts";
import { Fault } from "../base/fault.ts";
import { checkName } from "../base/names.ts";
import { entriesIn, statOf, writing } from "../store/files.ts";
import { inStore } from "../store/location.ts";

/** The folder of client identities, or of ACME's files. */
export function tlsFolder(kind: "mtls" | "acme", context: Context): string {
  return inStore(context, "tls", kind);
}

/** The files of the certificate and key in a folder, whether or not they exist. */
export function pairIn(folder: string): KeyPairPaths {
  return { cert_path: join(folder, "cert.pem"), key_path: join(folder, "key.pem") };
}

/** The names of the folders in a folder, sorted. */
export function foldersIn(folder: string): string[] {
  return entriesIn(folder).map(({ name }) => name)
    .filter((name) => statOf(join(folder, name))?.isDirectory).sort();
}

/** The files of an identity, whether or not it exists. */
export function identityPaths(name: string, context: Context): KeyPairPaths {
  return pairIn(join(tlsFolder("mtls", context), checkName(name)));
}

/** The files of an identity that must exist. */
export function identityOf(name: string, context: Context): KeyPairPaths {
  const paths = identityPaths(name, context);
  if (statOf(dirname(paths.cert_path))) return paths;
  throw new Fault("file_not_found", `there is no TLS identity named ${name}`, {
    suggestion: "See `ssh-cli tls mtls list`.",
  });
}

/** Deletes an identity's folder. */
export function deleteIdentity({ cert_path }: KeyPairPaths): void {
  const folder = dirname(cert_path);
  writing(folder, undefined, () => Deno.removeSync(folder, { recursive: true }));
}

/** Whether two paths lead to one existing file, however they are spelt. */
export function isSameFile(one: string, other: string): boolean {
  if (one === other) return true;
  try {
    return Deno.realPathSync(one) === Deno.realPathSync(other);
  } catch {
    return false;
  }
}
