import { dirname } from "node:path";
import { fileRole, looksLikeJson, type ModuleInput, roleOf, type Syntax } from "../config/index.ts";
import { type ConvertedModule, type ConvertModuleOptions, convertModule } from "../convert/index.ts";
import { type Diagnostic, DiagnosticError, error, hasErrors, locatePath, Source } from "../diagnostics/index.ts";
import { parseHcl } from "../hcl/index.ts";
import { ModuleLoader } from "./module-files.ts";
import { readSource } from "./read.ts";
import { decodeOptions, type ReadOptions } from "./settings.ts";

export interface ConvertOptions extends ReadOptions {
  readonly to: Syntax;
  /** Where no schema tells a block from an argument, guess and warn. Default false, which is an error there. */
  readonly guess?: boolean | undefined;
}

export interface ConvertTextOptions extends ConvertOptions {
  /** Its ending says what kind of file the text is, and diagnostics show it. By default the text is a `.tf` or `.tf.json` file. */
  readonly filename?: string | undefined;
}

export interface ConvertResult {
  /** The translation. Absent when there is an error among the diagnostics. */
  readonly text: string | undefined;
  /** The name that the translation should have. */
  readonly filename: string;
  readonly diagnostics: readonly Diagnostic[];
}

export function usageError(summary: string, detail: string, path?: string): DiagnosticError {
  return new DiagnosticError(error("input/usage", summary, detail, path === undefined ? undefined : locatePath(path)));
}

export function convertOptions(options: ConvertOptions): ConvertModuleOptions {
  const { to, guess } = options;
  if (to !== "json" && to !== "hcl") throw usageError("Unknown syntax to convert to", 'It is "json" or "hcl".');
  return { ...decodeOptions(options), to, guess };
}

/** Converts the text of one file, as if it were a whole module. */
export function convert(text: string, options: ConvertTextOptions): ConvertResult {
  const source = new Source(options.filename ?? (looksLikeJson(text) ? "main.tf.json" : "main.tf"), text);
  return convertOne(source, { files: [source] }, options);
}

/** Converts one file without changing it. The rest of its directory supplies `required_providers` and the lock file. */
export function convertFile(path: string, options: ConvertOptions): ConvertResult {
  const source = readSource(path);
  return convertOne(
    source,
    fileRole(path) ? new ModuleLoader().load(dirname(path), [source]) : { files: [source] },
    options,
  );
}

function convertOne(source: Source, input: ModuleInput, options: ConvertOptions): ConvertResult {
  const { translations, diagnostics } = convertChecked(
    input,
    { ...convertOptions(options), rewritesJson: true },
    { ...options, inPlace: false },
  );
  const filename = roleOf(source).names[options.to];
  const translated = translations[0]?.to[0];
  if (translated || hasErrors(diagnostics)) return { text: translated?.text, filename, diagnostics };
  // It is native syntax already.
  const { diagnostics: errors } = parseHcl(source.text, { filename: source.name });
  return { text: errors.length === 0 ? source.text : undefined, filename, diagnostics: errors };
}

/** Converts a module, with the stricter terms that hold when sources are to be replaced. */
export function convertChecked(
  input: ModuleInput,
  settings: ConvertModuleOptions,
  { inPlace }: ConvertOptions & { readonly inPlace: boolean },
): ConvertedModule {
  const converted = convertModule(input, settings);
  if (!inPlace) return converted;
  const diagnostics = converted.diagnostics.map(
    (each): Diagnostic => (each.code === "config/engine-dependent" ? { ...each, severity: "error" } : each),
  );
  return { ...converted, diagnostics, translations: hasErrors(diagnostics) ? [] : converted.translations };
}
