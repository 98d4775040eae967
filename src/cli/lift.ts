import { isAbsolute, relative, sep } from "node:path";
import { liftPaths } from "../commands/lift/index.ts";
import { printPatch } from "../config/edit/index.ts";
import { hasErrors, inert, usageError } from "../core/diagnostics/index.ts";
import { type ReadFlags, readInputs, readOptions } from "./flags.ts";
import {
  count,
  EXIT,
  type ExitCode,
  isTerminal,
  painter,
  printDiagnostics,
  printResult,
  STDERR,
  STDOUT,
  write,
} from "./output.ts";

export async function runLift(
  paths: readonly string[],
  flags: ReadFlags & { readonly write?: boolean },
): Promise<ExitCode> {
  if (flags.write && paths.includes("-"))
    throw usageError("Standard input cannot be edited in place", "Leave out --write.");
  const { files, diagnostics } = liftPaths(await readInputs(paths, flags), {
    ...readOptions(flags),
    write: flags.write,
  });
  printDiagnostics(diagnostics, flags.format);
  for (const file of flags.write ? [] : files) {
    const { name } = file.source;
    const patch = printPatch(file, (isAbsolute(name) ? relative(".", name) : name).replaceAll(sep, "/"));
    printResult(isTerminal(STDOUT) ? forTerminal(patch) : patch);
  }
  const strings = files.reduce((sum, { edits }) => sum + edits.length, 0);
  const skipped = diagnostics.filter(({ code }) => code === "lift/skipped").length;
  const summary = `${flags.write ? "Rewrote" : "Would rewrite"} ${count(strings, "string")} in ${count(files.length, "file")}; skipped ${skipped}.\n`;
  const notice =
    "Each document stays the same, but the string's spacing and key order change, and <, > and & become escapes. A provider that compares the text will plan an update or a replacement.\n";
  if (flags.format === "text") write(STDERR, strings > 0 ? summary + notice : summary);
  return hasErrors(diagnostics) ? EXIT.failed : EXIT.done;
}

function forTerminal(patch: string): string {
  const paint = painter(STDOUT);
  return patch.replace(/[^\n]+/g, (line) => {
    const text = line.replace(/\r$/, "").replace(/[^\t]+/g, inert);
    return line.startsWith("+") ? paint("add", text) : line.startsWith("-") ? paint("remove", text) : text;
  });
}
