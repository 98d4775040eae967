// A block and its overrides, for what the engine does beyond replacing one item with another.

import { type Diagnostic, error, locate } from "../../core/diagnostics/index.ts";
import {
  type Block,
  type Body,
  blockAddress,
  type ConfigFile,
  findBlocks,
  type Item,
  isDynamic,
  itemName,
} from "../decode/index.ts";

/** The body of a block as it is first written, and then those of its overrides. */
export type Layers = readonly Body[];

const NAMED = new Set(["variable", "output", "module", "resource", "data"]);
const CONDITIONS = new Set(["validation", "precondition", "postcondition"]);

/** The layers of each block by its `blockAddress`, and the overrides that the engine refuses. */
export function readLayers(files: readonly ConfigFile[]): {
  layers: ReadonlyMap<string, Layers>;
  diagnostics: readonly Diagnostic[];
} {
  const layers = new Map<string, Body[]>();
  const locals = new Set<string>();
  const diagnostics: Diagnostic[] = [];
  for (const block of files.filter(({ role }) => !role.isOverride).flatMap(topBlocks)) {
    if (block.type === "locals") for (const item of block.body.items) locals.add(itemName(item));
    if (NAMED.has(block.type)) layers.set(blockAddress(block), [block.body]);
  }
  for (const file of files.filter(({ role }) => role.isOverride)) {
    const refuse = (item: Item, summary: string): void => {
      const detail = "Declare it in a file that is no override.";
      diagnostics.push(error("check/override", summary, detail, locate(file.source, item)));
    };
    for (const block of topBlocks(file)) {
      for (const item of block.type === "locals" ? block.body.items : [])
        if (!locals.has(itemName(item))) refuse(item, "There is nothing to override");
      if (!NAMED.has(block.type)) continue;
      if (!layers.get(blockAddress(block))?.push(block.body)) refuse(block, "There is nothing to override");
      for (const condition of conditionsIn(block.body))
        refuse(condition, `An override cannot have a ${condition.type}`);
    }
  }
  return { layers, diagnostics };
}

function topBlocks({ body }: ConfigFile): Block[] {
  return body.items.filter((item) => item.kind === "block");
}

function conditionsIn(body: Body): Block[] {
  return [body, ...findBlocks(body, "lifecycle").map((each) => each.body)]
    .flatMap(({ items }) => items)
    .filter(
      (item): item is Block => item.kind === "block" && item.slot.rule !== undefined && CONDITIONS.has(item.type),
    );
}

/** What a body gives to its provider or module, and not to the language. A `_` block is no barrier to an override. */
export function givenItems(layers: Layers): readonly Item[] {
  return layers.map(ownItems).reduce((earlier, later) => {
    const replaced = new Set(later.map(itemName));
    return [...earlier.filter((item) => !replaced.has(itemName(item))), ...later];
  });
}

function ownItems({ items, shape: { rule } }: Body): Item[] {
  return items.flatMap((item) => {
    if (item.kind === "argument") return rule.arguments.has(item.name) ? [] : [item];
    return item.type === "_" ? item.body.items : isDynamic(item) || !rule.blocks.has(item.type) ? [item] : [];
  });
}
