import { addIfNew } from "../../core/collections/index.ts";
import { type Diagnostic, error, type Location, warning } from "../../core/diagnostics/index.ts";
import {
  type ConfigFile,
  describeEngineDependence,
  describeName,
  isLanguageNote,
  type Module,
  type Note,
  type Syntax,
  schemaRemedy,
} from "../decode/index.ts";
import { REMEDIES } from "../schema/index.ts";

export function displacedComment(at: Location): Diagnostic {
  const detail = "Those inside lists, objects and templates moved to the comment of their argument.";
  return warning("convert/comments", "Some comments could not stay in place", detail, at);
}

/** What a file's notes amount to when it is converted. */
export function reportNotes(file: ConfigFile, module: Module, to: Syntax): Diagnostic[] {
  if (file.notes.length === 0 || !file.isParsed) return [];
  const repairs = new Set<string>();
  return file.notes.flatMap((note) => {
    if (note.kind === "repair" && !addIfNew(repairs, note.problem.summary)) return [];
    return reportNote(note, module, to) ?? [];
  });
}

function reportNote(note: Note, module: Module, to: Syntax): Diagnostic | undefined {
  const { at } = note;
  switch (note.kind) {
    case "unknown":
      return isLanguageNote(note) ? describeName(note, module.engine) : undefined;
    case "wrong-form": {
      const problem = describeName(note, module.engine);
      const { owner } = note.shape;
      if (isLanguageNote(note) || !owner || owner.provider?.found?.isExact) return problem;
      return {
        ...problem,
        severity: "warning",
        detail: `${problem.detail} If you use another version, constrain or lock it.`,
      };
    }
    case "ambiguous": {
      const { name, owner, guess } = note;
      if (guess)
        return warning(
          "convert/guess",
          `Guessed that "${name}" is ${guess === "block" ? "a block" : "an argument"}`,
          schemaRemedy(owner),
          at,
        );
      if (to === "json") return undefined;
      return error(
        "convert/schema-needed",
        `Cannot tell whether "${name}" is a block or an argument`,
        `${schemaRemedy(owner)} ${REMEDIES.guess}`,
        at,
      );
    }
    case "unchecked": {
      if (to !== "json") return undefined;
      const detail = `If blocks such as "${note.name}" stand for an attribute, the engine needs every field of it in JSON, and rejects the result without them. ${schemaRemedy(note.owner)}`;
      return warning("schema/missing", `Converted without the exact schema of ${note.owner.name}`, detail, at);
    }
    case "repair":
      if (note.problem.code === "config/json-bom") return undefined;
      return warning(note.problem.code, `Repaired: ${note.problem.summary}`, note.problem.detail, at);
    case "engine-dependent":
      return module.isEngineAssumed ? describeEngineDependence(note.name, module.engine, at) : undefined;
    case "comment-dropped":
      return warning(
        "convert/comments",
        "Some comments could not stay in place",
        'A "//" that holds data and not text was left out.',
        at,
      );
    case "wrapped":
    case "generated":
      return undefined;
  }
}

/** A filter that passes every diagnostic, except repeats of those that are said once in a run. */
export function sayOnce(): (diagnostic: Diagnostic) => boolean {
  const said = new Set<string>();
  return ({ code, severity, summary }) =>
    severity === "error" ||
    (code !== "convert/comments" && code !== "schema/missing" && code !== "schema/lock-file") ||
    addIfNew(said, summary);
}
