import { type ConvertModuleOptions, type ConvertResult, convertOne } from "../../config/convert/index.ts";
import { roleOf, type Syntax } from "../../config/decode/index.ts";
import { ModuleTree } from "../../config/modules/index.ts";
import { describeNotText, usageError } from "../../core/diagnostics/index.ts";
import { DISK } from "../../files/index.ts";
import { decodeOptions, type ReadOptions, sourceOf } from "../../files/trees/index.ts";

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

export function convertOptions(options: ConvertOptions): ConvertModuleOptions {
  const { to, guess } = options;
  if (to !== "json" && to !== "hcl") throw usageError("Unknown syntax to convert to", 'It is "json" or "hcl".');
  const { catalog, engine } = decodeOptions(options);
  return { catalog, engine, to, guess, rewritesJson: true };
}

/** Converts the text of one file, as if it were a whole module. */
export function convert(text: string, options: ConvertTextOptions): ConvertResult {
  const settings = convertOptions(options);
  const { filename } = options;
  if (typeof text !== "string") {
    const { names } = roleOf(sourceOf({ text: "", filename }));
    return { text: undefined, filename: names[settings.to], diagnostics: [describeNotText(text, filename)] };
  }
  return convertOne({ files: [sourceOf({ text, filename })] }, settings, options.verify);
}

/** Converts one file without changing it. The rest of its directory supplies `required_providers` and the lock file. */
export function convertFile(path: string, options: ConvertOptions): ConvertResult {
  return convertOne(new ModuleTree(DISK).readFile(path), convertOptions(options), options.verify);
}
