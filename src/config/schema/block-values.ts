// What a block's schema says of its value.
import { DYNAMIC, hasDynamic, mapInner, markSensitive, type Type, type Value } from "../../core/value/index.ts";
import type { BlockSchema, NestedSchema } from "./provider-schema.ts";

const types = new WeakMap<BlockSchema, Type>();

export function blockType(block: BlockSchema): Type {
  let type = types.get(block);
  if (!type) {
    const attributes = new Map([...block.attributes].map(([name, attribute]) => [name, attribute.type]));
    for (const [name, nested] of block.blocks) attributes.set(name, nestedType(nested));
    type = { kind: "object", attributes };
    types.set(block, type);
  }
  return type;
}

export function nestedType({ nesting, block }: NestedSchema): Type {
  const element = blockType(block);
  if (nesting === "single" || nesting === "group") return element;
  // Items whose types may differ make a tuple or an object, of which only the value knows the type.
  return hasDynamic(element) ? DYNAMIC : { kind: nesting, element };
}

/** Rewrites each object of a nested block or attribute. */
export function mapNested(value: Value, { nesting }: NestedSchema, rewrite: (object: Value) => Value): Value {
  return nesting === "single" || nesting === "group" ? rewrite(value) : mapInner(value, rewrite);
}

const hasSecrets = new WeakMap<BlockSchema, boolean>();

export function declaresSensitive(block: BlockSchema): boolean {
  let result = hasSecrets.get(block);
  if (result === undefined) {
    result =
      [...block.attributes.values()].some(
        ({ flags, nested }) => flags.includes("sensitive") || (nested && declaresSensitive(nested.block)),
      ) || [...block.blocks.values()].some((nested) => declaresSensitive(nested.block));
    hasSecrets.set(block, result);
  }
  return result;
}

/** Marks the attributes that the schema calls sensitive, null or not. */
export function markDeclared(value: Value, block: BlockSchema | undefined): Value {
  if (!block || !declaresSensitive(block)) return value;
  return mapInner(value, (inner, name) => {
    const attribute = block.attributes.get(String(name));
    if (attribute?.flags.includes("sensitive")) return markSensitive(inner);
    const nested = attribute?.nested ?? block.blocks.get(String(name));
    return nested ? mapNested(inner, nested, (object) => markDeclared(object, nested.block)) : inner;
  });
}
