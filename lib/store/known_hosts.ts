/** Pinned host keys, in the Rust tool's format: one `host:port SHA256:…` per line. */
import { MIB } from "../bytes.ts";
import type { Context } from "../context.ts";
import { Fault } from "../fault.ts";
import { lock, readText, writeAtomic } from "./files.ts";
import { inStore } from "./location.ts";

/** Fingerprints by `endpointKey`. */
export type Pins = Map<string, string>;

/** The form of a key's fingerprint. */
export const FINGERPRINT = /^SHA256:[A-Za-z0-9+/]{43}$/;

/** Reads every pin. A line that cannot be understood is a fault: skipping it would unpin a host. */
export function readPins(context: Context): Pins {
  const path = inStore(context, "known_hosts");
  const pins: Pins = new Map();
  (readText(path, 4 * MIB) ?? "").split("\n").forEach((line, index) => {
    const [endpoint, fingerprint = ""] = line.trim().split(/\s+/);
    if (endpoint === "" || endpoint.startsWith("#")) return;
    const key = endpoint.toLowerCase().replace(/^\[(.*)\]/, "$1");
    const agrees = (pins.get(key) ?? fingerprint) === fingerprint;
    if (!/:\d+$/.test(key) || !FINGERPRINT.test(fingerprint) || !agrees) {
      throw new Fault(
        "config",
        `${path}:${index + 1}: expected one "host:port SHA256:…" per host`,
        {
          suggestion: "Mend or delete that line.",
        },
      );
    }
    pins.set(key, fingerprint);
  });
  return pins;
}

/** Changes the pins under their lock. */
export async function updatePins<T>(context: Context, change: (pins: Pins) => T): Promise<T> {
  const path = inStore(context, "known_hosts");
  using _lock = await lock(path);
  const pins = readPins(context);
  const result = change(pins);
  const lines = [...pins].map(([endpoint, fingerprint]) => `${endpoint} ${fingerprint}\n`).sort();
  writeAtomic(path, `# ssh-cli known_hosts (TOFU)\n${lines.join("")}`, { locked: true });
  return result;
}
