export { Client, crypto as acmeCrypto } from "npm:acme-client@5.4.0";
