/** In a Kubernetes Secret, a value under `data` is a secret, even if its name does not say so. */
import type { Span } from "./span.ts";
import { isStandIn } from "./values.ts";

const BASE64 = /^(?=.*[A-Z])(?:[A-Za-z\d+/=]{4}){2,}$/;
/** What is often kept beside a secret, and is none. */
const SETTING = /(?:host|port|database|db|db.?name|region|bucket|mode)$/i;

/** The values of the Secrets in YAML or JSON manifests. */
export function findInManifests(text: string): Span[] {
  if (!text.includes("apiVersion") || !/apiVersion"?: *"?v1\b/.test(text)) return [];
  const spans: Span[] = [];
  let offset = 0;
  for (const manifest of text.split(/(?=^---|^[ -]*"?apiVersion\b)/m)) {
    offset += manifest.length;
    // `kubectl` prints the kind after the data, so it may not have come yet.
    const kind = /\bkind"?: *"?(\w+)/.exec(manifest)?.[1];
    if (kind !== undefined && kind !== "Secret") continue;
    const blocks = /^( *)"?(?:data|stringData)"?: *\{?\r?\n(?:\1 .*\r?\n?)+/gm;
    for (const block of manifest.matchAll(blocks)) {
      for (const entry of block[0].matchAll(/^ +"?([\w.-]+)"?: +["']?([^\r\n"']+)/dgm)) {
        const [start, end] = entry.indices![2]!.map((at) =>
          offset - manifest.length + block.index + at
        );
        const [, name, value] = entry;
        if (SETTING.test(name) && !BASE64.test(value)) continue;
        if (kind ? !isStandIn(value) : BASE64.test(value)) spans.push({ start, end });
      }
    }
  }
  return spans;
}
