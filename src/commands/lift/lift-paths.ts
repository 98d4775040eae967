import { lstatSync } from "node:fs";
import { decodeModule } from "../../config/decode/index.ts";
import { type LiftedFile, type LiftSettings, liftModule } from "../../config/lift/index.ts";
import { withNeighbours } from "../../config/modules/index.ts";
import { type Diagnostic, hasErrors, locatePath, warning } from "../../core/diagnostics/index.ts";
import { describeFailure } from "../../files/index.ts";
import { decodeOptions, type Input, modulesOf, noConfiguration, type ReadOptions } from "../../files/trees/index.ts";
import { writeEdits } from "../edit/index.ts";

export interface LiftOptions extends ReadOptions, LiftSettings {
  /** Edit the files in place. Default false. */
  readonly write?: boolean | undefined;
  readonly ignore?: boolean | undefined;
}

/** Rewrites hand-written JSON as calls of `jsonencode`. A module with an error in it is left alone, and does not stop the others. */
export function liftPaths(
  inputs: readonly Input[],
  options: LiftOptions,
): { files: LiftedFile[]; diagnostics: Diagnostic[] } {
  const settings = decodeOptions(options);
  const modules = modulesOf(inputs, options, true);
  if (modules.length === 0) throw noConfiguration();
  const files: LiftedFile[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const { directory, load } of modules) {
    try {
      const input = load();
      // The whole module is decoded, since any file may declare the variables that a string uses.
      const module = decodeModule(withNeighbours(input), settings);
      const errors = module.files
        .filter(({ source }) => input.files.includes(source))
        .flatMap((file) => file.diagnostics);
      const lifted = hasErrors(errors)
        ? []
        : liftModule(module, options).filter(({ source }) => input.files.includes(source));
      for (const diagnostic of [...errors, ...lifted.flatMap((file) => file.diagnostics)]) diagnostics.push(diagnostic);
      const edited: LiftedFile[] = [];
      for (const file of lifted.filter(({ edits }) => edits.length > 0)) {
        const { name } = file.source;
        if (directory !== undefined && lstatSync(name).isSymbolicLink()) {
          diagnostics.push(
            warning(
              "lift/skipped",
              "This file was left as it is",
              "The cause: it is a symbolic link, and other modules may share it.",
              locatePath(name),
            ),
          );
          continue;
        }
        edited.push(file);
      }
      const failures = options.write ? writeEdits(edited) : [];
      for (const failure of failures) diagnostics.push(failure);
      for (const file of hasErrors(failures) ? [] : edited) files.push(file);
    } catch (thrown) {
      diagnostics.push(describeFailure(thrown, directory ?? ""));
    }
  }
  return { files, diagnostics };
}
