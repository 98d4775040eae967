export {
  asResult,
  jsonOf,
  modelOf,
  type OpenedPlan,
  openPlan,
  type PlanInput,
  type PlanJsonResult,
  type PlanOptions,
  planJson,
  readPlan,
  readState,
  streamChanges,
} from "./read-plan.ts";
