// Writes a tree's translations, and copies of its other files, under an output directory.
import { closeSync, existsSync, lstatSync, mkdirSync, openSync, readlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Translation } from "../../config/convert/index.ts";
import { fileRole, isEngineFile } from "../../config/decode/index.ts";
import { LOCK_FILE } from "../../config/schema/index.ts";
import { addIfNew } from "../../core/collections/index.ts";
import { type Diagnostic, error, locatePath, warning } from "../../core/diagnostics/index.ts";
import { describeFailure, engineFiles, isWithin, realPath } from "../../files/index.ts";
import type { Directory, Entry, Tree } from "../../files/trees/index.ts";
import {
  applyChanges,
  applyPermissions,
  type Change,
  type Content,
  commonPermissions,
  createDirectory,
  holds,
  settle,
} from "../../files/write/index.ts";
import { notCopied } from "./left-alone.ts";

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

export class Mirror {
  private readonly force: boolean;
  /** The directories that this run made, each with the one that it mirrors. */
  private readonly made = new Map<string, string | undefined>();
  /** The directories that were there, and that are cleared of what killed runs left. */
  private readonly settled = new Set<string>();
  /** The files that are copied already. */
  private readonly done = new Set<string>();
  private readonly copied: [tree: Tree, out: string][] = [];

  /** With `force`, files that are there already are replaced. Otherwise they must have the same content. */
  constructor(force: boolean) {
    this.force = force;
  }

  /** Writes a module's translations into a directory: all of them, or none. `steps` lead there from the root of its tree. */
  writeTranslations(translations: readonly Translation[], into: string, tree?: Tree, steps: string = ""): Diagnostic[] {
    const files = translations.flatMap(({ from, to }) => {
      const like = from.map(({ source }) => source.name);
      return to.map(({ name, text }): [string, Content] => [basename(name), { kind: "data", data: text, like }]);
    });
    const names = new Set(files.map(([name]) => name));
    // The directory's plain files come along if it can be made in one step.
    const sources = new Set(translations.flatMap(({ from }) => from.map(({ source }) => source.name)));
    const plain = (tree?.directoryAt(steps)?.entries ?? []).filter(
      ({ path, isLink, isIgnored }) => !sources.has(path) && !isLink && !isIgnored,
    );
    const copies = plain.map(({ name, path }): [string, Content] => [name, { kind: "copy", of: path }]);
    if (!this.create([...files, ...copies], into, tree, steps))
      return this.write(files, (name) => names.has(name), into, tree, steps);
    for (const { path } of plain) this.done.add(path);
    return [];
  }

  /**
   * Copies a tree's files, except `converted` ones, to their places under `out`. An ignored file is copied only
   * if the engine reads it or the configuration names it, since the module would otherwise mean something else.
   */
  copyTree(tree: Tree, converted: ReadonlySet<string>, out: string): Diagnostic[] {
    const isWanted = ({ name, path, isIgnored }: Entry): boolean =>
      !converted.has(path) &&
      !this.done.has(path) &&
      (!isIgnored || isEngineFile(name) || name === LOCK_FILE || tree.isNamed(path));
    this.copied.push([tree, out]);
    let renamed: ReadonlySet<string> | undefined;
    const contentOf = ({ name, path, isLink }: Entry): Content => {
      if (isLink) renamed ??= new Set([...converted].map(realPath));
      // A link to configuration would lead nowhere once that is converted, so what it leads to is copied.
      const staysLink = isLink && !isEngineFile(name) && !renamed?.has(realPath(path));
      return staysLink ? { kind: "link", to: linkFor(path, tree.root) } : { kind: "copy", of: path };
    };
    const copy = ({ entries, relative: steps }: Directory, wanted: readonly Entry[]): Diagnostic[] => {
      const [files, names] = [
        wanted.map((entry): [string, Content] => [entry.name, contentOf(entry)]),
        new Set(entries.map(({ name }) => name)),
      ];
      const together = this.write(files, (name) => names.has(name), join(out, steps), tree, steps);
      // A file that cannot be copied does not keep the others out.
      return together.length === 0 || files.length === 1
        ? together
        : files.flatMap((file) => this.write([file], (name) => names.has(name), join(out, steps), tree, steps));
    };
    return [
      ...tree.directories.flatMap((directory) => copy(directory, directory.entries.filter(isWanted))),
      ...tree
        .ignoredButNamed()
        .filter(({ path }) => !isWithin(out, path))
        .flatMap((directory) => copy(directory, directory.entries)),
    ];
  }

