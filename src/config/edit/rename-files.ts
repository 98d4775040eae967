// Renaming for the library: texts in, text edits out.
import { requireText, Source, usageError } from "../../core/diagnostics/index.ts";
import { memoryFileSystem, memoryPath } from "../modules/index.ts";
import { parseEngine, readSchemaDocument } from "../schema/index.ts";
import type { EditOptions, EditResult, TextFile } from "./edit-texts.ts";
import { renameAll } from "./rename.ts";
import type { RenameRequest } from "./rename-names.ts";
import { editsBetween } from "./text-edits.ts";

export interface RenameOptions extends EditOptions {
  /** The module that declares the names, as the files' names spell it. Default `.`. */
  readonly directory?: string | undefined;
}

/**
 * Renames resources, data sources, module calls, variables, locals and outputs, with their uses in all the files, and
 * adds `moved` blocks. All the renamings are made, or none. Throws a `DiagnosticError` for a bad option.
 */
export function rename(
  files: TextFile | readonly TextFile[],
  requests: RenameRequest | readonly RenameRequest[],
  { directory = ".", engine, schema }: RenameOptions = {},
): EditResult {
  const sources = [files].flat().map(({ filename = "main.tf", text }): [string, Source] => {
    requireText(text, filename);
    return [memoryPath(filename), new Source(filename, text)];
  });
  if (new Map(sources).size < sources.length) throw usageError("Two files have one name", "Give each file once.");
  const renamed = renameAll(memoryFileSystem(sources), memoryPath(directory), [requests].flat(), {
    catalog: { given: schema === undefined ? new Map() : readSchemaDocument(schema, "<schema>") },
    engine: engine === undefined ? undefined : parseEngine(engine),
    others: sources.map(([path]) => memoryPath(`${path}/..`)),
  });
  return {
    files: renamed.files.map(({ source, text }) => ({
      filename: source.name,
      text,
      edits: editsBetween(source.text, text),
    })),
    diagnostics: renamed.diagnostics,
  };
}
