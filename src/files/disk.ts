import { readdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { FileSystem } from "../config/modules/index.ts";
import { realPath } from "./paths.ts";
import { accessing, readSource } from "./read.ts";

/** The real file system. */
export const DISK: FileSystem = {
  list: (directory) =>
    accessing(directory, () => readdirSync(directory, { withFileTypes: true }))
      .filter((entry) => entry.isFile() || entry.isSymbolicLink())
      .map(({ name }) => name),
  read: readSource,
  kind(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && (stats.isDirectory() ? "directory" : "file");
    } catch {
      // Nothing can be reached through a loop of links, a file or a closed directory.
      return undefined;
    }
  },
  join: (directory, path) => (isAbsolute(path) ? path : join(directory, path)),
  absolute: (path) => resolve(path),
  realPath,
  parent: (directory) => (dirname(directory) === directory ? undefined : dirname(directory)),
};
