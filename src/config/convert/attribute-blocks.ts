import type { Span } from "../../core/diagnostics/index.ts";
import type { Expression, ObjectEntry } from "../../core/hcl/index.ts";
import {
  type Argument,
  type Block,
  type Body,
  blockAsDynamic,
  type Comment,
  type Item,
  isDynamic,
  itemName,
  plainArgument,
} from "../decode/index.ts";

/** What was commented in blocks that become one value, where JSON has no place for it. */
interface Displaced {
  readonly lines: string[];
  readonly spans: Span[];
}

/**
 * A body's items with the blocks that stand for an attribute in a form that JSON has: one list of
 * objects with every field or, where that cannot be, dynamic blocks with one iteration each.
 * In an overridden resource they stay blocks, since the other file may hold blocks of the same type.
 */
export function withoutAttributeBlocks(
  body: Body,
  isOverridden: boolean,
  onDisplaced: (span: Span) => void,
): readonly Item[] {
  if (!body.items.some(isAttributeBlock)) return body.items;
  const groups = groupAttributeBlocks(body);
  const keptAsBlocks = new Set(
    [...groups].filter(([, group]) => isOverridden || !group.every(fitsObject)).map(([name]) => name),
  );
  return body.items.flatMap((item): Item[] => {
    if (!isAttributeBlock(item)) return [item];
    if (keptAsBlocks.has(item.type)) return [blockAsDynamic(item)];
    const group = groups.get(item.type) as Block[];
    if (item !== group[0]) return [];
    const displaced: Displaced = { lines: [], spans: [] };
    const argument: Argument = plainArgument(item.type, listOf(group, displaced), body.shape, item.source);
    if (displaced.lines.length > item.comment.length) onDisplaced(item);
    return [{ ...argument, comment: displaced.lines, innerComments: displaced.spans }];
  });
}

function isAttributeBlock(item: Item): item is Block {
  return item.kind === "block" && item.slot.isAttribute === true && !isDynamic(item);
}

/** Blocks by the attribute that they stand for, dynamic ones included. */
function groupAttributeBlocks(body: Body): Map<string, Block[]> {
  const groups = new Map<string, Block[]>();
  for (const item of body.items) {
    if (item.kind !== "block" || !item.slot.isAttribute) continue;
    const group = groups.get(itemName(item)) ?? [];
    groups.set(itemName(item), group);
    group.push(item);
  }
  return groups;
}

/** The engine drops an object's unknown fields, where it would reject them in a block. */
function fitsObject(block: Block): boolean {
  return (
    isAttributeBlock(block) &&
    block.body.items.every((item) => (item.kind === "argument" ? item.schema !== undefined : fitsObject(item)))
  );
}

function listOf(blocks: readonly Block[], displaced: Displaced): Expression {
  const [{ start, end }] = blocks as [Block];
  return { kind: "tuple", start, end, items: blocks.map((block) => objectOf(block, displaced)) };
}

function objectOf({ start, end, body, comment }: Block, displaced: Displaced): Expression {
  const displace = (lines: Comment): void => {
    for (const line of lines) displaced.lines.push(line);
  };
  const groups = groupAttributeBlocks(body);
  const fields = new Map<string, Expression>();
  displace(comment);
  for (const item of body.items) {
    if (item.kind === "argument") {
      displace([...item.comment, ...item.trailing]);
      for (const span of item.innerComments) displaced.spans.push(span);
      fields.set(item.name, item.expression);
    } else if (!fields.has(item.type)) fields.set(item.type, listOf(groups.get(item.type) ?? [item], displaced));
  }
  displace(body.closing);
  for (const name of body.shape.schema?.attributes.keys() ?? [])
    if (!fields.has(name)) fields.set(name, { kind: "null", start, end });
  const entries = [...fields].map(
    ([name, value]): ObjectEntry => ({ key: { kind: "string", start, end, value: name }, value }),
  );
  return { kind: "object", start, end, entries, isJson: false };
}
