import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileRole, isEngineFile, type ModuleInput } from "../config/decode/index.ts";
import { LOCK_FILE, type LockFile, parseLockFile } from "../config/schema/index.ts";
import { isDiagnosticError, Source } from "../core/diagnostics/index.ts";
import { accessing, readSource } from "./read.ts";
import { calledFiles } from "./trees/index.ts";

export function isDirectory(path: string): boolean {
  return accessing(path, () => statSync(path)).isDirectory();
}

/** A directory and those above it, up to the root of its repository. */
export function ancestors(directory: string): string[] {
  const absolute = resolve(directory);
  const isTop = dirname(absolute) === absolute || existsSync(join(absolute, ".git"));
  return isTop ? [absolute] : [absolute, ...ancestors(dirname(absolute))];
}

/** The paths of the files in a directory that the engine reads. */
export function engineFiles(directory: string): string[] {
  return accessing(directory, () => readdirSync(directory, { withFileTypes: true }))
    .filter((entry) => (entry.isFile() || entry.isSymbolicLink()) && isEngineFile(entry.name))
    .map(({ name }) => join(directory, name))
    .sort();
}

/** Reads modules from disk. It remembers lock files, which many modules of a tree share. */
export class ModuleLoader {
  private readonly locks = new Map<string, LockFile | undefined>();

  /** Some files of one directory, with the rest of its module as their neighbours. */
  load(directory: string, files: readonly Source[], all: readonly string[] = engineFiles(directory)): ModuleInput {
    const own = new Set(files.map(({ name }) => basename(name)));
    const isModuleFile = (path: string): boolean => fileRole(path)?.kind === "module";
    // A directory of tests takes its providers from the module above it.
    const isTests = !all.some(isModuleFile) && all.some((path) => fileRole(path)?.kind === "test");
    const others = isTests ? engineFiles(join(directory, "..")) : all.filter((path) => !own.has(basename(path)));
    return {
      files,
      neighbours: others.filter(isModuleFile).map(readNeighbour),
      lock: this.lock(resolve(directory)),
      called: calledFiles(directory),
    };
  }

  /** One file. If its name makes it part of a module, the rest of that module comes along. */
  loadFile(path: string): ModuleInput {
    const files = [readSource(path)];
    return fileRole(path) ? this.load(dirname(path), files) : { files };
  }

  /** A child module has no lock file of its own, so the nearest one above it counts. */
  private lock(directory: string): LockFile | undefined {
    if (!this.locks.has(directory)) {
      const path = join(directory, LOCK_FILE);
      const isTop = (): boolean => dirname(directory) === directory || existsSync(join(directory, ".git"));
      this.locks.set(
        directory,
        existsSync(path) ? parseLockFile(readSource(path)) : isTop() ? undefined : this.lock(dirname(directory)),
      );
    }
    return this.locks.get(directory);
  }
}

/** A neighbour that the engine could not read either declares nothing, and does not stand in the way. */
export function readNeighbour(path: string): Source {
  try {
    return readSource(path);
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    return new Source(path, "");
  }
}
