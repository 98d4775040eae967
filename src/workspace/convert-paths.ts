import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileRole, type ModuleInput } from "../config/index.ts";
import {
  type ConvertModuleOptions,
  checkPlacement,
  convertChecked,
  sayOnce,
  type Translation,
} from "../convert/index.ts";
import { type Diagnostic, error, hasErrors, locatePath, warning } from "../diagnostics/index.ts";
import { type ConvertOptions, convertOptions, noConfiguration, usageError } from "./convert-file.ts";
import { copyTree, findStrangers, writeTranslations } from "./mirror.ts";
import { engineFiles, isDirectory, ModuleLoader } from "./module-files.ts";
import { describeFailure, readSource } from "./read.ts";
import { isWithin } from "./references.ts";
import { isWritten, replaceSources } from "./replace.ts";
import { Tree } from "./tree.ts";
import { type Directory, engineEntries, walk } from "./walk.ts";

export interface ConvertPathsOptions extends ConvertOptions {
  /** Mirror the input in this directory. Give either this or `write`. */
  readonly out?: string | undefined;
  /** Replace each source with its translation. */
  readonly write?: boolean | undefined;
  /** With `out`: replace files that are there already. Default false. */
  readonly force?: boolean | undefined;
  /** With `to: "hcl"`: sort the blocks into versions.tf, providers.tf, variables.tf, outputs.tf and main.tf. Default false. */
  readonly split?: boolean | undefined;
  /** Honour `.gitignore`, `.terraformignore` and `.terrajsonignore`. Default true. */
  readonly ignore?: boolean | undefined;
  /** Called as each module is finished. */
  readonly onModule?: ((result: ModuleResult, done: number, total: number) => void) | undefined;
}

