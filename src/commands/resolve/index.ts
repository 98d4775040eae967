export type { ResolveOptions } from "./open-tree.ts";
export { type EvaluateResult, evaluate, type ResolveResult, resolve } from "./resolve-directory.ts";
