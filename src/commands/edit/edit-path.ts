import { lstatSync } from "node:fs";
import {
  applyOperation,
  editsOfModule,
  emptyTally,
  type FileEdits,
  type Operation,
  type Tally,
} from "../../config/edit/index.ts";
import { type Diagnostic, hasErrors, locatePath, warning } from "../../core/diagnostics/index.ts";
import { describeFailure } from "../../files/index.ts";
import type { Input } from "../../files/trees/index.ts";
import { openPath, type PathOptions, type Pending } from "./open-paths.ts";
import { writeEdits } from "./write-edits.ts";

export interface EditOptions extends PathOptions {
  /** Change the files in place. Default false. */
  readonly write?: boolean | undefined;
}

export interface EditPathResult {
  readonly files: FileEdits[];
  readonly tally: Tally;
  readonly diagnostics: Diagnostic[];
}

/** Edits a file, a module or a tree. A module with an error is left as it is, and does not stop the others. */
export function editPath(input: Input, operation: Operation, options: EditOptions): EditPathResult {
  const result: EditPathResult = { files: [], tally: emptyTally(), diagnostics: [] };
  for (const pending of openPath(input, options, true)) {
    try {
      const { files, tally, diagnostics } = editModule(pending, operation, options);
      for (const diagnostic of diagnostics) result.diagnostics.push(diagnostic);
      if (hasErrors(diagnostics)) continue;
      for (const file of files) result.files.push(file);
      for (const name of ["matched", "changed", "lacking", "skipped"] as const) result.tally[name] += tally[name];
    } catch (thrown) {
      result.diagnostics.push(describeFailure(thrown, pending.directory ?? ""));
    }
  }
  return result;
}

function editModule({ directory, open }: Pending, operation: Operation, { write }: EditOptions): EditPathResult {
  const module = open();
  const outcome = applyOperation(module, operation);
  const edited = editsOfModule(module, outcome.module);
  const links = edited.filter(({ source }) => directory !== undefined && lstatSync(source.name).isSymbolicLink());
  const files = edited.filter((file) => !links.includes(file));
  const diagnostics = [
    ...outcome.diagnostics,
    ...links.map(({ source }): Diagnostic => {
      const detail = "It is a symbolic link, and other modules may share it. Edit the file that it leads to.";
      const notice = warning("edit/refused", "This file was left as it is", detail, locatePath(source.name));
      return module.files.filter(({ isWanted }) => isWanted).length === 1 && !module.setting.options.isOneOfMany
        ? { ...notice, severity: "error" }
        : notice;
    }),
  ];
  const failures = write && files.length > 0 ? writeEdits(files) : [];
  return { files, tally: outcome.tally, diagnostics: [...diagnostics, ...failures] };
}