export interface ModuleResult {
  readonly directory: string;
  /** The paths of the translations. With an error among the diagnostics there are none. */
  readonly written: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface ConvertPathsResult {
  readonly modules: readonly ModuleResult[];
  /** Those of all modules, and then any from copying other files. */
  readonly diagnostics: readonly Diagnostic[];
}

/** One module's worth of work. */
interface Job {
  readonly directory: string;
  /** Where its translations go, if not in place. */
  readonly out: string | undefined;
  /** The user named its files one by one. */
  readonly isExplicit: boolean;
  /** The paths of all the files there that the engine reads. */
  readonly names: readonly string[];
  /** The paths of those that stay as they are, because the configuration reads them as data. */
  readonly data?: readonly string[];
  load(): ModuleInput;
}

/** Converts files, modules and trees of modules. A module converts whole or not at all, and one that fails does not stop the others. */
export async function convertPaths(
  paths: readonly string[],
  options: ConvertPathsOptions,
): Promise<ConvertPathsResult> {
  const { out, write = false, force = false } = options;
  if (write === (out !== undefined))
    throw usageError("Say where the translations go", "Give either --out DIR or --write.");
  if (options.split && options.to !== "hcl") throw usageError("Only HCL is split", "Use --split with --to hcl.");
  const settings = convertOptions(options);
  const unique = [...new Map(paths.map((path) => [resolve(path), path])).values()];
  const directories = unique.filter(isDirectory);
  const distinct = unique.filter((path) => !directories.some((outer) => outer !== path && isWithin(outer, path)));
  const roots = directories.filter((path) => distinct.includes(path));
  const trees = roots.map((root) => {
    const into = out && (distinct.length > 1 ? join(out, basename(resolve(root))) : out);
    return { root, into, tree: new Tree(root, { ignore: options.ignore, exclude: out }) };
  });
  const jobs = [
    ...trees.flatMap(({ tree, into }) => tree.modules().map((directory) => treeJob(tree, directory, into))),
    ...fileJobs(
      distinct.filter((path) => !roots.includes(path)),
      out,
    ),
  ];
  if (jobs.length === 0) throw noConfiguration();
  if (
    jobs.some((job) => job.out !== undefined && existsSync(job.out) && realPath(job.out) === realPath(job.directory))
  ) {
    throw usageError(
      "The output directory is the source directory",
      "A translation beside its source would declare everything twice. Use --write.",
    );
  }
  if (out !== undefined && new Set(jobs.map((job) => resolve(job.out ?? ""))).size < jobs.length) {
    throw usageError(
      "Two inputs would go to the same place",
      "Their files would make one module. Convert each with its own --out.",
    );
  }
  const reused = new Set(jobs.filter((job) => job.out !== undefined && !job.isExplicit && existsSync(job.out)));
  const linked = write
    ? linkedFiles([
        ...trees.flatMap(({ tree }) => tree.directories),
        ...jobs.flatMap((job) => (job.isExplicit ? walk(job.directory).slice(0, 1) : [])),
      ])
    : new Set<string>();
  const replaced = new Set<string>();
  const isNew = sayOnce();
  const modules: ModuleResult[] = [];
  for (const job of jobs) {
    const { translations, diagnostics } = runJob(
      job,
      { ...settings, rewritesJson: job.isExplicit, split: options.split },
      options,
      linked,
    );
    const done = hasErrors(diagnostics) ? [] : translations;
    for (const { source } of done.flatMap(({ from }) => from)) replaced.add(source.name);
    const written = done.flatMap(({ to }) =>
      to.map(({ name }) => (job.out === undefined ? name : join(job.out, basename(name)))),
    );
    const result = { directory: job.directory, written, diagnostics: diagnostics.filter(isNew) };
    modules.push(result);
    options.onModule?.(result, modules.length, jobs.length);
    // A signal is handled only here, between modules.
    if (write) await new Promise(setImmediate);
  }
  // A module that failed is copied as it is, since its callers would take an empty directory for an empty module.
  const allFailed = modules.every(({ diagnostics }) => hasErrors(diagnostics));
  const copying = allFailed
    ? []
    : trees.flatMap(({ root, into, tree }) => (into ? copyTree(tree, replaced, root, into, force) : []));
  const strangers = jobs.flatMap((job, at) => {
    const written = modules[at]?.written ?? [];
    return job.out && reused.has(job) && written.length > 0
      ? findStrangers(job.out, new Set([...written, ...job.names].map((path) => basename(path))))
      : [];
  });
  return { modules, diagnostics: [...modules.flatMap(({ diagnostics }) => diagnostics), ...copying, ...strangers] };
}

function treeJob(tree: Tree, directory: Directory, into: string | undefined): Job {
  const names = engineEntries(directory).map(({ path }) => path);
  return {
    directory: directory.path,
    out: into && join(into, directory.relative),
    isExplicit: false,
    names,
    data: engineEntries(directory)
      .filter((entry) => !entry.isIgnored && tree.isData(entry))
      .map(({ path }) => path),
    load: () => tree.load(directory),
  };
}

function fileJobs(paths: readonly string[], out: string | undefined): Job[] {
  const stranger = paths.find((path) => !fileRole(path));
  if (stranger)
    throw usageError(
      "Not a Terraform file",
      "Its name does not end in .tf, .tofu, .tfvars, .tftest.hcl or a JSON twin of these.",
      stranger,
    );
  const loader = new ModuleLoader();
  return [...new Set(paths.map((path) => dirname(path)))].map((directory) => {
    const own = paths.filter((path) => dirname(path) === directory).map((path) => join(directory, basename(path)));
    return {
      directory,
      out,
      isExplicit: true,
      names: out ? own : engineFiles(directory),
      load: () => loader.load(directory, own.map(readSource)),
    };
  });
}

function runJob(
  job: Job,
  settings: ConvertModuleOptions,
  options: ConvertPathsOptions,
  linked: ReadonlySet<string>,
): { translations: readonly Translation[]; diagnostics: Diagnostic[] } {
  try {
    const { translations, diagnostics: found } = convertChecked(job.load(), settings, {
      ...options,
      inPlace: job.out === undefined,
    });
    // A translation that is already there, to the byte, is left from an interrupted run.
    const sources = new Set(translations.flatMap(({ from }) => from.map(({ source }) => source.name)));
    const leftovers = new Set(
      translations.flatMap(({ to }) =>
        to
          .filter((target) => job.out === undefined && !sources.has(target.name) && isWritten(target))
          .map(({ name }) => name),
      ),
    );
    const diagnostics = [
      ...found,
      ...checkPlacement(
        translations,
        job.names.filter((name) => !leftovers.has(name)),
      ),
    ];
    for (const name of job.data ?? []) {
      diagnostics.push(
        warning(
          "convert/left-alone",
          "This file was not converted",
          "The configuration names it by its path, so it must keep its name and its content.",
          locatePath(name),
        ),
      );
    }
    for (const name of linked.size > 0 ? sources : []) {
      if (!linked.has(realPath(name))) continue;
      const detail = "Renaming it would break a symbolic link. Replace the link with a copy, or use --out.";
      diagnostics.push(
        error("convert/symlink", "This file is shared through a symbolic link", detail, locatePath(name)),
      );
    }
    if (hasErrors(diagnostics) || translations.length === 0) return { translations, diagnostics };
    const failures =
      job.out === undefined
        ? replaceSources(translations)
        : writeTranslations(translations, job.out, options.force ?? false);
    return { translations, diagnostics: [...diagnostics, ...failures] };
  } catch (thrown) {
    return { translations: [], diagnostics: [describeFailure(thrown, job.directory)] };
  }
}

/** The real paths of the files that symbolic links in these directories lead to. */
function linkedFiles(directories: readonly Directory[]): Set<string> {
  return new Set(
    directories.flatMap(({ entries }) => entries.filter(({ isLink }) => isLink).map(({ path }) => realPath(path))),
  );
}

/** The real path, or the absolute one for what does not exist. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}
