// What conversion says of the files that a configuration reads, or may read, as data.
import { resolve } from "node:path";
import { type Diagnostic, type Location, locatePath, warning } from "../../core/diagnostics/index.ts";
import type { DataUse, PathGraph } from "../../files/trees/index.ts";
import { leadsTo } from "../../files/trees/index.ts";

export function describeDataUse(path: string, { named, isCertain }: DataUse): Diagnostic {
  const detail = isCertain
    ? "The configuration uses it by its path, so it must keep its name and its content."
    : "This path in the configuration may lead to it. If it does not, convert the file's own directory by itself.";
  return {
    ...warning("convert/left-alone", "This file was not converted", detail, locatePath(path)),
    related: named.at,
  };
}

/** A warning for each path that is read, is not known, and could be that of a file which was converted. */
export function unknownReads(graph: PathGraph, converted: ReadonlySet<string>): Diagnostic[] {
  const files = graph.unknownReads.length > 0 ? [...converted].map((path) => resolve(path)) : [];
  const places = new Map<string, Location>();
  for (const named of graph.unknownReads) {
    const key = `${named.at.span?.start} ${named.at.source.name}`;
    if (!places.has(key) && files.some((file) => file.startsWith(named.path) && leadsTo(named, file)))
      places.set(key, named.at);
  }
  const detail = "The modules' own files were converted. If this ever reads one of them, give it the new name.";
  return [...places.values()].map((at) =>
    warning("convert/unknown-path", "Cannot tell which file this reads", detail, at),
  );
}
