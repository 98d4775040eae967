import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { type CheckResult, check } from "../commands/check/index.ts";
import { sarifLog } from "../config/check/index.ts";
import { type Diagnostic, diagnosticData, renderDiagnostic } from "../core/diagnostics/index.ts";
import { annotation } from "./annotations.ts";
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

interface CheckFlags extends ReadFlags {
  readonly strict?: boolean;
  readonly wholeModule?: boolean;
}

function withoutLinks(name: string): string {
  try {
    return realpathSync.native(name);
  } catch {
    // Standard input and a broken link have a name, and no file.
    return resolve(name);
  }
}

/**
 * GitHub wants paths from the root of the repository, which is where it runs the tool, and cannot show a line of a link.
 * A file outside that root has an absolute path.
 */
function pathOf(name: string): string {
  const real = withoutLinks(name);
  const path = relative(withoutLinks("."), real);
  return path.split(sep)[0] === ".." || isAbsolute(path) ? real : path.split(sep).join("/") || ".";
}

function uriOf(name: string): string {
  const path = pathOf(name);
  return isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
}

function printSummary({ files, modules, unchecked, silenced, diagnostics }: CheckResult): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const totals = [count(errors, "error"), count(diagnostics.length - errors, "warning")];
  if (silenced > 0) totals.push(`${silenced} silenced`);
  write(STDERR, `Checked ${count(files, "file")}: ${totals.join(", ")}.\n`);
  if (unchecked > 0)
    write(STDERR, `${unchecked} of ${count(modules, "module")} went partly unchecked, for want of a schema.\n`);
}

function preventsVerdict({ code }: Diagnostic): boolean {
  return code.startsWith("input/") || code.startsWith("schema/") || code === "convert/write-failed";
}

export async function runCheck(paths: readonly string[], flags: CheckFlags, version: string): Promise<ExitCode> {
  tuneForLongRun();
  const result = check(await readInputs(paths, flags), {
    ...readOptions(flags),
    wholeModule: flags.wholeModule,
    onModule: (directory, done, total) => showProgress(`[${done}/${total}] ${directory}`),
  });
  showProgress("");
  const { diagnostics } = result;
  if (flags.format === "sarif") {
    const { EXPLANATIONS } = await import("./explanations.ts");
    printJson(sarifLog(diagnostics, { version, explanations: EXPLANATIONS, uriOf }));
  } else if (flags.format === "json") printJson({ ...result, diagnostics: diagnostics.map(diagnosticData) });
  else {
    for (const finding of diagnostics)
      printResult(
        flags.format === "github" ? annotation(finding, pathOf) : `${renderDiagnostic(finding, painter(STDOUT))}\n`,
      );
    printSummary(result);
  }
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.some(preventsVerdict)) return EXIT.failed;
  return (flags.strict ? diagnostics : errors).length > 0 ? EXIT.findings : EXIT.done;
}
