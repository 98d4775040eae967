import { resolve } from "node:path";
import { type Declaration, fileRole, type ModuleInput, requiredProviders } from "../config/index.ts";
import { DiagnosticError, type Source } from "../diagnostics/index.ts";
import { ModuleLoader, readNeighbour } from "./module-files.ts";
import { readSource } from "./read.ts";
import { type Directory, engineEntries, type WalkOptions, walk } from "./walk.ts";

/** Finds calls of local modules in either syntax without parsing. A stray match only adds version constraints. */
const LOCAL_SOURCE = /source"?\s*[=:]\s*"(\.\.?(?:\/[^"\n]*)?)"/g;

/** Texts are kept from the first look until they are needed, up to this many characters in all. */
const KEPT_TEXT = 64 * 1024 * 1024;

/** The modules under a directory. */
export class Tree {
  readonly directories: readonly Directory[];
  private readonly loader = new ModuleLoader();
  private readonly kept = new Map<string, Source>();
  private readonly callers = new Map<string, Set<Directory>>();
  private readonly declared = new Map<Directory, readonly Declaration[]>();

  constructor(root: string, options: WalkOptions) {
    this.directories = walk(root, options);
    let room = KEPT_TEXT;
    for (const directory of this.directories.length > 1 ? this.directories : []) {
      const sources = engineEntries(directory)
        .filter(({ name }) => fileRole(name)?.kind === "module")
        .map(({ path }) => readNeighbour(path));
      const called = sources.flatMap(({ text }) =>
        [...text.matchAll(LOCAL_SOURCE)].map((match) => resolve(directory.path, match[1] ?? "")),
      );
      for (const path of called) this.callers.set(path, (this.callers.get(path) ?? new Set()).add(directory));
      if (called.length > 0) this.declared.set(directory, requiredProviders(sources));
      for (const source of sources) {
        room -= source.text.length;
        if (room > 0 && source.text !== "") this.kept.set(source.name, source);
      }
    }
  }

  /** The directories that hold configuration which is not ignored, and those that could not be read. */
  modules(): Directory[] {
    return this.directories.filter(
      (directory) => directory.failure || engineEntries(directory).some(({ isIgnored }) => !isIgnored),
    );
  }

  /** Reads a module. Its ignored files are only neighbours, unless `withIgnored`. Throws a `DiagnosticError` if a file cannot be read. */
  load(directory: Directory, withIgnored: boolean = false): ModuleInput {
    if (directory.failure) throw new DiagnosticError(directory.failure);
    const entries = engineEntries(directory);
    const files = entries
      .filter(({ isIgnored }) => withIgnored || !isIgnored)
      .map(({ path }) => this.kept.get(path) ?? readSource(path));
    for (const { name } of files) this.kept.delete(name);
    return {
      ...this.loader.load(
        directory.path,
        files,
        entries.map(({ path }) => path),
      ),
      inherited: this.inherited(directory),
    };
  }

  private inherited(directory: Directory): Declaration[] {
    const reached = new Set([directory]);
    for (const each of reached) for (const caller of this.callers.get(resolve(each.path)) ?? []) reached.add(caller);
    reached.delete(directory);
    return [...reached].flatMap((caller) => this.declared.get(caller) ?? []);
  }
}
