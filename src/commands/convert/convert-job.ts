import { basename, dirname, join } from "node:path";
import { wentUnchecked } from "../../config/check/index.ts";
import {
  type ConvertModuleOptions,
  checkPlacement,
  convertChecked,
  type Translation,
} from "../../config/convert/index.ts";
import { describeOtherLanguage, fileRole, type ModuleInput } from "../../config/decode/index.ts";
import { ModuleTree } from "../../config/modules/index.ts";
import { DiagnosticError, hasErrors, usageError } from "../../core/diagnostics/index.ts";
import { accessing, DISK, describeFailure, engineFiles, readSource } from "../../files/index.ts";
import type { DataUse, Tree } from "../../files/trees/index.ts";
import { type Directory, engineEntries } from "../../files/trees/index.ts";
import { holds, settle } from "../../files/write/index.ts";
import { withFreeNames } from "./free-names.ts";
import { replaceSources, Surroundings } from "./in-place.ts";
import { describeDataUses } from "./left-alone.ts";
import { Mirror } from "./mirror.ts";
import type { Polished } from "./polish.ts";

/** One module's worth of work. */
export interface Job {
  readonly directory: string;
  /** Where its translations go, if not in place. */
  readonly out: string | undefined;
  /** Absent if the user named its files one by one. */
  readonly within?: { readonly tree: Tree; readonly steps: string };
  /** The paths of all the files there that the engine reads. */
  readonly names: readonly string[];
  /** The paths of those that are to be converted, unless they are data. */
  readonly candidates: readonly string[];
  load(paths: readonly string[]): ModuleInput;
}

export function treeJob(tree: Tree, directory: Directory, into: string | undefined): Job {
  const entries = engineEntries(directory);
  return {
    directory: directory.path,
    out: into && join(into, directory.relative),
    within: { tree, steps: directory.relative },
    names: entries.map(({ path }) => path),
    candidates: entries.filter(({ isIgnored }) => !isIgnored).map(({ path }) => path),
    load: (paths) => tree.load(directory, ({ path }) => paths.includes(path)),
  };
}

export function fileJobs(paths: readonly string[], out: string | undefined): Job[] {
  const stranger = paths.find((path) => !fileRole(path));
  if (stranger) {
    const otherLanguage = describeOtherLanguage(stranger);
    const detail = "Its name does not end in .tf, .tofu, .tfvars, .tftest.hcl or a JSON twin of these.";
    throw otherLanguage ? new DiagnosticError(otherLanguage) : usageError("Not a Terraform file", detail, stranger);
  }
  const loader = new ModuleTree(DISK);
  return [...new Set(paths.map((path) => dirname(path)))].map((directory) => {
    const own = paths.filter((path) => dirname(path) === directory).map((path) => join(directory, basename(path)));
    if (!out) accessing(directory, () => settle(directory), "write");
    return {
      directory,
      out,
      names: out ? own : engineFiles(directory),
      candidates: own,
      load: (wanted) => loader.read(directory, wanted.map(readSource)),
    };
  });
}

/** `polish` may edit the translations once they are verified. */
export function runJob(
  job: Job,
  settings: ConvertModuleOptions,
  verify: boolean | undefined,
  destination: Surroundings | Mirror,
  polish?: (translations: readonly Translation[]) => Polished,
): Polished & { isUnchecked: boolean } {
  const around = destination instanceof Surroundings ? destination : undefined;
  try {
    const data = new Map<string, DataUse>();
    for (const path of job.candidates) {
      const use = job.within?.tree.graph.dataUse(path) ?? around?.dataUse(path);
      if (use) data.set(path, use);
    }
    const input = job.load(job.candidates.filter((path) => !data.has(path)));
    const converted = convertChecked(input, settings, {
      verify,
      inPlace: around !== undefined,
    });
    const isUnchecked = wentUnchecked(converted.module);
    const named = around ? { ...converted, diagnostics: [] } : withFreeNames(converted.translations, job.names);
    const isPolished = polish !== undefined && named.translations.length > 0;
    const polished = isPolished ? polish(named.translations) : { ...named, diagnostics: [], moves: [] };
    const { translations, moves } = polished;
    const sources = new Set(translations.flatMap(({ from }) => from.map(({ source }) => source.name)));
    // A translation that is already there, to the byte, is left from an interrupted run.
    const leftovers = new Set(
      (around ? translations : [])
        .flatMap(({ to }) => to)
        .filter(({ name, text }) => !sources.has(name) && holds(name, { kind: "data", data: text }))
        .map(({ name }) => name),
    );
    const diagnostics = [
      ...converted.diagnostics,
      ...named.diagnostics,
      ...polished.diagnostics,
      ...checkPlacement(
        translations,
        job.names.filter((name) => !leftovers.has(name)),
      ),
      ...describeDataUses([...data].filter(([path]) => fileRole(path)?.syntax !== settings.to)),
      ...(around?.checkLinks(sources) ?? []),
    ];
    if (hasErrors(diagnostics) || translations.length === 0) return { translations, diagnostics, moves, isUnchecked };
    const failures =
      destination instanceof Mirror
        ? destination.writeTranslations(translations, job.out ?? "", job.within?.tree, job.within?.steps)
        : replaceSources(translations);
    return { translations, diagnostics: [...diagnostics, ...failures], moves, isUnchecked };
  } catch (thrown) {
    return { translations: [], diagnostics: [describeFailure(thrown, job.directory)], moves: [], isUnchecked: false };
  }
}
