// A block and its overrides, for what the engine does beyond replacing one item with another.

import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import {
  type Block,
  type Body,
  blockAddress,
  type ConfigFile,
  findArgument,
  findBlocks,
  findString,
  type Item,
  isDynamic,
  itemName,
  locateItem,
} from "../decode/index.ts";

/** The body of a block as it is first written, and then those of its overrides. */
export type Layers = readonly Body[];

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
    if (needsOriginal(block)) layers.set(blockAddress(block), [block.body]);
  }
  const refuse = (item: Item, summary: string): void => {
    diagnostics.push(error("check/override", summary, "Declare it in a file that is no override.", locateItem(item)));
  };
  // The original may be in the part of a file that could not be read.
  const isComplete = files.every((file) => file.diagnostics.length === 0);
  for (const block of files.filter(({ role }) => role.isOverride).flatMap(topBlocks)) {
    for (const item of block.type === "locals" && isComplete ? block.body.items : [])
      if (!locals.has(itemName(item))) refuse(item, "There is nothing to override");
    if (block.slot.rule?.inOverride === "refused") refuse(block, `An override cannot have "${block.type}" blocks`);
    if (!needsOriginal(block)) continue;
    const earlier = layers.get(blockAddress(block));
    if (earlier) earlier.push(block.body);
    else if (isComplete) refuse(block, "There is nothing to override");
    for (const condition of conditionsIn(block.body)) refuse(condition, `An override cannot have a ${condition.type}`);
    const order = findArgument(block.body, "depends_on");
    if (order?.expression.kind === "tuple" && order.expression.items.length > 0)
      refuse(order, "An override cannot have depends_on");
  }
  return { layers, diagnostics };
}

/** A provider's default configuration always exists, so only one with an alias needs an original. */
function needsOriginal({ type, slot, body }: Block): boolean {
  return slot.rule?.inOverride === "merged" || (type === "provider" && findString(body, "alias") !== undefined);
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
