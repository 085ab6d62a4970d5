export { forEachChild, parse } from "npm:unbash@6.0.6";
export type * from "npm:unbash@6.0.6";
