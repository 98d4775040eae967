import { type Diagnostic, hasErrors, type Source } from "../../core/diagnostics/index.ts";
import { parseHcl } from "../../core/hcl/index.ts";
import { decodeModule, type ModuleInput, otherLanguage, roleOf } from "../decode/index.ts";
import { type ConvertedModule, type ConvertModuleOptions, convertModule } from "./convert-module.ts";
import { verifyTranslations } from "./verify-translations.ts";

export interface ConvertResult {
  /** The translation. Absent when there is an error among the diagnostics. */
  readonly text: string | undefined;
  /** The name that the translation should have. */
  readonly filename: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** Converts the only file of `input`. With `verify`, it fails unless the result provably means the same. */
export function convertOne(input: ModuleInput, settings: ConvertModuleOptions, verify?: boolean): ConvertResult {
  const [source] = input.files as [Source];
  const { translations, diagnostics } = convertChecked(input, settings, { verify, inPlace: false });
  const filename = roleOf(source).names[settings.to];
  const translated = translations[0]?.to[0];
  if (translated || hasErrors(diagnostics)) return { text: translated?.text, filename, diagnostics };
  // It is native syntax already, and only has to parse.
  if (!otherLanguage(source.name) && parseHcl(source.text).diagnostics.length === 0)
    return { text: source.text, filename, diagnostics: [] };
  return { text: undefined, filename, diagnostics: decodeModule(input, settings).files[0]?.diagnostics ?? [] };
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
