import { type ModuleInput, roleOf, type Syntax } from "../config/index.ts";
import {
  type ConvertedModule,
  type ConvertModuleOptions,
  convertModule,
  verifyTranslations,
} from "../convert/index.ts";
import { type Diagnostic, DiagnosticError, error, hasErrors, locatePath, type Source } from "../diagnostics/index.ts";
import { parseHcl } from "../hcl/index.ts";
import { ModuleLoader } from "./module-files.ts";
import { decodeOptions, type ReadOptions, sourceOf } from "./settings.ts";

export interface ConvertOptions extends ReadOptions {
  readonly to: Syntax;
  /** Where no schema tells a block from an argument, guess and warn. Default false, which is an error there. */
  readonly guess?: boolean | undefined;
  /** Read the translation back, and fail unless it provably means the same. Default false; replacing sources always does. */
  readonly verify?: boolean | undefined;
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

export function noConfiguration(): DiagnosticError {
  return usageError(
    "No configuration found",
    "No .tf, .tf.json or related file is under the given paths, except where ignored.",
  );
}

export function convertOptions(options: ConvertOptions): ConvertModuleOptions {
  const { to, guess } = options;
  if (to !== "json" && to !== "hcl") throw usageError("Unknown syntax to convert to", 'It is "json" or "hcl".');
  const { catalog, engine } = decodeOptions(options);
  return { catalog, engine, to, guess, rewritesJson: true };
}

/** Converts the text of one file, as if it were a whole module. */
export function convert(text: string, options: ConvertTextOptions): ConvertResult {
  return convertOne({ files: [sourceOf({ text, filename: options.filename })] }, options);
}

/** Converts one file without changing it. The rest of its directory supplies `required_providers` and the lock file. */
export function convertFile(path: string, options: ConvertOptions): ConvertResult {
  return convertOne(new ModuleLoader().loadFile(path), options);
}

function convertOne(input: ModuleInput, options: ConvertOptions): ConvertResult {
  const [source] = input.files as [Source];
  const { translations, diagnostics } = convertChecked(input, convertOptions(options), {
    verify: options.verify,
    inPlace: false,
  });
  const filename = roleOf(source).names[options.to];
  const translated = translations[0]?.to[0];
  if (translated || hasErrors(diagnostics)) return { text: translated?.text, filename, diagnostics };
  // It is native syntax already.
  const { diagnostics: errors } = parseHcl(source.text, { filename: source.name });
  return { text: errors.length === 0 ? source.text : undefined, filename, diagnostics: errors };
}

/** Converts a module, and verifies the result if asked to or if it is to replace its sources. */
export function convertChecked(
  input: ModuleInput,
  settings: ConvertModuleOptions,
  terms: { readonly verify?: boolean | undefined; readonly inPlace: boolean },
): ConvertedModule {
  const converted = convertModule(input, settings);
  if (!terms.inPlace && !terms.verify) return converted;
  const diagnostics = [
    ...converted.diagnostics.map(
      (each): Diagnostic =>
        terms.inPlace && each.code === "config/engine-dependent" ? { ...each, severity: "error" } : each,
    ),
    ...verifyTranslations(input, converted, settings),
  ];
  return { ...converted, diagnostics, translations: hasErrors(diagnostics) ? [] : converted.translations };
}
