export { callFault, functionNames, functionsOf } from "./call.ts";
export type { EngineName, Host } from "./define.ts";
export { cleanPath } from "./files.ts";
