import { inert } from "../diagnostics/index.ts";
import { bundledPacks, cachedPacks, pullSchemas } from "../workspace/index.ts";
import { EXIT, type ExitCode, printJson, printResult } from "./output.ts";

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
  directory: string,
  flags: { readonly engine?: string; readonly format: string },
): ExitCode {
  return printRows(
    pullSchemas(directory, flags.engine).map((pulled) => ({ ...pulled, origin: "cache" })),
    flags.format,
  );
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
