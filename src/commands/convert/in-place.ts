// Puts translations in their sources' place.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Translation } from "../../config/convert/index.ts";
import { type Diagnostic, error, locatePath } from "../../core/diagnostics/index.ts";
import { ancestors, realPath } from "../../files/index.ts";
import { type DataUse, type Directory, PathGraph, walk } from "../../files/trees/index.ts";
import { applyChanges, type Change } from "../../files/write/index.ts";

/** Outside a repository nothing marks where a project ends, so the search goes no further than this many directories. */
const NEAREST_DIRECTORIES = 2000;

/** What lies around the paths that are converted: their repositories or, outside one, the directory above. */
export class Surroundings {
  /** A symbolic link for each real path that one leads to. */
  private readonly links = new Map<string, string>();
  private readonly graphs: PathGraph[] = [];

  /** `inputs` are the directories of the trees and of the single files. `walked` are those whose paths are known already. */
  constructor(inputs: readonly string[], walked: readonly Directory[]) {
    const known = new Set(walked.map(({ path }) => realPath(path)));
    const tops = new Map<string, number>();
    for (const input of inputs.map(realPath)) {
      const top = ancestors(input).at(-1) as string;
      if (existsSync(join(top, ".git"))) tops.set(top, Infinity);
      else for (const each of [input, dirname(input)]) tops.set(each, NEAREST_DIRECTORIES);
    }
    const around = [...tops].map(([top, limit]) => ({
      top,
      directories: walk(top, { ignore: false, limit, skips: ["node_modules"] }),
    }));
    for (const { entries } of [...walked, ...around.flatMap(({ directories }) => directories)])
      for (const { path, isLink } of entries)
        if (isLink && !this.links.has(realPath(path))) this.links.set(realPath(path), path);
    for (const { top, directories } of around)
      this.graphs.push(
        new PathGraph(
          top,
          directories.filter(({ path }) => !known.has(path)),
        ),
      );
  }

  /** How a module that is not being converted reads a file as data, if one surely does. */
  dataUse(path: string): DataUse | undefined {
    return this.graphs.map((graph) => graph.dataUse(realPath(path))).find((use) => use?.isCertain);
  }

  /** Errors for the sources that a symbolic link leads to, or that are one. */
  checkLinks(sources: Iterable<string>): Diagnostic[] {
    return (this.links.size > 0 ? [...sources] : []).flatMap((name) => {
      const link = this.links.get(realPath(name));
      if (link === undefined) return [];
      const detail = "Renaming it would break a symbolic link. Replace the link with a copy, or use --out.";
      const problem = error("convert/symlink", "This file is shared through a symbolic link", detail, locatePath(name));
      return resolve(link) === resolve(name) ? problem : { ...problem, related: locatePath(link) };
    });
  }
}

export function replaceSources(translations: readonly Translation[]): Diagnostic[] {
  const sources = new Map(translations.flatMap(({ from }) => from.map(({ source }) => [source.name, source] as const)));
  const written = translations.flatMap(({ from, to }) => {
    const like = from.map(({ source }) => source.name);
    return to.map(
      ({ name, text }): Change => ({
        path: name,
        content: { kind: "data", data: text, like },
        replaces: sources.get(name) ?? "nothing",
      }),
    );
  });
  for (const { path } of written) sources.delete(path);
  return applyChanges([...written, ...[...sources].map(([path, source]) => ({ path, replaces: source }))]);
}
