import { DiagnosticError, error, locatePath, type Source } from "../../core/diagnostics/index.ts";
import { cleanPath } from "../../core/functions/index.ts";
import { baseName } from "../decode/index.ts";
import type { FileSystem } from "./file-system.ts";

/** The one spelling of a path in memory. Both kinds of slash separate its steps. */
export function memoryPath(path: string): string {
  return cleanPath(path.replaceAll("\\", "/"));
}

/** Files in memory, by their paths. A directory exists if a file is directly in it. */
export function memoryFileSystem(files: Iterable<readonly [path: string, source: Source]>): FileSystem {
  const sources = new Map([...files].map(([path, source]) => [memoryPath(path), source]));
  const directories = new Map<string, string[]>();
  for (const path of sources.keys()) {
    const directory = memoryPath(`${path}/..`);
    directories.set(directory, [...(directories.get(directory) ?? []), baseName(path)]);
  }
  return {
    list: (directory) => directories.get(memoryPath(directory)) ?? [],
    read(path) {
      const source = sources.get(memoryPath(path));
      if (source) return source;
      const problem = error("input/unreadable", "Cannot read this path", "It does not exist.", locatePath(path));
      throw new DiagnosticError(problem);
    },
    kind: (path) =>
      sources.has(memoryPath(path)) ? "file" : directories.has(memoryPath(path)) ? "directory" : undefined,
    join: (directory, path) => memoryPath(path.startsWith("/") ? path : `${directory}/${path}`),
    absolute: memoryPath,
    realPath: memoryPath,
    parent: (directory) => (["", ".", ".."].includes(baseName(directory)) ? undefined : memoryPath(`${directory}/..`)),
  };
}
