import type { Disclosure, Source, Visibility } from "../../core/diagnostics/index.ts";
import { readOutline } from "../../core/hcl/index.ts";
import { parseJson } from "../../core/json/index.ts";
import type { Engine } from "../schema/index.ts";
import { decodeFile, isNative, parseFile } from "./decode-file.ts";
import type { DecodeSettings } from "./decoder.ts";
import { roleOf } from "./file-role.ts";
import { type Block, blockAddress, type ConfigFile, findBlocks, findString } from "./model.ts";
import { type Declarations, sensitiveBlocks } from "./secrecy.ts";
import { showJsonFile } from "./show-json.ts";
import { showNativeFile } from "./show-native.ts";

/**
 * Gives the files of the module that a `module` block calls, or none if they are not at hand. `source` is absent if it
 * is computed. It may throw a `DiagnosticError`.
 */
export type CalledFiles = (name: string, source: string | undefined) => readonly Source[];

/** What it takes to read a module again. It has no syntax trees, since a diagnostic keeps it alive. */
export interface ModuleContext {
  readonly sources: readonly Source[];
  readonly engine: Engine;
  readonly settings: DecodeSettings;
  readonly called: CalledFiles | undefined;
}

/** The addresses of the sensitive variables and outputs of some files, or `any` if a file does not parse. */
type Sensitive = ReadonlySet<string> | "any";

/** What snippets may show of a module's files. A file is read again when its first snippet is rendered. */
export function moduleDisclosure(context: ModuleContext): Disclosure {
  return (source: Source, visibility: Visibility): void => {
    const { engine, settings } = context;
    const role = roleOf(source);
    const parsed = { source, role, diagnostics: [] };
    if (isNative(source, role)) {
      const outline = readOutline(source);
      const file = decodeFile({ ...parsed, syntax: "hcl", native: outline.file }, engine, settings);
      showNativeFile(outline, file, declarationsFor(file, outline.broken.length === 0, context), visibility);
    } else {
      const result = parseJson(source.text);
      const file = decodeFile({ ...parsed, syntax: "json", json: result.root ?? result.partial }, engine, settings);
      showJsonFile(result, file, declarationsFor(file, result.root !== undefined, context), visibility);
    }
  };
}

function declarationsFor(file: ConfigFile, isWhole: boolean, context: ModuleContext): Declarations {
  const { sources, engine, called } = context;
  // An override and the block that it overrides may each have the flag.
  const related = sources.filter(
    (source) => source !== file.source && (file.role.isOverride || roleOf(source).isOverride),
  );
  // A neighbour that could not be read has no text.
  const others = related.map((source) => (source.text === "" ? undefined : skim(source, engine)));
  const sensitive = isWhole ? findSensitive([file, ...others]) : "any";
  const inputs = new Map<Block, Sensitive>();
  const calls = new Map<string, Block[]>();
  for (const call of [file, ...others].flatMap((each) => (each ? findBlocks(each.body, "module") : [])))
    calls.set(blockAddress(call), [...(calls.get(blockAddress(call)) ?? []), call]);
  const inputsOf = (call: Block): Sensitive => {
    // An override may set the source, or leave it to the block that it overrides.
    const layers = calls.get(blockAddress(call)) ?? [];
    const files = layers.flatMap(({ body }) => called?.(call.labels[0] ?? "", findString(body, "source")) ?? []);
    return findSensitive(files.map((source) => skim(source, engine)));
  };
  return {
    isSensitive: (block) => sensitive === "any" || sensitive.has(blockAddress(block)),
    isSensitiveInput(call, name) {
      // A syntax error may have cost the block its source.
      const known = inputs.get(call) ?? (isWhole ? inputsOf(call) : "any");
      inputs.set(call, known);
      return known === "any" || known.has(blockAddress({ ...call, type: "variable", labels: [name] }));
    },
  };
}

/** A file's declarations, or `undefined` if it does not parse. */
function skim(source: Source, engine: Engine): ConfigFile | undefined {
  const parsed = parseFile(source, roleOf(source));
  if (parsed.diagnostics.length > 0) return undefined;
  return decodeFile(parsed, engine, { findOwner: () => ({ name: "" }), only: ["variable", "output", "module"] });
}

function findSensitive(files: readonly (ConfigFile | undefined)[]): Sensitive {
  const parsed = files.filter((file) => file !== undefined);
  return parsed.length < files.length ? "any" : new Set(parsed.flatMap(sensitiveBlocks).map(blockAddress));
}
