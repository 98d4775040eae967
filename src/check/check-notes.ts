import {
  type ConfigFile,
  describeEngineDependence,
  describeName,
  isLanguageNote,
  knownNames,
  type Module,
  type Note,
} from "../config/index.ts";
import { type Diagnostic, didYouMean, error } from "../diagnostics/index.ts";
import { bySchema } from "./findings.ts";

/** The findings among what decoding a file met. */
export function checkNotes(file: ConfigFile, module: Module): Diagnostic[] {
  return file.notes.flatMap((note) => checkNote(note, file, module) ?? []);
}

function checkNote(note: Note, file: ConfigFile, { engine }: Module): Diagnostic | undefined {
  switch (note.kind) {
    case "unknown":
    case "wrong-form": {
      const finding = describeName(
        note,
        engine,
        note.kind === "unknown" ? didYouMean(note.name, knownNames(note.shape)) : "",
      );
      return isLanguageNote(note) ? finding : bySchema(finding, note.shape.owner);
    }
    case "repair":
      return bySchema(error(note.problem.code, note.problem.summary, note.problem.detail, note.at), note.owner);
    case "engine-dependent":
      // Native syntax says the same to both engines.
      return file.syntax === "json" ? describeEngineDependence(note.name, engine, note.at) : undefined;
    default:
      return undefined;
  }
}
