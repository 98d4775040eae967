import {
  type ConvertOptions,
  convert,
  convertFile,
  convertGeneric,
  convertPaths,
  genericSources,
} from "../commands/convert/index.ts";
import type { Syntax } from "../config/decode/index.ts";
import { hasErrors, usageError } from "../core/diagnostics/index.ts";
import { isDirectory } from "../files/index.ts";
import { type ReadFlags, readInputs, readOptions } from "./flags.ts";
import { count, EXIT, type ExitCode, printDiagnostics, printResult, STDERR, showProgress, write } from "./output.ts";
import { tuneForLongRun } from "./tuning.ts";

export interface ConvertFlags extends ReadFlags {
  readonly to?: Syntax;
  readonly out?: string;
  readonly onto?: string;
  readonly write?: boolean;
  readonly force?: boolean;
  readonly guess?: boolean;
  readonly verify?: boolean;
  readonly split?: boolean;
  readonly readableNames?: boolean;
  readonly lift?: boolean;
  readonly generic?: boolean;
}

export async function runConvert(paths: readonly string[], flags: ConvertFlags): Promise<ExitCode> {
  const { generic, guess, verify, to = generic ? "json" : undefined } = flags;
  if (!to || (generic && to !== "json"))
    throw usageError(
      "Say which syntax to write",
      generic ? "--generic writes only JSON." : "Give --to json or --to hcl.",
    );
  const writesFiles = flags.out !== undefined || flags.write;
  if ((flags.readableNames || flags.lift) && (flags.onto !== undefined || !writesFiles))
    throw usageError("--readable-names and --lift rewrite whole modules", "Give --out DIR or --write, and no --onto.");
  if (flags.onto !== undefined) return (await import("./onto.ts")).runOnto(paths, flags.onto, flags);
  const options: ConvertOptions = { ...readOptions(flags), to, guess, verify };
  if (flags.out !== undefined || flags.write) return convertToFiles(paths, flags, options);
  if (!generic && (flags.split || paths.length > 1 || paths.some((path) => path !== "-" && isDirectory(path)))) {
    throw usageError(
      "Say where the translations go",
      "Only a single file is printed. Give --out DIR, or --write to replace the sources.",
    );
  }
  const inputs = await readInputs(paths, flags);
  const [input = ""] = inputs;
  const { text, diagnostics } = generic
    ? convertGeneric(inputs.flatMap(genericSources))
    : typeof input === "string"
      ? convertFile(input, options)
      : convert(input.text, { ...options, filename: input.filename });
  printDiagnostics(diagnostics, flags.format);
  if (text === undefined) return EXIT.failed;
  printResult(text);
  return EXIT.done;
}

async function convertToFiles(
  paths: readonly string[],
  flags: ConvertFlags,
  options: ConvertOptions,
): Promise<ExitCode> {
  if (paths.includes("-"))
    throw usageError("Standard input is converted to standard output", "Leave out --out and --write.");
  // With a listener, a signal waits until the module at hand is finished.
  for (const [signal, code] of flags.write
    ? ([
        ["SIGINT", 130],
        ["SIGTERM", 143],
      ] as const)
    : [])
    process.on(signal, () => process.exit(code));
  tuneForLongRun();
  let shown = 0;
  const { modules, diagnostics } = await convertPaths(paths, {
    ...options,
    out: flags.out,
    write: flags.write,
    force: flags.force,
    split: flags.split,
    readableNames: flags.readableNames,
    lift: flags.lift,
    onModule: (result, done, total) => {
      if (result.diagnostics.length > 0) showProgress("");
      printDiagnostics(result.diagnostics, flags.format);
      shown += result.diagnostics.length;
      showProgress(done < total ? `[${done}/${total}] ${result.directory}` : "");
    },
  });
  printDiagnostics(diagnostics.slice(shown), flags.format);
  const files = modules.reduce((sum, { written }) => sum + written.length, 0);
  const failed = modules.filter((each) => hasErrors(each.diagnostics)).length;
  const unchecked = modules.filter(({ isUnchecked }) => isUnchecked).length;
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  const summary = [
    `Converted ${count(files, "file")} in ${count(modules.filter(({ written }) => written.length > 0).length, "module")}`,
    ...(failed > 0 ? [`${count(failed, "module")} failed and ${failed === 1 ? "was" : "were"} not converted`] : []),
    ...(unchecked > 0 ? [`${count(unchecked, "module")} went partly unchecked, for want of a schema`] : []),
    ...(warnings > 0 ? [count(warnings, "warning")] : []),
  ];
  if (flags.format === "text") write(STDERR, `${summary.join("; ")}.\n`);
  return hasErrors(diagnostics) ? EXIT.failed : EXIT.done;
}
