import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { type ConfigFile, describeEngineDependence, describeRejection, type Module } from "../decode/index.ts";

/** The findings among what decoding a file met. */
export function checkNotes({ notes, syntax }: ConfigFile, { engine }: Module): Diagnostic[] {
  return notes.flatMap((note) =>
    // Native syntax says the same to both engines.
    note.kind === "engine-dependent" && syntax === "json"
      ? describeEngineDependence(note.name, engine, note.at)
      : (describeRejection(note, engine) ?? []),
  );
}
