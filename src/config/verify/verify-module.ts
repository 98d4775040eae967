import { type Diagnostic, error, hasErrors, Source, warning } from "../../core/diagnostics/index.ts";
import {
  baseName,
  type ConfigFile,
  describeEngineDependence,
  describeName,
  isLanguageNote,
  loadedFiles,
  type Module,
  mergeOverrides,
  schemaRemedy,
} from "../decode/index.ts";
import { compareEntries } from "./compare.ts";
import { jsonObjectTest } from "./computed-keys.ts";
import { type Entry, type Group, Normalizer } from "./normal-form.ts";

export type Verdict = "same" | "different" | "unknown";

/** A sure difference outweighs any doubt. Any other error leaves the question open. */
export function verdictOf(diagnostics: readonly Diagnostic[]): Verdict {
  return diagnostics.some(({ code }) => code === "verify/different")
    ? "different"
    : hasErrors(diagnostics)
      ? "unknown"
      : "same";
}

/** Files of one module that are compared as a whole. */
export interface Side {
  readonly module: Module;
  readonly files: readonly ConfigFile[];
  /** What a difference points to when this side has nothing nearer. */
  readonly name: string;
  /** Take what decoding repaired as what was meant. */
  readonly acceptsRepairs?: boolean;
}

/** What keeps a side from being compared, or from being called the same. */
function problemsOf({ module, files, acceptsRepairs }: Side): Diagnostic[] {
  return files.flatMap((file) => [
    ...file.diagnostics,
    ...(file.isParsed ? file.notes : []).flatMap((note): Diagnostic[] => {
      if (note.kind === "unknown" || note.kind === "wrong-form")
        return isLanguageNote(note) ? [describeName(note, module.engine)] : [];
      if (note.kind === "engine-dependent")
        return module.isEngineAssumed ? [describeEngineDependence(note.name, module.engine, note.at)] : [];
      if (note.kind === "ambiguous" && note.guess)
        return [error("verify/cannot-tell", `"${note.name}" was read by a guess`, schemaRemedy(note.owner), note.at)];
      if (note.kind === "unchecked" && file.syntax === "json")
        return [error("verify/cannot-tell", `"${note.name}" may be an attribute`, schemaRemedy(note.owner), note.at)];
      if (note.kind !== "repair" || acceptsRepairs) return [];
      return [
        (note.problem.code === "config/json-bom" ? warning : error)(
          note.problem.code,
          note.problem.summary,
          note.problem.detail,
          note.at,
        ),
      ];
    }),
  ]);
}

function isUnreadable({ files }: Side): boolean {
  return files.some(({ diagnostics, notes }) => diagnostics.length > 0 || notes.some(isLanguageNote));
}

function withNormalizers(
  left: Side,
  right: Side,
  run: (normalizers: [Normalizer, Normalizer]) => Diagnostic[],
): Diagnostic[] {
  const problems = [...problemsOf(left), ...problemsOf(right)];
  if (isUnreadable(left) || isUnreadable(right)) return problems;
  const digests = new Map<string, number>();
  const overridden = new Map([...left.module.overridden, ...right.module.overridden]);
  const normalizer = ({ module }: Side): Normalizer => new Normalizer(digests, jsonObjectTest(module), overridden);
  return [...problems, ...run([normalizer(left), normalizer(right)])];
}

/** Compares the content of two sets of files, whatever their names. */
export function compareFiles(left: Side, right: Side): Diagnostic[] {
  return withNormalizers(left, right, ([first, second]) =>
    compareEntries(
      first.files(left.files, new Source(left.name, "")),
      second.files(right.files, new Source(right.name, "")),
    ),
  );
}

/** Compares two modules as the engine loads them: it does not matter which file holds a block, except as names have meaning. */
export function compareModules(leftModule: Side, rightModule: Side): Diagnostic[] {
  const loaded = (side: Side): Side => ({ ...side, files: loadedFiles(side.files, side.module.engine) });
  const [left, right] = [loaded(leftModule), loaded(rightModule)];
  return withNormalizers(left, right, ([first, second]) => {
    const asWritten = compareEntries(moduleEntry(left, left.files, first), moduleEntry(right, right.files, second));
    if (asWritten.length === 0 || ![...left.files, ...right.files].some(({ role }) => role.isOverride))
      return asWritten;
    const [leftMerged, rightMerged] = [mergeOverrides(left.files), mergeOverrides(right.files)];
    const merged = compareEntries(
      moduleEntry(left, leftMerged.files, first),
      moduleEntry(right, rightMerged.files, second),
    );
    // Positions in a merged block would mix files, so a difference is shown as it is written.
    if (verdictOf(merged) === "different") return asWritten;
    const detail =
      "The two agree if this override replaces what it sets, but the engine merges it by rules of its own.";
    const doubts = [...leftMerged.special, ...rightMerged.special].map((at) =>
      error("verify/cannot-tell", "The override files differ", detail, at),
    );
    return merged.length > 0
      ? asWritten.map((each) => (each.code === "verify/different" ? { ...each, code: "verify/cannot-tell" } : each))
      : doubts;
  });
}

function moduleEntry(side: Side, files: readonly ConfigFile[], normalizer: Normalizer): Entry {
  const whole = new Source(side.name, "");
  const groups = new Map<string, Group>(
    normalizer.files(
      files.filter(({ role }) => role.kind === "module"),
      whole,
    ).groups,
  );
  const isAutomatic = ({ role }: ConfigFile): boolean => role.isAutomatic;
  const addGroup = (name: string, inner: ReadonlyMap<string, Group> | undefined, source: Source): void => {
    const entry = normalizer.parent(name, inner ?? new Map(), source, undefined);
    groups.set(name, { order: true, entries: [...(groups.get(name)?.entries ?? []), entry] });
  };
  // The engine reads terraform.tfvars first and then the others by name, and the last value of each variable wins.
  const automatic = files
    .filter(isAutomatic)
    .sort((a, b) => Number(a.role.stem.endsWith(".auto")) - Number(b.role.stem.endsWith(".auto")));
  const values = new Map(automatic.flatMap((file) => [...(normalizer.files([file], whole).groups ?? [])]));
  if (values.size > 0) addGroup("tfvars", values, automatic[0]?.source ?? whole);
  for (const file of files.filter((each) => each.role.kind !== "module" && !isAutomatic(each))) {
    addGroup(`${file.role.kind} file ${baseName(file.role.stem)}`, normalizer.files([file], whole).groups, file.source);
  }
  return normalizer.parent("", groups, whole, undefined);
}
