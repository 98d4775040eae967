import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Declaration, fileRole, type ModuleInput, requiredProviders } from "../config/index.ts";
import { DiagnosticError, type Source } from "../diagnostics/index.ts";
import { engineFiles, ModuleLoader, readNeighbour } from "./module-files.ts";
import { readSource } from "./read.ts";
import { type Directory, engineEntries, type WalkOptions, walk } from "./walk.ts";

/** Finds calls of local modules in either syntax without parsing. A stray match only adds version constraints. */
const LOCAL_SOURCE = /source"?\s*[=:]\s*"(\.\.?(?:\/[^"\n]*)?)"/g;

interface Caller {
  readonly path: string;
  requires(): readonly Declaration[];
}

/** The modules under a directory. */
export class Tree {
  readonly directories: readonly Directory[];
  private readonly loader = new ModuleLoader();
  /** By the absolute path of the module that they call. */
  private callers: Map<string, Caller[]> | undefined;

  constructor(root: string, options: WalkOptions) {
    this.directories = walk(root, options);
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
    const files = entries.filter(({ isIgnored }) => withIgnored || !isIgnored).map(({ path }) => readSource(path));
    return {
      ...this.loader.load(
        directory.path,
        files,
        entries.map(({ path }) => path),
      ),
      inherited: () => this.inherited(directory),
    };
  }

  private inherited({ path }: Directory): Declaration[] {
    this.callers ??= this.findCallers();
    const reached = new Set(this.callers.get(resolve(path)));
    for (const caller of reached) for (const outer of this.callers.get(caller.path) ?? []) reached.add(outer);
    return [...reached].flatMap((caller) => caller.requires());
  }

  private findCallers(): Map<string, Caller[]> {
    const callers = new Map<string, Caller[]>();
    for (const { path } of this.modules().filter((each) => !each.failure && existsSync(each.path))) {
      const texts = moduleSources(path).map(({ text }) => text);
      const called = new Set(
        texts.flatMap((text) => [...text.matchAll(LOCAL_SOURCE)].map((match) => resolve(path, match[1] ?? ""))),
      );
      let required: readonly Declaration[] | undefined;
      const caller: Caller = {
        path: resolve(path),
        requires: () => (required ??= requiredProviders(moduleSources(path))),
      };
      for (const callee of called) if (!callers.get(callee)?.push(caller)) callers.set(callee, [caller]);
    }
    return callers;
  }
}

/** The files are listed anew each time, since they may have been converted meanwhile. */
function moduleSources(directory: string): Source[] {
  return engineFiles(directory)
    .filter((name) => fileRole(name)?.kind === "module")
    .map(readNeighbour);
}
