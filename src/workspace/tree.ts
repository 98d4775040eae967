import { lstatSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { type Declaration, fileRole, type ModuleInput, requiredProviders } from "../config/index.ts";
import { DiagnosticError, type Source } from "../diagnostics/index.ts";
import { engineFiles, isDirectory, ModuleLoader, readNeighbour } from "./module-files.ts";
import { readSource } from "./read.ts";
import { findReferences, isWithin, type Reference, References } from "./references.ts";
import { type Input, sourceOf } from "./settings.ts";
import { type Directory, type Entry, engineEntries, isNeverCopied, type WalkOptions, walk } from "./walk.ts";

/** Texts are kept from the first look until they are needed, up to this many characters in all. */
const KEPT_TEXT = 64 * 1024 * 1024;

/** The modules under a directory, and the paths that they name. */
export class Tree {
  readonly directories: readonly Directory[];
  readonly references = new References();
  /** What each module names, by its directory. */
  readonly named = new Map<Directory, readonly Reference[]>();
  private readonly root: string;
  private readonly loader = new ModuleLoader();
  private readonly kept = new Map<string, Source>();
  private readonly required = new Map<Directory, readonly Declaration[]>();
  /** The modules that name a directory, by its absolute path. */
  private readonly callers = new Map<string, Set<Directory>>();
  private readonly hasEngineData: boolean;

  constructor(root: string, options: WalkOptions) {
    this.root = root;
    this.directories = walk(root, options);
    let room = KEPT_TEXT;
    for (const directory of this.directories) {
      const sources = engineEntries(directory).map(({ path }) => readNeighbour(path));
      const found = sources.flatMap(({ text }) => findReferences(text, directory.path));
      this.named.set(directory, found);
      this.references.add(directory.path, found);
      for (const path of found.map((each) => resolve(directory.path, each.path)))
        this.callers.set(path, (this.callers.get(path) ?? new Set()).add(directory));
      for (const source of sources) {
        room -= source.text.length;
        if (room > 0 && source.text !== "") this.kept.set(source.name, source);
      }
    }
    this.hasEngineData = [...this.named.values()]
      .flat()
      .some(({ path, pattern }) => (pattern ? /\\\.(?:tf|tofu|hcl)/.test(pattern.source) : fileRole(path)));
  }

  /** The directories that hold configuration which is not ignored, and those that could not be read. */
  modules(): Directory[] {
    return this.directories.filter(
      (directory) => directory.failure || engineEntries(directory).some(({ isIgnored }) => !isIgnored),
    );
  }

  /** Whether a file with a name for configuration is named by the configuration, as a template is. Such a file must keep its name and its bytes. */
  isData({ path }: Entry): boolean {
    return this.hasEngineData && this.references.has(path, true);
  }

  /** Reads a module's files. Those that are not `isWanted` are only neighbours. Throws a `DiagnosticError` if a file cannot be read. */
  load(
    directory: Directory,
    isWanted: (entry: Entry) => boolean = (entry) => !entry.isIgnored && !this.isData(entry),
  ): ModuleInput {
    if (directory.failure) throw new DiagnosticError(directory.failure);
    const entries = engineEntries(directory);
    const files = entries.filter(isWanted).map(({ path }) => this.kept.get(path) ?? readSource(path));
    for (const { name } of files) this.kept.delete(name);
    return {
      ...this.loader.load(
        directory.path,
        files,
        entries.map(({ path }) => path),
      ),
      inherited: () => this.inherited(directory),
    };
  }

  /** The ignored parts of the tree that its modules name, such as a vendored module, and those that these name in turn. */
  ignoredButNamed(): Directory[] {
    const seen = new Set(this.directories.map(({ path }) => resolve(path)));
    const paths = new Set(this.references.paths);
    const found: Directory[] = [];
    for (const path of paths) {
      const steps = relative(this.root, path);
      const stats =
        isWithin(this.root, path) && !seen.has(path) && !steps.split(/[/\\]/).some(isNeverCopied)
          ? statOf(path)
          : undefined;
      if (stats?.isFile() && !seen.has(dirname(path))) {
        found.push({
          path: dirname(path),
          relative: dirname(steps),
          entries: [{ name: basename(path), path, isLink: false, isIgnored: false }],
        });
      }
      for (const directory of stats?.isDirectory() ? walk(path, { ignore: false }) : []) {
        if (seen.size === seen.add(resolve(directory.path)).size) continue;
        found.push({ ...directory, relative: join(steps, directory.relative) });
        const texts = engineEntries(directory).map((entry) => readNeighbour(entry.path).text);
        for (const reference of texts.flatMap((text) => findReferences(text, directory.path)))
          paths.add(resolve(directory.path, reference.path));
      }
    }
    return found;
  }

  private inherited(directory: Directory): Declaration[] {
    const reached = new Set([directory]);
    for (const { path } of reached) for (const caller of this.callers.get(resolve(path)) ?? []) reached.add(caller);
    reached.delete(directory);
    return [...reached].flatMap((caller) => {
      // The files are listed anew, since they may have been converted by now.
      const required =
        this.required.get(caller) ??
        requiredProviders(
          engineFiles(caller.path)
            .filter((name) => fileRole(name)?.kind === "module")
            .map(readNeighbour),
        );
      this.required.set(caller, required);
      return required;
    });
  }
}

export interface PendingModule {
  /** Absent for a text that is on no disk. */
  readonly directory: string | undefined;
  /** Throws a `DiagnosticError` if a file cannot be read. */
  load(): ModuleInput;
}

/** The modules that texts, files and trees stand for. */
export function modulesOf(inputs: readonly Input[], options: WalkOptions): PendingModule[] {
  const loader = new ModuleLoader();
  return inputs.flatMap((input): PendingModule[] => {
    if (typeof input !== "string") return [{ directory: undefined, load: () => ({ files: [sourceOf(input)] }) }];
    if (!isDirectory(input)) return [{ directory: dirname(input), load: () => loader.loadFile(input) }];
    const tree = new Tree(input, options);
    return tree.modules().map((module) => ({ directory: module.path, load: () => tree.load(module) }));
  });
}

/** Any string may look like a path, so one that the system refuses is simply none. */
function statOf(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
