export { chacha20poly1305 } from "npm:@noble/ciphers@2.5.0/chacha.js";
