import { setFlagsFromString } from "node:v8";

/**
 * Sets V8 up for a run over many files or a large plan, which lasts seconds. By default its optimiser inlines the
 * recursive parsers so deeply that it is still compiling them when the run ends.
 */
export function tuneForLongRun(): void {
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
  setFlagsFromString("--always-sparkplug");
  setFlagsFromString("--semi-space-growth-factor=16");
}