  /** Comes last, since a directory may be read-only, and one tree's copy may need another's. */
  finish(): Diagnostic[] {
    return [...this.copied.flatMap(([tree, out]) => notCopied(tree, out)), ...this.setPermissions()];
  }

  /** Gives the directories that were made the owners and modes of their originals. */
  private setPermissions(): Diagnostic[] {
    return [...this.made].reverse().flatMap(([path, original]) => {
      try {
        const permissions =
          original === undefined || process.platform === "win32" ? undefined : commonPermissions([original]);
        if (!permissions) return [];
        const descriptor = openSync(path, "r");
        try {
          applyPermissions(descriptor, permissions);
        } finally {
          closeSync(descriptor);
        }
        return [];
      } catch (thrown) {
        return [describeFailure(thrown, path, "write")];
      }
    });
  }

  private write(
    files: readonly [name: string, content: Content][],
    belongs: (name: string) => boolean,
    into: string,
    tree: Tree | undefined,
    steps: string,
  ): Diagnostic[] {
    if (files.length === 0 || this.create(files, into, tree, steps)) return [];
    try {
      const isNew = this.makeDirectory(into, tree, steps);
      const changes: Change[] = [];
      for (const [name, content] of files) {
        const path = join(into, name);
        changes.push({
          path,
          content,
          replaces: isNew || !exists(path) || holds(path, content) ? "nothing" : "anything",
        });
        // The engine would read the file's other form, from an earlier run, beside this one.
        const twins = isNew ? [] : Object.values(fileRole(name)?.names ?? {}).filter((twin) => !belongs(twin));
        for (const twin of twins.map((each) => join(into, each)).filter(exists))
          changes.push({ path: twin, replaces: "anything" });
      }
      const clashes = this.force ? [] : changes.filter(({ replaces }) => replaces === "anything");
      return clashes.length > 0 ? clashes.map(({ path }) => taken(path)) : applyChanges(changes, true);
    } catch (thrown) {
      return [describeFailure(thrown, into, "write")];
    }
  }

  /** Makes a directory with all these files, if it is not there. Whatever goes wrong is met again, and reported, file by file. */
  private create(
    files: readonly [name: string, content: Content][],
    path: string,
    tree: Tree | undefined,
    steps: string,
  ): boolean {
    const absolute = resolve(path);
    if (this.made.has(absolute) || existsSync(absolute)) return false;
    try {
      const { original, mode } = this.prepare(absolute, tree, steps);
      if (!createDirectory(absolute, mode, files)) return false;
      this.made.set(absolute, original);
      return true;
    } catch (thrown) {
      // What is no failure of the system is thrown on.
      describeFailure(thrown, path, "write");
      return false;
    }
  }

  /** Makes a new directory's parent. From the start, a directory that mirrors another is no more open than that. */
  private prepare(
    absolute: string,
    tree: Tree | undefined,
    steps: string,
  ): { original: string | undefined; mode: number } {
    const [parent, isTop] = [dirname(absolute), steps === "" || steps === "."];
    if (!this.makeDirectory(parent, isTop ? undefined : tree, dirname(steps)) && addIfNew(this.settled, parent))
      settle(parent);
    const original = tree && join(tree.root, steps);
    return { original, mode: (commonPermissions(original === undefined ? [] : [original])?.mode ?? 0o777) | 0o700 };
  }

  /** Tells whether this run made the directory. */
  private makeDirectory(path: string, tree: Tree | undefined, steps: string): boolean {
    const absolute = resolve(path);
    if (this.made.has(absolute) || existsSync(absolute)) return this.made.has(absolute);
    const { original, mode } = this.prepare(absolute, tree, steps);
    // Another run may have made it by now.
    if (mkdirSync(absolute, { recursive: true, mode }) === undefined) return false;
    this.made.set(absolute, original);
    return true;
  }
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

/** A link within the tree points to the copy. One that leaves the tree keeps pointing to the original. */
function linkFor(path: string, root: string): string {
  const target = resolve(dirname(path), readlinkSync(path));
  return isWithin(root, target) ? relative(dirname(path), target) || "." : target;
}
