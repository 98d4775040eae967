import { compareStrings } from "../json/index.ts";
import { compareNumbers, type Exact, equalNumbers, printNumber } from "../number/index.ts";
import { BOOL, DYNAMIC, equalTypes, NUMBER, printType, STRING, type Type } from "./type.ts";

/** An immutable Terraform value. Strings and keys are in Unicode normal form C. */
export type Value = Content & { readonly sensitive?: true };

type Content =
  | { readonly kind: "null" | "unknown"; readonly type: Type }
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "number"; readonly value: Exact }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "tuple"; readonly items: readonly Value[] }
  | { readonly kind: "list" | "set"; readonly element: Type; readonly items: readonly Value[] }
  | { readonly kind: "object"; readonly entries: ReadonlyMap<string, Value> }
  | { readonly kind: "map"; readonly element: Type; readonly entries: ReadonlyMap<string, Value> };

/** The way from a value to one inside it. */
export type Path = readonly (string | number)[];

export const NULL: Value = { kind: "null", type: DYNAMIC };
export const UNKNOWN: Value = { kind: "unknown", type: DYNAMIC };

export function stringValue(text: string): Value {
  return { kind: "string", value: text.normalize("NFC") };
}

export function numberValue(value: Exact): Value {
  return { kind: "number", value };
}

export function boolValue(value: boolean): Value {
  return { kind: "bool", value };
}

export function unknownValue(type: Type): Value {
  return { kind: "unknown", type };
}

/** A set of the items, without repeats. Strings, numbers and booleans come in the engine's order. */
export function setValue(element: Type, items: readonly Value[]): Value {
  const unique = new Map(items.map((item, index) => [isWhollyKnown(item) ? valueKey(item) : index, item]));
  return { kind: "set", element, items: [...unique.values()].sort(compareItems) };
}

function compareItems(left: Value, right: Value): number {
  if (left.kind === "number" && right.kind === "number") return compareNumbers(left.value, right.value);
  if (left.kind === "string" && right.kind === "string") return compareStrings(left.value, right.value);
  const rank = (value: Value): number => (value.kind === "null" ? 2 : value.kind === "unknown" ? 1 : 0);
  return rank(left) - rank(right) || compareStrings(valueKey(left), valueKey(right));
}

/** Entries in the order in which the engine visits them. */
export function sortedEntries<T>(entries: ReadonlyMap<string, T>): [string, T][] {
  return [...entries].sort(([left], [right]) => compareStrings(left, right));
}

export function typeOf(value: Value): Type {
  switch (value.kind) {
    case "null":
    case "unknown":
      return value.type;
    case "string":
      return STRING;
    case "number":
      return NUMBER;
    case "bool":
      return BOOL;
    case "tuple":
      return { kind: "tuple", elements: value.items.map(typeOf) };
    case "object":
      return { kind: "object", attributes: new Map([...value.entries].map(([key, inner]) => [key, typeOf(inner)])) };
    default:
      return { kind: value.kind, element: value.element };
  }
}

/** The values directly inside a value. */
export function innerValues(value: Value): readonly Value[] {
  return "items" in value ? value.items : "entries" in value ? [...value.entries.values()] : [];
}

export function isWhollyKnown(value: Value): boolean {
  return value.kind !== "unknown" && innerValues(value).every(isWhollyKnown);
}

/** A text that two values share exactly when they have the same type and content. */
export function valueKey(value: Value): string {
  const prefix = "element" in value ? `${value.kind}(${printType(value.element)})` : "";
  if (value.kind === "set") return `${prefix}[${value.items.map(valueKey).sort().join(",")}]`;
  if ("items" in value) return `${prefix}[${value.items.map(valueKey).join(",")}]`;
  if ("entries" in value) {
    const entries = sortedEntries(value.entries).map(([key, inner]) => `${JSON.stringify(key)}:${valueKey(inner)}`);
    return `${prefix}{${entries.join(",")}}`;
  }
  if ("type" in value) return `${value.kind}(${printType(value.type)})`;
  return value.kind === "number" ? printNumber(value.value) : JSON.stringify(value.value);
}

/** Terraform's `==`, or `undefined` where an unknown leaves it open. Nulls of any two types are equal. */
export function equalValues(left: Value, right: Value): boolean | undefined {
  if (left.kind === "unknown" || right.kind === "unknown") return undefined;
  if (left.kind === "null" || right.kind === "null") return left.kind === right.kind;
  if (!isWhollyKnown(left) || !isWhollyKnown(right)) return undefined;
  return equalTypes(typeOf(left), typeOf(right)) && equalContent(left, right);
}

function equalContent(left: Value, right: Value | undefined): boolean {
  if (left.kind !== right?.kind) return false;
  if (left.kind === "number" && right.kind === "number") return equalNumbers(left.value, right.value);
  if ("items" in left && "items" in right) {
    return (
      left.items.length === right.items.length && left.items.every((item, at) => equalContent(item, right.items[at]))
    );
  }
  if ("entries" in left && "entries" in right) {
    const entries = [...left.entries];
    return (
      entries.length === right.entries.size &&
      entries.every(([key, inner]) => equalContent(inner, right.entries.get(key)))
    );
  }
  return !("value" in left && "value" in right) || left.value === right.value;
}
