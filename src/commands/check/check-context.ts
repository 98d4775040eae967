import { isAbsolute } from "node:path";
import type { CheckContext } from "../../config/check/index.ts";
import { findBlocks } from "../../config/decode/index.ts";
import type { LoadedModule, ModuleIndex } from "../../config/modules/index.ts";
import type { Host } from "../../core/functions/index.ts";
import { Abort } from "../../core/hcl/index.ts";
import { createHost } from "../resolve/index.ts";

/** Only a root module says where its state is kept. */
export function looksLikeRoot(index: ModuleIndex): boolean {
  return index
    .blocks("terraform")
    .some(({ body }) => ["backend", "cloud"].some((type) => findBlocks(body, type).length > 0));
}

export function contextOf({ index, called, input }: LoadedModule, isCalled: boolean, isOnDisk: boolean): CheckContext {
  const host = isOnDisk && input.directory !== undefined ? createHost(input.directory, []) : undefined;
  return { index, called, isCalled, host: host && isCalled ? withoutRelativePaths(host) : host };
}

/** In a called module, a relative path starts from a root module that could be anywhere. */
function withoutRelativePaths(host: Host): Host {
  const absolute = (path: string): string => {
    if (!isAbsolute(path)) throw new Abort("The root module's directory is not known");
    return path;
  };
  return {
    ...host,
    readFile: (path) => host.readFile(absolute(path)),
    kindOf: (path) => host.kindOf(absolute(path)),
    listFiles: (path, depth) => host.listFiles(absolute(path), depth),
  };
}
