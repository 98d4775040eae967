// CDKTF copies local modules to `assets/ID/HASH`. In a copy of the stack, they can go to `modules` instead.
import { existsSync, lstatSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { type Argument, fileRole, findArgument, findString, type Module } from "../../config/decode/index.ts";
import { isLocalSource, sitesIn, subjectOfPair } from "../../config/modules/index.ts";
import { appendTo } from "../../core/collections/index.ts";
import { children, type Expression } from "../../core/hcl/index.ts";
import { isWithin, readNeighbour } from "../../files/index.ts";
import { type Directory, engineEntries, walk } from "../../files/trees/index.ts";
import { holds } from "../../files/write/index.ts";

export interface AssetCall {
  readonly name: string;
  readonly source: Argument;
  /** From the asset's folder to the module, with slashes. Empty if that is the folder itself. */
  readonly steps: string;
}

/** These give the content of a file, whatever its path. */
const READING_FUNCTIONS = new Set([
  "file",
  "filebase64",
  "filebase64sha256",
  "filebase64sha512",
  "fileexists",
  "filemd5",
  "fileset",
  "filesha1",
  "filesha256",
  "filesha512",
  "templatefile",
]);

function moduleBlocks({ files }: Module): { name: string; source: Argument; path: string }[] {
  return files
    .flatMap(({ body }) => body.items)
    .flatMap((item) => {
      if (item.kind !== "block" || item.type !== "module") return [];
      const [source, path] = [findArgument(item.body, "source"), findString(item.body, "source")];
      return source && path !== undefined && isLocalSource(path) ? { name: item.labels[0] ?? "", source, path } : [];
    });
}

/** The calls of each asset, by its folder as seen from the stack. */
export function assetCalls(stack: Module): Map<string, AssetCall[]> {
  const assets = new Map<string, AssetCall[]>();
  for (const { name, source, path } of moduleBlocks(stack)) {
    const [top, id, hash = "", ...steps] = posix.normalize(path).split("/").filter(Boolean);
    if (top === "assets" && /^[0-9A-F]{32}$/.test(hash))
      appendTo(assets, `assets/${id}/${hash}`, { name, source, steps: steps.join("/") });
  }
  return assets;
}

/** Whether `path.module` can end up in a value, which would change with the folder. */
function exposesPath(node: Expression): boolean {
  if (subjectOfPair(node)?.address === "path.module") return true;
  return (node.kind === "call" && READING_FUNCTIONS.has(node.name) ? node.args.slice(1) : children(node)).some(
    exposesPath,
  );
}

/** Why the asset in `folder` must stay there, if it must. `directories` are its own, and `decode` reads one of them. */
export function reasonToStay(
  folder: string,
  directories: readonly Directory[],
  decode: (directory: Directory) => Module,
): string | undefined {
  const isPlain = ({ entries, ignored = [], failure }: Directory): boolean =>
    !failure && ignored.length === 0 && entries.every(({ isLink, isIgnored }) => !isLink && !isIgnored);
  if (directories.length === 0 || !directories.every(isPlain)) return "some of it is missing, ignored or linked";
  for (const directory of directories) {
    const paths = engineEntries(directory).map(({ path }) => path);
    if (!paths.some((path) => fileRole(path)?.kind === "module")) continue;
    const module = decode(directory);
    if (module.files.some(({ diagnostics }) => diagnostics.length > 0)) return "one of its modules has an error";
    if (paths.some((path) => readNeighbour(path).text.includes(basename(folder)))) return "one of its modules names it";
    if (moduleBlocks(module).some(({ path }) => !isWithin(folder, join(directory.path, path))))
      return "one of its modules calls a module outside it";
    if (sitesIn(module.files.flatMap(({ body }) => body.items)).some(({ argument }) => exposesPath(argument.written)))
      return "one of its modules uses path.module in a value, and another path could replace a resource";
  }
  return undefined;
}

/** Whether nothing is at `to`, or only a copy of `from` that an earlier run made. */
export function isFree(to: string, from: string): boolean {
  const stats = lstatSync(to, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats === undefined;
  return walk(to, { ignore: false }).every(({ relative, entries }) =>
    entries.every(({ name, path }) => {
      const original = join(from, relative, name);
      return existsSync(original) && holds(path, { kind: "copy", of: original });
    }),
  );
}
