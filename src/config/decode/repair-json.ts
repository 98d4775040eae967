import type { Expression, ObjectEntry } from "../../core/hcl/index.ts";
import { isCollectionType, type Type } from "../../core/value/index.ts";
import type { Decoder } from "./decoder.ts";
import type { Owner } from "./model.ts";

// Converters that know no schema leave two faults in values: they wrap every object in an array,
// and they leave out the fields of attributes that were written as blocks. The engine rejects both.

/** A value without the arrays around its objects, wherever its type shows that they cannot belong. */
export function unwrapObjects(node: Expression, type: Type, name: string, decoder: Decoder, owner?: Owner): Expression {
  const inner = (child: Expression, childType: Type | undefined): Expression =>
    childType && (child.kind === "tuple" || child.kind === "object")
      ? unwrapObjects(child, childType, name, decoder, owner)
      : child;
  const takesObject = type.kind === "map" || type.kind === "object";
  if (node.kind === "tuple") {
    const [only] = node.items;
    if (takesObject && only?.kind === "object" && node.items.length === 1) {
      decoder.repair(
        "config/wrapped",
        `An object in "${name}" is wrapped in an array`,
        "The engine rejects that here. Write the object alone.",
        node,
        owner,
      );
      return inner(only, type);
    }
    return isCollectionType(type) && !takesObject
      ? { ...node, items: node.items.map((item) => inner(item, type.element)) }
      : node;
  }
  if (node.kind !== "object" || !takesObject) return node;
  const typeOf = (key: Expression): Type | undefined =>
    type.kind !== "object" ? type.element : key.kind === "string" ? type.attributes.get(key.value) : undefined;
  return {
    ...node,
    entries: node.entries.map(({ key, value }) => ({ key, value: inner(value, typeOf(key)) })),
  };
}

/** A list of objects with `null` for each field that is left out, at any depth. `missing` gets their names. */
export function fillFields(node: Expression, type: Type, missing: Set<string>): Expression {
  if (node.kind !== "tuple" || (type.kind !== "list" && type.kind !== "set") || type.element.kind !== "object")
    return node;
  const { attributes } = type.element;
  const items = node.items.map((item) => {
    if (item.kind !== "object") return item;
    const absent = new Map(attributes);
    const entries: ObjectEntry[] = [];
    for (const { key, value } of item.entries) {
      if (key.kind !== "string") return item;
      const fieldType = attributes.get(key.value);
      absent.delete(key.value);
      entries.push({ key, value: fieldType ? fillFields(value, fieldType, missing) : value });
    }
    const { start, end } = item;
    for (const name of absent.keys()) {
      missing.add(name);
      entries.push({ key: { kind: "string", start, end, value: name }, value: { kind: "null", start, end } });
    }
    return { ...item, entries };
  });
  return { ...node, items };
}
