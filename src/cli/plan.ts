import { jsonOf, type OpenedPlan, openPlan } from "../plan-file/index.ts";
import { EXIT, type ExitCode, printDiagnostics, printResult } from "./output.ts";

interface PlanFlags {
  readonly schema?: readonly string[];
  readonly redact?: boolean;
  readonly trustMarks?: boolean;
  readonly strict?: boolean;
}

async function open(path: string, flags: PlanFlags): Promise<OpenedPlan> {
  const opened = await openPlan(path === "-" ? process.stdin : path, {
    ...flags,
    schemas: flags.schema,
    filename: path === "-" ? "<stdin>" : path,
  });
  printDiagnostics(opened.diagnostics);
  return opened;
}

export async function runPlanJson(path: string, flags: PlanFlags): Promise<ExitCode> {
  let batch = "";
  for (const piece of jsonOf(await open(path, flags), flags)) {
    batch += piece;
    if (batch.length < 2 ** 16) continue;
    printResult(batch);
    batch = "";
  }
  printResult(batch);
  return EXIT.done;
}
