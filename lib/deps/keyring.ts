export { Entry } from "npm:@napi-rs/keyring@2.1.3";
