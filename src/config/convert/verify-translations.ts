import { type Diagnostic, error, locatePath } from "../../core/diagnostics/index.ts";
import { type DecodeOptions, decodeModule, type ModuleInput } from "../decode/index.ts";
import { compareFiles, verdictOf } from "../verify/index.ts";
import type { ConvertedModule } from "./convert-module.ts";

/** Reads translations back as the engine would, and gives errors unless each means the same as its sources. */
export function verifyTranslations(
  input: ModuleInput,
  { module, translations }: ConvertedModule,
  { catalog }: DecodeOptions,
): Diagnostic[] {
  const replaced = new Set(translations.flatMap(({ from }) => from.map(({ source }) => source)));
  const neighbours = [...input.files, ...(input.neighbours ?? [])].filter((source) => !replaced.has(source));
  const after = decodeModule(
    { ...input, files: translations.flatMap(({ to }) => to), neighbours },
    { catalog, engine: module.engine },
  );
  return translations.flatMap(({ from, to }) => {
    const name = from[0]?.source.name ?? "";
    const files = after.files.filter(({ source }) => to.includes(source));
    const found = compareFiles({ module, files: from, name, acceptsRepairs: true }, { module: after, files, name });
    const verdict = verdictOf(found);
    if (verdict === "same") return [];
    const summary =
      verdict === "different"
        ? "The translation does not mean the same"
        : "Cannot prove that the translation means the same";
    const refusal = error(
      "convert/unverified",
      summary,
      "Nothing was written. To see the translation all the same, use --out without --verify.",
      locatePath(name),
    );
    return [...found.filter(({ severity }) => severity === "error"), refusal];
  });
}
