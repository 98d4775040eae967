import { convertOnto, convertOntoPaths } from "../commands/onto/index.ts";
import { hasErrors, usageError } from "../core/diagnostics/index.ts";
import { isDirectory } from "../files/index.ts";
import type { ConvertFlags } from "./convert.ts";
import { readInputs, readOptions } from "./flags.ts";
import { count, EXIT, type ExitCode, printDiagnostics, printResult, STDERR, write } from "./output.ts";
import { printPatches } from "./patches.ts";

/** One file's result is printed whole, and that of a directory as a diff. */
export async function runOnto(paths: readonly string[], original: string, flags: ConvertFlags): Promise<ExitCode> {
  if (flags.to !== "hcl" || paths.length > 1)
    throw usageError(
      "--onto takes one edited file or directory",
      "Write: terrajson convert EDITED --to hcl --onto ORIGINAL.",
    );
  const [edited = ""] = await readInputs(paths, flags);
  const options = { ...readOptions(flags), guess: flags.guess, verify: flags.verify, write: flags.write };
  if (!flags.write && !isDirectory(original) && (typeof edited !== "string" || !isDirectory(edited))) {
    const { text, diagnostics } = convertOnto(edited, original, options);
    printDiagnostics(diagnostics, flags.format);
    if (text !== undefined) printResult(text);
    return text === undefined ? EXIT.failed : EXIT.done;
  }
  const { files, diagnostics } = convertOntoPaths(edited, original, options);
  printDiagnostics(diagnostics, flags.format);
  if (!flags.write) printPatches(files);
  if (flags.format === "text")
    write(STDERR, `${flags.write ? "Changed" : "Would change"} ${count(files.length, "file")}.\n`);
  return hasErrors(diagnostics) ? EXIT.failed : EXIT.done;
}
