export { type EngineRun, type Step, type StepContext, type TestOptions, testProvider } from "./test-provider.ts";
