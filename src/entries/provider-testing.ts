// The entry point `terrajson/provider/testing`. What it exports is promised to stay.

export {
  type EngineRun,
  type Step,
  type StepContext,
  type TestOptions,
  testProvider,
} from "../provider/testing/index.ts";
