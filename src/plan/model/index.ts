export { decodeJsonState, decodePlan } from "./decode.ts";
export type { Cause } from "./hiding.ts";
export {
  type Action,
  type Change,
  type CheckResult,
  type OutputChange,
  type Plan,
  REASONS,
  type Reason,
  type Resource,
  type ResourceChange,
  type State,
  type Values,
} from "./model.ts";
export type { Gunzip } from "./packed-texts.ts";
export {
  MAX_PLAN_SIZE,
  notAPlan,
  type PlanResult,
  parsePlan,
  parseState,
  printPlan,
  type StateResult,
  tooLarge,
} from "./parse.ts";
export { REDACTED, redactDocuments } from "./redact.ts";
export type { Coverage } from "./redact-configuration.ts";
export { referencesIn } from "./references.ts";
export { changesIn } from "./stream.ts";
export { hasMark, isTrue, partsOf, type View, viewOf } from "./view.ts";
