// The entry point `terrajson`. What it exports is promised to stay.

export {
  type Diagnostic,
  DiagnosticError,
  diagnosticData,
  type Location,
  renderDiagnostic,
} from "./diagnostics/index.ts";
export {
  type ConvertOptions,
  type ConvertPathsOptions,
  type ConvertPathsResult,
  type ConvertResult,
  type ConvertTextOptions,
  convert,
  convertFile,
  convertPaths,
  type ModuleResult,
  type ReadOptions,
} from "./workspace/index.ts";
