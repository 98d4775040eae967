// The entry point `terrajson/resolve`. What it exports is promised to stay.

export type { Diagnostic } from "./diagnostics/index.ts";
export {
  type EvaluateResult,
  evaluate,
  type ResolveOptions,
  type ResolveResult,
  resolve,
} from "./resolve-files/index.ts";
