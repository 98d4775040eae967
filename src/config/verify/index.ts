export { compareFiles, compareModules, type Side, type Verdict, verdictOf } from "./verify-module.ts";
export { fingerprintOf, fingerprintOfArgument, keyText } from "./fingerprint.ts";
