export { parse, stringify } from "npm:yaml@2.9.1";
