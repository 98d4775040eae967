import { getPath } from "../commands/edit/index.ts";
import { isKey, type Match, parseAddress, printAddress } from "../config/edit/index.ts";
import { type Diagnostic, error, hasErrors, inert, warning } from "../core/diagnostics/index.ts";
import { printDocument } from "../core/json/index.ts";
import { type ReadFlags, readInputs, readOptions } from "./flags.ts";
import { EXIT, type ExitCode, isTerminal, printDiagnostics, printResult, STDOUT } from "./output.ts";

interface GetFlags extends ReadFlags {
  readonly source?: boolean;
  readonly raw?: boolean;
  readonly showSensitive?: boolean;
}

export async function runGet(path: string, address: string, flags: GetFlags): Promise<ExitCode> {
  const steps = parseAddress(address);
  const [input = ""] = await readInputs([path], flags);
  const { matches, diagnostics } = getPath(input, steps, { ...readOptions(flags), showSensitive: flags.showSensitive });
  const isSingle = matches.length === 1 && steps.every(isKey) && flags.format === "text";
  const hidden = matches.filter((match) => match.hidden);
  const remedy = "Add --show-sensitive to print it.";
  // A script must not take the placeholder for the value.
  const isWithheld = (isSingle || flags.raw) && hidden.some((match) => match.hidden === "all");
  const notices: Diagnostic[] = [];
  if (isWithheld) notices.push(error("edit/refused", "The value may be a secret", remedy));
  else if (hidden.length > 0) notices.push(warning("edit/refused", "What may be a secret is left out", remedy));
  if (matches.length === 0 && !hasErrors(diagnostics))
    notices.push(warning("edit/address", `Nothing matches ${printAddress(steps)}`, "Use * to see what is there."));
  printDiagnostics([...diagnostics, ...notices], flags.format);
  if (isWithheld) return EXIT.failed;
  for (const match of matches) printResult(`${printMatch(match, flags, isSingle)}\n`);
  return hasErrors(diagnostics) ? EXIT.failed : matches.length === 0 ? EXIT.findings : EXIT.done;
}

function inertLines(text: string): string {
  return text.split("\n").map(inert).join("\n");
}

function printMatch(match: Match, { source, raw, format }: GetFlags, isSingle: boolean): string {
  const { address, value, text, location } = match;
  const file = location.source.name;
  const { line, column } = location.source.position(location.span?.start ?? 0);
  const asText = (written: string): string => (isTerminal(STDOUT) ? inertLines(written) : written);
  if (format === "text" && source) return asText(`${file}:${line}:${column}: ${match.source}`);
  if (format === "text" && raw && text !== undefined) return asText(text);
  if (isSingle || (format === "text" && raw)) return inertLines(printDocument(value, { pretty: !raw }));
  const fields = JSON.stringify({ address, file, line, column, ...(source && { source: match.source }) });
  return inert(`${fields.slice(0, -1)},"value":${printDocument(value)}}`);
}
