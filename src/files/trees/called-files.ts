import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type CalledFiles, fileRole } from "../../config/decode/index.ts";
import { itemsAt, parseDocument, stringAt } from "../../core/json/index.ts";
import { engineFiles, isDirectory, readSource } from "../index.ts";

/**
 * Finds the files of the modules that `directory` calls: local ones, and those that `init` installed in `root`.
 * Nothing is read until a snippet needs to know which of a call's inputs are sensitive.
 */
export function calledFiles(directory: string, root: string = directory, dataDirectory?: string): CalledFiles {
  const [caller, base] = [resolve(directory), resolve(root)];
  const installed = (name: string): string[] => {
    const path = resolve(base, dataDirectory || ".terraform", "modules/modules.json");
    const manifest = existsSync(path) ? parseDocument(readSource(path).text).document : undefined;
    // Calls in several modules may share a name. Taking them all masks more, and never less.
    return itemsAt(manifest, "Modules")
      .filter((entry) => stringAt(entry, "Key")?.split(".").at(-1) === name)
      .map((entry) => resolve(base, stringAt(entry, "Dir") ?? ""));
  };
  return (name, source) =>
    (source !== undefined && /^\.\.?[/\\]/.test(source) ? [join(caller, source)] : installed(name))
      .filter((path) => existsSync(path) && isDirectory(path))
      .flatMap((path) => engineFiles(path))
      .filter((path) => fileRole(path)?.kind === "module")
      .map((path) => readSource(path));
}
