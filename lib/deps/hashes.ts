export { blake2s } from "npm:@noble/hashes@2.5.1/blake2.js";
export { sha256 } from "npm:@noble/hashes@2.5.1/sha2.js";
