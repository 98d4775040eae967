// What a module declares, after its override files.

import { type Diagnostic, error, type Location, locate, type Source, type Span } from "../../core/diagnostics/index.ts";
import {
  type Argument,
  type Block,
  type Body,
  blockAddress,
  describeRejection,
  type Item,
  isLanguageNote,
  loadedFiles,
  type Module,
  mergeOverrides,
  type Note,
} from "../decode/index.ts";
import { type Layers, readLayers } from "../modules/index.ts";

export interface Declarations {
  /** Relative to the root module, as `path.module` is. */
  readonly directory: string;
  readonly variables: ReadonlyMap<string, Block>;
  readonly locals: ReadonlyMap<string, Argument>;
  readonly outputs: ReadonlyMap<string, Block>;
  readonly calls: ReadonlyMap<string, Block>;
  /** By kind of block, type and name. */
  readonly resources: Readonly<
    Record<"resource" | "data" | "ephemeral", ReadonlyMap<string, ReadonlyMap<string, Block>>>
  >;
  readonly diagnostics: readonly Diagnostic[];
  /** Those that are not among the diagnostics. */
  readonly notes: readonly Note[];
  layers(block: Block): Layers;
  locate(item: Item, span?: Span): Location;
}

export function declarationsOf(module: Module, directory: string): Declarations {
  const files = loadedFiles(module.files, module.engine).filter(({ role }) => role.kind === "module");
  const sources = new Map<Item, Source>();
  const note = (body: Body, source: Source): void => {
    for (const item of body.items) {
      sources.set(item, source);
      if (item.kind === "block") note(item.body, source);
    }
  };
  for (const { body, source } of files) note(body, source);
  const merged = mergeOverrides(files).files;
  // A block that an override changes is a new one, in the place of the original.
  for (const { body, source } of merged)
    for (const item of body.items) if (!sources.has(item)) sources.set(item, source);
  const at = (item: Item, span: Span = item): Location =>
    locate(sources.get(item) ?? (files[0]?.source as Source), span);
  const { layers, diagnostics: refused } = readLayers(files);
  const diagnostics = [
    ...module.diagnostics,
    ...files.flatMap((file) => file.diagnostics),
    ...refused.map((each): Diagnostic => ({ ...each, code: "resolve/invalid" })),
  ];
  const add = <T extends Item>(all: Map<string, T>, name: string, item: T): void => {
    const first = all.get(name);
    if (first)
      diagnostics.push({
        ...error("config/duplicate", `"${name}" is declared twice`, "Rename or remove one.", at(item)),
        related: at(first),
      });
    else all.set(name, item);
  };
  const named = {
    variable: new Map<string, Block>(),
    output: new Map<string, Block>(),
    module: new Map<string, Block>(),
  };
  const resources = {
    resource: new Map<string, Map<string, Block>>(),
    data: new Map<string, Map<string, Block>>(),
    ephemeral: new Map<string, Map<string, Block>>(),
  };
  const locals = new Map<string, Argument>();
  for (const block of merged.flatMap(({ body }) => body.items)) {
    if (block.kind !== "block") continue;
    const {
      type,
      labels: [first = "", second = ""],
    } = block;
    if (type === "variable" || type === "output" || type === "module") add(named[type], first, block);
    if (type === "locals")
      for (const item of block.body.items) if (item.kind === "argument") add(locals, item.name, item);
    if (type === "resource" || type === "data" || type === "ephemeral") {
      const ofType = resources[type].get(first) ?? new Map<string, Block>();
      resources[type].set(first, ofType);
      add(ofType, second, block);
    }
  }
  const notes: Note[] = [];
  for (const each of files.flatMap((file) => file.notes)) {
    const isOfLanguage = each.kind === "repair" ? !each.owner : isLanguageNote(each);
    const rejection = isOfLanguage && describeRejection(each, module.engine);
    if (rejection) diagnostics.push(rejection);
    else notes.push(each);
  }
  return {
    directory,
    variables: named.variable,
    outputs: named.output,
    calls: named.module,
    locals,
    resources,
    diagnostics,
    notes,
    layers: (block) => layers.get(blockAddress(block)) ?? [block.body],
    locate: at,
  };
}
