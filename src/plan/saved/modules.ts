// The copy of the configuration that a saved plan carries.
import {
  type Block,
  type Body,
  type ConfigFile,
  decodeModule,
  fileRole,
  type Item,
  loadedFiles,
  mergeOverrides,
} from "../../config/decode/index.ts";
import { type Diagnostic, Source, withhold } from "../../core/diagnostics/index.ts";
import { itemsAt, parseDocument, stringAt } from "../../core/json/index.ts";
import type { Saved } from "./saved.ts";

export interface SavedModule {
  /** Such as `module.a.module.b`, and empty for the root. */
  readonly address: string;
  readonly files: readonly ConfigFile[];
  /** The top-level blocks by type, after overrides. */
  readonly blocks: ReadonlyMap<string, readonly Block[]>;
  /** The file of each argument that was written in JSON. */
  readonly jsonFiles: ReadonlyMap<Item, ConfigFile>;
  /** The source that `init` recorded, which counts where the configuration computes it. */
  readonly source: string | undefined;
  child(name: string): SavedModule;
}

/** What cannot be decoded goes to `problems`, and is left out of the module. */
export function loadModules(saved: Saved, entries: ReadonlyMap<string, Buffer>, problems: Diagnostic[]): SavedModule {
  const { engine, schemas } = saved;
  const sources = new Map<string, Source[]>();
  for (const [path, bytes] of entries) {
    const [, key, name] = /^tfconfig\/m-([^/]*)\/(.+)$/s.exec(path) ?? [];
    if (key === undefined || !name || fileRole(name)?.kind !== "module") continue;
    sources.set(key, [...(sources.get(key) ?? []), new Source(`${saved.name}:${path}`, bytes.toString())]);
  }
  const manifest = itemsAt(parseDocument(entries.get("tfconfig/modules.json")?.toString() ?? "").document);
  const load = (names: readonly string[]): SavedModule => {
    const decoded = decodeModule(
      { files: sources.get(names.join(".")) ?? [], lock: schemas.lock },
      { catalog: schemas.catalog, engine },
    );
    // Nothing that a saved plan holds goes into a snippet.
    for (const { source } of decoded.files) withhold(source);
    const files = loadedFiles(decoded.files, engine);
    problems.push(...files.flatMap(({ diagnostics }) => diagnostics));
    const jsonFiles = new Map<Item, ConfigFile>();
    const note = (body: Body, file: ConfigFile): void => {
      for (const item of body.items) item.kind === "block" ? note(item.body, file) : jsonFiles.set(item, file);
    };
    for (const file of files) if (file.syntax === "json") note(file.body, file);
    const blocks = new Map<string, Block[]>();
    for (const item of mergeOverrides(files).files.flatMap(({ body }) => body.items))
      if (item.kind === "block" && !blocks.get(item.type)?.push(item)) blocks.set(item.type, [item]);
    return {
      address: names.map((name) => `module.${name}`).join("."),
      files,
      blocks,
      jsonFiles,
      source: stringAt(
        manifest.find((each) => stringAt(each, "Key") === names.join(".")),
        "Source",
      ),
      child: (name) => load([...names, name]),
    };
  };
  return load([]);
}
