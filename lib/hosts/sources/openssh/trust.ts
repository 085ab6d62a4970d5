/** Carries over what OpenSSH knows of the imported servers' keys. */
import { cancelPoint } from "../../../base/abortable.ts";
import { MIB } from "../../../base/bytes.ts";
import { readBytes } from "../../../store/files.ts";
import type { Findings } from "../findings.ts";
import { type KnownHostsEntry, matchEntries, parseKnownHosts } from "./known_hosts.ts";

const MAX_BYTES = 64 * MIB;

/** Where ssh would look for a host's key. */
export interface KeyLookup {
  /** The name under which the host is imported. */
  name: string;
  /** Its names in the files. The second, without the port, counts if the first has no key. */
  known_as: string[];
  files: string[];
}

/** Fills `findings.keys`, and each host's authorities. A host that ssh would not trust on first use is made strict. */
export async function findKeys(
  lookups: KeyLookup[],
  findings: Findings,
  signal?: AbortSignal,
): Promise<void> {
  const askers = new Map<string, KeyLookup[]>();
  for (const lookup of lookups) {
    for (const file of lookup.files) askers.getOrInsert(file, []).push(lookup);
  }
  const found = new Map<KeyLookup, KnownHostsEntry[][]>();
  const checkCancel = cancelPoint(signal);
  for (const [file, some] of askers) {
    // A comment in another encoding is no reason to lose the keys.
    const text = new TextDecoder().decode(readBytes(file, MAX_BYTES));
    const { entries, unreadable } = parseKnownHosts(text);
    if (unreadable.length > 0) findings.note(`${file}:${unreadable[0]} is not a host key`);
    const byName = new Map<string, KeyLookup[]>();
    for (const lookup of some) {
      for (const name of lookup.known_as) byName.getOrInsert(name, []).push(lookup);
    }
    for (const [entry, names] of matchEntries(entries, [...byName.keys()])) {
      for (const name of names) {
        for (const lookup of byName.get(name)!) {
          found.getOrInsert(lookup, [[], []])[lookup.known_as.indexOf(name)].push(entry);
        }
      }
      // Many hashed lines take long.
      await checkCancel();
    }
  }
  for (const [{ name }, [exact, portless]] of found) {
    const isKnown = exact.some(({ marker }) => marker !== "revoked");
    judge(name, isKnown ? exact : [...exact, ...portless], findings);
  }
}

function judge(name: string, entries: KnownHostsEntry[], findings: Findings): void {
  const revocations = entries.filter(({ marker }) => marker === "revoked");
  const revoked = revocations.map(({ fingerprint }) => fingerprint);
  // Of two keys of one type, the later line is the newer.
  const trusted = entries.filter(({ marker, rank }) => !marker && rank >= 0).reverse()
    .sort((a, b) => a.rank - b.rank).map(({ fingerprint }) => fingerprint)
    .filter((fingerprint) => !revoked.includes(fingerprint));
  findings.keys.set(name, { trusted, revoked });
  const host = findings.hosts.get(name);
  if (!host) return;
  const authorities = entries.filter(({ marker }) => marker === "cert-authority");
  if (authorities.length > 0) host.host_ca = [...new Set(authorities.map((it) => it.fingerprint))];
  if (revoked.length > 0) host.revoked_keys = [...new Set(revoked)];
  if (trusted.length > 0 || host.host_ca) return;
  host.strict_host_keys = true;
  findings.note(
    revocations.length > 0
      ? "known_hosts revokes a key and trusts none; pin one with `vps edit --host-key`"
      : "known_hosts has only a DSA key; pin a key with `vps edit --host-key`",
    name,
  );
}
