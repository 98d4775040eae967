import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

export function isWithin(root: string, path: string): boolean {
  const [outer, inner] = [resolve(root), resolve(path)];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

/** Where a path leads, as far as it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const absolute = resolve(path);
    return dirname(absolute) === absolute ? absolute : join(realPath(dirname(absolute)), basename(absolute));
  }
}
