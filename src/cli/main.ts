import { CommanderError } from "commander";
import { inert, isDiagnosticError } from "../core/diagnostics/index.ts";
import { EXIT, printDiagnostics, STDERR, write } from "./output.ts";
import { createProgram } from "./program.ts";

function report(thrown: unknown): void {
  process.exitCode = thrown instanceof CommanderError && thrown.exitCode === 0 ? EXIT.done : EXIT.failed;
  if (isDiagnosticError(thrown)) printDiagnostics([thrown.diagnostic]);
  else if (!(thrown instanceof CommanderError)) {
    const cause = process.env.TERRAJSON_DEBUG && thrown instanceof Error ? thrown.stack : inert(String(thrown));
    write(STDERR, `internal error: ${cause}\nThis is a fault in terrajson. Set TERRAJSON_DEBUG=1 for details.\n`);
  }
}

createProgram((code) => {
  process.exitCode = code;
})
  .parseAsync()
  .catch(report);
