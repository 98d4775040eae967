// The entry point `terrajson`. What it exports is promised to stay.

export type { ConvertResult } from "./convert/index.ts";
export {
  type Diagnostic,
  DiagnosticError,
  diagnosticData,
  type Location,
  renderDiagnostic,
} from "./diagnostics/index.ts";
export {
  type CheckOptions,
  type CheckResult,
  type ConvertOptions,
  type ConvertPathsOptions,
  type ConvertPathsResult,
  type ConvertTextOptions,
  check,
  convert,
  convertFile,
  convertPaths,
  type Input,
  type ModuleResult,
  type ReadOptions,
  type VerifyOptions,
  type VerifyResult,
  verify,
} from "./workspace/index.ts";
