/** Pinned host keys, in the Rust tool's format: one `host:port SHA256:…` per line. */
import type { Host } from "../../schemas/host.ts";
import { MIB } from "../base/bytes.ts";
import type { Context } from "../base/context.ts";
import { endpointKey, pinName } from "../base/endpoint.ts";
import { Fault } from "../base/fault.ts";
import { readText, writeAtomic } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { inStore } from "../store/location.ts";
import { readRegistry } from "./registry.ts";

/** Fingerprints by `pinName`, and by `certifiedName`. */
export type Pins = Map<string, string>;

const MAX_BYTES = 16 * MIB;
const PIN = /^(\S+:\d+)\s+(SHA256:[A-Za-z0-9+/]{43})(?:\s|$)/;
const TITLE = "# ssh-cli known_hosts (TOFU)";
/** A file without this line is of version 1, where a pin held for its address by any route. */
const VERSION_2 = "# version 2: a server behind a jump host is pinned as JUMP/host:port";

interface PinFile {
  pins: Pins;
  isVersion1: boolean;
  /** The lines of comment above each pin, and under "" those after the last. */
  above: Map<string, string[]>;
  /** The text after a pin on its line. */
  beside: Map<string, string>;
}

/** Reads every pin. Of `hosts`, those behind a jump host get the pins that version 1 gave them. */
export function readPins(context: Context, hosts: Iterable<Host> = []): Pins {
  const { pins, isVersion1 } = readPinFile(context);
  if (isVersion1) migrate(pins, hosts);
  return pins;
}

/** A `host:port` that somebody wrote, in the form under which it is pinned. */
export function pinKey(endpoint: string): string {
  return (endpoint[0] === "[" ? endpoint.replace(/^\[(.*)\]/, "$1") : endpoint).toLowerCase();
}

/** Changes the pins under their lock. Comments are kept. */
export async function updatePins<T>(context: Context, change: (pins: Pins) => T): Promise<T> {
  const path = inStore(context, "known_hosts");
  using _lock = await lock(path, context);
  const { pins, isVersion1, above, beside } = readPinFile(context);
  if (isVersion1 && pins.size > 0) migrate(pins, (await readRegistry(context)).values());
  const result = change(pins);
  const lines = [...new Set([...pins.keys(), ...above.keys()])].filter(Boolean).sort()
    .flatMap((name) => [
      ...above.get(name) ?? [],
      ...pins.has(name) ? [`${name} ${pins.get(name)} ${beside.get(name) ?? ""}`.trim()] : [],
    ]);
  const text = [TITLE, VERSION_2, ...lines, ...above.get("") ?? [], ""].join("\n");
  writeAtomic(path, text, { locked: true });
  return result;
}

/**
 * Call it before hosts are saved with a route or an alias. One that keeps its address keeps its
 * pin, so that a new route is no new first use; and a new host takes no pin over from version 1.
 */
export async function carryPins(
  changes: { before?: Host; after?: Host }[],
  context: Context,
): Promise<void> {
  const renamed = changes.filter(({ before, after }) =>
    after && pinName(after) !== (before ? pinName(before) : endpointKey(after))
  );
  if (renamed.length === 0 || readPins(context).size === 0) return;
  await updatePins(context, (pins) => {
    for (const { before, after } of renamed) {
      if (!before || !after || endpointKey(before) !== endpointKey(after)) continue;
      const pin = pins.get(pinName(before));
      if (pin) pins.getOrInsert(pinName(after), pin);
    }
  });
}

function migrate(pins: Pins, hosts: Iterable<Host>): void {
  for (const host of hosts) {
    const pin = host.jump && pins.get(endpointKey(host));
    if (pin) pins.getOrInsert(pinName(host), pin);
  }
}

/** A line that cannot be understood is a fault: skipping it would unpin a host. */
function readPinFile(context: Context): PinFile {
  const path = inStore(context, "known_hosts");
  const file: PinFile = { pins: new Map(), isVersion1: true, above: new Map(), beside: new Map() };
  const comments: string[] = [];
  (readText(path, MAX_BYTES) ?? "").split(/\r\n?|\n/).forEach((raw, index) => {
    const line = raw.trim();
    if (line === VERSION_2) file.isVersion1 = false;
    if (line === "" || line === TITLE || line === VERSION_2) return;
    if (line[0] === "#") return void comments.push(line);
    const [whole, written, fingerprint] = PIN.exec(line) ?? [];
    const name = pinKey(written ?? "");
    if (!whole || file.pins.getOrInsert(name, fingerprint) !== fingerprint) {
      throw new Fault(
        "config",
        `${path}:${index + 1}: expected one "host:port SHA256:…" per host`,
        { suggestion: "Fix or delete that line." },
      );
    }
    if (comments.length > 0) file.above.getOrInsert(name, []).push(...comments.splice(0));
    if (line.length > whole.length) file.beside.set(name, line.slice(whole.length));
  });
  file.above.set("", comments);
  return file;
}
