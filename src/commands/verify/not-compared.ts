// What `verify` says of the things that its verdict does not cover.
import { basename, relative } from "node:path";
import type { ModuleInput } from "../../config/decode/index.ts";
import { findPaths, LazyFile } from "../../config/paths/index.ts";
import { LOCK_FILE } from "../../config/schema/index.ts";
import { type Diagnostic, type Location, warning } from "../../core/diagnostics/index.ts";
import type { Tree } from "../../files/trees/index.ts";

const MOST_LISTED = 10;

function notCompared(summary: string, reason: string, names: readonly string[]): Diagnostic[] {
  const distinct = [...new Set(names)];
  const more = distinct.length > MOST_LISTED ? ` and ${distinct.length - MOST_LISTED} more` : "";
  const detail = `${reason}: ${distinct.slice(0, MOST_LISTED).join(", ")}${more}.`;
  return distinct.length > 0 ? [warning("verify/not-compared", summary, detail)] : [];
}

function lineOf({ source, span }: Location): string {
  return span ? `${source.name}:${source.position(span.start).line}` : source.name;
}

function remoteModules(calls: readonly Location[]): Diagnostic[] {
  return notCompared("Remote modules were not compared", "Only their calls were", calls.map(lineOf));
}

/** `passedOver` are the relative paths of the files that differ and that the verdict does not rest on. */
export function describeNotCompared(left: Tree, right: Tree, passedOver: readonly string[]): Diagnostic[] {
  const isLock = (path: string): boolean => basename(path) === LOCK_FILE;
  const ignored = [left, right].flatMap(({ root, directories }) =>
    directories.flatMap((each) => each.ignored ?? []).map((path) => relative(root, path)),
  );
  return [
    ...notCompared(
      "Provider versions were not compared",
      "These lock files differ, or are on one side only",
      passedOver.filter(isLock),
    ),
    ...notCompared(
      "Other files differ, and were left out of the verdict",
      "The configuration does not name them",
      passedOver.filter((path) => !isLock(path)),
    ),
    ...notCompared(
      "Ignored directories were not compared",
      "Only what the configuration names in them was, unless you pass --no-ignore",
      ignored,
    ),
    ...remoteModules(left.graph.remoteCalls),
  ];
}

/** For a file that is compared by itself. */
export function describeUncomparedPaths({ files }: ModuleInput): Diagnostic[] {
  const { uses, remoteCalls } = findPaths(
    files.map((source) => new LazyFile(source)),
    false,
  );
  return [
    ...notCompared(
      "The files and modules that it names were not compared",
      "Give two directories to compare those too. They are named at",
      uses.map(({ at }) => lineOf(at)),
    ),
    ...remoteModules(remoteCalls),
  ];
}
