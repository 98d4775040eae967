import { verify } from "../commands/verify/index.ts";
import { diagnosticData, renderDiagnostic } from "../core/diagnostics/index.ts";
import { type ReadFlags, readInputs, readOptions } from "./flags.ts";
import { count, EXIT, type ExitCode, painter, printDiagnostics, printJson, printResult, STDOUT } from "./output.ts";
import { tuneForLongRun } from "./tuning.ts";

export async function runVerify(paths: readonly [string, string], flags: ReadFlags): Promise<ExitCode> {
  const [first = "", second = ""] = await readInputs(paths, flags);
  tuneForLongRun();
  const { verdict, differences, diagnostics } = verify(first, second, readOptions(flags));
  if (flags.format === "json")
    printJson({ verdict, differences: differences.map(diagnosticData), diagnostics: diagnostics.map(diagnosticData) });
  else {
    printDiagnostics(diagnostics);
    for (const difference of differences) printResult(`${renderDiagnostic(difference, painter(STDOUT))}\n`);
    printResult(
      {
        same: "same\n",
        different: `different: ${count(differences.length, "difference")}\n`,
        unknown: "cannot tell\n",
      }[verdict],
    );
  }
  return { same: EXIT.done, different: EXIT.findings, unknown: EXIT.failed }[verdict];
}
