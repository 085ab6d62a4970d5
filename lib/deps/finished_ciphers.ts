// The order matters: ssh2 keeps the functions that `node:crypto` has while this part of it loads.
import { restore } from "./chacha_finisher.ts";
import "npm:ssh2@2.0.0/lib/protocol/crypto.js";

restore();
