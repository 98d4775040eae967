import { pullSchemas } from "../commands/schema/index.ts";
import { inert } from "../core/diagnostics/index.ts";
import { bundledPacks, cachedPacks } from "../files/schemas/index.ts";
import { announcePull } from "./flags.ts";
import { EXIT, type ExitCode, printDiagnostics, printJson, printResult } from "./output.ts";

interface Row {
  readonly address: string;
  readonly version: string;
  readonly origin: "bundled" | "cache";
}

function printRows(rows: readonly Row[], format: string): ExitCode {
  const width = (column: keyof Row): number => Math.max(0, ...rows.map((row) => row[column].length));
  const line = ({ address, version, origin }: Row): string =>
    `${inert(`${address.padEnd(width("address"))}  ${version.padEnd(width("version"))}  ${origin}`)}\n`;
  if (format === "json") printJson(rows);
  else printResult(rows.map(line).join(""));
  return EXIT.done;
}

export function runSchemaPull(
  targets: readonly string[],
  { engine, format }: { readonly engine?: string; readonly format: string },
): ExitCode {
  const { pulled, diagnostics } = pullSchemas(targets.length > 0 ? targets : ["."], { engine, onPull: announcePull });
  printDiagnostics(diagnostics, format);
  if (pulled.length > 0)
    printRows(
      pulled.map((pack) => ({ ...pack, origin: "cache" })),
      format,
    );
  return diagnostics.length > 0 ? EXIT.failed : EXIT.done;
}

export function runSchemaList(flags: { readonly format: string }): ExitCode {
  const cached = cachedPacks()
    .list()
    .map((pack): Row => ({ ...pack, origin: "cache" }));
  return printRows(
    [
      ...cached,
      ...bundledPacks()
        .list()
        .map((pack): Row => ({ ...pack, origin: "bundled" })),
    ],
    flags.format,
  );
}
