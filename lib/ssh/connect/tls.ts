/** SSH inside TLS. A failure here is final: there is no falling back to plain SSH. */

import type { Duplex } from "node:stream";
import { connect, type TLSSocket } from "node:tls";
import { abortable } from "../../abortable.ts";
import { Fault } from "../../fault.ts";
import { printableLine } from "../../printable.ts";
import type { Hop, TlsSettings } from "../route.ts";

const HUNG_UP = ["ECONNRESET", "EPIPE", "ETIMEDOUT"];

/** Runs the TLS handshake over `socket`, checking the certificate against the SNI name. */
export async function secure(
  socket: Duplex,
  hop: Hop,
  { sni, ca, cert, key }: TlsSettings,
  signal: AbortSignal,
): Promise<Duplex> {
  try {
    const secured = new Promise<TLSSocket>((resolve, reject) => {
      const tls = connect({
        socket,
        host: sni,
        servername: sni,
        ca,
        cert,
        key,
        rejectUnauthorized: true,
      })
        .on("secureConnect", () => resolve(tls))
        .on("error", reject)
        .on("close", () => socket.destroy());
    });
    return await abortable(secured, signal);
  } catch (error) {
    signal.throwIfAborted();
    throw tlsFault(hop, error as Error);
  }
}

function tlsFault(hop: Hop, error: NodeJS.ErrnoException): Fault {
  const cause = printableLine(error.message);
  if (HUNG_UP.includes(error.code ?? "")) {
    return new Fault("tls", `the TLS handshake with ${hop.name} was cut off: ${cause}`, {
      suggestion: "Check that this port speaks TLS.",
    });
  }
  return new Fault("tls_rejected", `TLS with ${hop.name} failed: ${cause}`, {
    suggestion:
      "Check --tls-sni, --tls-ca, --tls-client-cert and --tls-client-key, and that this port speaks TLS.",
  });
}
