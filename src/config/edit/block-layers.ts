// Which blocks are one and the same to the engine, and which of them count when there are override files.
import { appendTo } from "../../core/collections/index.ts";
import type { BlockPlace, BodyPlace } from "./body-place.ts";
import type { Layers } from "./found.ts";

export function isWanted({ frame }: BodyPlace): boolean {
  return frame.file.isWanted;
}

export function isOverride({ frame }: BodyPlace): boolean {
  return frame.file.role.isOverride;
}

export function dynamicBlocks(body: BodyPlace, type: string): BlockPlace[] {
  return body.members("dynamic").blocks.filter(({ header }) => header.labels[0] === type);
}

/** Whether all blocks of this type add up to one. */
export function isMerged(type: string, parent: BodyPlace): boolean {
  if (!parent.header) return type === "locals" || (type === "terraform" && parent.shape !== undefined);
  return (type === "lifecycle" || type === "required_providers") && parent.shape?.rule.blocks.has(type) === true;
}

export function aliasOf(block: BlockPlace): string | undefined {
  return hasAliases(block) ? block.text("alias") : undefined;
}

export function hasAliases({ header }: BlockPlace): boolean {
  return header.slot?.rule !== undefined && (header.type === "provider" || header.type === "mock_provider");
}

/** Puts together the definitions of each block. */
export function layersOf(blocks: readonly BlockPlace[]): Layers[] {
  const byIdentity = new Map<unknown, BlockPlace[]>();
  for (const block of blocks) {
    const { type, labels, parent, slot } = block.header;
    const isNamed = !parent.header && labels.length > 0 && slot?.rule !== undefined;
    appendTo(byIdentity, isNamed || isMerged(type, parent) ? JSON.stringify([labels, aliasOf(block)]) : block, block);
  }
  return [...byIdentity.values()];
}

export function blocksIn(layers: readonly BodyPlace[], type: string): BlockPlace[] {
  return layers.flatMap((layer) => layer.members(type).blocks);
}

/** An override replaces all blocks of a type. A dynamic block counts as the type that it makes. */
export function blocksThatCount(having: readonly BodyPlace[], type: string): BlockPlace[] {
  const last = having.at(-1) as BodyPlace;
  if (!isOverride(last) || isMerged(type, last)) return blocksIn(having, type);
  if (type !== "dynamic") return blocksIn([last], type);
  return having.flatMap((layer, at) => {
    const later = having.slice(at + 1);
    const isReplaced = (made: string): boolean => later.some((each) => dynamicBlocks(each, made).length > 0);
    return layer.members(type).blocks.filter(({ header }) => !isReplaced(header.labels[0] ?? ""));
  });
}

/** The nested blocks of one type that count, among the layers that have any. */
export function winningBlocks(having: readonly BodyPlace[], type: string): Layers[] {
  return layersOf(blocksThatCount(having, type));
}

/** Whether a body can have only one such block, as far as anything tells. */
export function standsAlone({ header: { type, parent, labels, slot } }: BlockPlace): boolean | undefined {
  if (isMerged(type, parent) || (labels.length > 0 && !slot?.rule?.isOrdered)) return true;
  if (slot?.rule) return slot.rule.isSingle === true;
  return slot?.nested && (slot.nested.maxItems === 1 || ["single", "group"].includes(slot.nested.nesting));
}
