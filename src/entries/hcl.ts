// The entry point `terrajson/hcl`. It runs in a browser. What it exports is promised to stay.

export {
  type Diagnostic,
  type Location,
  type ParseOptions,
  type Position,
  renderDiagnostic,
  type Source,
  type Span,
} from "../core/diagnostics/index.ts";
export {
  type Attribute,
  type Block,
  type Body,
  children,
  type Expression,
  type ExpressionResult,
  type HclFile,
  type HclResult,
  type Label,
  type ObjectEntry,
  parseExpression,
  parseHcl,
  parseTemplate,
  type TemplatePart,
} from "../core/hcl/index.ts";
