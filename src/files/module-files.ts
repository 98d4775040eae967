import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listEngineFiles, tryRead } from "../config/modules/index.ts";
import type { Source } from "../core/diagnostics/index.ts";
import { DISK } from "./disk.ts";
import { accessing } from "./read.ts";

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
  return listEngineFiles(DISK, directory);
}

/** A neighbour that the engine could not read either declares nothing, and does not stand in the way. */
export function readNeighbour(path: string): Source {
  return tryRead(DISK, path).source;
}
