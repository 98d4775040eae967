import { type DecodeOptions, looksLikeJson } from "../../config/decode/index.ts";
import { parseEngine } from "../../config/schema/index.ts";
import { requireText, Source } from "../../core/diagnostics/index.ts";
import { openCatalog, type SchemaOptions } from "../schemas/index.ts";

/** How configuration is read. */
export interface ReadOptions extends SchemaOptions {
  /** `terraform` or `opentofu`, with an optional `@VERSION`. By default it follows from the module, or else is Terraform 1.15. */
  readonly engine?: string | undefined;
}

/** Throws a `DiagnosticError` for an unknown engine or an unusable schema. */
export function decodeOptions(options: ReadOptions): DecodeOptions {
  const { engine } = options;
  return { engine: engine === undefined ? undefined : parseEngine(engine), catalog: openCatalog(options) };
}

/** The text of a file. The ending of `filename` says what kind it is; by default it is a `.tf` or `.tf.json` file. */
export interface TextInput {
  readonly text: string;
  readonly filename?: string | undefined;
}

/** The path of a file or directory, or a text. */
export type Input = string | TextInput;

/** Throws a `DiagnosticError` if a JavaScript caller gave no text. */
export function sourceOf(input: TextInput): Source {
  const { text, filename } = ArrayBuffer.isView(input) || !input ? { text: input, filename: undefined } : input;
  requireText(text, filename);
  return new Source(filename ?? (looksLikeJson(text) ? "main.tf.json" : "main.tf"), text);
}
