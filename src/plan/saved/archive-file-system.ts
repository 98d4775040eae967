// The copy of the configuration in a saved plan, laid out as it was on disk.
import { fileRole } from "../../config/decode/index.ts";
import {
  type FileSystem,
  type InstalledModule,
  memoryFileSystem,
  parseInstalledModules,
} from "../../config/modules/index.ts";
import { Source } from "../../core/diagnostics/index.ts";

export interface ArchiveFileSystem extends FileSystem {
  /** The module of a call such as `a.b`. The root's key is empty, and its directory is `.`. */
  moduleOf(key: string): Pick<InstalledModule, "source"> & { readonly directory: string };
}

/** The archive has a folder for each call, and a list of the directories that they were copied from. */
export function archiveFileSystem(planName: string, entries: ReadonlyMap<string, Buffer>): ArchiveFileSystem {
  const manifest = new Source(
    `${planName}:tfconfig/modules.json`,
    entries.get("tfconfig/modules.json")?.toString() ?? "",
  );
  const installed = new Map(parseInstalledModules(manifest.text).map((each) => [each.key, each]));
  const moduleOf: ArchiveFileSystem["moduleOf"] = (key) => ({
    source: installed.get(key)?.source,
    directory: key === "" ? "." : installed.get(key)?.directory || `tfconfig/m-${key}`,
  });
  const files = new Map([[".terraform/modules/modules.json", manifest]]);
  for (const [path, bytes] of entries) {
    const [, key, name] = /^tfconfig\/m-([^/]*)\/(.+)$/s.exec(path) ?? [];
    if (key === undefined || !name || fileRole(name)?.kind !== "module") continue;
    files.set(`${moduleOf(key).directory}/${name}`, new Source(`${planName}:${path}`, bytes.toString()));
  }
  return { ...memoryFileSystem(files), moduleOf };
}
