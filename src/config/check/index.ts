export { checkModule } from "./check-module.ts";
export type { CheckContext } from "./context.ts";
export { sarifLog } from "./sarif.ts";
export { wentUnchecked } from "./unchecked.ts";
