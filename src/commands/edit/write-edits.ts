import { applyEdits, type FileEdits } from "../../config/edit/index.ts";
import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { applyChanges, editOf } from "../../files/write/index.ts";

/** Changes all the files or, with an error among the diagnostics, none. */
export function writeEdits(files: readonly FileEdits[]): Diagnostic[] {
  return applyChanges(files.map(({ source, edits }) => editOf(source, applyEdits(source.text, edits))));
}
