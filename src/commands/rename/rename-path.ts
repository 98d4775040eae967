import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { type Renamed, renameAll } from "../../config/edit/index.ts";
import { type Diagnostic, error, hasErrors, locatePath, usageError, warning } from "../../core/diagnostics/index.ts";
import { accessing, ancestors, DISK, isDirectory, realPath } from "../../files/index.ts";
import { type Directory, decodeOptions, engineEntries, type ReadOptions, walk } from "../../files/trees/index.ts";
import { applyChanges, editOf, settle } from "../../files/write/index.ts";

export interface RenamePathOptions extends ReadOptions {
  /** Change the files. Default false. */
  readonly write?: boolean | undefined;
}

/** Outside a repository nothing marks where a project ends, so the search goes no further than this many directories. */
const NEAREST_DIRECTORIES = 2000;

/** Renames something in a module, and its uses in the module's repository. All files change, or none. */
export function renamePath(directory: string, from: string, to: string, options: RenamePathOptions): Renamed {
  if (!isDirectory(directory))
    throw usageError("This is not a directory", "Give the directory of the module that declares the name.", directory);
  if (options.write) accessing(directory, () => settle(directory), "write");
  const { directories, diagnostics: unsearched } = surroundings(directory);
  const others = directories.filter((each) => engineEntries(each).length > 0).map(({ path }) => path);
  const { files, diagnostics: found } = renameAll(DISK, directory, [{ from, to }], {
    ...decodeOptions(options),
    others,
  });
  const diagnostics = [...found, ...(hasErrors(found) ? [] : unsearched), ...refuseLinks(files, directories)];
  if (options.write && !hasErrors(diagnostics))
    diagnostics.push(...applyChanges(files.map(({ source, text }) => editOf(source, text))));
  if (!hasErrors(diagnostics)) return { files, diagnostics };
  return { files: [], diagnostics: diagnostics.filter(({ severity }) => severity === "error") };
}

/**
 * The directories of a module's repository or, outside one, those above it and under its parent. Ignore files do not count: the
 * engine reads an ignored `secrets.auto.tfvars` too.
 */
function surroundings(directory: string): { directories: Directory[]; diagnostics: Diagnostic[] } {
  const real = realPath(directory);
  const top = ancestors(real).at(-1) as string;
  const isRepository = existsSync(join(top, ".git"));
  const spell = (path: string): string => (isAbsolute(directory) ? path : relative(realPath("."), path) || ".");
  const limit = isRepository ? Infinity : NEAREST_DIRECTORIES;
  const roots = (isRepository ? [top] : [real, dirname(real)]).map(spell);
  const walks = roots.map((root) => walk(root, { ignore: false, limit, skips: ["node_modules"] }));
  const above = (isRepository ? [] : ancestors(real).slice(2)).flatMap((path) =>
    walk(spell(path), { ignore: false, limit: 1 }),
  );
  const found = [...walks.flat(), ...above.filter(({ failure }) => !failure)];
  const directories = [...new Map(found.map((each) => [each.path, each])).values()];
  const unsearched = (summary: string, path: string): Diagnostic =>
    warning("edit/follow-up", summary, "If a module there calls this one, edit it by hand.", locatePath(path));
  const diagnostics = [
    ...directories.flatMap(({ path, failure }) =>
      failure ? unsearched("This directory could not be searched", path) : [],
    ),
    ...roots.flatMap((root, at) =>
      walks[at]?.length === limit ? unsearched("This directory is too large to search whole", root) : [],
    ),
  ];
  return { directories, diagnostics };
}

/** A file that several modules share would change for all of them. */
function refuseLinks(files: Renamed["files"], directories: readonly Directory[]): Diagnostic[] {
  const links = new Map(
    directories
      .flatMap(engineEntries)
      .filter(({ isLink }) => isLink)
      .map(({ path }) => [realPath(path), path]),
  );
  return files.flatMap(({ source: { name } }) => {
    const link = links.get(realPath(name));
    if (link === undefined) return [];
    const detail = "Other modules would change with it. Replace the link with a copy, or rename by hand.";
    const problem = error("edit/refused", "This file is shared through a symbolic link", detail, locatePath(name));
    return link === name ? problem : { ...problem, related: locatePath(link) };
  });
}
