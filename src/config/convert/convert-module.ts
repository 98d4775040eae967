import { addIfNew } from "../../core/collections/index.ts";
import { type Diagnostic, error, hasErrors, locatePath, Source } from "../../core/diagnostics/index.ts";
import {
  type ConfigFile,
  type DecodeOptions,
  decodeModule,
  fileRole,
  hiddenFiles,
  looksLikeJson,
  type Module,
  type ModuleInput,
  roleOf,
  type Syntax,
} from "../decode/index.ts";
import { arrange, isSplittable, splitFiles } from "./arrange.ts";
import { printHclFile } from "./print-hcl.ts";
import { printJsonFile } from "./print-json.ts";
import { reportNotes, sayOnce } from "./report.ts";

export interface ConvertModuleOptions extends DecodeOptions {
  readonly to: Syntax;
  /** Also rewrite JSON files that are clean already. By default only what an old converter left is rewritten. */
  readonly rewritesJson?: boolean | undefined;
  /** With `hcl`: sort the blocks into versions.tf, providers.tf, variables.tf, outputs.tf and main.tf. */
  readonly split?: boolean | undefined;
}

/** Files that together take the place of others. Without a split, it is one for one. */
export interface Translation {
  readonly from: readonly ConfigFile[];
  readonly to: readonly Source[];
}

export interface ConvertedModule {
  /** Empty when there is an error. */
  readonly translations: readonly Translation[];
  readonly diagnostics: readonly Diagnostic[];
  readonly module: Module;
}

/** Converts those of a module's files that are not in the wanted syntax. Either all convert or none does. */
export function convertModule(input: ModuleInput, options: ConvertModuleOptions): ConvertedModule {
  const { to } = options;
  const stays = (source: Source): boolean =>
    to === "hcl" && roleOf(source).syntax === "hcl" && !looksLikeJson(source.text);
  const neighbours = [...input.files.filter(stays), ...(input.neighbours ?? [])];
  const module = decodeModule(
    to === "json" ? input : { ...input, files: input.files.filter((source) => !stays(source)), neighbours },
    options,
  );
  const files = module.files.filter(
    (file) => file.role.syntax !== "json" || to !== "json" || options.rewritesJson || needsRepair(file),
  );
  const diagnostics = [...module.diagnostics];
  for (const file of files)
    for (const diagnostic of file.diagnostics.concat(reportNotes(file, module, to))) diagnostics.push(diagnostic);
  const translations = hasErrors(diagnostics) ? [] : translate(files, module, options, diagnostics);
  return {
    translations: hasErrors(diagnostics) ? [] : translations,
    diagnostics: diagnostics.filter(sayOnce()),
    module,
  };
}

function translate(
  files: readonly ConfigFile[],
  module: Module,
  { to, split }: ConvertModuleOptions,
  diagnostics: Diagnostic[],
): Translation[] {
  const print = (file: ConfigFile): string => {
    if (to === "json") return printJsonFile(file, module.overridden, diagnostics);
    const isGenerated = file.role.kind === "module" && file.notes.some(({ kind }) => kind === "generated");
    return printHclFile(isGenerated ? arrange(file) : file, module.overridden, diagnostics);
  };
  const pooled = split && to === "hcl" ? files.filter(isSplittable) : [];
  const parts = [...splitFiles(pooled)].map(([name, pieces]) => new Source(name, pieces.map(print).join("\n")));
  const single = files
    .filter((file) => !pooled.includes(file))
    .map((file) => ({ from: [file], to: [new Source(file.role.names[to], print(file))] }));
  return pooled.length > 0 ? [{ from: pooled, to: parts }, ...single] : single;
}

function needsRepair({ notes, diagnostics }: ConfigFile): boolean {
  return diagnostics.length === 0 && notes.some(({ kind }) => kind === "wrapped" || kind === "repair");
}

/** What would go wrong if the translations took their sources' places among the files of these `names`. */
export function checkPlacement(translations: readonly Translation[], names: readonly string[]): Diagnostic[] {
  const replaced = new Set(translations.flatMap(({ from }) => from.map(({ source }) => source.name)));
  const after = new Set(names.filter((name) => !replaced.has(name)));
  const origins = new Map(
    translations.flatMap(({ from, to }) => to.map(({ name }) => [name, from[0]?.source.name ?? name] as const)),
  );
  const diagnostics: Diagnostic[] = [];
  for (const { name } of translations.flatMap(({ to }) => to)) {
    if (addIfNew(after, name)) continue;
    const detail = "The engine reads both, and neither is overwritten. Rename or remove one of them.";
    diagnostics.push({
      ...error("convert/target-exists", "The translation's name is taken", detail, locatePath(name)),
      related: locatePath(origins.get(name) ?? name),
    });
  }
  if (diagnostics.length > 0) return diagnostics;
  // Among override files, and among variable files that are read by themselves, the last name wins.
  const ranked = (all: Iterable<string>): string[] =>
    [...all].filter((name) => fileRole(name)?.isOverride || /\.auto\.tfvars/.test(name)).sort();
  const before = ranked(names);
  const moved = ranked(after).find((name, at) => (origins.get(name) ?? name) !== before[at]);
  if (moved)
    return [
      error(
        "convert/shadowing",
        "Converting would change the order in which files apply",
        "Rename it, so that no other file's name begins with its own.",
        locatePath(origins.get(moved) ?? moved),
      ),
    ];
  const [hiddenBefore, hiddenAfter] = [hiddenFiles(names), hiddenFiles([...after])];
  const detail =
    "A .tofu file hides its .tf twin, and a .tofu.json file its .tf.json twin. Convert the twins together, or rename one.";
  return [...after]
    .filter((name) => hiddenAfter.has(name) !== hiddenBefore.has(origins.get(name) ?? name))
    .map((name) =>
      error(
        "convert/shadowing",
        "Converting would change which files OpenTofu reads",
        detail,
        locatePath(origins.get(name) ?? name),
      ),
    );
}
