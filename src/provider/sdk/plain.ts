// Between Terraform's values and the JavaScript values that an author sees.
import { type Json, memberOf, printDocument } from "../../core/json/index.ts";
import {
  convertValue,
  isWhollyKnown,
  type Path,
  setValue,
  typeOf,
  type Value,
  valueKey,
} from "../../core/value/index.ts";
import { describePointer, flatten, fromTerraform, printPointer, toPlain, toTerraform } from "../../typejson/index.ts";
import { UNKNOWN } from "./definitions.ts";
import type { Field, Fields } from "./fields.ts";
import { typeOfField } from "./layout.ts";
import { ProviderError } from "./provider-error.ts";

/** The attributes of a resource, a data source or a provider. */
export type Attributes = ReadonlyMap<string, Value>;

export type Values = Record<string, unknown>;

export function attributeOf(attributes: Attributes | undefined, name: string | undefined): Value {
  return (name === undefined ? undefined : attributes?.get(name)) ?? { kind: "null", type: { kind: "dynamic" } };
}

export function attributesOf(value: Value | undefined): Attributes | undefined {
  return value && "entries" in value ? value.entries : undefined;
}

/** Whether two values have the same type and content, and no unknown. */
export function isSame(left: Value, right: Value): boolean {
  if (left.kind !== right.kind || left.kind === "null") return left.kind === right.kind;
  return (left === right || valueKey(left) === valueKey(right)) && isWhollyKnown(left);
}

/** An unknown part becomes null. */
export function toAuthor(field: Field, value: Value, path: Path): unknown {
  const { shape } = field;
  if ("type" in value) return null;
  if (shape.kind === "object") return valuesOf(shape.fields, attributesOf(value), path);
  if ("element" in shape && "items" in value)
    return value.items.map((item, at) => toAuthor(shape.element, item, [...path, at]));
  if ("element" in shape && "entries" in value)
    return Object.fromEntries(
      [...value.entries].map(([key, inner]) => [key, toAuthor(shape.element, inner, [...path, key])]),
    );
  if (value.kind === "string" || value.kind === "bool") return value.value;
  const plain = toPlain(fromTerraform(value));
  if (shape.kind === "number" && typeof plain !== "number")
    throw new ProviderError(
      "Number too precise",
      "This attribute takes only numbers that a double holds exactly.",
      path,
    );
  return plain;
}

export function valuesOf(fields: Fields, attributes: Attributes | undefined, path: Path = []): Values {
  const values: Values = {};
  for (const name in fields)
    values[name] = toAuthor(fields[name] as Field, attributeOf(attributes, name), [...path, name]);
  return values;
}

/** As `valuesOf`, with `UNKNOWN` for each attribute that has an unknown part. */
export function partlyValuesOf(fields: Fields, attributes: Attributes): Values {
  const values = valuesOf(fields, attributes);
  for (const name in fields) if (!isWhollyKnown(attributeOf(attributes, name))) values[name] = UNKNOWN;
  return values;
}

/** Null, or for a collection of blocks, an empty one. */
export function absentValue(field: Field): Value {
  const type = typeOfField(field);
  if (!field.block || !("element" in type)) return { kind: "null", type };
  return type.kind === "map"
    ? { kind: "map", element: type.element, entries: new Map() }
    : { kind: type.kind, element: type.element, items: [] };
}

/** An author's value as the field's. `prior` lends its types to a dynamic value. Throws a `TypeError` if it does not fit. */
export function fromAuthor(field: Field, plain: unknown, path: Path, prior?: Value): Value {
  return fromJson(field, flatten(plain ?? null), path, prior);
}

function fromJson(field: Field, node: Json | undefined, path: Path, prior?: Value): Value {
  const { shape } = field;
  if (!node || node.kind === "null") return absentValue(field);
  if (shape.kind === "dynamic") return retype(node, prior);
  const type = typeOfField(field);
  if (shape.kind === "object" && node.kind === "object") {
    const entries = Object.entries(shape.fields).map(
      ([name, inner]) =>
        [name, fromJson(inner, memberOf(node, name), [...path, name], attributesOf(prior)?.get(name))] as const,
    );
    return { kind: "object", entries: new Map(entries) };
  }
  if ("element" in shape) {
    const element = typeOfField(shape.element);
    const item = (inner: Json, step: string | number): Value => fromJson(shape.element, inner, [...path, step]);
    if (shape.kind === "map" && node.kind === "object")
      return {
        kind: "map",
        element,
        entries: new Map(node.members.map(({ key, value }) => [key.normalize("NFC"), item(value, key)])),
      };
    if (shape.kind !== "map" && node.kind === "array")
      return shape.kind === "set"
        ? setValue(element, node.items.map(item))
        : { kind: "list", element, items: node.items.map(item) };
  }
  const converted = convertValue(toTerraform(node), type);
  if (converted.kind !== "mismatch") return converted;
  throw new TypeError(
    `The provider's value at ${describePointer(printPointer(path))} does not fit its schema: ${converted.message}.`,
  );
}

/** A document as a value that keeps the types of an earlier one, such as maps and lists, wherever they still fit. */
export function retype(node: Json, prior: Value | undefined): Value {
  if (prior?.kind === "null" && node.kind === "null") return prior;
  let value: Value;
  if (node.kind === "array" && prior && "items" in prior)
    value = { kind: "tuple", items: node.items.map((item, at) => retype(item, prior.items[at])) };
  else if (node.kind === "object" && prior && "entries" in prior)
    value = {
      kind: "object",
      entries: new Map(
        node.members.map(({ key, value }) => [key.normalize("NFC"), retype(value, prior.entries.get(key))]),
      ),
    };
  else value = toTerraform(node);
  if (!prior || !("element" in prior) || "type" in value) return value;
  const converted = convertValue(value, typeOf(prior));
  // A conversion may also turn numbers into strings, or drop keys and repeats.
  return converted.kind !== "mismatch" && contentOf(converted) === contentOf(value) ? converted : value;
}

function contentOf(value: Value): string {
  if ("items" in value) return `[${value.items.map(contentOf).sort().join()}]`;
  if ("entries" in value)
    return `{${[...value.entries]
      .map(([key, inner]) => JSON.stringify(key) + contentOf(inner))
      .sort()
      .join()}}`;
  return printDocument(fromTerraform(value));
}
