import type { Source } from "../../core/diagnostics/index.ts";
import { type Expression, someExpression } from "../../core/hcl/index.ts";
import { DYNAMIC_BLOCK, TEMPLATE } from "../schema/index.ts";
import { isPlain } from "./constants.ts";
import {
  type Argument,
  type Block,
  type Body,
  findArgument,
  findBlocks,
  type Item,
  NO_COMMENT,
  type Shape,
} from "./model.ts";
import { nestedShape, providerSlot } from "./shape.ts";

// The three ways to write the same blocks: as blocks, as a list of objects, and as dynamic blocks with one iteration.

export function isDynamic(item: Item): item is Block & { readonly type: "dynamic" } {
  return item.kind === "block" && item.slot.rule === DYNAMIC_BLOCK;
}

/** The name under which the engine collects an item: a dynamic block counts as the blocks that it makes. */
export function itemName(item: Item): string {
  return item.kind === "argument" ? item.name : isDynamic(item) ? (item.labels[0] ?? "") : item.type;
}

export function plainArgument(name: string, expression: Expression, shape: Shape, source: Source): Argument {
  const { start, end } = expression;
  const rule = shape.rule.arguments.get(name) ?? TEMPLATE;
  const schema = shape.rule.hasSchema ? shape.schema?.attributes.get(name) : undefined;
  return {
    kind: "argument",
    start,
    end,
    source,
    extent: expression,
    name,
    rule,
    schema,
    written: expression,
    expression,
    typed: undefined,
    isAmbiguous: false,
    comment: NO_COMMENT,
    trailing: NO_COMMENT,
    innerComments: [],
  };
}

/** The blocks that mean the same as an attribute, if it is a written-out list of objects with exactly the schema's fields. */
export function argumentAsBlocks(argument: Argument, shape: Shape): Block[] | undefined {
  const { name, expression } = argument;
  const slot = argument.schema && expression.kind === "tuple" ? providerSlot(shape, name) : undefined;
  if (!slot?.nested || expression.kind !== "tuple" || expression.items.length === 0) return undefined;
  const inner = nestedShape(shape, slot.nested);
  const blocks: Block[] = [];
  for (const object of expression.items) {
    if (object.kind !== "object") return undefined;
    const absent = new Set(slot.nested.block.attributes.keys());
    const items: Item[] = [];
    for (const { key, value } of object.entries) {
      if (key.kind !== "string" || !absent.delete(key.value)) return undefined;
      if (value.kind !== "null")
        items.push({ ...plainArgument(key.value, value, inner, argument.source), start: key.start, end: key.end });
    }
    if (absent.size > 0) return undefined;
    const comment = blocks.length === 0 ? [...argument.comment, ...argument.trailing] : NO_COMMENT;
    const body = { shape: inner, items, closing: NO_COMMENT };
    blocks.push({
      kind: "block",
      start: object.start,
      end: object.start + 1,
      source: argument.source,
      extent: object,
      type: name,
      labels: [],
      labelSpans: [],
      slot,
      body,
      comment,
    });
  }
  return blocks;
}

function mentions(body: Body, name: string): boolean {
  return body.items.some((item) =>
    item.kind === "block"
      ? mentions(item.body, name)
      : item.isAmbiguous || someExpression(item.expression, (node) => node.kind === "variable" && node.name === name),
  );
}

/** The block that a dynamic block makes, if it has exactly one iteration and makes no use of it. */
export function dynamicAsBlock(block: Block): Block | undefined {
  const iterations = findArgument(block.body, "for_each")?.expression;
  if (iterations?.kind !== "tuple" || iterations.items.length !== 1 || !isPlain(iterations)) return undefined;
  const [content, ...others] = findBlocks(block.body, "content");
  const [type = ""] = block.labels;
  const iterator = findArgument(block.body, "iterator")?.expression;
  const name = !iterator
    ? type
    : iterator.kind === "embedded" && iterator.inner.kind === "variable"
      ? iterator.inner.name
      : undefined;
  if (!content || others.length > 0 || !name || findArgument(block.body, "labels") || mentions(content.body, name))
    return undefined;
  const { rule: _, ...slot } = block.slot;
  return {
    ...block,
    type,
    labels: [],
    labelSpans: [],
    slot,
    body: content.body,
    comment: [...block.comment, ...content.comment],
  };
}

/** A block as a dynamic block with one iteration. */
export function blockAsDynamic(block: Block): Block {
  const { start, end, source } = block;
  const shape: Shape = { ...block.body.shape, rule: DYNAMIC_BLOCK.body };
  const items: Item[] = [
    plainArgument(
      "for_each",
      { kind: "tuple", start, end, items: [{ kind: "number", start, end, text: "0" }] },
      shape,
      source,
    ),
  ];
  // The iterator takes the block's name, which must not hide one that the block uses.
  let name = block.type;
  while (mentions(block.body, name)) name += "_once";
  if (name !== block.type) {
    const code = { text: name, comments: [], heredocs: [] };
    items.push(
      plainArgument(
        "iterator",
        { kind: "embedded", start, end, code, inner: { kind: "variable", start: 0, end: name.length, name } },
        shape,
        source,
      ),
    );
  }
  const rule = DYNAMIC_BLOCK.body.blocks.get("content");
  items.push({ ...block, type: "content", slot: rule ? { rule } : {}, comment: NO_COMMENT });
  return {
    ...block,
    type: "dynamic",
    labels: [block.type],
    labelSpans: [block],
    slot: { ...block.slot, rule: DYNAMIC_BLOCK },
    body: { shape, items, closing: NO_COMMENT },
  };
}

/** Whether the order of such blocks has meaning, or `undefined` if no schema says. */
export function isOrdered({ slot }: Block): boolean | undefined {
  if (slot.rule && slot.rule !== DYNAMIC_BLOCK) return slot.rule.isOrdered === true;
  return slot.nested && slot.nested.nesting !== "set";
}
