import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { describeRejection, isLanguageNote } from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";

/** What the engine rejects as it loads a module, before it knows any provider. */
export function loadErrors({ module, files, diagnostics }: ModuleIndex): Diagnostic[] {
  const ofLanguage = files
    .flatMap(({ notes }) => notes)
    .filter((note) => (note.kind === "repair" ? !note.owner : isLanguageNote(note)));
  return [
    ...module.diagnostics,
    ...files.flatMap((file) => file.diagnostics),
    // `resolve` has its own code for the rules that it shares with `check`.
    ...diagnostics.map(
      (each): Diagnostic => (each.code.startsWith("check/") ? { ...each, code: "resolve/invalid" } : each),
    ),
    ...ofLanguage.flatMap((note) => describeRejection(note, module.engine) ?? []),
  ];
}
