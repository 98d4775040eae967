export { checkReferences, locateProblem } from "./check-expressions.ts";
export { checkModule } from "./check-module.ts";
export type { CheckContext } from "./context.ts";
export { type Explanation, sarifLog } from "./sarif.ts";
export { silence } from "./silence.ts";
export { wentUnchecked } from "./unchecked.ts";
