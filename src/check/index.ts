export { checkModule } from "./check-module.ts";
export { sarifLog } from "./sarif.ts";
