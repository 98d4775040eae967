// What a module declares, with its overrides applied.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import {
  type Argument,
  type Block,
  blockAddress,
  type ConfigFile,
  findBlocks,
  findString,
  type Item,
  loadedFiles,
  locateItem,
  type Module,
  mergeOverrides,
} from "../decode/index.ts";
import { type Layers, readLayers } from "./layers.ts";

/** Where a name is declared twice, the first counts. */
export interface ModuleIndex {
  readonly module: Module;
  /** The `.tf` files and their like that the engine loads, in its order. */
  readonly files: readonly ConfigFile[];
  /** Every file of the module is here and was decoded, so what the index lacks is not declared. */
  readonly isComplete: boolean;
  readonly variables: ReadonlyMap<string, Block>;
  readonly locals: ReadonlyMap<string, Argument>;
  readonly outputs: ReadonlyMap<string, Block>;
  readonly calls: ReadonlyMap<string, Block>;
  /** Resources, data sources (also those of checks), ephemeral resources and actions, by `resourceAddress`. */
  readonly resources: ReadonlyMap<string, Block>;
  /** By `providerAddress`. */
  readonly providers: ReadonlyMap<string, Block>;
  /** What is declared twice, and the overrides that the engine refuses. */
  readonly diagnostics: readonly Diagnostic[];
  /** All top-level blocks, or those of one type. */
  blocks(type?: string): readonly Block[];
  layers(block: Block): Layers;
}

/** As references spell it: `aws_vpc.main` or `data.aws_ami.base`. */
export function resourceAddress({ type, labels }: Block): string {
  return [...(type === "resource" ? [] : [type]), ...labels].join(".");
}

/** As references spell it: `aws` or `aws.west`. */
export function providerAddress({ labels, body }: Block): string {
  return [labels[0], findString(body, "alias") ?? []].flat().join(".");
}

const RESOURCE_BLOCKS = ["resource", "data", "ephemeral", "action"];
const indexes = new WeakMap<Module, ModuleIndex>();

/** The index of a module's decoded files. Its neighbours are not in it. */
export function indexOf(module: Module): ModuleIndex {
  const index = indexes.get(module) ?? buildIndex(module);
  indexes.set(module, index);
  return index;
}

function buildIndex(module: Module): ModuleIndex {
  const files = loadedFiles(module.files, module.engine).filter(({ role }) => role.kind === "module");
  const all = mergeOverrides(files)
    .files.flatMap(({ body }) => body.items)
    .filter((item) => item.kind === "block");
  const { layers, diagnostics: refused } = readLayers(files);
  const diagnostics = [...refused];
  const table = <T extends Item>(items: readonly T[], keyOf: (item: T) => string): Map<string, T> => {
    const found = new Map<string, T>();
    for (const item of items) {
      const first = found.get(keyOf(item));
      if (first) diagnostics.push(describeDuplicate(item, first));
      else found.set(keyOf(item), item);
    }
    return found;
  };
  const byType = new Map<string, Block[]>();
  for (const block of all) {
    const others = byType.get(block.type) ?? [];
    byType.set(block.type, others);
    others.push(block);
  }
  const blocks = (type?: string): readonly Block[] => (type === undefined ? all : (byType.get(type) ?? []));
  const named = (type: string): Map<string, Block> => table(blocks(type), ({ labels }) => labels[0] ?? "");
  const scopedData = [...named("check").values()].flatMap(({ body }) => findBlocks(body, "data"));
  const locals = blocks("locals").flatMap(({ body }) => body.items.filter((item) => item.kind === "argument"));
  return {
    module,
    files,
    isComplete: !module.isPartial && files.every((file) => file.diagnostics.length === 0),
    variables: named("variable"),
    locals: table(locals, ({ name }) => name),
    outputs: named("output"),
    calls: named("module"),
    resources: table([...all.filter(({ type }) => RESOURCE_BLOCKS.includes(type)), ...scopedData], resourceAddress),
    providers: table(blocks("provider"), providerAddress),
    diagnostics,
    blocks,
    layers: (block) => layers.get(blockAddress(block)) ?? [block.body],
  };
}

export function describeDuplicate(item: Item, first: Item): Diagnostic {
  const name = item.kind === "block" ? blockAddress(item) : `local.${item.name}`;
  const problem = error(
    "config/duplicate",
    `${name} is declared twice`,
    "A module may declare it only once.",
    locateItem(item),
  );
  return { ...problem, related: locateItem(first) };
}
