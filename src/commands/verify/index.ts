export { type VerifyOptions, type VerifyResult, verify } from "./verify-paths.ts";
