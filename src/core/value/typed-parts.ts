// What a type adds to a structure that was read without it. Where the two disagree, the structure wins.
import type { Type } from "./type.ts";
import type { Value } from "./value.ts";

/** The type of an item or a member, if the type has such a one. */
export function memberType(type: Type | undefined, step: string | number): Type | undefined {
  if (typeof step === "string")
    return type?.kind === "object" ? type.attributes.get(step) : type?.kind === "map" ? type.element : undefined;
  if (type?.kind === "tuple") return type.elements[step];
  return type?.kind === "list" || type?.kind === "set" ? type.element : undefined;
}

export function sequenceOf(items: readonly Value[], type: Type | undefined): Value {
  return type?.kind === "list" || type?.kind === "set"
    ? { kind: type.kind, element: type.element, items }
    : { kind: "tuple", items };
}

export function mappingOf(entries: ReadonlyMap<string, Value>, type: Type | undefined): Value {
  return type?.kind === "map" ? { kind: "map", element: type.element, entries } : { kind: "object", entries };
}
