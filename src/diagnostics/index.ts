export { CODES, type Code } from "./codes.ts";
export {
  type Diagnostic,
  DiagnosticError,
  describeLocation,
  error,
  hasErrors,
  isDiagnosticError,
  type Location,
  locate,
  locatePath,
  warning,
} from "./diagnostic.ts";
export { describeSizeLimit, MAX_DEPTH, MAX_SIZE, type ParseOptions } from "./limits.ts";
export {
  type DiagnosticData,
  diagnosticData,
  inert,
  type LocationData,
  locationData,
  type Paint,
  renderDiagnostic,
} from "./render.ts";
export { firstIndex, type Position, Source, type Span } from "./source.ts";
export { didYouMean } from "./suggest.ts";
