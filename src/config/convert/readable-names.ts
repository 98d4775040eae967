// CDKTF names a nested construct by its path and a hash, as in `logs_bucket_5A22438C`, and records the path in `"//"`.
import { isIdentifier } from "../../core/hcl/index.ts";
import { nodeAt, parseDocument, stringAt } from "../../core/json/index.ts";
import type { ConfigFile } from "../decode/index.ts";
import { type ModuleIndex, referencesOf } from "../modules/index.ts";

const HASH = /_[0-9A-F]{8}$/;

/** CDKTF leaves these ids out of a name too. */
const HIDDEN_IDS = ["Default", "Resource"];

/** The path of each construct in some generated files, by its name in the configuration. */
function constructPaths(files: readonly ConfigFile[]): Map<string, string> {
  const paths = new Map<string, string>();
  for (const { kind, at } of files.flatMap(({ notes }) => notes)) {
    if (kind !== "generated" || !at.span) continue;
    const metadata = nodeAt(parseDocument(at.source.text.slice(at.span.start, at.span.end)).document, ["metadata"]);
    const [name, path] = [stringAt(metadata, "uniqueId"), stringAt(metadata, "path")];
    if (name !== undefined && path !== undefined) paths.set(name, path);
  }
  return paths;
}

/** The first id is the stack's. An id that the one before it ends in adds nothing. */
function nameFor(path: string): string {
  const ids = path.split("/").slice(1);
  const shown = ids.filter((id, at) => !HIDDEN_IDS.includes(id) && !ids[at - 1]?.endsWith(id));
  const name = (shown.length > 0 ? shown : ids).join("_").replace(/[^\w-]+/g, "_");
  return isIdentifier(name) ? name : `_${name}`;
}

/**
 * The new name of each resource, data source and module call that has a hash, by its address. `generated` are the
 * files that hold the metadata, and `indexes` the whole module. Of those that want one name, the later get a number.
 */
export function readableNames(generated: readonly ConfigFile[], indexes: readonly ModuleIndex[]): Map<string, string> {
  const paths = constructPaths(generated);
  const declared = new Set(
    indexes.flatMap(({ resources, calls }) => [
      ...resources.keys(),
      ...[...calls.keys()].map((name) => `module.${name}`),
    ]),
  );
  // The addresses in `moved` and `removed` blocks may still be in a state.
  const taken = new Set([
    ...declared,
    ...indexes.flatMap(referencesOf).flatMap(({ subject }) => subject?.address ?? []),
  ]);
  const lastNumbers = new Map<string, number>();
  const names = new Map<string, string>();
  for (const address of declared) {
    const prefix = address.slice(0, address.lastIndexOf(".") + 1);
    const path = HASH.test(address) ? paths.get(address.slice(prefix.length)) : undefined;
    if (path === undefined) continue;
    const wanted = prefix + nameFor(path);
    let [fresh, number] = [wanted, lastNumbers.get(wanted) ?? 1];
    while (taken.has(fresh)) fresh = `${wanted}_${++number}`;
    lastNumbers.set(wanted, number);
    taken.add(fresh);
    names.set(address, fresh.slice(prefix.length));
  }
  return names;
}
