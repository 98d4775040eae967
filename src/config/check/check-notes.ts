import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { type ConfigFile, describeEngineDependence, describeRejection, type Module } from "../decode/index.ts";

/** The findings among what decoding a file met. */
export function checkNotes({ notes, syntax }: ConfigFile, { engine }: Module): Diagnostic[] {
  return notes.flatMap((note) => {
    // Native syntax says the same to both engines.
    if (note.kind === "engine-dependent" && syntax === "json")
      return describeEngineDependence(note.name, engine, note.at);
    const finding = describeRejection(note, engine);
    if (!finding || note.kind !== "unknown" || !note.shape.rule.isReadByInit) return finding ?? [];
    return {
      ...finding,
      severity: "warning",
      detail: `${finding.detail} init fails unless it is given -backend=false.`,
    };
  });
}
