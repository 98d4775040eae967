export { checkModule } from "./check-module.ts";
export { sarifLog } from "./sarif.ts";
export { wentUnchecked } from "./unchecked.ts";
