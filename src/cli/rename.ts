import { renamePath } from "../commands/rename/index.ts";
import { editsBetween } from "../config/edit/index.ts";
import { hasErrors } from "../core/diagnostics/index.ts";
import { type ReadFlags, readOptions } from "./flags.ts";
import { count, EXIT, type ExitCode, printDiagnostics, STDERR, write } from "./output.ts";
import { printPatches } from "./patches.ts";

export function runRename(
  directory: string,
  from: string,
  to: string,
  flags: ReadFlags & { readonly write?: boolean },
): ExitCode {
  const { files, diagnostics } = renamePath(directory, from, to, { ...readOptions(flags), write: flags.write });
  printDiagnostics(diagnostics, flags.format);
  if (hasErrors(diagnostics)) return EXIT.failed;
  if (!flags.write) printPatches(files.map(({ source, text }) => ({ source, edits: editsBetween(source.text, text) })));
  if (flags.format === "text")
    write(STDERR, `${flags.write ? "Changed" : "Would change"} ${count(files.length, "file")}.\n`);
  return EXIT.done;
}
