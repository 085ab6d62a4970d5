/** Reads the key and certificate files that hosts name. */
import { MIB } from "../base/bytes.ts";
import { Fault } from "../base/fault.ts";
import { isOpenToOthers, requireText } from "./files.ts";

/** Reads a certificate, or any other PEM file that is not secret. */
export function readPem(path: string): string {
  return requireText(path, MIB);
}

/** Reads a private key, which must be private. */
export function readPrivateKey(path: string): string {
  const text = readPem(path);
  // A public key given by mistake gets a better message from whoever parses it.
  if (isOpenToOthers(path) && text.includes("PRIVATE KEY")) {
    throw new Fault("invalid_argument", `the key ${path} can be read by other users`, {
      suggestion: `Run: chmod 600 ${path}`,
    });
  }
  return text;
}
