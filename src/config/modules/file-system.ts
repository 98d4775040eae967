// Where modules are read from: a disk, a saved plan's archive, or memory.
import { type Diagnostic, isDiagnosticError, Source } from "../../core/diagnostics/index.ts";
import { fileRole, isEngineFile } from "../decode/index.ts";

export interface FileSystem {
  /** The names of the files in a directory. Throws a `DiagnosticError` if it cannot be read. */
  list(directory: string): readonly string[];
  /** Throws a `DiagnosticError` if the file cannot be read. */
  read(path: string): Source;
  /** What is at a path, after links. */
  kind(path: string): "file" | "directory" | undefined;
  /** A path as seen from a directory. It stays relative if both are, and follows no links. */
  join(directory: string, path: string): string;
  /** The same path in a spelling that does not depend on the working directory. It follows no links. */
  absolute(path: string): string;
  /** The one spelling of a path, without links. */
  realPath(path: string): string;
  /** The directory above an `absolute` one, or `undefined` at the top. */
  parent(directory: string): string | undefined;
}

/** The paths of the files in a directory that the engine reads, in order. */
export function listEngineFiles(fileSystem: FileSystem, directory: string): string[] {
  return fileSystem
    .list(directory)
    .filter(isEngineFile)
    .map((name) => fileSystem.join(directory, name))
    .sort();
}

/** Whether a path is that of a `.tf` file or its like, and not of variables or tests. */
export function isModuleFile(path: string): boolean {
  return fileRole(path)?.kind === "module";
}

/** Reads a file. If that fails, it gives an empty text and the reason. */
export function tryRead(fileSystem: FileSystem, path: string): { source: Source; failure?: Diagnostic } {
  try {
    return { source: fileSystem.read(path) };
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    return { source: new Source(path, ""), failure: thrown.diagnostic };
  }
}
