import { liftPaths } from "../commands/lift/index.ts";
import { hasErrors, usageError } from "../core/diagnostics/index.ts";
import { type ReadFlags, readInputs, readOptions } from "./flags.ts";
import { count, EXIT, type ExitCode, printDiagnostics, STDERR, write } from "./output.ts";
import { printPatches } from "./patches.ts";

export async function runLift(
  paths: readonly string[],
  flags: ReadFlags & { readonly write?: boolean; readonly unproven?: boolean },
): Promise<ExitCode> {
  if (flags.write && paths.includes("-"))
    throw usageError("Standard input cannot be edited in place", "Leave out --write.");
  const options = { ...readOptions(flags), write: flags.write, unproven: flags.unproven };
  const { files, diagnostics } = liftPaths(await readInputs(paths, flags), options);
  printDiagnostics(diagnostics, flags.format);
  if (!flags.write) printPatches(files);
  const strings = files.reduce((sum, file) => sum + file.strings, 0);
  const skipped = diagnostics.filter(({ code }) => code === "lift/skipped").length;
  const summary = `${flags.write ? "Rewrote" : "Would rewrite"} ${count(strings, "string")} in ${count(files.length, "file")}; skipped ${skipped}.\n`;
  const notice =
    "Each document stays the same, but the string's spacing and key order change, and <, > and & become escapes. A provider that compares the text will plan an update or a replacement.\n";
  if (flags.format === "text") write(STDERR, strings > 0 ? summary + notice : summary);
  return hasErrors(diagnostics) ? EXIT.failed : EXIT.done;
}
