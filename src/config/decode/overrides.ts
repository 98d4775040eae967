import { type Location, locate } from "../../core/diagnostics/index.ts";
import { rootName } from "../../core/hcl/index.ts";
import { itemName } from "./block-forms.ts";
import {
  type Block,
  type Body,
  blockAddress,
  type ConfigFile,
  findArgument,
  type Item,
  type Overridden,
} from "./model.ts";

export interface Merged {
  /** The files that are no overrides, changed by those that are. A span may count in another file than its block's. */
  readonly files: readonly ConfigFile[];
  /** Overrides for which plain replacement is not all that the engine does, or which it rejects. */
  readonly special: readonly Location[];
}

/** The names that the language defines and an override plainly replaces. Those of providers and module inputs all are. */
const REPLACED = new Set([
  "count",
  "for_each",
  "provider",
  "source",
  "value",
  "connection",
  "provisioner",
  "dynamic",
  "backend",
  "cloud",
]);

/** Applies override files, which must be in the engine's order, to the others. */
export function mergeOverrides(files: readonly ConfigFile[]): Merged {
  const primary = files.filter(({ role }) => !role.isOverride);
  const changes = new Map<Block, Body>();
  const current = (block: Block): Body => changes.get(block) ?? block.body;
  const targets = new Map<string, Block>();
  for (const block of primary.flatMap(topBlocks).filter(canBeOverridden))
    for (const { key } of pieces(block)) targets.set(key, block);
  const special: Location[] = [];
  for (const file of files.filter(({ role }) => role.isOverride)) {
    for (const block of topBlocks(file)) {
      const byTarget = new Map<Block | undefined, Item[]>();
      for (const { key, items } of pieces(block))
        byTarget.set(targets.get(key), [...(byTarget.get(targets.get(key)) ?? []), ...items]);
      for (const [target, items] of byTarget) {
        if (!target || !isPlainOverride(items, block, current(target))) special.push(locate(file.source, block));
        if (target) changes.set(target, replaceItems(current(target), items));
      }
    }
  }
  const merge = (item: Item): Item =>
    item.kind === "block" && changes.has(item) ? { ...item, body: current(item) } : item;
  return {
    files: primary.map((file) => ({ ...file, body: { ...file.body, items: file.body.items.map(merge) } })),
    special,
  };
}

function topBlocks({ body, role }: ConfigFile): Block[] {
  return role.kind === "module" ? body.items.filter((item) => item.kind === "block") : [];
}

/** A block such as `moved` has no name by which an override could find it. */
function canBeOverridden({ type, labels, slot }: Block): boolean {
  return type === "locals" || type === "terraform" || (labels.length > 0 && slot.rule?.inOverride !== "refused");
}

/** What is matched up between files: a whole block, or each item of one that has no name of its own. */
function pieces(block: Block): { key: string; items: readonly Item[] }[] {
  if (block.type !== "locals" && block.type !== "terraform")
    return [{ key: blockAddress(block), items: block.body.items }];
  return block.body.items.map((item) => ({ key: `${block.type} ${itemName(item)}`, items: [item] }));
}

function isPlainOverride(items: readonly Item[], block: Block, base: Body): boolean {
  const { rule } = block.body.shape;
  const forms = new Map(base.items.map((item) => [itemName(item), item.kind]));
  // What the language requires must be in the original, whatever overrides it.
  if (forms.has("_") || [...rule.arguments].some(([name, { required }]) => required && !forms.has(name))) return false;
  return items.every((item) => {
    const name = item.kind === "argument" ? item.name : item.type;
    // The engine converts a default when it reads it, and again after each override.
    if (block.type === "variable") return name === "default" && !forms.has("nullable");
    if (block.type === "provider" && name === "alias") return true;
    const isOwn = rule.arguments.has(name) || rule.blocks.has(name);
    return (
      (!isOwn || REPLACED.has(name)) &&
      (forms.get(itemName(item)) ?? item.kind) === item.kind &&
      !(item.kind === "argument" && item.isAmbiguous)
    );
  });
}

/** The blocks that override files touch, from a module's files in the engine's order. */
export function findOverridden(files: readonly ConfigFile[]): Map<string, Overridden> {
  if (files.length === 0) return new Map();
  const ordered = files.toSorted((left, right) => Number(left.role.isOverride) - Number(right.role.isOverride));
  const addresses = ordered
    .filter(({ role }) => role.isOverride)
    .flatMap(topBlocks)
    .map(blockAddress);
  const found = new Map(
    addresses.map((address) => [
      address,
      { argumentNames: new Set<string>(), provider: undefined as string | undefined },
    ]),
  );
  for (const block of ordered.flatMap(topBlocks)) {
    const entry = found.get(blockAddress(block));
    if (!entry) continue;
    for (const item of block.body.items) if (item.kind === "argument") entry.argumentNames.add(item.name);
    const provider = findArgument(block.body, "provider");
    entry.provider = (provider && rootName(provider.expression)) ?? entry.provider;
  }
  return found;
}

function replaceItems(base: Body, items: readonly Item[]): Body {
  const replaced = new Set(items.map(itemName));
  // The settings in these blocks are overridden one by one.
  const deepen = (item: Item): Item => {
    const isMerged = item.kind === "block" && (item.type === "lifecycle" || item.type === "required_providers");
    const original = isMerged ? base.items.find((other) => itemName(other) === item.type) : undefined;
    return isMerged && original?.kind === "block"
      ? { ...item, body: replaceItems(original.body, item.body.items) }
      : item;
  };
  return { ...base, items: [...base.items.filter((item) => !replaced.has(itemName(item))), ...items.map(deepen)] };
}
