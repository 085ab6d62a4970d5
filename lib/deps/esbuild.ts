export { transform } from "npm:esbuild@0.28.2";
