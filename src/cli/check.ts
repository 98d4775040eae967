import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { check } from "../commands/check/index.ts";
import { sarifLog } from "../config/check/index.ts";
import { diagnosticData, renderDiagnostic } from "../core/diagnostics/index.ts";
import { type ReadFlags, readInputs, readOptions } from "./flags.ts";
import {
  count,
  EXIT,
  type ExitCode,
  painter,
  printJson,
  printResult,
  STDERR,
  STDOUT,
  showProgress,
  write,
} from "./output.ts";
import { tuneForLongRun } from "./tuning.ts";

/** Code scanning wants paths from the root of the repository, which is where it runs the tool. */
function uriOf(name: string): string {
  const path = relative(".", name);
  return path.startsWith("..") || isAbsolute(path)
    ? pathToFileURL(name).href
    : path.split(sep).map(encodeURIComponent).join("/") || ".";
}

export async function runCheck(paths: readonly string[], flags: ReadFlags, version: string): Promise<ExitCode> {
  tuneForLongRun();
  const { files, modules, unchecked, diagnostics } = check(await readInputs(paths, flags), {
    ...readOptions(flags),
    onModule: (directory, done, total) => showProgress(`[${done}/${total}] ${directory}`),
  });
  showProgress("");
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (flags.format === "sarif") printJson(sarifLog(diagnostics, version, uriOf));
  else if (flags.format === "json")
    printJson({ files, modules, unchecked, diagnostics: diagnostics.map(diagnosticData) });
  else {
    for (const diagnostic of diagnostics) printResult(`${renderDiagnostic(diagnostic, painter(STDOUT))}\n`);
    write(
      STDERR,
      `Checked ${count(files, "file")}: ${count(errors.length, "error")}, ${count(diagnostics.length - errors.length, "warning")}.\n`,
    );
    if (unchecked > 0)
      write(STDERR, `${unchecked} of ${count(modules, "module")} went partly unchecked, for want of a schema.\n`);
  }
  if (
    errors.some(
      ({ code }) => code.startsWith("input/") || code.startsWith("schema/") || code === "convert/write-failed",
    )
  )
    return EXIT.failed;
  return errors.length > 0 ? EXIT.findings : EXIT.done;
}
