// Edits by address for the library: texts in, text edits out.
import {
  type Diagnostic,
  error,
  hasErrors,
  isDiagnosticError,
  requireText,
  Source,
  usageError,
} from "../../core/diagnostics/index.ts";
import { parseHcl } from "../../core/hcl/index.ts";
import { fileRole } from "../decode/index.ts";
import { parseEngine, readSchemaDocument } from "../schema/index.ts";
import { parseAddress, printAddress } from "./address.ts";
import { applyOperation, editsOfModule } from "./apply-operation.ts";
import { type OpenModule, openModule } from "./open-module.ts";
import type { Operation } from "./plan-operation.ts";
import { formatKeepingLineEnds } from "./realign.ts";
import { applyEdits, type TextEdit } from "./text-edits.ts";
import { readUserValue, type Value } from "./user-values.ts";

/** The ending of `filename` says what kind of file it is. One that Terraform does not know is HCL with no schema. */
export interface TextFile {
  readonly filename: string;
  readonly text: string;
}

export interface EditOptions {
  /** `terraform` or `opentofu`, with an optional `@VERSION`. By default it follows from the files, or else is Terraform 1.15. */
  readonly engine?: string | undefined;
  /** The parsed output of `terraform providers schema -json`. By default no provider's schema is known. */
  readonly schema?: object | undefined;
}

/** An address as on the command line, or its names and indexes. In an array nothing is special, so user data is safe there. */
export type Address = string | readonly (string | number)[];

export type EditOperation = {
  readonly address: Address;
  /** Pass over what is computed elsewhere with a warning, and not an error. Default false. */
  readonly skipComputed?: boolean | undefined;
} & ({ readonly kind: "set" | "append"; readonly value: Value } | { readonly kind: "unset" });

export interface EditedFile extends TextFile {
  /** In order, with offsets in the text that was given. `text` has them applied. */
  readonly edits: readonly TextEdit[];
}

export interface EditResult {
  /** The files that change. There are none if there is an error among the diagnostics. */
  readonly files: readonly EditedFile[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Throws a `DiagnosticError` for a bad option, and for files that cannot be one module. */
export function openTexts(files: readonly TextFile[], { engine, schema }: EditOptions): OpenModule {
  const sources = files.map(({ filename, text }) => {
    requireText(text, filename);
    return new Source(filename ?? "main.tf", text);
  });
  const isForeign = sources.some(({ name }) => !fileRole(name));
  const directories = new Set(sources.filter(isConfiguration).map(({ name }) => name.replace(/[^/\\]*$/, "")));
  if (
    (isForeign && sources.length > 1) ||
    directories.size > 1 ||
    new Set(sources.map(({ name }) => name)).size < files.length
  )
    throw usageError(
      "These files are not one module",
      "Give each file of one module once, or one file of another language.",
    );
  const given = schema === undefined ? new Map() : readSchemaDocument(schema, "<schema>");
  return openModule(
    { files: sources },
    { catalog: { given }, engine: engine === undefined ? undefined : parseEngine(engine), isForeign },
  );
}

function isConfiguration({ name }: Source): boolean {
  return fileRole(name)?.kind === "module";
}

function readOperation(operation: EditOperation): Operation {
  const { kind, skipComputed } = operation;
  const steps = parseAddress(operation.address);
  if (kind === "unset") return { kind, steps, skipComputed };
  if (kind !== "set" && kind !== "append") throw usageError("Unknown operation", 'Give "set", "append" or "unset".');
  return { kind, steps, skipComputed, value: readUserValue(operation.value) };
}

/** Applies operations in order to one file, or to the files of one module. It makes all of them, or none. */
export function edit(
  files: TextFile | readonly TextFile[],
  operations: readonly EditOperation[],
  options: EditOptions = {},
): EditResult {
  const original = openTexts([files].flat(), options);
  let [module, diagnostics] = [original, [] as Diagnostic[]];
  try {
    for (const operation of operations.map(readOperation)) {
      const outcome = applyOperation(module, operation);
      diagnostics = [...diagnostics, ...outcome.diagnostics];
      if (!hasErrors(diagnostics) && outcome.tally.matched === 0 && operation.kind !== "unset") {
        const detail = "A resource or a module call is made only when it is set whole, to an object.";
        diagnostics.push(error("edit/address", `Nothing matches ${printAddress(operation.steps)}`, detail));
      }
      if (hasErrors(diagnostics)) return { files: [], diagnostics };
      module = outcome.module;
    }
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    return { files: [], diagnostics: [...diagnostics, thrown.diagnostic] };
  }
  const edited = editsOfModule(original, module).map(({ source, edits }) => ({
    filename: source.name,
    text: applyEdits(source.text, edits),
    edits,
  }));
  return { files: edited, diagnostics };
}

export interface TextResult {
  /** Absent when there is an error among the diagnostics. */
  readonly text: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Indents native syntax and lines it up, as `terraform fmt` does. Line ends and a byte order mark are kept. */
export function format(text: string): TextResult {
  const { diagnostics } = parseHcl(text);
  return { text: diagnostics.length > 0 ? undefined : formatKeepingLineEnds(text), diagnostics };
}
