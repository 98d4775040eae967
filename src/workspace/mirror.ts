import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileRole, isEngineFile } from "../config/index.ts";
import type { Translation } from "../convert/index.ts";
import { type Diagnostic, error, locatePath, Source, warning } from "../diagnostics/index.ts";
import { LOCK_FILE } from "../schema/index.ts";
import { engineFiles } from "./module-files.ts";
import { commonMode, describeFailure } from "./read.ts";
import { isWithin } from "./references.ts";
import { isWritten } from "./replace.ts";
import type { Tree } from "./tree.ts";
import type { Directory, Entry } from "./walk.ts";

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function taken(path: string): Diagnostic {
  return error(
    "convert/target-exists",
    "The output directory already has this file",
    "Choose another directory, or pass --force to replace it.",
    locatePath(path),
  );
}

function findClashes(targets: readonly Source[]): string[] {
  const names = new Set(targets.map(({ name }) => name));
  // The engine would read a source's copy from an earlier run beside its translation.
  const twins = [...names]
    .flatMap((name) => Object.values(fileRole(name)?.names ?? {}))
    .filter((name) => !names.has(name));
  return [
    ...targets.filter((target) => exists(target.name) && !isWritten(target)).map(({ name }) => name),
    ...twins.filter(exists),
  ];
}

/** Writes translations into a directory: all of them, or none. A file that is there already must have the same text, unless `force`. */
export function writeTranslations(
  translations: readonly Translation[],
  directory: string,
  force: boolean,
): Diagnostic[] {
  const written: string[] = [];
  let current = directory;
  try {
    const targets = translations.flatMap(({ from, to }) => {
      const mode = (commonMode(from.map(({ source }) => source)) & 0o666) | 0o200;
      return to.map(({ name, text }) => ({ target: new Source(directory + sep + basename(name), text), mode }));
    });
    const clashes = existsSync(directory) ? findClashes(targets.map(({ target }) => target)) : [];
    if (!force && clashes.length > 0) return clashes.map(taken);
    for (const path of clashes) rmSync(path);
    mkdirSync(directory, { recursive: true });
    for (const { target, mode } of targets) {
      current = target.name;
      written.push(current);
      writeFileSync(current, target.text, { encoding: "utf8", mode });
    }
    return [];
  } catch (thrown) {
    const failure = describeFailure(thrown, current, "write");
    for (const path of written.filter(existsSync)) rmSync(path);
    return [failure];
  }
}

/**
 * Copies a tree's files, except `skipped` ones, to their places under `out`. An ignored file is copied only
 * if the engine reads it or the configuration names it, since the module would otherwise mean something else.
 */
export function copyTree(
  tree: Tree,
  skipped: ReadonlySet<string>,
  root: string,
  out: string,
  force: boolean,
): Diagnostic[] {
  const isWanted = ({ name, path, isIgnored }: Entry): boolean =>
    !skipped.has(path) && (!isIgnored || isEngineFile(name) || name === LOCK_FILE || tree.references.has(path));
  const named = tree.ignoredButNamed().filter(({ path }) => !isWithin(out, path));
  return [...tree.directories, ...named].flatMap((directory) => copyFiles(directory, isWanted, root, out, force));
}

/** Warnings for the configuration files in an output directory that this run did not put there. */
export function findStrangers(directory: string, own: ReadonlySet<string>): Diagnostic[] {
  const detail =
    "It is not from this run, and the engine reads it with the translations. Remove it if it is left from an earlier one.";
  const strangers = engineFiles(directory).filter((path) => !own.has(basename(path)));
  return strangers.map((path) =>
    warning("convert/target-exists", "The output directory has other configuration", detail, locatePath(path)),
  );
}

function copyFiles(
  directory: Directory,
  isWanted: (entry: Entry) => boolean,
  root: string,
  out: string,
  force: boolean,
): Diagnostic[] {
  const into = join(out, directory.relative);
  let hasDirectory = false;
  return directory.entries.filter(isWanted).flatMap((entry) => {
    const target = join(into, entry.name);
    try {
      if (!hasDirectory) mkdirSync(into, { recursive: true });
      hasDirectory = true;
      // The file that a linked configuration file points to may have been renamed, so it is copied by content.
      const link = entry.isLink && !isEngineFile(entry.name) ? linkFor(entry.path, root) : undefined;
      // A module that failed this time may have been converted into this place before.
      const role = fileRole(entry.name);
      const twin = role?.names[role.syntax === "hcl" ? "json" : "hcl"];
      if (twin && exists(join(into, twin)) && !directory.entries.some(({ name }) => name === twin)) {
        if (!force) return [taken(join(into, twin))];
        rmSync(join(into, twin));
      }
      if (exists(target)) {
        const isLink = lstatSync(target).isSymbolicLink();
        if (
          link === undefined
            ? !isLink && readFileSync(target).equals(readFileSync(entry.path))
            : isLink && readlinkSync(target) === link
        )
          return [];
        if (!force) return [taken(target)];
        rmSync(target);
      }
      if (link === undefined) copyFileSync(entry.path, target);
      else symlinkSync(link, target);
      return [];
    } catch (thrown) {
      return [describeFailure(thrown, target, "write")];
    }
  });
}

/** A link within the tree points to the copy. One that leaves the tree keeps pointing to the original. */
function linkFor(path: string, root: string): string {
  const target = resolve(dirname(path), readlinkSync(path));
  return isWithin(root, target) ? relative(dirname(path), target) || "." : target;
}
