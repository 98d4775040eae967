// The entry point `terrajson/plan`. What it exports is promised to stay.

export { type Diagnostic, DiagnosticError } from "./diagnostics/index.ts";
export type { Json } from "./json/index.ts";
export {
  type Action,
  type Address,
  type AddressStep,
  type Change,
  type CheckResult,
  type OutputChange,
  type Plan,
  type PlanResult,
  parseAddress,
  parsePlan,
  parseState,
  printPlan,
  type Reason,
  type Resource,
  type ResourceChange,
  type State,
  type StateResult,
  type Values,
  type View,
} from "./plan/index.ts";
export {
  type ComparePlansOptions,
  type ComparePlansResult,
  comparePlans,
  type PlanInput,
  type PlanJsonResult,
  type PlanOptions,
  planJson,
  type ReportOptions,
  type ReportResult,
  readPlan,
  readState,
  reportPlans,
  streamChanges,
} from "./plan-file/index.ts";
export type { Counts, Difference, Row, ScopedRules, Summary } from "./report/index.ts";
