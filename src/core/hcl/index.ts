export type {
  Attribute,
  Block,
  Body,
  Call,
  Code,
  Embedded,
  Expression,
  HclFile,
  Iteration,
  Label,
  ObjectEntry,
  ObjectExpression,
  TemplatePart,
} from "./ast.ts";
export { isIdentifier } from "./chars.ts";
export { type Evaluated, evaluate, evaluateWithin } from "./evaluate.ts";
export { anyItem } from "./evaluate-access.ts";
export { Abort, type Environment, Evaluation, OUR_LIMIT, type Problem, type Scope } from "./evaluation.ts";
export { formatHcl } from "./format.ts";
export {
  embed,
  hasTemplateSyntax,
  type JsonContext,
  jsonBlocks,
  jsonExpression,
  jsonMembers,
  repeatedKey,
  spanInFile,
} from "./json-syntax.ts";
export { type ExpressionResult, type HclResult, parseExpression, parseHcl, parseTemplate } from "./parse.ts";
export { printInline, printNativeKey } from "./print-inline.ts";
export { escapeSequences, printBare, printBareText, printKey, printQuoted, quote } from "./print-template.ts";
export { printValue } from "./print-value.ts";
export { breakType, joinExpression, spansWithin } from "./reprint.ts";
export {
  type BrokenItem,
  type Outline,
  readOutline,
  showCodeOnly,
  showEmbeddedCode,
  showExpression,
  showOutline,
} from "./show-syntax.ts";
export { asTraversal, type Traversal, type TraversalStep, traversals, type WrittenTraversal } from "./traversals.ts";
export { applyDefaults, readTypeConstraint, type TypeConstraint } from "./type-expression.ts";
export { children, innermostFirst, loneInterpolation, rootName, someExpression, unwrap } from "./walk.ts";
