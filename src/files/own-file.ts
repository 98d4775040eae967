import { fileURLToPath } from "node:url";

/** A file of this package. This module is two levels below the package's root, in the source and in every bundle. */
export function ownFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
