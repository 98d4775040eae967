export { type CheckOptions, type CheckResult, check } from "./check-paths.ts";
