import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { sayOnce } from "../../config/convert/index.ts";
import { type Diagnostic, hasErrors, usageError } from "../../core/diagnostics/index.ts";
import { isDirectory, isWithin } from "../../files/index.ts";
import { noConfiguration, Tree } from "../../files/trees/index.ts";
import type { AssetMove } from "./asset-moves.ts";
import { type ConvertOptions, convertOptions } from "./convert-file.ts";
import { fileJobs, runJob, treeJob } from "./convert-job.ts";
import { guardSources } from "./guard-sources.ts";
import { Surroundings } from "./in-place.ts";
import { unknownReads } from "./left-alone.ts";
import { findStrangers, Mirror } from "./mirror.ts";

export interface ConvertPathsOptions extends ConvertOptions {
  /** Mirror the input in this directory. Give either this or `write`. */
  readonly out?: string | undefined;
  /** Replace each source with its translation. */
  readonly write?: boolean | undefined;
  /** With `out`: replace files that are there already. Default false. */
  readonly force?: boolean | undefined;
  /** With `to: "hcl"`: sort the blocks into versions.tf, providers.tf, variables.tf, outputs.tf and main.tf. Default false. */
  readonly split?: boolean | undefined;
  /** With `to: "hcl"`: name CDKTF's resources and module assets after their constructs, and add `moved` blocks. Default false. */
  readonly readableNames?: boolean | undefined;
  /** With `to: "hcl"`: write strings that hold JSON as calls of `jsonencode`, which changes their spacing. Default false. */
  readonly lift?: boolean | undefined;
  /** Honour `.gitignore`, `.terraformignore` and `.terrajsonignore`. Default true. */
  readonly ignore?: boolean | undefined;
  /** Called as each module is finished. */
  readonly onModule?: ((result: ModuleResult, done: number, total: number) => void) | undefined;
}

export interface ModuleResult {
  readonly directory: string;
  /** The paths of the translations. With an error among the diagnostics there are none. */
  readonly written: readonly string[];
  /** A provider's schema was missing, so its blocks were not checked against one. */
  readonly isUnchecked: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface ConvertPathsResult {
  readonly modules: readonly ModuleResult[];
  /** Those of all modules, and then any from copying other files. */
  readonly diagnostics: readonly Diagnostic[];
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
  const { readableNames, lift } = options;
  if ((readableNames || lift) && options.to !== "hcl")
    throw usageError("Only HCL is rewritten", "Use --readable-names and --lift with --to hcl.");
  const polishing = readableNames || lift ? await import("./polish.ts") : undefined;
  const settings = convertOptions(options);
  const unique = [...new Map(paths.map((path) => [resolve(path), path])).values()];
  const directories = unique.filter(isDirectory);
  const distinct = unique.filter((path) => !directories.some((outer) => outer !== path && isWithin(outer, path)));
  const roots = directories.filter((path) => distinct.includes(path));
  const trees = roots.flatMap((root) => {
    const into = out && (distinct.length > 1 ? join(out, basename(resolve(root))) : out);
    const open = (path: string): Tree => new Tree(path, { ignore: options.ignore, exclude: out, write });
    const tree = open(root);
    const generated = into ? tree.generatedDirectories() : [];
    return [
      { into, tree },
      ...generated.map((path) => ({ into: join(into ?? "", relative(root, path)), tree: open(path) })),
    ];
  });
  const single = fileJobs(
    distinct.filter((path) => !roots.includes(path)),
    out,
  );
  const jobs = [
    ...trees.flatMap(({ tree, into }) => tree.modules().map((directory) => treeJob(tree, directory, into))),
    ...single,
  ];
  if (jobs.length === 0) throw noConfiguration();
  if (out !== undefined) {
    const routes = trees.flatMap(({ tree, into = out }) =>
      [...tree.directories, ...tree.ignoredButNamed().filter(({ path }) => !isWithin(out, path))].map(
        ({ path, relative: steps, entries }) => ({
          from: path,
          to: join(into, steps),
          files: entries.map((entry) => entry.path),
        }),
      ),
    );
    guardSources(
      [...routes, ...single.map(({ directory, names }) => ({ from: directory, to: out, files: names }))],
      trees.map(({ tree }) => tree),
      out,
      options.to,
    );
    if (new Set(jobs.map((job) => resolve(job.out ?? ""))).size < jobs.length)
      throw usageError(
        "Two inputs would go to the same place",
        "Their files would make one module. Convert each with its own --out.",
      );
  }
  const reused = new Set(jobs.filter((job) => job.out !== undefined && job.within && existsSync(job.out)));
  const destination = write
    ? new Surroundings(
        [...roots, ...single.map(({ directory }) => directory)],
        trees.flatMap(({ tree }) => tree.directories),
      )
    : new Mirror(force);
  const replaced = new Set<string>();
  const isNew = sayOnce();
  const modules: ModuleResult[] = [];
  const assets: AssetMove[] = [];
  for (const planned of jobs) {
    // A stack comes before the modules in its assets.
    const job = polishing?.followMoves(planned, assets) ?? planned;
    const { translations, diagnostics, moves, isUnchecked } = runJob(
      job,
      { ...settings, rewritesJson: !job.within, split: options.split },
      options.verify,
      destination,
      polishing && ((verified) => polishing.polish(job, verified, { ...settings, readableNames, lift })),
    );
    if (!hasErrors(diagnostics)) assets.push(...moves);
    const done = hasErrors(diagnostics) ? [] : translations;
    for (const { source } of done.flatMap(({ from }) => from)) replaced.add(source.name);
    const written = done.flatMap(({ to }) =>
      to.map(({ name }) => (job.out === undefined ? name : join(job.out, basename(name)))),
    );
    const result = { directory: job.directory, written, isUnchecked, diagnostics: diagnostics.filter(isNew) };
    modules.push(result);
    options.onModule?.(result, modules.length, jobs.length);
    // A signal is handled only here, between modules.
    if (write) await new Promise(setImmediate);
  }
  // A module that failed is copied as it is, since its callers would take an empty directory for an empty module.
  const copied = modules.every(({ diagnostics }) => hasErrors(diagnostics)) ? [] : trees;
  const elsewhere = new Set([...replaced, ...assets.flatMap(({ files }) => files)]);
  const copying =
    destination instanceof Mirror
      ? [
          ...copied.flatMap(({ into, tree }) => (into ? destination.copyTree(tree, elsewhere, into) : [])),
          ...assets.flatMap(({ from, to }) => destination.copyTree(new Tree(from, { ignore: false }), replaced, to)),
          ...destination.finish(),
        ]
      : [];
  const strangers = jobs.flatMap((job, at) => {
    const written = modules[at]?.written ?? [];
    return job.out && reused.has(job) && written.length > 0
      ? findStrangers(job.out, new Set([...written, ...job.names].map((path) => basename(path))))
      : [];
  });
  const unknown = trees.flatMap(({ tree }) => unknownReads(tree.graph, replaced));
  return {
    modules,
    diagnostics: [...modules.flatMap(({ diagnostics }) => diagnostics), ...unknown, ...copying, ...strangers],
  };
}
