export { functionNames, functionsOf } from "./call.ts";
export type { Host } from "./define.ts";
export { cleanPath } from "./files.ts";
